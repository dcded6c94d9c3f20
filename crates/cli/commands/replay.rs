use std::path::PathBuf;
use std::process::ExitCode;

use critlab_study::Result;

use crate::arguments::{Catalogue, Logs, Output, Reading, Strategies, open};
use crate::console;

#[derive(clap::Args, serde::Serialize)]
#[command(mut_arg("catalogue", |catalogue| catalogue.conflicts_with("sample")))]
pub struct Arguments {
    #[command(flatten)]
    #[serde(skip)]
    logs: Logs,
    /// Steps compare cycle by cycle; outcomes simulate whole sessions [default: both]
    #[arg(long, value_parser = ["steps", "outcomes"])]
    mode: Option<String>,
    /// How often each session is simulated under each strategy [default: 5]
    #[arg(long, value_name = "N")]
    plays: Option<u32>,
    /// The cycle at which the trial ended every session [default: as the log shows]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print this one session beside what another strategy would have shown, and why
    #[arg(long, value_name = "ID", conflicts_with_all = ["out", "log", "mode"])]
    #[serde(skip)]
    session: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    catalogue: Catalogue,
    #[command(flatten)]
    #[serde(flatten)]
    strategies: Box<Strategies>,
    #[command(flatten)]
    #[serde(flatten)]
    output: Output,
    /// Keep the simulated sessions as an ordinary log
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    log: Option<PathBuf>,
    /// Show users' ids in the report
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    keep_ids: bool,
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let study = open(arguments.logs.add_to(arguments.reading.files.request(&arguments)))?;
    match &arguments.session {
        Some(session) => {
            console::print_answer(&console::watched(|watch| study.trace(session, watch))?, arguments.output.json)
        }
        None => arguments.output.deliver(arguments.log.as_ref(), |watch| study.replay(arguments.log.as_deref(), watch)),
    }
}
