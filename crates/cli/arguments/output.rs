use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use critlab_study::{Result, Results, Study, Watch};
use serde::Serialize;

use crate::console;

#[derive(Args, Serialize)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print the results as JSON
    #[arg(long)]
    #[serde(skip)]
    pub json: bool,
    /// Write the report, with every chart and table, to this folder
    #[arg(long, value_name = "DIR")]
    #[serde(skip)]
    out: Option<PathBuf>,
    /// The level of all intervals [default: 0.95]
    #[arg(long, value_name = "LEVEL")]
    confidence: Option<String>,
}

impl Output {
    /// Runs a job, saves its report and its `log` if those are wanted, and prints its results.
    pub fn deliver(
        &self,
        study: &Study,
        log: Option<&PathBuf>,
        job: impl FnOnce(bool, &Watch) -> Result<Results>,
    ) -> Result<ExitCode> {
        let results = console::watched(|watch| {
            let results = study.saving_log(log.map(PathBuf::as_path), watch, |keeps_log| job(keeps_log, watch))?;
            self.out.iter().try_for_each(|folder| results.save(folder, watch)).map(|()| results)
        })?;
        let printed = match self.json {
            _ if log.is_some_and(|path| path.as_os_str() == "-") => Ok(ExitCode::SUCCESS),
            true => console::print(&results.json()),
            false => console::print_summary(&results.summary()),
        };
        self.out
            .iter()
            .for_each(|folder| console::say(&format!("The report is in {}", folder.join("report.html").display())));
        // The system frees a large trial faster than its own code can.
        std::mem::forget(results);
        printed
    }
}
