//! Options that several commands share. Each serialises to the setting of its name.

use std::ops::Not;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use critlab_study::{Input, Request, Result, Results, Study, Watch};
use serde::Serialize;

use crate::{console, sample};

#[derive(Args)]
pub struct Logs {
    /// Files or folders, or - for standard input
    #[arg(value_name = "LOG", required_unless_present = "sample")]
    pub logs: Vec<PathBuf>,
    /// Use the bundled cameras and, without a LOG, the simulated trial over them
    #[arg(long)]
    pub sample: bool,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Reading files")]
pub struct Files {
    /// Settings [default: critlab.toml beside the input, or here]
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    config: Option<PathBuf>,
    /// The character between cells, or tab [default: detected]
    #[arg(long, value_name = "CHARACTER")]
    delimiter: Option<String>,
    /// Such as windows-1250 [default: detected]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The decimal mark, where the numbers do not tell
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    decimal: Option<String>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Reading the log")]
pub struct Reading {
    /// The log's format, if it is not a table
    #[arg(long, value_name = "FORMAT", value_parser = ["critlab", "entree"])]
    from: Option<String>,
    /// Your name for a column, as in session=sid
    #[arg(long, value_name = "ROLE=NAME")]
    column: Vec<String>,
    /// What an action word means: unit, compound, accept, abandon, other, ignore or shown
    #[arg(long, value_name = "WORD=MEANING")]
    action: Vec<String>,
    /// Add columns from a table with a row for each session or user
    #[arg(long, value_name = "FILE")]
    join: Vec<String>,
    /// Rows that share a cycle are the parts of one compound critique
    #[arg(long)]
    #[serde(skip_serializing_if = "Not::not")]
    parts: bool,
    /// The array that holds a JSON document's turns
    #[arg(long, value_name = "PATH")]
    turns: Option<String>,
    /// Count only these rows as cycles, as in speaker=user
    #[arg(long, value_name = "COLUMN=VALUE")]
    only_rows: Vec<String>,
    /// The order in dates such as 01/02/2024
    #[arg(long, value_name = "ORDER", value_parser = ["day-first", "month-first"])]
    dates: Option<String>,
    /// Leave out and list the sessions that have faults, instead of stopping
    #[arg(long)]
    #[serde(skip_serializing_if = "Not::not")]
    skip_invalid: bool,
    /// Keep sessions with this value; with != leave them out
    #[arg(long, value_name = "COLUMN=VALUE", help_heading = "Choosing sessions")]
    r#where: Vec<String>,
    /// Leave out these participants
    #[arg(long, value_name = "ID,...", value_delimiter = ',', help_heading = "Choosing sessions")]
    exclude_user: Vec<String>,
    /// Leave out these sessions
    #[arg(long, value_name = "ID,...", value_delimiter = ',', help_heading = "Choosing sessions")]
    exclude_session: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub files: Files,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Catalogue")]
pub struct Catalogue {
    /// One row for each case
    #[arg(long, alias = "catalog", value_name = "FILE")]
    pub catalogue: Option<String>,
    /// Its column of ids
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Strategies (a list of values is swept)")]
pub struct Strategies {
    /// unit, standard, standard-diversity, incremental, incremental-diversity, feature-overlap, case-overlap, informed, experience, high-support, random, RANKING+SELECTOR, or a name from critlab.toml
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    strategy: Vec<String>,
    /// Compound critiques on offer [default: 3]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    k: Vec<usize>,
    /// The share of remaining cases that an offer must cover [default: 0.25]
    #[arg(long, value_name = "SHARE,...", value_delimiter = ',', value_parser = finite)]
    min_support: Vec<f64>,
    /// The most parts in an offer [default: 3]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    max_size: Vec<usize>,
    /// The weight of low support against diversity, in the overlap selectors [default: 0.5]
    #[arg(long, value_name = "WEIGHT,...", value_delimiter = ',', value_parser = finite)]
    alpha: Vec<f64>,
    /// Past sessions for the experience ranking to learn from
    #[arg(long, value_name = "LOG")]
    history: Vec<String>,
    /// For all that is random [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print the results as JSON
    #[arg(long)]
    #[serde(skip)]
    pub json: bool,
    /// Write the report, with every chart and table, to this folder
    #[arg(long, value_name = "DIR")]
    #[serde(skip)]
    out: Option<PathBuf>,
    /// The level of all intervals [default: 0.95]
    #[arg(long, value_name = "LEVEL")]
    confidence: Option<String>,
}

pub fn finite(text: &str) -> std::result::Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("not a number")
}

impl Files {
    /// A request with the settings that a command's `arguments` give.
    pub fn request(&self, arguments: &impl Serialize) -> Request {
        let options = serde_json::to_value(arguments).expect("arguments are text and finite numbers");
        Request { options, config: self.config.clone(), ..Request::default() }
    }
}

impl Logs {
    pub fn add_to(&self, mut request: Request) -> Request {
        request.logs.extend(self.logs.iter().cloned().map(Input::Path));
        if self.sample {
            sample::use_catalogue(&mut request);
            request.logs.extend(self.logs.is_empty().then(sample::trial));
        }
        request
    }
}

/// Settings that were found, not named, are mentioned, since they change the results.
pub fn open(request: Request) -> Result<Study> {
    let is_named = request.config.is_some();
    let study = Study::open(request)?;
    study
        .config
        .iter()
        .filter(|_| !is_named)
        .for_each(|path| console::say(&format!("Using the settings in {}", path.display())));
    Ok(study)
}

impl Output {
    /// Runs a job, saves its report and its `log` if those are wanted, and prints its results.
    pub fn deliver(
        &self,
        study: &Study,
        log: Option<&PathBuf>,
        job: impl FnOnce(bool, &Watch) -> Result<Results>,
    ) -> Result<ExitCode> {
        let results = console::watched(|watch| {
            let results = study.saving_log(log.map(PathBuf::as_path), watch, |keeps_log| job(keeps_log, watch))?;
            self.out.iter().try_for_each(|folder| results.save(folder, watch)).map(|()| results)
        })?;
        let printed = match self.json {
            _ if log.is_some_and(|path| path.as_os_str() == "-") => Ok(ExitCode::SUCCESS),
            true => console::print(&results.json()),
            false => console::print_summary(&results.summary()),
        };
        self.out
            .iter()
            .for_each(|folder| console::say(&format!("The report is in {}", folder.join("report.html").display())));
        // The system frees a large trial faster than its own code can.
        std::mem::forget(results);
        printed
    }
}
