use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;

use critlab_study::Result;

use crate::arguments::{Catalogue, Files, Strategies, open};
use crate::{console, sample};

#[derive(clap::Args, serde::Serialize)]
#[command(
    after_help = "Without a catalogue it serves the bundled cameras. The table [trial] in critlab.toml sets the texts, tasks and questions."
)]
pub struct Arguments {
    /// The trial's database, which is created if need be
    #[arg(long, value_name = "FILE", default_value = "critlab-trial.db")]
    #[serde(skip)]
    db: PathBuf,
    /// 0 takes any free port
    #[arg(long, value_name = "N", default_value_t = 8080)]
    #[serde(skip)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    #[serde(skip)]
    host: IpAddr,
    #[command(flatten)]
    #[serde(flatten)]
    catalogue: Catalogue,
    #[command(flatten)]
    #[serde(flatten)]
    strategies: Strategies,
    #[command(flatten)]
    #[serde(flatten)]
    files: Files,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut request = arguments.files.request(&arguments);
    let mut study = open(request.clone())?;
    if !study.has_catalogue() {
        sample::use_catalogue(&mut request);
        // A file of settings takes the place of the sample's. It is found again, since a named one is trusted more.
        if study.config.is_some() {
            request.default_config = None;
        }
        study = open(request)?;
    }
    let db = arguments.db.display();
    let listening = |address| {
        console::leave_to_stop_itself();
        console::print(&format!("http://{address}/\n")).ok();
        console::say(
            "The trial is open at that address; add ?participant=CODE to name a participant. Ctrl-C stops it.",
        );
        console::say(&format!("At any time: critlab participants {db}, critlab analyse {db}, critlab replay {db}"));
    };
    let address = SocketAddr::new(arguments.host, arguments.port);
    console::watched(|watch| study.serve(&arguments.db, address, watch, listening))?;
    Ok(ExitCode::SUCCESS)
}
