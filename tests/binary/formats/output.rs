//! Output is whole or absent, replaces no input and no stranger's file, and names no user.

use std::process::Stdio;

use critlab_tables::{ColumnRequest, ReadOptions, Source, Tables, Texts, Watch};

use crate::support::{Folder, ROOT, assert_says};

const LOG: &str = "session,user,cycle,action\na,ann@example.org,1,compound\na,ann@example.org,2,accept\n\
                   b,bo@example.org,1,unit\nb,bo@example.org,2,accept\nc,cy@example.org,1,accept\n";

#[test]
fn the_committed_report_is_what_the_readmes_command_writes() {
    let folder = Folder::with(&[]);
    let summary = folder.run("analyse --sample --out report");
    let committed = std::fs::read_to_string(format!("{ROOT}/reports/sample/tables/comparisons.md")).unwrap();
    assert_eq!(folder.read("report/tables/comparisons.md"), committed);
    let readme = std::fs::read_to_string(format!("{ROOT}/README.md")).unwrap();
    assert_says(&readme, &summary.lines().take(14).collect::<Vec<_>>());

    assert_eq!(folder.read("report/results.json"), folder.run("analyse --sample --json"));
    assert_eq!(folder.read("report/sessions.csv").lines().count(), 1 + 1092);
    let page = folder.read("report/report.html");
    assert_says(&page, &["Simulated data", "Findings", "Methods", "Expected with no effect"]);
    assert!(!page.contains("src=") && !page.contains("<script"));
    for (file, start) in [("split.png", &b"\x89PNG"[..]), ("split.pdf", b"%PDF"), ("split.svg", b"<svg")] {
        assert!(std::fs::read(folder.path("report/charts").join(file)).unwrap().starts_with(start), "{file}");
    }
}

#[test]
fn a_rerun_drops_stale_files_and_touches_no_others() {
    let folder = Folder::with(&[("log.csv", LOG), ("report/notes.txt", "mine"), ("other/report.html", "mine")]);
    folder.run("analyse --sample --out report");
    folder.write("report/charts/mine.svg", "mine");
    assert!(folder.path("report/charts/comparisons.svg").exists());
    folder.run("analyse log.csv --out report");
    assert!(!folder.path("report/charts/comparisons.svg").exists());
    folder.fails(1, "analyse log.csv --out other", &["report.html", "did not write it"]);
    for file in ["report/notes.txt", "report/charts/mine.svg", "other/report.html"] {
        assert_eq!(folder.read(file), "mine");
    }
    assert_eq!(folder.path("other").read_dir().unwrap().count(), 1);
}

#[test]
fn an_input_is_never_replaced() {
    let folder = Folder::with(&[("sessions.csv", LOG), ("cases.csv", "id,a\nx,1\ny,2\n")]);
    folder.fails(1, "convert sessions.csv --out ./sessions.csv", &["is an input"]);
    folder.fails(1, "analyse sessions.csv --out .", &["is an input"]);
    folder.fails(1, "simulate --catalogue cases.csv --log cases.csv", &["is an input"]);
    assert_eq!(folder.read("sessions.csv"), LOG);
}

#[test]
fn users_are_numbered_unless_their_ids_are_asked_for() {
    let folder = Folder::with(&[("log.csv", LOG)]);
    let users = ["ann", "bo"].map(|name| format!("{name}@example.org"));
    for user in &users {
        let rows = format!(
            "session,user,cycle,action\n{user}/1,{user},1,unit\n{user}/1,{user},2,accept\n{user}/2,{user},5,unit\n"
        );
        folder.write(&format!("each/{user}.csv"), rows);
    }
    for options in [
        "each --skip-invalid",
        "--exclude-user cy@example.org",
        "--by user",
        "--where user!=cy@example.org",
        "--exclude-user typo@example.org",
    ] {
        folder.run(&format!("analyse log.csv {options} --out report"));
        for file in folder.read("report/.critlab-files").lines() {
            assert!(!decoded(&folder, file).contains("example.org"), "{file} with {options}");
        }
    }
    folder.run("analyse log.csv --keep-ids --out report");
    for file in ["sessions.csv", "sessions.parquet"] {
        assert_says(&decoded(&folder, file), &["ann@example.org", "bo@example.org", "cy@example.org"]);
    }
}

/// The text in a report's file. A picture or a PDF has none to search, but it is drawn from an SVG that has.
fn decoded(folder: &Folder, file: &str) -> String {
    let path = folder.path("report").join(file);
    if file.ends_with(".png") || file.ends_with(".pdf") {
        return std::fs::read_to_string(path.with_extension("svg")).unwrap();
    } else if !file.ends_with(".parquet") {
        return std::fs::read_to_string(path).unwrap();
    }
    let tables = Tables::open(&[Source::path(&path).unwrap()], &ReadOptions::default()).unwrap();
    let requests: Vec<ColumnRequest> = tables.columns().into_iter().map(ColumnRequest::text).collect();
    let rows = tables.load_all(&requests, &Watch::default(), usize::MAX).unwrap();
    rows.texts.iter().flat_map(Texts::iter).chain(tables.columns()).collect::<Vec<_>>().join("\n")
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let folder = Folder::with(&[("log.csv", "session,strategy,action\na,\x1b[2Jx,unit\na,\x1b[2Jx,accept\n")]);
    let summary = folder.run("analyse log.csv --out report");
    assert!(summary.contains("[2Jx") && !summary.contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in ["analyse --sample --json", "convert --sample --out -"] {
        let (folder, (reader, writer)) = (Folder::with(&[]), std::io::pipe().unwrap());
        drop(reader);
        let output = folder.command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"), "{output:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_failed_write_leaves_the_old_output_whole() {
    let folder = Folder::with(&[("log.csv", LOG), ("clean.csv", "old")]);
    folder.run("analyse log.csv --out report");
    let before = folder.read("report/results.json");
    for arguments in ["analyse --sample --out report", "convert --sample --out clean.csv"] {
        // A limit on the size of files fails a write as a full disk does.
        let script = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {arguments}");
        let mut shell = std::process::Command::new("sh");
        let output =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_critlab")]).current_dir(folder.path("")).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_says(&String::from_utf8_lossy(&output.stderr), &["cannot be written"]);
    }
    assert_eq!((folder.read("report/results.json"), folder.read("clean.csv")), (before, "old".into()));
    assert_eq!(folder.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn completions_know_the_options() {
    assert_says(&Folder::with(&[]).run("completions bash"), &["analyse", "--skip-invalid"]);
}
