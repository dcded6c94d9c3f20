use std::path::PathBuf;
use std::process::ExitCode;

use critlab_study::{Input, Request, Result};

use crate::arguments::open;
use crate::console;

/// Wide enough that no code is ever wrapped, since people copy them.
const WIDTH: usize = 200;

#[derive(clap::Args)]
pub struct Arguments {
    /// The trial's database
    #[arg(value_name = "DB")]
    db: PathBuf,
    /// Erase all that is stored under this participant's code. It cannot be undone
    #[arg(long, value_name = "CODE")]
    forget: Option<String>,
    /// Print JSON, which also has strategies, times and Prolific's ids
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let study = open(Request { logs: vec![Input::Path(arguments.db)], ..Request::default() })?;
    let answer = match &arguments.forget {
        Some(code) => study.forget(code)?,
        None => study.participants()?,
    };
    console::print(&if arguments.json { answer.json } else { answer.summary.render(WIDTH, false) })
}
