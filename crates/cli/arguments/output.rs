use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use critlab_study::{Result, Results, Watch};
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
    /// The width of charts, and the most that LaTeX tables take; a paper's column is 3.3 [default: 7]
    #[arg(long, value_name = "INCHES", value_parser = super::finite)]
    width: Option<f64>,
    /// What a group is called in charts, tables and sentences
    #[arg(long, value_name = "GROUP=TEXT")]
    label: Vec<String>,
    /// A group's colour in charts, such as #0072b2 or teal
    #[arg(long, value_name = "GROUP=COLOUR", alias = "color")]
    colour: Vec<String>,
    /// The order of the groups, each of which is compared against those before it [default: by name]
    #[arg(long, value_name = "GROUP,...")]
    order: Option<String>,
}

impl Output {
    /// Runs a job that may write a `log`, saves its report if that is wanted, and prints its results.
    pub fn deliver(&self, log: Option<&PathBuf>, job: impl FnOnce(&Watch) -> Result<Results>) -> Result<ExitCode> {
        let results = console::watched(|watch| {
            let results = job(watch)?;
            if let Some(folder) = &self.out {
                results.save(folder, watch)?;
            }
            Ok(results)
        })?;
        let is_log_printed = log.is_some_and(|path| path.as_os_str() == "-");
        let printed = if is_log_printed {
            Ok(ExitCode::SUCCESS)
        } else if self.json {
            console::print(&results.json())
        } else {
            console::print_summary(&results.summary())
        };
        if let Some(folder) = &self.out {
            console::say(&format!("The report is in {}", folder.join("report.html").display()));
        }
        // The system frees a large trial faster than its own code can.
        std::mem::forget(results);
        printed
    }
}
