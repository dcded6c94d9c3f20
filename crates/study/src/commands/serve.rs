//! Running a trial in the browser.

mod archive;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use critlab_recommender_core::Catalogue;
use critlab_report::printable;
use critlab_tables::{Problem, Watch};
use critlab_trial_server::{Server, Trial, picture_faults};

use crate::settings::StrategyChoice;
use crate::strategies::recommenders;
use crate::{Result, Study};

/// Those of the user study.
const DEFAULT_STRATEGIES: [&str; 4] = ["standard", "standard-diversity", "incremental", "incremental-diversity"];

impl Study {
    /// Runs the trial until `watch` is cancelled. `listening` is called once it can be reached.
    /// Columns that are left out, pictures that cannot be shown, and failed calls and writes are told on standard error.
    pub fn serve(
        &self,
        database: &Path,
        address: SocketAddr,
        watch: &Watch,
        listening: impl FnOnce(SocketAddr),
    ) -> Result<()> {
        let (catalogue, reading) = self.read_catalogue(watch)?;
        for caution in &reading.cautions {
            eprintln!("critlab: {}", printable(caution));
        }
        let history = self.read_history(&catalogue, watch)?;
        let mut choice: StrategyChoice = self.settings.strategies.clone();
        if choice.strategy.is_empty() {
            choice.strategy = DEFAULT_STRATEGIES.map(String::from).into();
        }
        let strategies = choice.chosen_strategies(history.is_some())?;
        recommenders(&catalogue, strategies.clone(), None)?;
        let archive = self.archive(&strategies)?;
        let design = self.settings.trial.clone();
        let trial =
            Trial { catalogue, strategies, history, design, seed: choice.seed, pictures: self.picture_folder() };
        let server = Server::bind(trial, &archive, database, address)?;
        watch.begin("", 0);
        listening(server.address());
        Ok(server.run(|| watch.is_cancelled())?)
    }

    fn picture_folder(&self) -> Option<PathBuf> {
        Some(self.catalogue.as_ref()?.file()?.canonicalize().ok()?.parent()?.into())
    }

    /// The catalogue's pictures that a trial could not show. One that a database holds has no folder to look in.
    pub fn picture_problems(&self, catalogue: &Catalogue) -> Vec<Problem> {
        let (Some(source), Some(folder)) = (&self.catalogue, self.picture_folder()) else { return Vec::new() };
        let faults = picture_faults(catalogue, Some(&folder));
        faults.into_iter().map(|fault| Problem::new(fault).file(&source.name)).collect()
    }
}
