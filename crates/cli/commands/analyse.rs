use std::ops::Not;
use std::process::ExitCode;

use critlab_study::Result;

use crate::arguments::{Logs, Output, Reading, open};

#[derive(clap::Args, serde::Serialize)]
pub struct Arguments {
    #[command(flatten)]
    #[serde(skip)]
    logs: Logs,
    /// The action whose use is studied [default: compound]
    #[arg(long, value_name = "ACTION")]
    focus: Option<String>,
    /// Group by this column instead of strategy; two or more make a factorial design
    #[arg(long, visible_alias = "factor", value_name = "COLUMN,...", value_delimiter = ',')]
    by: Vec<String>,
    /// The sessions whose lengths count [default: accepted]
    #[arg(long, value_name = "WHICH", value_parser = ["accepted", "all"])]
    sessions: Option<String>,
    /// Compare each group with this one only
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Also compare this value of each session: a number, a rating, or one of two answers
    #[arg(long, value_name = "COLUMN")]
    metric: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    output: Output,
    /// Show users' ids in the report, instead of numbers
    #[arg(long)]
    #[serde(skip_serializing_if = "Not::not")]
    keep_ids: bool,
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let study = open(arguments.logs.add_to(arguments.reading.files.request(&arguments)))?;
    arguments.output.deliver(&study, None, |_, watch| study.analyse(watch))
}
