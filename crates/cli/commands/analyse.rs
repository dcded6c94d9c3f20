use std::ops::Not;
use std::process::ExitCode;

use critlab_study::Result;

use crate::arguments::{Logs, Output, Reading, open};
use crate::console;

#[derive(clap::Args, serde::Serialize)]
pub struct Answers {
    /// The number for an answer in words
    #[arg(long, value_name = "WORD=NUMBER", allow_hyphen_values = true)]
    answer: Vec<String>,
    /// A value that means no answer, in every column or in one
    #[arg(long, value_name = "[COLUMN=]CODE", allow_hyphen_values = true)]
    no_answer: Vec<String>,
}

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
    /// Also compare this column: a number, a rating, or one of two answers. A session's values are averaged, unless
    /// :sum, :first, :last, :min or :max follows the name
    #[arg(long, value_name = "COLUMN")]
    metric: Vec<String>,
    /// Also compare success within this many cycles, and length capped at it
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    within: Vec<usize>,
    /// Sharpen the comparisons by allowing for this column, which the strategy must not affect
    #[arg(long, value_name = "COLUMN")]
    covariate: Vec<String>,
    /// Test whether the differences depend on this column: a number or a category
    #[arg(long, value_name = "COLUMN")]
    moderator: Vec<String>,
    /// Print this one session, cycle by cycle; it may be named by its pseudonym
    #[arg(long, value_name = "ID", conflicts_with = "out")]
    #[serde(skip)]
    session: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    answers: Answers,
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
    match &arguments.session {
        Some(id) => console::print_answer(&console::watched(|watch| study.session(id, watch))?, arguments.output.json),
        None => arguments.output.deliver(None, |watch| study.analyse(watch)),
    }
}
