//! Every LaTeX table compiles, at its natural size, within the page.

use super::{between, files, tool, trial};
use crate::support::{Folder, assert_says};

const ONE_COLUMN: &str = r"\documentclass[12pt]{article}\setlength{\textwidth}{345pt}";
const TWO_COLUMNS: &str =
    r"\documentclass[twocolumn]{article}\setlength{\textwidth}{6.8in}\setlength{\columnsep}{0.2in}";

/// Compiles all of a report's tables in one document, and returns its text.
fn compiled(folder: &Folder, class: &str) -> String {
    let inputs: String = files(folder, "report", ".tex").iter().map(|path| format!("\\input{{{path}}}\n")).collect();
    folder.write("all.tex", format!("{class}\\usepackage{{booktabs}}\\begin{{document}}\n{inputs}\\end{{document}}\n"));
    let run = std::process::Command::new("pdflatex")
        .args(["-interaction=batchmode", "all.tex"])
        .current_dir(folder.path(""))
        .output();
    let log =
        String::from_utf8_lossy(&std::fs::read(folder.path("all.log")).expect("pdflatex is on the path")).into_owned();
    assert!(run.unwrap().status.success(), "{log}");
    for fault in ["Overfull", "Float too large", "Missing character"] {
        assert!(!log.contains(fault), "{fault}: {log}");
    }
    tool(folder, "pdftotext", &["all.pdf", "-"])
}

#[test]
#[ignore = "needs pdflatex with booktabs, and Poppler"]
fn the_tables_of_every_command_fit_one_column_and_two() {
    let commands = [
        "analyse --sample --metric ease",
        "simulate --catalogue @notebooks-data/cameras.csv --strategy standard,incremental-diversity --k 2,4 --sessions 30",
        "replay --sample --strategy standard --mode steps",
    ];
    for command in commands {
        for (width, class) in [("", ONE_COLUMN), ("--width 3.3", TWO_COLUMNS)] {
            let folder = Folder::with(&[]);
            folder.run(&format!("{command} {width} --out report"));
            assert_says(&compiled(&folder, class), &["Simulated data", "standard"]);
            let layout = tool(&folder, "pdftohtml", &["-xml", "-zoom", "1", "-stdout", "all.pdf"]);
            let points = between(&layout, " size=\"", "\"").map(|size| size.parse::<u32>().unwrap());
            assert_eq!(points.min(), Some(8), "{command} {width}");
        }
    }
}

#[test]
#[ignore = "needs pdflatex with booktabs, and Poppler"]
fn any_name_stays_text() {
    let every_latin_letter = String::from_iter('¡'..='ſ');
    let names = [
        "β = 0.5",
        "k ≥ 3",
        "推薦システム",
        "Контроль 🙂",
        r#"\input{x} 50% & $a_b^c$ #1 ~"q" !` --"#,
        "[t]*",
        "an_unbroken_name_that_is_far_too_wide_for_any_column_of_any_table_in_any_paper",
        &every_latin_letter,
    ];
    let folder = Folder::with(&[("log.csv", &trial(&names, 6))]);
    folder.run("analyse log.csv --out report");
    assert_says(&compiled(&folder, ONE_COLUMN), &["β = 0.5", "≥", "sisutemu", "Kontrol", "input{x}", "(continued)"]);
}
