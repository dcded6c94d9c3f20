//! The users that a next trial needs, from how lengths vary between and within this one's users.

use critlab_tables::{Problem, Result};

use crate::measures::{Context, Population};
use crate::stats::distribution::t_tail;
use crate::stats::{Confidence, ENOUGH_USERS};
use crate::words::{Style, counted};
use crate::{FORMAT, Trial, Warning};
use critlab_logs::Group;

/// Keeps any power within reach of enough users, however small the pilot.
const MOST_DOUBT: f64 = 1.5;
const MOST_USERS: usize = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub struct PowerOptions {
    /// The reduction in mean length to detect, as a share of it.
    pub effect: f64,
    pub power: f64,
    pub confidence: Confidence,
    pub population: Option<Population>,
    /// With each strategy. By default, as in this trial.
    pub sessions_per_user: Option<f64>,
}

/// Variances are relative to the squared mean, and pooled over the groups.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Variation {
    pub between_users: f64,
    pub within_users: f64,
    /// With one strategy, in the population or not.
    pub sessions_per_user: f64,
    /// The share of sessions in the population.
    pub analysed: f64,
    /// The mean square of users' numbers of sessions over its squared mean: 1 if all have as many.
    pub unevenness: f64,
    /// The degrees of freedom behind the variance between users.
    pub df: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Design {
    /// Each user meets one strategy.
    BetweenUsers,
    /// Each user meets both.
    WithinUsers,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Plan {
    pub design: Design,
    pub users_per_strategy: usize,
    /// For two strategies.
    pub users: usize,
    pub power: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct PowerPoint {
    pub users_per_strategy: usize,
    pub between_users: f64,
    pub within_users: f64,
}

/// The document of `power --json`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Power {
    pub format: u32,
    pub effect: f64,
    pub power: f64,
    pub confidence: Confidence,
    pub simulated: bool,
    /// If each user meets one strategy.
    pub users_per_strategy: usize,
    pub plans: [Plan; 2],
    pub curve: Vec<PowerPoint>,
    pub variation: Variation,
    pub sentence: String,
    pub warnings: Vec<Warning>,
}

/// Sums of a one-way analysis of variance by user, in units of each group's mean.
#[derive(Default)]
struct Anova {
    between: f64,
    between_df: f64,
    between_weight: f64,
    within: f64,
    sessions: f64,
    users: f64,
    squared_sessions: f64,
}

impl Anova {
    fn add(&mut self, context: &Context, group: &Group) {
        let lengths = group.sessions().filter_map(|session| context.length(session));
        let sums = group.sums(|session| context.length(session).map_or([0.0; 2], |length| [length, 1.0]));
        let (size, users) = (lengths.clone().count() as f64, sums.iter().filter(|own| own[1] > 0.0));
        if size == 0.0 {
            return;
        }
        let mean = lengths.clone().sum::<f64>() / size;
        let between: f64 = users.clone().map(|[cycles, own]| own * (cycles / own / mean - 1.0).powi(2)).sum();
        let (count, squares) = (users.clone().count() as f64, users.map(|own| own[1] * own[1]).sum::<f64>());
        self.between += between;
        self.between_df += count - 1.0;
        self.between_weight += size - squares / size;
        self.within += lengths.map(|length| (length / mean - 1.0).powi(2)).sum::<f64>() - between;
        self.sessions += size;
        self.users += count;
        self.squared_sessions += squares;
    }
}

impl Variation {
    fn of(context: &Context) -> Option<Self> {
        let (mut anova, groups) = (Anova::default(), &context.trial.groups);
        groups.iter().for_each(|group| anova.add(context, group));
        let within = (anova.within / (anova.sessions - anova.users).max(1.0)).max(0.0);
        let between = ((anova.between - anova.between_df * within) / anova.between_weight).max(0.0);
        let [sessions, users] = [context.trial.sessions().count(), groups.iter().map(|group| group.users.len()).sum()]
            .map(|count| count as f64);
        let unevenness = anova.squared_sessions * users / anova.sessions.powi(2);
        (anova.between_df > 0.0 && between + within > 1e-12).then(|| Self {
            between_users: between,
            within_users: within,
            sessions_per_user: sessions / users,
            analysed: anova.sessions / sessions,
            unevenness,
            df: (anova.between_df / unevenness).max(1.0),
        })
    }

    /// The chance of detecting a reduction by `effect` that holds, in proportion, for every user.
    pub fn power(&self, design: Design, users: usize, effect: f64, confidence: Confidence) -> f64 {
        let (both, effective) = (1.0 + (1.0 - effect).powi(2), users as f64 / self.unevenness);
        let (shared, df) = match design {
            Design::BetweenUsers => (both, 2.0 * (effective - 1.0)),
            // Without repeated sessions, nothing shows how much a user's own would cancel.
            Design::WithinUsers if self.within_users == 0.0 => (both, effective - 1.0),
            Design::WithinUsers => (effect * effect, effective - 1.0),
        };
        let sessions = users as f64 * self.sessions_per_user * self.analysed;
        let between = self.between_users * shared / effective;
        let variance = between + self.within_users * both / sessions;
        // The variance between users is itself an estimate, and a plan that trusts a small pilot falls short.
        let (signal, df) = (effect.abs() / variance.sqrt(), df.max(1.0));
        let doubt = (1.0 + (signal * between / variance).powi(2) / (2.0 * self.df)).sqrt();
        t_tail((confidence.critical(df) - signal) / doubt.min(MOST_DOUBT), df)
    }
}

pub fn power(trial: &Trial, options: PowerOptions) -> Result<Power> {
    let PowerOptions { effect, power, confidence, .. } = options;
    let no_variation = || {
        Problem::new("the log shows no variation in length between users to plan from")
            .remedy("It needs at least two users in a group.")
    };
    let found = Variation::of(&Context::new(trial, options.population, confidence)).ok_or_else(no_variation)?;
    let variation =
        Variation { sessions_per_user: options.sessions_per_user.unwrap_or(found.sessions_per_user), ..found };
    let plan = |design: Design| {
        let (mut too_few, mut enough) = (ENOUGH_USERS - 1, MOST_USERS);
        while enough - too_few > 1 {
            let users = too_few.midpoint(enough);
            *if variation.power(design, users, effect, confidence) >= power { &mut enough } else { &mut too_few } =
                users;
        }
        let users = if design == Design::BetweenUsers { 2 * enough } else { enough };
        Plan { design, users_per_strategy: enough, users, power: variation.power(design, enough, effect, confidence) }
    };
    let plans = [Design::BetweenUsers, Design::WithinUsers].map(plan);
    let mut sizes: Vec<usize> = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0]
        .iter()
        .map(|share| (share * plans[0].users_per_strategy as f64) as usize)
        .collect();
    sizes.push(plans[1].users_per_strategy);
    sizes.retain(|&users| users >= ENOUGH_USERS);
    sizes.sort_unstable();
    sizes.dedup();
    let point = |users| {
        let [between_users, within_users] = plans.map(|plan| variation.power(plan.design, users, effect, confidence));
        PowerPoint { users_per_strategy: users, between_users, within_users }
    };
    let sentence = format!(
        "To detect sessions {} {} with {} power at α = {}, a trial needs {} for each strategy if each meets one strategy, or {} in all \
         if each meets both; a user does {} sessions with a strategy on average.",
        Style::Percent(usize::from(effect.abs() < 0.02)).write(effect.abs()),
        if effect > 0.0 { "shorter" } else { "longer" },
        Style::Percent(0).write(power),
        (confidence.alpha() * 1e6).round() / 1e6,
        counted(plans[0].users_per_strategy, "user"),
        counted(plans[1].users, "user"),
        Style::Decimals(1).write(variation.sessions_per_user),
    );
    let mut warnings = trial.intake.warnings(false);
    if found.within_users == 0.0 {
        let message = "No user has two sessions of different lengths with one strategy, so the plan assumes no gain from repeated sessions, and may ask for too many users.";
        warnings.push(Warning::new("no-repeats", message));
    } else if trial.users < 20 {
        warnings.push(
            Warning::new(
                "small-pilot",
                format!("The variation rests on only {}, so the plan is rough.", counted(trial.users, "user")),
            )
            .next("Recruit a margin."),
        );
    }
    let (users_per_strategy, curve, simulated) =
        (plans[0].users_per_strategy, sizes.into_iter().map(point).collect(), trial.intake.is_simulated);
    Ok(Power {
        format: FORMAT,
        effect,
        power,
        confidence,
        simulated,
        users_per_strategy,
        plans,
        curve,
        variation,
        sentence,
        warnings,
    })
}
