use std::ops::Not;
use std::path::PathBuf;
use std::process::ExitCode;

use critlab_study::{Result, UserKind};

use crate::arguments::{Catalogue, Files, Output, Strategies, finite, open};
use crate::sample;

#[derive(clap::Args, serde::Serialize)]
pub struct Arguments {
    /// Use the bundled cameras
    #[arg(long, conflicts_with = "catalogue")]
    #[serde(skip)]
    sample: bool,
    /// Random tasks for each strategy [default: 1000]
    #[arg(long, value_name = "N")]
    sessions: Option<usize>,
    /// Instead, take out each case in turn and look for the one most like it, from three queries
    #[arg(long, conflicts_with = "sessions")]
    #[serde(skip_serializing_if = "Not::not")]
    leave_one_out: bool,
    /// How people critique and when they stop [default: those fitted to --history, or else exact]
    #[arg(long, value_name = "KIND", value_parser = UserKind::ALL.map(UserKind::name))]
    user_kind: Option<String>,
    /// How many people share the tasks [default: one for each task]
    #[arg(long, value_name = "N")]
    people: Option<usize>,
    /// The chance of a critique that ignores the target [default: 0, or each person's own]
    #[arg(long, value_name = "CHANCE", value_parser = finite)]
    slip: Option<f64>,
    /// The chance of taking an offer that fits [default: 1, or each person's own]
    #[arg(long, value_name = "CHANCE", value_parser = finite)]
    compound: Option<f64>,
    /// The cycle at which people give up [default: 200 for the first four kinds, and 60 for the rest]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Compare each strategy with this one only
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    catalogue: Catalogue,
    #[command(flatten)]
    #[serde(flatten)]
    strategies: Strategies,
    #[command(flatten)]
    #[serde(flatten)]
    output: Output,
    /// Keep the simulated sessions as an ordinary log
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    log: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    files: Files,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut request = arguments.files.request(&arguments);
    if arguments.sample {
        sample::use_catalogue(&mut request);
    }
    let study = open(request)?;
    arguments.output.deliver(arguments.log.as_ref(), |watch| study.simulate(arguments.log.as_deref(), watch))
}
