//! The page: its links, and how Chromium shows it on a phone, in the dark and in print.

use serde_json::Value;

use super::{between, files, tool, trial};
use crate::support::{Folder, assert_says, number};

/// The report runs no script, so this page holds it in a frame of a phone's width and measures it.
const PHONE: &str = r#"<iframe src="report/report.html" style="width: 390px; height: 844px; border: 0"></iframe><pre></pre>
<script>
onload = () => {
  const page = frames[0].document, all = (selector) => [...page.querySelectorAll(selector)];
  const folded = all(".table").filter((table) => !table.checkVisibility()).length;
  for (const details of all("details")) details.open = true;
  const boxes = (selector) => all(selector).filter((part) => part.checkVisibility()).map((part) => part.getBoundingClientRect());
  const colour = (part, name) => frames[0].getComputedStyle(part)[name].match(/\d+/g).slice(0, 3).reduce((sum, level) => sum + +level, 0);
  document.querySelector("pre").textContent = JSON.stringify({
    folded,
    charts: boxes(".chart > svg").length,
    pageWidth: page.documentElement.scrollWidth,
    rightmost: Math.max(...boxes("td, th, text").map((box) => box.right)),
    leftmost: Math.min(...boxes("td, th, text").map((box) => box.left)),
    smallestText: Math.min(...all("text").filter((text) => text.checkVisibility()).map((text) => text.getAttribute("font-size") * text.getScreenCTM().a).filter((size) => size > 0.1)),
    pictureBottom: boxes(".chart > svg")[0].bottom,
    paper: colour(page.querySelector("article"), "backgroundColor"),
    chartPaper: colour(page.querySelector("svg rect"), "fill"),
    chartText: colour(page.querySelector("text"), "fill"),
  });
};
</script>"#;

fn chromium(folder: &Folder, flags: &[&str], page: &str) -> String {
    let profile = format!("--user-data-dir={}", folder.path("profile").display());
    let address = format!("file://{}", folder.path(page).display());
    // Chromium will not start as root with its sandbox on. It loads only this test's own files.
    let usual = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--hide-scrollbars"];
    tool(folder, "chromium", &[&usual[..], flags, &[&profile, &address]].concat())
}

fn on_a_phone(folder: &Folder, flags: &[&str]) -> Value {
    folder.write("phone.html", PHONE);
    let page = chromium(folder, &[&["--allow-file-access-from-files", "--dump-dom"], flags].concat(), "phone.html");
    serde_json::from_str(between(&page, "<pre>", "</pre>").next().unwrap()).unwrap()
}

#[test]
fn the_page_links_to_every_file_of_every_chart_and_table() {
    let folder = Folder::with(&[("log.csv", &trial(&["a", "b"], 6))]);
    folder.run("analyse log.csv --out report");
    let page = folder.read("report/report.html");
    let links = between(&page, "href=\"", "\"").filter(|link| !link.starts_with('#'));
    let mut linked: Vec<String> = links.map(|link| format!("report/{link}")).collect();
    let mut written = files(&folder, "report", "");
    written.retain(|path| path.contains("/charts/") || path.contains("/tables/"));
    linked.sort();
    written.sort();
    assert_eq!(linked, written);
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_nothing_lies_off_the_screen() {
    let long_name = "a_name_with_no_place_to_break_it_that_is_wider_than_a_phone";
    let nine = trial(&["a", "b", "c", "d", "e", "f", "g", "β = 0.5", long_name], 6);
    for input in ["--sample --metric ease", "nine.csv"] {
        let folder = Folder::with(&[("nine.csv", &nine)]);
        folder.run(&format!("analyse {input} --out report"));
        let seen = on_a_phone(&folder, &[]);
        assert_eq!(seen["charts"], files(&folder, "report", ".svg").len(), "{seen}");
        assert!(
            seen["pageWidth"] == 390 && number(&seen["rightmost"]) <= 390.0 && number(&seen["leftmost"]) >= 0.0,
            "{seen}"
        );
        assert!(number(&seen["smallestText"]) >= 10.0 && number(&seen["folded"]) > 0.0, "{seen}");
        assert!(number(&seen["pictureBottom"]) <= 844.0, "the answer and its picture fill one screen: {seen}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_and_its_charts_follow_a_dark_theme() {
    let folder = Folder::with(&[("log.csv", &trial(&["a", "b"], 6))]);
    folder.run("analyse log.csv --out report");
    // Each is the sum of red, green and blue.
    let light = on_a_phone(&folder, &[]);
    assert!(light["paper"] == 765 && light["chartPaper"] == 765 && number(&light["chartText"]) < 350.0, "{light}");
    let dark = on_a_phone(&folder, &["--blink-settings=preferredColorScheme=0"]);
    assert!(number(&dark["paper"]) < 100.0 && dark["chartPaper"] == dark["paper"], "{dark}");
    assert!(number(&dark["chartText"]) > 500.0, "{dark}");
}

#[test]
#[ignore = "needs Chromium and Poppler"]
fn print_has_the_folded_tables_and_the_last_column_of_the_widest() {
    let folder = Folder::with(&[]);
    folder.run("analyse --sample --out report");
    chromium(&folder, &["--print-to-pdf=printed.pdf"], "report/report.html");
    let printed = tool(&folder, "pdftotext", &["-layout", "printed.pdf", "-"]);
    // Only folded tables have these columns.
    assert_says(&printed, &["Running", "Welch t", "Compares", "Mean length (cycles)"]);
}
