use std::path::PathBuf;
use std::process::ExitCode;

use critlab_study::Result;

use crate::arguments::{Catalogue, Logs, Reading, open};
use crate::console;

#[derive(clap::Args, serde::Serialize)]
pub struct Arguments {
    /// Files or folders, or - for standard input
    #[arg(value_name = "LOG")]
    #[serde(skip)]
    logs: Vec<PathBuf>,
    /// Use the bundled cameras and, without a LOG, the simulated trial over them
    #[arg(long, conflicts_with = "catalogue")]
    #[serde(skip)]
    sample: bool,
    /// Print the findings as JSON
    #[arg(long)]
    #[serde(skip)]
    json: bool,
    #[command(flatten)]
    #[serde(flatten)]
    catalogue: Catalogue,
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let logs = Logs { logs: arguments.logs.clone(), sample: arguments.sample };
    let study = open(logs.add_to(arguments.reading.files.request(&arguments)))?;
    console::print_answer(&console::watched(|watch| study.check(watch))?, arguments.json)
}
