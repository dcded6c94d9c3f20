//! The end of a report: where the sessions went, and what it was made from.

use critlab_analysis::words::count;
use critlab_analysis::{Skipped, Warning};
use critlab_logs::{Accounting, Intake};

use crate::{Block, Cell, Document, Table};

#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// Each file's name, how it was read, and its rows.
    pub inputs: Vec<(String, String, u64)>,
    /// Each option given, with its value.
    pub settings: Vec<(String, String)>,
}

/// A report travels, and a folder's name can say whose machine it was made on.
pub fn without_folders(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Provenance {
    pub fn add_input(&mut self, path: &str, format: &str, rows: u64) {
        self.inputs.push((without_folders(path).into(), format.into(), rows));
    }

    /// Where a log has a file for each participant, the names would tell who took part.
    pub fn add_log(&mut self, intake: &Intake, keep_ids: bool) {
        for (file, number) in intake.files.iter().zip(1..) {
            let name = if keep_ids || intake.files.len() == 1 { file.file.clone() } else { format!("file {number}") };
            self.add_input(&name, &file.format, file.rows);
        }
    }
}

/// The steps from the sessions read to those kept, without those that left none out.
pub(crate) fn accounting_rows(accounting: &Accounting) -> Vec<(&'static str, u64)> {
    let left_out = [
        ("Left out: no row is a cycle", accounting.no_cycles),
        ("Left out: training", accounting.training),
        ("Left out: excluded by id", accounting.excluded_by_id),
        ("Left out: by --where", accounting.excluded_by_where),
        ("Left out: invalid", accounting.invalid),
    ];
    [("Read", accounting.read)]
        .into_iter()
        .chain(left_out.into_iter().filter(|step| step.1 > 0))
        .chain([("Kept", accounting.kept)])
        .collect()
}

pub(crate) fn accounting_line(accounting: &Accounting) -> String {
    let steps = accounting_rows(accounting).into_iter().map(|(step, sessions)| {
        format!("{} {}", count(sessions), step.trim_start_matches("Left out: ").to_lowercase())
    });
    steps.collect::<Vec<_>>().join(", ")
}

impl Document {
    pub(crate) fn account(&mut self, steps: Vec<(&str, u64)>, skipped: &[Skipped]) {
        let steps = steps.into_iter().map(|(step, sessions)| [Cell::text(step), Cell::count(sessions)]);
        let skipped = skipped.iter().map(|own| {
            let file = own.problem.file.as_deref().map_or("", without_folders);
            let session = own.session.clone().unwrap_or_default();
            [
                Cell::text(&own.strategy),
                Cell::text(session),
                Cell::text(file),
                Cell::count(own.problem.line.unwrap_or(0)),
                Cell::text(&own.problem.cause),
            ]
        });
        let blocks = [
            Block::Table(
                Table::new("accounting", "Every session, from the input to the results.", &["Step", "Sessions"])
                    .with(steps),
            ),
            Block::Table(
                Table::new(
                    "skipped",
                    "The sessions left out as invalid.",
                    &["Strategy", "Session", "File", "Line", "First fault"],
                )
                .with(skipped),
            ),
        ];
        let asides: Vec<Block> =
            self.warnings.iter().filter(|warning| warning.is_aside).map(Warning::to_string).map(Block::Text).collect();
        self.section("Sessions accounted for", blocks.into_iter().chain(asides));
    }

    pub(crate) fn close(&mut self, methods: Vec<String>, provenance: &Provenance) {
        self.section("Methods", methods.into_iter().map(Block::Text));
        let inputs = provenance
            .inputs
            .iter()
            .map(|(file, format, rows)| [Cell::text(file), Cell::text(format), Cell::count(*rows)]);
        let version = [("critlab".into(), env!("CARGO_PKG_VERSION").into())];
        let settings =
            version.iter().chain(&provenance.settings).map(|(name, value)| [Cell::text(name), Cell::text(value)]);
        let inputs = Table::new("inputs", "The files read.", &["File", "Read as", "Rows"]).with(inputs);
        let settings = Table::new(
            "settings",
            "The version, and the settings given. All others had their defaults.",
            &["Setting", "Value"],
        )
        .with(settings);
        self.section(
            "Inputs and settings",
            [if inputs.rows.len() > 20 { Block::Detail(inputs) } else { Block::Table(inputs) }, Block::Table(settings)],
        );
    }
}
