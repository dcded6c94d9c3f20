use std::path::{Path, PathBuf};
use std::process::ExitCode;

use critlab_study::{Input, Request, Result, Study, Summary};

use crate::arguments::{Catalogue, Reading};
use crate::console;

#[derive(clap::Args, serde::Serialize)]
pub struct Arguments {
    /// Files or folders, or - for standard input
    #[arg(value_name = "LOG", required = true)]
    #[serde(skip)]
    logs: Vec<PathBuf>,
    /// The file to write, which must be new, or - for standard output
    #[arg(long, value_name = "FILE", default_value = "critlab.toml")]
    #[serde(skip)]
    out: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    catalogue: Catalogue,
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let logs = arguments.logs.iter().cloned().map(Input::Path).collect();
    // Settings that lie about may be another log's, so only a file that is named is read.
    let request = Request { logs, default_config: Some(""), ..arguments.reading.files.request(&arguments) };
    let study = Study::open(request)?;
    let summary = console::watched(|watch| study.init(&arguments.logs, &arguments.out, watch))?;
    if arguments.out != Path::new("-") {
        return console::print_summary(&summary);
    }
    console::say(summary.render(Summary::WIDTH, false).trim_end());
    Ok(ExitCode::SUCCESS)
}
