//! The terminal summary of `check`.

use critlab_analysis::words::{Style, counted, list};
use critlab_logs::Role;
use critlab_logs::check::{CatalogueCheck, Check, FeatureCheck};
use critlab_tables::{Problem, same_name};

use crate::provenance::accounting_line;
use crate::{Cell, Summary, Table};

/// A folder may hold thousands.
const MOST_FILES: usize = 10;

pub fn summary(check: &Check) -> Summary {
    let mut summary = Summary::default();
    if !check.files.is_empty() {
        describe_log(&mut summary, check);
    }
    if let Some(catalogue) = &check.catalogue {
        describe_catalogue(&mut summary, catalogue);
    }
    summary.warnings(&check.warnings);
    summary.heading(if check.problems.is_empty() {
        "No problems found".into()
    } else {
        counted(check.problems.len(), "problem")
    });
    for problem in &check.problems {
        summary.text(Problem { remedy: None, ..problem.clone() }.to_string());
        for line in problem.remedy.iter().flat_map(|remedy| remedy.lines()) {
            summary.item("  ", line.trim());
        }
    }
    summary
}

fn describe_log(summary: &mut Summary, check: &Check) {
    summary.heading("Log");
    for file in check.files.iter().take(MOST_FILES) {
        let rows = if check.accounting.is_some() { format!("; {}", counted(file.rows, "row")) } else { String::new() };
        summary.item("  ", format!("{}: {}{rows}", file.file, file.format));
    }
    if check.files.len() > MOST_FILES {
        summary
            .item("  ", format!("and {}; --json lists them all", counted(check.files.len() - MOST_FILES, "more file")));
    }
    let with_column = |(role, column): &(Role, String)| {
        if role.name() == column { column.clone() } else { format!("{} (from `{column}`)", role.name()) }
    };
    if !check.roles.is_empty() {
        summary.item("  Columns used: ", check.roles.iter().map(with_column).collect::<Vec<_>>().join(", "));
    }
    let has_role = |name: &str| check.roles.iter().any(|(_, column)| same_name(column, name));
    let others = list(check.files[0].columns.iter().filter(|name| !name.is_empty() && !has_role(name)));
    if !others.is_empty() {
        summary.item(if check.roles.is_empty() { "  Columns: " } else { "  Others: " }, others);
    }
    if !check.passed_over.is_empty() {
        summary.item("  Passed over: ", list(&check.passed_over));
    }
    if let Some(accounting) = &check.accounting {
        summary.item("  Sessions: ", accounting_line(accounting));
    }
}

fn describe_catalogue(summary: &mut Summary, catalogue: &CatalogueCheck) {
    let reading = &catalogue.reading;
    summary.heading("Catalogue");
    summary.item("  ", format!("{}: {}", reading.reading.file, reading.reading.format));
    let ids = match reading.id.as_deref() {
        None => "row numbers".into(),
        Some("") => "the index".into(),
        Some(column) => format!("from `{column}`"),
    };
    let features = counted(catalogue.features.len(), "feature");
    summary.item("  ", format!("{}, {features}; ids are {ids}", counted(catalogue.cases, "case")));
    for note in &reading.notes {
        summary.item("  ", note);
    }
    let row = |feature: &FeatureCheck| {
        [
            Cell::text(&feature.name),
            Cell::text(format!("{:?}", feature.kind).to_lowercase()),
            Cell::number(feature.weight, Style::Decimals(2)),
            Cell::count(feature.missing),
            Cell::text(&feature.values),
        ]
    };
    let table = Table::new("", "", &["feature", "type", "weight", "missing", "values"]);
    summary.table(table.with(catalogue.features.iter().map(row)), usize::MAX);
}
