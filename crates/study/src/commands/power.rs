use critlab_analysis::power::{PowerOptions, power};
use critlab_tables::Watch;

use crate::error::require;
use crate::settings::Share;
use crate::{Answer, Result, Study};

impl Study {
    pub fn power(&self, watch: &Watch) -> Result<Answer> {
        let settings = &self.settings;
        let options = PowerOptions {
            effect: settings.analysis.effect.as_ref().map_or(0.15, Share::fraction),
            power: settings.analysis.power.as_ref().map_or(0.8, Share::fraction),
            confidence: settings.analysis.confidence()?,
            population: settings.analysis.population(),
            sessions_per_user: settings.analysis.sessions_per_user,
        };
        require((0.001..1.0).contains(&options.effect.abs()), "effect", "from 0.1% to below 100%, such as 15%")?;
        require((0.1..=0.999).contains(&options.power), "power", "from 10% to 99.9%")?;
        require(
            options.sessions_per_user.is_none_or(|sessions| (1.0..=1e6).contains(&sessions)),
            "sessions-per-user",
            "at least 1",
        )?;
        let power = power(&self.read_trial(watch)?, options)?;
        Ok(Answer::new(&power, critlab_report::power::summary(&power)))
    }
}
