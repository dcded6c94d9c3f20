//! Charts for a paper: their size, labels, colours, order and fonts.

use super::{between, files, tool, trial, words};
use crate::support::{Folder, assert_says, each, warnings};

fn position(texts: &[&str], text: &str) -> usize {
    texts.iter().position(|found| *found == text).unwrap_or_else(|| panic!("no `{text}` in {texts:?}"))
}

#[test]
fn every_chart_has_the_width_asked_for_and_no_text_below_seven_points() {
    let folder = Folder::with(&[("log.csv", &trial(&["a", "b"], 8))]);
    folder.run("analyse log.csv --width 3.3 --out report");
    for path in files(&folder, "report", ".svg") {
        let svg = folder.read(&path);
        let first = |start| between(&svg, start, "\"").next().unwrap();
        assert_eq!(first("width=\""), "237.6pt", "{path}");
        let units_per_point = first("viewBox=\"").split(' ').nth(2).unwrap().parse::<f64>().unwrap() / 237.6;
        let sizes = between(&svg, "font-size=\"", "\"").map(|size| size.parse::<f64>().unwrap() / units_per_point);
        assert!((7.0..7.5).contains(&sizes.fold(f64::MAX, f64::min)), "{path}");
    }
    let png = std::fs::read(folder.path("report/charts/length.png")).unwrap();
    assert_eq!(png[16..20], 990u32.to_be_bytes(), "3.3 inches at 300 dots each");
    folder.fails(2, "analyse log.csv --width 84", &["inches"]);
}

#[test]
fn groups_take_their_labels_colours_and_order_and_programs_keep_their_names() {
    let settings = "order = ['late', 'k=3']\n[label]\n'k=3' = 'Ours (k=3)'\n[colour]\n'k=3' = '#123456'";
    let folder = Folder::with(&[("log.csv", &trial(&["k=3", "any", "late"], 8)), ("critlab.toml", settings)]);
    let results = folder.json("analyse log.csv --out report");
    assert_eq!(Vec::from_iter(each(&results["strategies"]).map(|group| &group["name"])), ["late", "k=3", "any"]);
    assert_eq!(results["comparisons"][0]["a"], "late");
    assert_says(results["comparisons"][0]["sentence"].as_str().unwrap(), &["Ours (k=3)"]);
    for chart in ["length", "per-cycle"] {
        let svg = folder.read(&format!("report/charts/{chart}.svg"));
        let texts = words(&svg);
        assert!(["late", "Ours (k=3)", "any"].map(|label| position(&texts, label)).is_sorted(), "{texts:?}");
        assert_says(&svg, &["#123456"]);
    }
    assert_says(&folder.read("report/tables/length.tex"), &["Ours (k=3) &"]);
    assert_says(&folder.read("report/tables/length.csv"), &["\nk=3,"]);

    let summary = folder.run("analyse log.csv --label 'k=3=Three, k=3' --order any,k=3");
    assert_says(&summary, &["Three, k=3 vs any"]);
    assert!(warnings(&folder.json("analyse log.csv --label typo=Text")).contains(&"no-such-group"));
    folder.fails(2, "analyse log.csv --colour any=bleu", &["`bleu` is not a colour"]);
}

#[test]
fn a_pilots_intervals_are_shown_whole_or_marked_as_cut() {
    // In `a`, two users with lengths 2 and 12 give an interval that reaches tens of thousands of cycles.
    let mut log = String::from("session,user,strategy,action\n");
    for (session, group, length) in [(1, "a", 2), (2, "a", 12), (3, "b", 4), (4, "b", 5), (5, "b", 6)] {
        log += &format!("{session},{session},{group},unit\n").repeat(length - 1);
        log += &format!("{session},{session},{group},accept\n");
    }
    log += "6,6,b,compound\n6,6,b,unit\n6,6,b,abandon\n";
    let folder = Folder::with(&[("log.csv", &log)]);
    let results = folder.json("analyse log.csv --out report");
    assert_says(&words(&folder.read("report/charts/length.svg")).join(" "), &["An arrow marks an interval"]);

    let highest = results["strategies"][1]["frequency"]["ci"][1].as_f64().unwrap();
    assert!(highest > 4.0 * results["strategies"][1]["frequency"]["mean"].as_f64().unwrap());
    let svg = folder.read("report/charts/frequency.svg");
    let ticks = words(&svg).into_iter().filter_map(|text| text.strip_suffix('%')?.parse::<f64>().ok());
    assert!(ticks.fold(0.0, f64::max) > 100.0 * highest - 10.0 && !svg.contains("An arrow"), "{highest}");
}

#[test]
fn a_sweep_labels_every_setting_and_names_the_shortest() {
    let folder = Folder::with(&[]);
    let supports = ["0.01", "0.02", "0.03", "0.05", "0.1", "0.25", "0.5", "0.9"];
    let options = format!("--strategy standard --min-support {} --sessions 20 --width 3.3", supports.join(","));
    let results = folder.json(&format!("simulate --catalogue @notebooks-data/cameras.csv {options} --out report"));
    let length = |group: &&serde_json::Value| group["length"]["mean"].as_f64().unwrap();
    let shortest = each(&results["strategies"]).min_by(|a, b| length(a).total_cmp(&length(b))).unwrap();
    let svg = folder.read("report/charts/length-by-min-support.svg");
    let texts = words(&svg);
    assert!(supports.map(|support| position(&texts, support)).is_sorted());
    assert_says(&texts.concat().replace(' ', ""), &[&shortest["name"].as_str().unwrap().replace(' ', "")]);
}

#[test]
#[ignore = "needs Poppler, and a font for Chinese and Japanese"]
fn chinese_and_japanese_names_are_drawn_with_a_font_of_the_system() {
    // Boxes would make the two pictures alike.
    let pictures = ["推薦システム", "对照组的名字"].map(|name| {
        let folder = Folder::with(&[("log.csv", &trial(&[name], 2))]);
        folder.run("analyse log.csv --out report");
        assert_says(&tool(&folder, "pdftotext", &["report/charts/frequency.pdf", "-"]), &[name]);
        std::fs::read(folder.path("report/charts/frequency.png")).unwrap()
    });
    assert!(pictures[0] != pictures[1]);
}
