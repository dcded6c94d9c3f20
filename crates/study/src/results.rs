//! What commands return, in each form that it can be given.

use std::collections::BTreeSet;
use std::path::Path;

use critlab_analysis::{Analysis, Trial};
use critlab_experiments::replay::Replay;
use critlab_report::{Chart, ChartFormat, DataColumn, Document, Figures, Provenance, Summary, Table, Values};
use critlab_tables::{Frame, OutputFormat, Watch};

use crate::output::Guard;
use crate::{Error, Result, Study};

const SESSIONS: &str = "sessions";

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

impl Content {
    /// The names of the groups or strategies that its charts show.
    fn groups(&self) -> Vec<String> {
        match self {
            Self::Analysis { analysis, .. } => analysis.strategies.iter().map(|group| group.name.clone()).collect(),
            Self::Replay(replay) => {
                let played = replay.outcomes.iter().flat_map(|outcome| [&outcome.logged, &outcome.strategy]);
                let stepped = replay.steps.iter().flat_map(|step| [&step.logged, &step.strategy]);
                BTreeSet::from_iter(played.chain(stepped)).into_iter().cloned().collect()
            }
        }
    }
}

/// The results of `analyse`, `simulate` or `replay`.
pub struct Results {
    pub(crate) content: Content,
    pub(crate) provenance: Provenance,
    figures: Figures,
    pub(crate) guard: Guard,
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
            Content::Analysis { analysis, .. } => critlab_report::analysis::summary(analysis, &self.figures),
            Content::Replay(replay) => critlab_report::replay::summary(replay),
        }
    }

    pub fn document(&self) -> Document {
        let Self { provenance, figures, .. } = self;
        let document = match &self.content {
            Content::Analysis { analysis, .. } => critlab_report::analysis::document(analysis, provenance, figures),
            Content::Replay(replay) => critlab_report::replay::document(replay, provenance),
        };
        document.styled(figures.clone())
    }

    /// A table in memory has the real ids, so that it can be joined to the user's others. One that is saved has
    /// them only on request.
    fn sessions(&self, is_saved: bool) -> Option<Frame> {
        let Content::Analysis { analysis, trial, keep_ids } = &self.content else { return None };
        let group = if analysis.grouped_by == ["strategy"] { "strategy" } else { "group" };
        Some(analysis.sessions_frame(trial, group, *keep_ids || !is_saved))
    }

    fn session_files(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let Some(frame) = self.sessions(true) else { return Ok(Vec::new()) };
        let (csv, parquet) =
            rayon::join(|| encode(&frame, OutputFormat::CSV), || encode(&frame, OutputFormat::PARQUET));
        Ok(vec![("sessions.csv".into(), csv?), ("sessions.parquet".into(), parquet?)])
    }

    /// Those of the results' `document`, and `sessions` if there is a table of them.
    pub fn table_names<'d>(&self, document: &'d Document) -> Vec<&'d str> {
        let sessions = matches!(self.content, Content::Analysis { .. }).then_some(SESSIONS);
        document.tables().map(|table| table.name.as_str()).chain(sessions).collect()
    }

    /// One of those as an Arrow file.
    pub fn table_arrow(&self, document: &Document, name: &str) -> Result<Option<Vec<u8>>> {
        let frame = match name {
            SESSIONS => self.sessions(false),
            _ => document.tables().find(|table| table.name == name).map(frame),
        };
        frame.map(|frame| encode(&frame, OutputFormat::ARROW)).transpose()
    }

    /// Writes one chart in the format that `path` ends in, at a width in inches or else the study's.
    pub fn save_chart(&self, chart: &Chart, path: &Path, width: Option<f64>, watch: &Watch) -> Result<()> {
        let ending = path.extension().unwrap_or_default();
        let format = ChartFormat::ALL.into_iter().find(|format| ending.eq_ignore_ascii_case(format.extension()));
        let format = format.ok_or(Error::Usage(format!("{} must end in .pdf, .png or .svg", path.display())))?;
        let width = width.map(Figures::checked_width).transpose().map_err(|cause| Error::Usage(cause.into()))?;
        self.guard.write_file(&chart.files(&[format], width)?[0], path, watch)
    }

    /// Writes the report: the page, the JSON, every chart and table, and the table of sessions.
    pub fn save(&self, folder: &Path, watch: &Watch) -> Result<()> {
        watch.begin("Writing the report", 0);
        let (files, sessions) = rayon::join(|| self.document().files(), || self.session_files());
        let mut files = files?;
        files.extend(sessions?);
        files.push(("results.json".into(), self.json().into()));
        self.guard.write_folder(&files, folder, watch)
    }
}

impl Study {
    pub(crate) fn results_of(&self, mut content: Content, provenance: Provenance) -> Results {
        let groups = content.groups();
        let warnings = match &mut content {
            Content::Analysis { analysis, .. } => &mut analysis.warnings,
            Content::Replay(replay) => &mut replay.warnings,
        };
        warnings.extend(self.settings.figures.unmatched(&groups));
        let figures = self.settings.figures.figures(groups);
        Results { content, provenance, figures, guard: self.guard() }
    }
}

fn frame(table: &Table) -> Frame {
    let mut frame = Frame::default();
    for DataColumn { name, values } in table.data() {
        match values {
            Values::Texts(texts) => frame.text(&name, texts.into_iter()),
            Values::Counts(counts) => frame.integers(&name, counts.into_iter()),
            Values::Numbers(numbers) => frame.numbers(&name, numbers.into_iter()),
            Values::Flags(flags) => frame.flags(&name, flags.into_iter()),
        }
    }
    frame
}

fn encode(frame: &Frame, format: OutputFormat) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    frame.write(format, &mut bytes).map_err(|error| Error::Output(format!("a table cannot be made: {error}")))?;
    Ok(bytes)
}
