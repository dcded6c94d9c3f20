//! What commands return, in each form that it can be given.

use std::path::Path;

use critlab_analysis::export::sessions_frame;
use critlab_analysis::replay::Replay;
use critlab_analysis::{Analysis, Trial};
use critlab_report::{Document, Provenance, Summary, spreadsheet_safe};
use critlab_tables::{Frame, OutputFormat, Watch};

use crate::output::Guard;
use crate::{Error, Result};

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results have only text keys") + "\n"
}

/// The result of a command that has no report.
pub struct Answer {
    pub json: String,
    pub summary: Summary,
    /// It lists problems with the input.
    pub is_faulty: bool,
}

impl Answer {
    pub(crate) fn new(value: &impl serde::Serialize, summary: Summary) -> Self {
        Self { json: to_json(value), summary, is_faulty: false }
    }
}

pub(crate) enum Content {
    Analysis { analysis: Box<Analysis>, trial: Box<Trial>, keep_ids: bool },
    Replay(Box<Replay>),
}

/// The results of `analyse`, `simulate` or `replay`.
pub struct Results {
    pub(crate) content: Content,
    pub(crate) provenance: Provenance,
    pub(crate) guard: Guard,
    /// The simulated sessions, if they were asked for.
    pub(crate) log: Option<Frame>,
}

impl Results {
    pub fn json(&self) -> String {
        match &self.content {
            Content::Analysis { analysis, .. } => to_json(analysis),
            Content::Replay(replay) => to_json(replay),
        }
    }

    pub fn summary(&self) -> Summary {
        match &self.content {
            Content::Analysis { analysis, .. } => critlab_report::analysis::summary(analysis),
            Content::Replay(replay) => critlab_report::replay::summary(replay),
        }
    }

    pub fn document(&self) -> Document {
        match &self.content {
            Content::Analysis { analysis, .. } => critlab_report::analysis::document(analysis, &self.provenance),
            Content::Replay(replay) => critlab_report::replay::document(replay, &self.provenance),
        }
    }

    fn sessions(&self) -> Option<Frame> {
        let Content::Analysis { analysis, trial, keep_ids } = &self.content else { return None };
        Some(sessions_frame(
            trial,
            analysis.population,
            if analysis.grouped_by == ["strategy"] { "strategy" } else { "group" },
            *keep_ids,
        ))
    }

    /// The table with one row for each session, as an Arrow file.
    pub fn sessions_arrow(&self) -> Result<Option<Vec<u8>>> {
        self.sessions().map(|frame| encode(&frame, OutputFormat::ARROW)).transpose()
    }

    /// Writes the report: the page, the JSON, every chart and table, and the table of sessions.
    pub fn save(&self, folder: &Path, watch: &Watch) -> Result<()> {
        watch.begin("Writing the report", 0);
        let tidy = |frame: Frame| {
            let (csv, parquet) = rayon::join(
                || encode(&frame.map_text(spreadsheet_safe), OutputFormat::CSV),
                || encode(&frame, OutputFormat::PARQUET),
            );
            Result::Ok([("sessions.csv".into(), csv?), ("sessions.parquet".into(), parquet?)])
        };
        let (files, sessions) = rayon::join(|| self.document().files(), || self.sessions().map(tidy).transpose());
        let files: Vec<_> = files?
            .into_iter()
            .chain(sessions?.into_iter().flatten())
            .chain([("results.json".into(), self.json().into())])
            .collect();
        self.guard.write_folder(&files, folder, watch)
    }

    pub fn save_log(&self, path: &Path, watch: &Watch) -> Result<()> {
        let log = self.log.as_ref().ok_or(Error::Usage("the simulated sessions were not kept".into()))?;
        self.guard.write_table(log, path, watch)
    }
}

fn encode(frame: &Frame, format: OutputFormat) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    frame
        .write(format, &mut bytes)
        .map_err(|error| Error::Output(format!("the table of sessions cannot be made: {error}")))?;
    Ok(bytes)
}
