//! A proposal as commented TOML.

use std::path::Path;

use critlab_logs::propose::{Certainty, Change, Proposal, Setting};
use critlab_report::printable;
use serde_json::Value;

use crate::config::{Given, PATHS, items};

/// The tables that come after the plain settings, each with its comment.
const TABLES: [(&str, &str); 2] = [
    ("column", "Your name for each of critlab's columns."),
    (
        "action",
        "What each word means: unit, compound, accept, abandon, other (feedback that is no critique),\n# ignore (drop its rows) or shown (its rows give the item for the next action).",
    ),
];

pub(super) struct Line {
    /// Empty for a plain setting.
    pub table: &'static str,
    pub key: String,
    pub value: Value,
    pub certainty: Certainty,
    pub reason: String,
}

/// On one line, whatever a log's own text holds.
fn inline(value: &Value) -> String {
    match value {
        // JSON's escapes are TOML's, but for this one.
        Value::String(_) => value.to_string().replace('\u{7f}', "\\u007f"),
        Value::Array(values) => format!("[{}]", values.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(table) => {
            format!("{{ {} }}", table.iter().map(|(key, value)| assignment(key, value)).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

fn assignment(key: &str, value: &Value) -> String {
    let is_bare = !key.is_empty() && key.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    format!("{} = {}", if is_bare { key.into() } else { inline(&key.into()) }, inline(value))
}

impl Line {
    fn of_setting(setting: &Setting) -> Self {
        let change = &setting.change;
        let value = match change.values().as_slice() {
            [] => true.into(),
            [only] if !matches!(change, Change::Metrics(_)) => only.as_str().into(),
            several => several.into(),
        };
        let (table, key) = change.entry().map_or(("", change.key()), |entry| (change.key(), entry));
        Self { table, key: key.into(), value, certainty: setting.certainty, reason: setting.reason.clone() }
    }

    pub fn assignment(&self) -> String {
        assignment(&self.key, &self.value)
    }

    fn text(&self) -> String {
        let (start, mark) = match self.certainty {
            Certainty::Sure => ("", ""),
            Certainty::Guess => ("", "CHECK: "),
            Certainty::Offer => ("# ", ""),
        };
        let setting = format!("{start}{}", self.assignment());
        let comment = format!("{mark}{}", printable(&self.reason));
        if comment.is_empty() { setting } else { format!("{setting:<30}  # {}", comment.trim_end_matches([':', ' '])) }
    }
}

/// A path as a file of settings in `folder` must write it.
fn seen_from(folder: &Path, path: Value) -> Value {
    let Some(written) = path.as_str().filter(|_| folder != Path::new("")) else { return path };
    let whole = |path: &Path| path.canonicalize().unwrap_or(path.into());
    let written = whole(Path::new(written));
    written.strip_prefix(whole(folder)).unwrap_or(&written).to_string_lossy().into()
}

/// The options that were given, and then those that are proposed.
pub(super) fn lines(given: &Given, proposal: &Proposal, has_bad_cells: bool, folder: &Path) -> Vec<Line> {
    let mut lines = Vec::new();
    let as_given = |table, key: &String, value| Line {
        table,
        key: key.clone(),
        value,
        certainty: Certainty::Sure,
        reason: "as you gave it".into(),
    };
    // A switch that is off may be proposed, and no key may stand twice.
    let is_kept = |(key, value): &(&String, &Value)| **value != false && !(has_bad_cells && *key == "bad-cells");
    for (key, value) in given.iter().filter(is_kept) {
        match (TABLES.iter().find(|(table, _)| table == key), value.clone()) {
            (Some((table, _)), Value::Object(entries)) => {
                lines.extend(entries.into_iter().map(|(key, value)| as_given(*table, &key, value)));
            }
            (_, paths @ Value::Array(_)) if PATHS.contains(&key.as_str()) => {
                lines.push(as_given("", key, items(paths).into_iter().map(|path| seen_from(folder, path)).collect()));
            }
            (_, path) if PATHS.contains(&key.as_str()) => lines.push(as_given("", key, seen_from(folder, path))),
            (_, value) => lines.push(as_given("", key, value)),
        }
    }
    if has_bad_cells {
        let reason = "some cells of the catalogue are no values of their features".into();
        lines.push(Line {
            table: "",
            key: "bad-cells".into(),
            value: "missing".into(),
            certainty: Certainty::Guess,
            reason,
        });
    }
    lines.extend(proposal.settings.iter().map(Line::of_setting));
    lines
}

pub(super) fn text(lines: &[Line], doubts: &[String]) -> String {
    let mut text =
        String::from("# How critlab reads this study's log. Each setting is also an option of the same name.\n");
    if lines.is_empty() {
        text += "# The log needs none.\n";
    }
    for doubt in doubts {
        text += &format!("# CHECK: {}\n", printable(doubt));
    }
    for (table, comment) in [("", "")].into_iter().chain(TABLES) {
        let body: String = lines.iter().filter(|line| line.table == table).map(|line| line.text() + "\n").collect();
        if !body.is_empty() {
            let head = if table.is_empty() { String::new() } else { format!("# {comment}\n[{table}]\n") };
            text += &format!("\n{head}{body}");
        }
    }
    text
}
