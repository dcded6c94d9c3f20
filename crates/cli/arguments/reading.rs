use std::ops::Not;
use std::path::PathBuf;

use clap::Args;
use critlab_study::{Input, Request};
use serde::Serialize;

use crate::sample;

#[derive(Args)]
pub struct Logs {
    /// Files or folders, or - for standard input
    #[arg(value_name = "LOG", required_unless_present = "sample")]
    pub logs: Vec<PathBuf>,
    /// Use the bundled cameras and, without a LOG, the simulated trial over them
    #[arg(long)]
    pub sample: bool,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Reading files")]
pub struct Files {
    /// Settings [default: critlab.toml beside the input, or here]
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    config: Option<PathBuf>,
    /// The character between cells, or tab [default: detected]
    #[arg(long, value_name = "CHARACTER")]
    delimiter: Option<String>,
    /// Such as windows-1250 [default: detected]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The decimal mark, where the numbers do not tell
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    decimal: Option<String>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Reading the log")]
pub struct Reading {
    /// The log's format, if it is not a table
    #[arg(long, value_name = "FORMAT", value_parser = ["critlab", "entree"])]
    from: Option<String>,
    /// Your name for a column, as in session=sid
    #[arg(long, value_name = "ROLE=NAME")]
    column: Vec<String>,
    /// What an action word means: unit, compound, accept, abandon, other, ignore or shown
    #[arg(long, value_name = "WORD=MEANING")]
    action: Vec<String>,
    /// Add columns from a table with a row for each session, each user, or each user and strategy
    #[arg(long, value_name = "FILE")]
    join: Vec<String>,
    /// A joined table's own name for the user's column, or for another as in session=Task
    #[arg(long, value_name = "[ROLE=]COLUMN")]
    join_key: Vec<String>,
    /// Rows that share a cycle are the parts of one compound critique
    #[arg(long)]
    #[serde(skip_serializing_if = "Not::not")]
    parts: bool,
    /// The array that holds a JSON document's turns
    #[arg(long, value_name = "PATH")]
    turns: Option<String>,
    /// Count only these rows as cycles, as in speaker=user
    #[arg(long, value_name = "COLUMN=VALUE")]
    only_rows: Vec<String>,
    /// The order in dates such as 01/02/2024
    #[arg(long, value_name = "ORDER", value_parser = ["day-first", "month-first"])]
    dates: Option<String>,
    /// What times count where they are plain numbers: days, hours, minutes, s, ms, us, ticks or ns
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<String>,
    /// How times are written, as in "%d.%m.%y %H:%M" [default: detected]
    #[arg(long, value_name = "PATTERN")]
    time_format: Option<String>,
    /// Drop and count the rows that follow a session's first accept or abandon
    #[arg(long)]
    #[serde(skip_serializing_if = "Not::not")]
    stop_at_ending: bool,
    /// Leave out and list the sessions that have faults, instead of stopping
    #[arg(long)]
    #[serde(skip_serializing_if = "Not::not")]
    skip_invalid: bool,
    /// Keep the sessions that meet this; also with !=, <, <=, > and >=
    #[arg(long, value_name = "COLUMN=VALUE", help_heading = "Choosing sessions")]
    r#where: Vec<String>,
    /// Leave out these participants
    #[arg(long, value_name = "ID,...", value_delimiter = ',', help_heading = "Choosing sessions")]
    exclude_user: Vec<String>,
    /// Leave out every session of a participant who has one that meets this, as in seconds<20
    #[arg(long, value_name = "COLUMN=VALUE", help_heading = "Choosing sessions")]
    exclude_user_where: Vec<String>,
    /// Leave out these sessions
    #[arg(long, value_name = "ID,...", value_delimiter = ',', help_heading = "Choosing sessions")]
    exclude_session: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub files: Files,
}

impl Files {
    /// A request with the settings that a command's `arguments` give.
    pub fn request(&self, arguments: &impl Serialize) -> Request {
        let options = serde_json::to_value(arguments).expect("arguments are text and finite numbers");
        Request { options, config: self.config.clone(), ..Request::default() }
    }
}

impl Logs {
    pub fn add_to(&self, mut request: Request) -> Request {
        request.logs.extend(self.logs.iter().cloned().map(Input::Path));
        if self.sample {
            sample::use_catalogue(&mut request);
            if self.logs.is_empty() {
                request.logs.push(sample::trial());
            }
        }
        request
    }
}
