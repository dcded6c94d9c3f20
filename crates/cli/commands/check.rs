use std::path::PathBuf;
use std::process::ExitCode;

use critlab_study::{Input, Request, Result};

use crate::arguments::{Catalogue, Reading, open};
use crate::console;

#[derive(clap::Args, serde::Serialize)]
pub struct Arguments {
    /// Files or folders, or - for standard input
    #[arg(value_name = "LOG")]
    #[serde(skip)]
    logs: Vec<PathBuf>,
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
    let logs = arguments.logs.iter().cloned().map(Input::Path).collect();
    let study = open(Request { logs, ..arguments.reading.files.request(&arguments) })?;
    console::print_answer(&console::watched(|watch| study.check(watch))?, arguments.json)
}
