//! The `critlab` command: arguments, and one thin file for each command, which calls `critlab-study`.

mod arguments;
mod commands;
mod console;
mod sample;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use critlab_study::{Error, Result};

use commands::{analyse, check, convert, init, participants, power, replay, serve, simulate};

/// Analyse, chart and replay trials of critiquing recommenders
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "Try it on the bundled, simulated trial:\n  critlab analyse --sample --out report\n\
                  With a log of your own:\n  critlab init LOG\n  critlab analyse LOG"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Work out how to read your own log, and write that to critlab.toml
    Init(init::Arguments),
    /// Measure a trial's log, compare its strategies, and write the report
    #[command(visible_alias = "analyze")]
    Analyse(analyse::Arguments),
    /// Run logged sessions again under other strategies
    Replay(replay::Arguments),
    /// Run artificial users over a catalogue
    Simulate(simulate::Arguments),
    /// Show how a log or a catalogue is read, and all that is wrong with it
    Check(check::Arguments),
    /// Write a clean log, in any of the formats
    Convert(convert::Arguments),
    /// Estimate the users that a next trial needs
    Power(power::Arguments),
    /// Run a trial in the browser
    Serve(serve::Arguments),
    /// List a trial's participants, or erase one
    Participants(participants::Arguments),
    /// Print a script that completes critlab's options in a shell
    Completions { shell: clap_complete::Shell },
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Init(arguments) => init::run(arguments),
        Command::Analyse(arguments) => analyse::run(arguments),
        Command::Replay(arguments) => replay::run(arguments),
        Command::Simulate(arguments) => simulate::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Convert(arguments) => convert::run(arguments),
        Command::Power(arguments) => power::run(arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Participants(arguments) => participants::run(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "critlab", &mut script);
            console::print(&String::from_utf8_lossy(&script))
        }
    }
}

fn main() -> ExitCode {
    run(Cli::parse().command).unwrap_or_else(|error| {
        console::say(&format!("error: {error}"));
        ExitCode::from(match error {
            Error::Input(_) | Error::Output(_) | Error::Recommender(_) => 1,
            Error::Usage(_) => 2,
            Error::Cancelled => console::INTERRUPTED,
        })
    })
}
