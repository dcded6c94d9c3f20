use critlab_analysis::plan_trial;
use critlab_analysis::power::{EffectSize, PowerOptions};
use critlab_tables::Watch;

use crate::error::require;
use crate::settings::Share;
use crate::{Answer, Result, Study};

fn effect_size(given: &Share) -> EffectSize {
    match given {
        Share::Number(number) => EffectSize::Bare(*number),
        Share::Text(text) => text.trim().parse().map_or(EffectSize::Share(given.fraction()), EffectSize::Bare),
    }
}

impl Study {
    pub fn power(&self, watch: &Watch) -> Result<Answer> {
        let settings = self.settings.analysis.for_power();
        let has_units = !settings.columns_to_keep().is_empty();
        let is_possible = |effect: &Share| match effect_size(effect) {
            EffectSize::Bare(number) if has_units => number.is_normal(),
            _ => (0.001..1.0).contains(&effect.fraction().abs()),
        };
        require(settings.effect.as_ref().is_none_or(is_possible), "effect", "from 0.1% to below 100%, such as 15%")?;
        let power = settings.power.as_ref().map_or(0.8, Share::fraction);
        require((0.1..=0.999).contains(&power), "power", "from 10% to 99.9%")?;
        let sessions_per_user = settings.sessions_per_user;
        require(
            sessions_per_user.is_none_or(|sessions| (1.0..=1e6).contains(&sessions)),
            "sessions-per-user",
            "at least 1",
        )?;

        let log = self.log_options()?;
        let columns = settings.column_options(&log)?;
        let confidence = settings.confidence()?;
        let trial = self.read_trial(watch)?;
        let options = PowerOptions {
            measure: settings.measure_to_plan().into(),
            effect: settings.effect.as_ref().map(effect_size),
            power,
            confidence,
            population: settings.population(),
            sessions_per_user,
            columns,
        };
        let plan = plan_trial(&trial, &options)?;
        Ok(Answer::new(&plan, critlab_report::power::summary(&plan)))
    }
}
