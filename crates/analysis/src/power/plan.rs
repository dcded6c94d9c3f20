//! From a pilot to a plan.

use critlab_logs::{Population, Trial, Warning};
use critlab_tables::{Problem, Result, quoted_list, same_name};

use super::chance::Target;
use super::{Design, Variation};
use crate::columns::{Columns, Note};
use crate::measures::{self, Clock, Context, Inputs, Kind, Measure, MetricLevel};
use crate::stats::{Confidence, ENOUGH_USERS};
use crate::{ColumnOptions, FORMAT};

const MOST_USERS: usize = 1 << 30;

/// Lengths and other amounts have long tails, which make their variance this many times less sure than normal values'.
const LONG_TAILS: f64 = 2.0;

/// An effect as it was written.
#[derive(Clone, Copy, Debug)]
pub enum EffectSize {
    /// `15%`, as 0.15.
    Share(f64),
    /// In the units of a rating or a number. Of other measures it is a share, and from 1 up a percentage.
    Bare(f64),
}

#[derive(Clone, Debug)]
pub struct PowerOptions {
    /// `length`, `frequency`, `completion` or `time`, or the name of a metric or a scale in `columns`.
    pub measure: String,
    /// A reduction of a length or a time, and a rise of anything else.
    pub effect: Option<EffectSize>,
    pub power: f64,
    pub confidence: Confidence,
    pub population: Option<Population>,
    /// With each strategy. By default, as in this trial.
    pub sessions_per_user: Option<f64>,
    pub columns: ColumnOptions,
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
    pub measure: Measure,
    pub level: MetricLevel,
    /// A reduction as a share of a length or a time, and otherwise a rise in the measure's units.
    pub effect: f64,
    pub power: f64,
    pub confidence: Confidence,
    pub simulated: bool,
    /// If each user meets one strategy.
    pub users_per_strategy: usize,
    /// Between users, then within users.
    pub plans: [Plan; 2],
    pub curve: Vec<PowerPoint>,
    pub variation: Variation,
    pub sentence: String,
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub(crate) notes: Vec<Note>,
}

/// The effect as [`Power`] gives it.
fn effect_in(measure: &Measure, asked: Option<EffectSize>, mean: f64) -> Result<f64> {
    let is_share = measure.is_cost() || measure.is_share();
    let effect = match asked {
        Some(EffectSize::Bare(number)) if is_share && number.abs() >= 1.0 => number / 100.0,
        Some(EffectSize::Share(share)) if !is_share => share * mean.abs(),
        Some(EffectSize::Bare(number) | EffectSize::Share(number)) => number,
        None if measure.is_cost() => 0.15,
        None if measure.is_share() => 0.1,
        None if measure.kind == Kind::Rating => 0.5,
        None => 0.15 * mean.abs(),
    };
    let leaves_range = |effect: f64| measure.is_share() && !(0.0..=1.0).contains(&(mean + effect));
    // A share that cannot rise so far can still fall.
    let effect = if leaves_range(effect) { -effect } else { effect };
    if !effect.is_normal() || (is_share && effect.abs() >= 1.0) || leaves_range(effect) {
        let cause = format!("the effect is not one that {} could show", measure.label);
        return Err(Problem::new(cause).remedy("Give another with --effect.").into());
    }
    Ok(effect)
}

fn target(measure: &Measure, effect: f64, mean: f64) -> Target {
    let additive = Target { difference: effect, spread_ratio: 1.0, tails: 1.0 };
    match measure.kind {
        Kind::Length | Kind::Cycles => Target { spread_ratio: 1.0 - effect, tails: LONG_TAILS, ..additive },
        Kind::Time => Target { spread_ratio: 1.0 - effect, ..additive },
        Kind::Number => Target { tails: LONG_TAILS, ..additive },
        Kind::Rating | Kind::Frequency => additive,
        Kind::Completion | Kind::TwoValued => {
            let [before, after] = [mean, mean + effect].map(|share| share * (1.0 - share));
            // Half of one less than the kurtosis of a yes-or-no answer.
            let tails = (0.5 / before - 2.0).max(1.0);
            Target { spread_ratio: (after / before).sqrt(), tails, ..additive }
        }
    }
}

/// The fewest users with whom `chance`, which rises, reaches `power`.
fn plan(design: Design, power: f64, chance: impl Fn(Design, usize) -> f64) -> Plan {
    let mut too_few = ENOUGH_USERS - 1;
    let mut enough = MOST_USERS;
    while enough - too_few > 1 {
        let users = too_few.midpoint(enough);
        if chance(design, users) >= power {
            enough = users;
        } else {
            too_few = users;
        }
    }
    let users = if design == Design::BetweenUsers { 2 * enough } else { enough };
    Plan { design, users_per_strategy: enough, users, power: chance(design, enough) }
}

fn curve([between, within]: [Plan; 2], chance: impl Fn(Design, usize) -> f64) -> Vec<PowerPoint> {
    let around = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0].map(|share| (share * between.users_per_strategy as f64) as usize);
    let mut sizes: Vec<usize> = around.into_iter().chain([within.users_per_strategy]).collect();
    sizes.retain(|&users| users >= ENOUGH_USERS);
    sizes.sort_unstable();
    sizes.dedup();
    let point = |users| PowerPoint {
        users_per_strategy: users,
        between_users: chance(Design::BetweenUsers, users),
        within_users: chance(Design::WithinUsers, users),
    };
    sizes.into_iter().map(point).collect()
}

/// Everything but the words.
pub(crate) fn calculate(trial: &Trial, options: &PowerOptions) -> Result<Power> {
    let context = Context::new(trial, options.population, options.confidence);
    let columns = &Columns::read(trial, &options.columns)?;
    let definitions = measures::definitions(Inputs { context, columns, clock: Clock::new(trial), within: &[] });
    let Some(definition) = definitions.iter().find(|definition| same_name(&definition.measure.name, &options.measure))
    else {
        let names = quoted_list(definitions.iter().map(|definition| &definition.measure.name));
        return Err(Problem::new(format!("this log has no measure `{}`; it has {names}", options.measure)).into());
    };
    let measure = definition.measure.clone();
    let is_relative = matches!(measure.kind, Kind::Length | Kind::Cycles);
    let Some(mut variation) = Variation::of(&context, definition, is_relative) else {
        let cause = format!("the log shows no variation in {} between users to plan from", measure.name);
        return Err(Problem::new(cause).remedy("It needs at least two users in a group.").into());
    };
    if let (Some(sessions), MetricLevel::Session) = (options.sessions_per_user, definition.level) {
        variation.sessions_per_user = sessions;
    }
    let effect = effect_in(&measure, options.effect, variation.mean)?;
    let target = target(&measure, effect, variation.mean);
    let chance = |design, users| target.chance(&variation, design, users, options.confidence);
    let plans = [Design::BetweenUsers, Design::WithinUsers].map(|design| plan(design, options.power, chance));
    Ok(Power {
        format: FORMAT,
        measure,
        level: definition.level,
        effect,
        power: options.power,
        confidence: options.confidence,
        simulated: trial.ingest.is_simulated,
        users_per_strategy: plans[0].users_per_strategy,
        plans,
        curve: curve(plans, chance),
        variation,
        sentence: String::new(),
        warnings: Vec::new(),
        notes: columns.notes.clone(),
    })
}
