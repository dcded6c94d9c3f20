use std::path::PathBuf;
use std::process::ExitCode;

use critlab_study::Result;

use crate::arguments::{Logs, Reading, open};
use crate::console;

#[derive(clap::Args, serde::Serialize)]
pub struct Arguments {
    #[command(flatten)]
    #[serde(skip)]
    logs: Logs,
    /// Ending in .csv, .tsv, .jsonl, .json, .parquet or .arrow, then .gz or .zst if you like; - prints CSV
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    out: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let study = open(arguments.logs.add_to(arguments.reading.files.request(&arguments)))?;
    console::watched(|watch| study.convert(&arguments.out, watch))?.iter().for_each(|line| console::say(line));
    Ok(ExitCode::SUCCESS)
}
