use std::process::ExitCode;

use critlab_study::Result;

use super::analyse::Answers;
use crate::arguments::{Logs, Reading, finite, open};
use crate::console;

#[derive(clap::Args, serde::Serialize)]
pub struct Arguments {
    #[command(flatten)]
    #[serde(skip)]
    logs: Logs,
    /// What to plan for: length, completion, time, frequency, a column or a scale [default: length]
    #[arg(long, alias = "metric", value_name = "NAME")]
    measure: Option<String>,
    /// The effect to detect: a cut in length or time, a rise in a share, or points of a rating [default: 15%, 10%, 0.5]
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    effect: Option<String>,
    /// The chance of detecting it [default: 80%]
    #[arg(long, value_name = "SHARE")]
    power: Option<String>,
    /// Sessions that a user will do with each strategy [default: as in the log]
    #[arg(long, value_name = "N", value_parser = finite)]
    sessions_per_user: Option<f64>,
    /// The test is at one minus this [default: 0.95]
    #[arg(long, value_name = "LEVEL")]
    confidence: Option<String>,
    /// The sessions whose lengths count [default: accepted]
    #[arg(long, value_name = "WHICH", value_parser = ["accepted", "all"])]
    sessions: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    answers: Answers,
    /// Print the plan as JSON
    #[arg(long)]
    #[serde(skip)]
    json: bool,
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let study = open(arguments.logs.add_to(arguments.reading.files.request(&arguments)))?;
    console::print_answer(&console::watched(|watch| study.power(watch))?, arguments.json)
}
