//! The terminal summary of `check`.

use critlab_analysis::words::{Style, counted, list};
use critlab_logs::check::Check;

use crate::provenance::accounting_line;
use crate::{Cell, Summary, Table};

pub fn summary(check: &Check) -> Summary {
    let mut summary = Summary::default();
    if !check.files.is_empty() {
        summary.heading("Log");
        let rows =
            |rows: u64| if check.accounting.is_some() { format!("; {}", counted(rows, "row")) } else { String::new() };
        check
            .files
            .iter()
            .for_each(|file| summary.item("  ", format!("{}: {}{}", file.file, file.format, rows(file.rows))));
        let role = |(role, column): &(String, String)| {
            if role == column { role.clone() } else { format!("{role} (from `{column}`)") }
        };
        if !check.roles.is_empty() {
            summary.item("  Columns used: ", check.roles.iter().map(role).collect::<Vec<_>>().join(", "));
        }
        let others = check.files[0]
            .columns
            .iter()
            .filter(|name| !name.is_empty() && !check.roles.iter().any(|role| role.1.eq_ignore_ascii_case(name)));
        Some(list(others))
            .filter(|names| !names.is_empty())
            .inspect(|names| summary.item(if check.roles.is_empty() { "  Columns: " } else { "  Others: " }, names));
        Some(list(&check.passed_over))
            .filter(|names| !names.is_empty())
            .inspect(|names| summary.item("  Passed over: ", names));
    }
    if let Some(accounting) = &check.accounting {
        summary.item("  Sessions: ", accounting_line(accounting));
    }
    if let Some(catalogue) = &check.catalogue {
        let (reading, sizes) =
            (&catalogue.reading, [counted(catalogue.cases, "case"), counted(catalogue.features.len(), "feature")]);
        summary.heading("Catalogue");
        summary.item("  ", format!("{}: {}", reading.reading.file, reading.reading.format));
        summary.item(
            "  ",
            format!(
                "{}; ids are {}",
                sizes.join(", "),
                reading.id.as_ref().map_or("row numbers".into(), |id| if id.is_empty() {
                    "the index".into()
                } else {
                    format!("from `{id}`")
                })
            ),
        );
        reading.notes.iter().for_each(|note| summary.item("  ", note));
        let rows = catalogue.features.iter().map(|own| {
            let kind = format!("{:?}", own.kind).to_lowercase();
            [
                Cell::text(&own.name),
                Cell::text(kind),
                Cell::number(own.weight, Style::Decimals(2)),
                Cell::count(own.missing),
                Cell::text(&own.values),
            ]
        });
        summary.table(Table::new("", "", &["feature", "type", "weight", "missing", "values"]).with(rows), usize::MAX);
    }
    summary.warnings(&check.warnings);
    summary.heading(if check.problems.is_empty() {
        "No problems found".into()
    } else {
        counted(check.problems.len(), "problem")
    });
    for problem in &check.problems {
        let whole = problem.to_string();
        let cause = problem.remedy.as_ref().and_then(|remedy| whole.strip_suffix(remedy.as_str())).unwrap_or(&whole);
        summary.text(cause.trim_end());
        problem.remedy.iter().flat_map(|remedy| remedy.lines()).for_each(|line| summary.item("  ", line.trim()));
    }
    summary
}
