//! What `init` prints: what its reading gives, and what it could not tell.

use critlab_logs::propose::{Certainty, GroupPreview, Preview, SessionPreview};
use critlab_logs::words::{Style, count, counted, list};
use critlab_report::{Cell, Summary, Table};

use super::TriedCatalogue;
use super::settings_file::Line;

const MOST_ROWS: usize = 12;
const MOST_FAULTS: usize = 3;
const WIDEST_CELL: usize = 50;

pub(super) fn describe(
    preview: &Preview,
    lines: &[Line],
    doubts: &[String],
    catalogue: Option<&TriedCatalogue>,
) -> Summary {
    let mut summary = Summary::default();
    describe_groups(&mut summary, preview);
    if let Some(session) = &preview.session {
        describe_session(&mut summary, session);
    }
    if let Some(TriedCatalogue { catalogue, notes, .. }) = catalogue {
        summary.heading("Catalogue");
        let features = list(catalogue.features().iter().map(|feature| &feature.name));
        summary.text(format!("{}, with the features {features}.", counted(catalogue.size(), "case")));
        for note in notes {
            summary.text(note);
        }
    }
    describe_settings(&mut summary, lines, doubts);
    if !preview.faults.is_empty() {
        summary.heading(format!("{} that no setting mends", counted(preview.faults.len(), "fault")));
        for fault in preview.faults.iter().take(MOST_FAULTS) {
            summary.text(fault.to_string().replace("\n  ", ". "));
        }
        summary.text("Those sessions are not counted above. `critlab check` lists every fault.");
    }
    summary
}

fn describe_groups(summary: &mut Summary, preview: &Preview) {
    let total = |of: fn(&GroupPreview) -> u64| preview.groups.iter().map(of).sum::<u64>();
    let sessions = total(|group| group.sessions);
    let users = preview.users.map_or("with no users named".into(), |users| format!("by {}", counted(users, "user")));
    let mean = Style::Decimals(2).write(total(|group| group.cycles) as f64 / sessions.max(1) as f64);
    summary.heading(format!("{} {users}, of {mean} cycles on average", counted(sessions, "session")));
    let row = |group: &GroupPreview| {
        [
            Cell::text(&group.name),
            Cell::count(group.users),
            Cell::count(group.sessions),
            Cell::count(group.accepted),
            Cell::number(group.cycles as f64 / group.sessions as f64, Style::Decimals(2)),
        ]
    };
    let table = Table::new("", "", &["group", "users", "sessions", "accepted", "mean length of all"]);
    summary.table(table.with(preview.groups.iter().take(MOST_ROWS).map(row)), MOST_ROWS);
    mention_the_rest(summary, preview.groups.len());
    if !preview.warnings.is_empty() {
        summary.gap();
    }
    for warning in &preview.warnings {
        summary.text(&warning.message);
    }
}

fn mention_the_rest(summary: &mut Summary, rows: usize) {
    if rows > MOST_ROWS {
        summary.text(format!("... and {} more", count(rows - MOST_ROWS)));
    }
}

fn shortened(text: &str) -> String {
    let start: String = text.chars().take(WIDEST_CELL).collect();
    if start.len() < text.len() { start + "..." } else { start }
}

fn describe_session(summary: &mut Summary, session: &SessionPreview) {
    let is_used = |column: &usize| session.cycles.iter().any(|cells| !cells[*column].is_empty());
    let columns: Vec<usize> = (0..SessionPreview::COLUMNS.len()).filter(is_used).collect();
    let names: Vec<&str> =
        ["cycle"].into_iter().chain(columns.iter().map(|&column| SessionPreview::COLUMNS[column])).collect();
    let mut table = Table::new("", format!("Session {}", shortened(&session.id)), &names);
    for (cells, number) in session.cycles.iter().zip(1..=MOST_ROWS) {
        table.row(
            [Cell::count(number)]
                .into_iter()
                .chain(columns.iter().map(|&column| Cell::text(shortened(&cells[column])))),
        );
    }
    summary.table(table, MOST_ROWS);
    mention_the_rest(summary, session.cycles.len());
}

fn describe_settings(summary: &mut Summary, lines: &[Line], doubts: &[String]) {
    let with = |certainty: Certainty| lines.iter().filter(move |line| line.certainty == certainty);
    let joined = |lines: &mut dyn Iterator<Item = &Line>| lines.map(Line::assignment).collect::<Vec<_>>().join(", ");
    let explained = |line: &Line| match line.reason.as_str() {
        "" => format!("? {}", line.assignment()),
        reason => format!("? {}: {reason}", line.assignment()),
    };
    if with(Certainty::Sure).next().is_some() {
        summary.heading("Read with");
        summary.text(joined(&mut with(Certainty::Sure)));
    }
    if with(Certainty::Guess).next().is_some() || !doubts.is_empty() {
        summary.heading("Guessed: check these");
    }
    for doubt in doubts {
        summary.text(format!("? {doubt}"));
    }
    for line in with(Certainty::Guess).filter(|line| line.table != "action") {
        summary.text(explained(line));
    }
    let words = joined(&mut with(Certainty::Guess).filter(|line| line.table == "action"));
    if !words.is_empty() {
        summary.text(format!("? {words}"));
    }
    if with(Certainty::Offer).next().is_some() {
        summary.heading("Not set, but there to uncomment");
    }
    for line in with(Certainty::Offer) {
        summary.text(explained(line));
    }
}
