use std::net::SocketAddr;
use std::path::Path;

use critlab_tables::{Source, Watch};
use critlab_trial_server::{Server, Trial};

use crate::settings::StrategyChoice;
use crate::strategies::recommenders;
use crate::{Result, Study};

/// Those of the user study.
const DEFAULT_STRATEGIES: [&str; 4] = ["standard", "standard-diversity", "incremental", "incremental-diversity"];

impl Study {
    /// Runs the trial until `watch` is cancelled. `listening` is called once it can be reached.
    pub fn serve(
        &self,
        database: &Path,
        address: SocketAddr,
        watch: &Watch,
        listening: impl FnOnce(SocketAddr),
    ) -> Result<()> {
        let (catalogue, _) = self.read_catalogue(watch)?;
        let history = self.read_history(&catalogue, watch)?;
        let strategy = if self.settings.strategies.strategy.is_empty() {
            DEFAULT_STRATEGIES.map(String::from).into()
        } else {
            self.settings.strategies.strategy.clone()
        };
        let strategies =
            StrategyChoice { strategy, ..self.settings.strategies.clone() }.chosen_strategies(history.is_some())?;
        recommenders(&catalogue, strategies.clone(), None)?;
        let pictures = self
            .catalogue
            .as_ref()
            .and_then(Source::file)
            .and_then(|file| Some(file.canonicalize().ok()?.parent()?.into()));
        let trial = Trial {
            catalogue,
            strategies,
            history,
            design: self.settings.trial.clone(),
            seed: self.settings.strategies.seed,
            pictures,
        };
        let server = Server::bind(trial, database, address)?;
        watch.begin("", 0);
        listening(server.address());
        Ok(server.run(|| watch.is_cancelled())?)
    }
}
