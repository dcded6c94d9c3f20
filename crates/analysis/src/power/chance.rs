//! The chance that a trial of a given size detects an effect, averaged over what the pilot leaves unknown.

use super::Variation;
use crate::stats::Confidence;
use crate::stats::distribution::{normal_quantile, t_tail};

/// The chance is averaged over this many equally likely values of the true variance.
const GRID: u8 = 40;
/// Keeps any power within reach of enough users, however small the pilot.
const FEWEST_DF: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Design {
    /// Each user meets one strategy.
    BetweenUsers,
    /// Each user meets both.
    WithinUsers,
}

/// An effect, in the units of the [`Variation`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub difference: f64,
    /// The second strategy's standard deviation over the first's.
    pub spread_ratio: f64,
    /// How many times less sure a variance of this measure is than that of normal values.
    pub tails: f64,
}

impl Target {
    pub fn chance(&self, variation: &Variation, design: Design, users: usize, confidence: Confidence) -> f64 {
        let &Variation { between_users, user_by_strategy, unevenness, .. } = variation;
        let users = users as f64;
        let values_per_user = variation.sessions_per_user * variation.analysed;
        let both = 1.0 + self.spread_ratio.powi(2);
        let effective_users = users / unevenness;
        let (of_users, df) = match design {
            Design::BetweenUsers => (between_users * both * unevenness, 2.0 * (effective_users - 1.0)),
            Design::WithinUsers => {
                // A user's level cancels only as far as they weigh the same with both strategies.
                // Where the pilot cannot show that, counts are taken to differ half as much as chance counts would.
                let by_chance = (2.0 - variation.analysed) / values_per_user;
                let mismatch = variation.mismatch.unwrap_or(by_chance.min(2.0 * (unevenness - 1.0)));
                let uncancelled = (1.0 - self.spread_ratio).powi(2) * unevenness + self.spread_ratio * mismatch;
                let carried = between_users - user_by_strategy;
                (carried * uncancelled + user_by_strategy * both * unevenness, effective_users - 1.0)
            }
        };
        let of_sessions = variation.within_users * both / values_per_user;
        let variance = of_users + of_sessions;
        let doubt = of_users.powi(2) / variation.df + of_sessions.powi(2) / variation.within_df;
        let pilot_df = (variance.powi(2) / doubt / self.tails).max(FEWEST_DF);

        let df = df.max(1.0);
        let critical = confidence.critical(df);
        // Allowing for order costs about one user.
        let informative = if design == Design::WithinUsers { users - 1.0 } else { users };
        let signal = self.difference.abs() / (variance / informative).sqrt();
        let chance_at = |step: u8| {
            // Wilson and Hilferty's chi-squared quantile: the pilot's variance over the true one.
            let spread = 2.0 / (9.0 * pilot_df);
            let z = normal_quantile((f64::from(step) + 0.5) / f64::from(GRID));
            let understatement = (1.0 - spread + z * spread.sqrt()).powi(3);
            t_tail(critical - signal * understatement.sqrt(), df)
        };
        if variance > 0.0 { (0..GRID).map(chance_at).sum::<f64>() / f64::from(GRID) } else { 1.0 }
    }
}
