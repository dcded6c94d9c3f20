//! The end of a report: where the sessions went, and what it was made from.

use std::borrow::Cow;

use critlab_analysis::words::count;
use critlab_analysis::{Skipped, Warning};
use critlab_logs::{Accounting, IngestReport};
use critlab_tables::Reading;

use crate::{Block, Cell, Document, Table};

#[derive(Clone, Debug)]
pub struct InputFile {
    name: String,
    format: String,
    rows: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Provenance {
    pub inputs: Vec<InputFile>,
    /// Each option given, with its value.
    pub settings: Vec<(String, String)>,
}

/// A report travels, and a folder's name can say whose machine it was made on.
pub fn without_folders(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl InputFile {
    pub fn new(name: &str, reading: &Reading, keep_ids: bool) -> Self {
        // What follows the kind of a workbook is its sheet, which may be named after a participant.
        let kind = reading.format.split(", sheet `").next().unwrap_or_default();
        Self { name: name.into(), format: if keep_ids { &reading.format } else { kind }.into(), rows: reading.rows }
    }
}

impl Provenance {
    pub fn add_log(&mut self, ingest: &IngestReport, keep_ids: bool) {
        for (reading, name) in ingest.files.iter().zip(ingest.file_names(keep_ids)) {
            self.inputs.push(InputFile::new(&name, reading, keep_ids));
        }
        self.settings.extend(ingest.settings(keep_ids));
    }
}

/// The steps from the sessions read to those kept, without those that left none out.
pub(crate) fn accounting_rows(accounting: &Accounting) -> Vec<(Cow<'static, str>, u64)> {
    let mut steps = vec![("Read".into(), accounting.read)];
    for (reason, sessions) in accounting.left_out() {
        steps.push((format!("Left out: {reason}").into(), sessions));
    }
    steps.push(("Kept".into(), accounting.kept));
    steps
}

pub(crate) fn accounting_line(accounting: &Accounting) -> String {
    let mut steps = vec![format!("{} read", count(accounting.read))];
    for (reason, sessions) in accounting.left_out() {
        steps.push(format!("{} {reason}", count(sessions)));
    }
    steps.push(format!("{} kept", count(accounting.kept)));
    steps.join(", ")
}

impl Document {
    pub(crate) fn account(&mut self, steps: Vec<(Cow<str>, u64)>, skipped: &[Skipped]) {
        let steps = steps.into_iter().map(|(step, sessions)| [Cell::text(step), Cell::count(sessions)]);
        let skipped = skipped.iter().map(|skipped| {
            let file = skipped.problem.file.as_deref().unwrap_or_default();
            let session = skipped.session.clone().unwrap_or_default();
            [
                Cell::text(&skipped.strategy),
                Cell::text(session),
                Cell::text(file),
                Cell::count(skipped.problem.line.unwrap_or(0)),
                Cell::text(&skipped.problem.cause),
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
            .map(|file| [Cell::text(&file.name), Cell::text(&file.format), Cell::count(file.rows)]);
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
