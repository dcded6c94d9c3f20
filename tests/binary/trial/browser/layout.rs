//! Long words hide nothing, at any width.

use serde_json::json;

use super::driver::Browser;
use crate::support::Folder;
use crate::trial::start;

const WORD: &str = "Donaudampfschifffahrtselektrizitätenhauptbetriebswerkbauunterbeamtengesellschaft";

/// The text of whatever sticks out of the page or out of its box, and of each control that something covers.
const FAULTS: &str = "[
    ...[...document.querySelectorAll('header, main *, footer')].filter(element =>
        element.getBoundingClientRect().right > document.documentElement.clientWidth + 1
        || (element.matches('button, td, th') && element.scrollWidth > element.clientWidth + 1)),
    ...[...document.querySelectorAll('main :is(button, input[type=radio], textarea)')].filter(control => {
        control.scrollIntoView({block: 'center'});
        const box = control.getBoundingClientRect();
        return !control.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
    }),
].map(element => element.outerHTML.slice(0, 200))";

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn long_words_fit_on_every_page() {
    let row = |case: usize| format!("c{case},{WORD}{case},{WORD}{},{},{}\n", case % 3, case * 7 % 40, case * 11 % 40);
    let cases = format!("id,name,{WORD}A,{WORD}B,price\n{}", (0..40).map(row).collect::<String>());
    let settings = format!(
        "catalogue = 'cases.csv'\nstrategy = 'standard'\n[trial]\ntraining = 0\ntasks = 1\npairs = [['c1', 'c2']]\n\
         title = '{WORD}'\nconsent = '- {WORD}'\ncompletion-code = '{WORD}'\nquestions = [\
         {{ column = 'a', text = '{WORD}', scale = 11, low = '{WORD}', high = '{WORD}' }},\
         {{ column = 'b', text = '{WORD}', choices = ['{WORD}', 'No'] }}, {{ column = 'c', text = '{WORD}', type = 'text' }}]"
    );
    let folder = Folder::with(&[("cases.csv", &cases), ("critlab.toml", &settings)]);
    let server = start(&folder, "");
    let mut browser = Browser::open(&[]);
    browser.visit(&format!("{}?participant={}", server.address, "W".repeat(64)));
    for (page, button) in [
        ("[name=agree]", "[name=agree]"),
        ("[name=position]", "[name=position]"),
        ("[name=cycle][value='1']", "[value=offer-0]"),
        ("[name=cycle][value='2']", "[value=abandon]"),
        ("[name=sure]", "[value=abandon]"),
        ("textarea", "button.primary"),
        (".code", ".code"),
    ] {
        browser.wait_for(page);
        for width in [360, 740, 1280] {
            browser.resize(width);
            assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth && innerWidth"), width);
            assert_eq!(browser.evaluate(FAULTS), json!([]), "{page} at {width} px");
        }
        browser.click(button);
    }
}
