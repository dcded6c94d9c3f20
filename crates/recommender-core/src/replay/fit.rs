//! Fits an artificial user to logged sessions. No setting is tuned to their lengths, so the length that
//! the fitted user then takes is a test of the fit.

use super::Evidence;
use super::evidence::Choice;
use crate::user::{ArtificialUser, ChangeOfMind};

/// A rate by cycle pools neighbouring cycles until it rests on this many cases.
const ENOUGH: f64 = 30.0;
const MAX_SLIP: f64 = 0.95;

pub fn fit_user(sessions: &[&Evidence], features: usize) -> ArtificialUser {
    let close_enough = fit_close_enough(sessions);
    let mut choices: Vec<&Choice> =
        sessions.iter().flat_map(|session| session.choices(close_enough.is_some())).collect();
    let change_of_mind = fit_change_of_mind(&choices);
    choices.retain(|choice| change_of_mind.is_none_or(|change| choice.cycle >= change.cycle));
    let slip = fit_slip(choices.iter().copied());
    let offered = choices.iter().filter(|choice| choice.offer_fits);
    let taken = offered.map(|choice| (choice.cycle, f64::from(choice.compound && choice.fits_goal), 1.0 - slip));
    let readiness = rates_by_cycle(taken);
    let (largest_first, feature_weights) = fit_unit_choice(&choices, features, slip, &readiness);
    let (giving_up, limit) = fit_giving_up(sessions);
    ArtificialUser { slip, readiness, largest_first, feature_weights, close_enough, change_of_mind, giving_up, limit }
}

/// A slip can fit the goal by chance, so misses are set against the chance that a slip misses.
fn fit_slip<'a>(choices: impl Iterator<Item = &'a Choice>) -> f64 {
    let (misses, chances) = choices.fold((0.0, 0.0), |(misses, chances), choice| {
        (misses + f64::from(!choice.fits_goal), chances + choice.chance_of_missing())
    });
    if chances > 0.0 { (misses / chances).min(MAX_SLIP) } else { 0.0 }
}

/// From `(cycle, events, exposure)` to a rate for each cycle from 1.
fn rates_by_cycle(observed: impl Iterator<Item = (usize, f64, f64)>) -> Vec<f64> {
    let mut by_cycle: Vec<(f64, f64)> = Vec::new();
    for (cycle, events, exposure) in observed {
        by_cycle.resize(by_cycle.len().max(cycle), (0.0, 0.0));
        by_cycle[cycle - 1].0 += events;
        by_cycle[cycle - 1].1 += exposure;
    }
    let mut left: f64 = by_cycle.iter().map(|cycle| cycle.1).sum();
    let (mut rates, mut events, mut exposure) = (Vec::new(), 0.0, 0.0);
    for (index, cycle) in by_cycle.iter().enumerate() {
        (events, exposure, left) = (events + cycle.0, exposure + cycle.1, left - cycle.1);
        if (exposure >= ENOUGH && left >= ENOUGH) || index + 1 == by_cycle.len() {
            rates.resize(index + 1, (events / exposure).min(1.0));
            (events, exposure) = (0.0, 0.0);
        }
    }
    rates
}

fn fit_giving_up(sessions: &[&Evidence]) -> (Vec<f64>, usize) {
    let longest = sessions.iter().map(|session| session.length).max().unwrap_or(0);
    let cut_off = sessions.iter().filter(|session| session.length == longest && !session.accepted).count();
    let limit = if cut_off >= 3 { longest } else { ArtificialUser::default().limit.max(longest) };
    let at_risk = sessions.iter().flat_map(|session| {
        let unaccepted = session.length - usize::from(session.accepted);
        (1..=unaccepted.min(limit - 1)).map(|cycle| (cycle, f64::from(cycle == session.length), 1.0))
    });
    (rates_by_cycle(at_risk), limit)
}

/// The share of unit critiques that go to the largest difference, and the features' weights in the
/// rest, by expectation-maximisation over slips and those two ways of choosing.
fn fit_unit_choice(choices: &[&Choice], features: usize, slip: f64, readiness: &[f64]) -> (f64, Vec<f64>) {
    let fitting = choices.iter().filter(|choice| choice.fits_goal);
    let units: Vec<(&Choice, u8)> =
        fitting.filter_map(|&choice| Some((choice, choice.feature?))).take(10_000).collect();
    let (mut largest_first, mut weights) = (0.2, vec![1.0; features]);
    for _ in 0..25 {
        // One imagined choice of each feature keeps a small log from ruling any out.
        let (mut chosen, mut exposure) = (vec![1.0; features], vec![1.0; features]);
        let (mut by_size, mut deliberate) = (0.0, 1.0);
        for &(choice, feature) in &units {
            let ready = readiness.get(choice.cycle - 1).filter(|_| choice.offer_fits).unwrap_or(&0.0);
            let meant = (1.0 - slip) * (1.0 - ready);
            let total: f64 = choice.toward.iter().map(|&feature| weights[usize::from(feature)]).sum();
            let largest = meant * largest_first * f64::from(choice.largest == Some(feature));
            let drawn = meant * (1.0 - largest_first) * weights[usize::from(feature)] / total;
            let any = (largest + drawn + slip / f64::from(choice.available)).max(f64::MIN_POSITIVE);
            by_size += largest / any;
            deliberate += (largest + drawn) / any;
            chosen[usize::from(feature)] += drawn / any;
            choice.toward.iter().for_each(|&feature| exposure[usize::from(feature)] += drawn / any / total);
        }
        largest_first = by_size / deliberate;
        weights = chosen.iter().zip(&exposure).map(|(chosen, exposure)| chosen / exposure).collect();
    }
    (largest_first, weights)
}

/// The similarity to the target that best parts the items settled for from those turned down.
fn fit_close_enough(sessions: &[&Evidence]) -> Option<f64> {
    let settled = sessions.iter().filter_map(|session| Some((session.settled_for?, 1)));
    let refused = sessions.iter().filter_map(|session| Some((session.turned_down?, -1)));
    let mut items: Vec<(f64, i64)> = settled.chain(refused).collect();
    items.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let (mut balance, mut best) = (0, (sessions.len() as i64 / 20, None));
    for (similarity, vote) in items {
        balance += vote;
        if balance > best.0 {
            best = (balance, Some(similarity));
        }
    }
    best.1
}

/// Early critiques that miss the goal far more often than later ones point to another first wish.
fn fit_change_of_mind(choices: &[&Choice]) -> Option<ChangeOfMind> {
    /// The gain in log-likelihood that two more settings must bring.
    const CONVINCING: f64 = 10.0;

    let fit = |cycle: usize| {
        let parts = [true, false].map(|early| {
            let part = || choices.iter().copied().filter(move |choice| (choice.cycle < cycle) == early);
            let slip = fit_slip(part());
            let log_chance = |choice: &Choice| {
                let miss = (slip * choice.chance_of_missing()).clamp(1e-3, 0.999);
                if choice.fits_goal { 1.0 - miss } else { miss }.ln()
            };
            (slip, part().map(log_chance).sum::<f64>())
        });
        (cycle, parts[0].0, parts[1].0, parts[0].1 + parts[1].1)
    };
    let steady = fit(1).3;
    let (cycle, early, late, likelihood) = (2..=10).map(fit).max_by(|a, b| a.3.total_cmp(&b.3))?;
    let share = ((early - late) / (MAX_SLIP - late).max(0.05)).min(1.0);
    (likelihood - steady > CONVINCING && share > 0.1).then_some(ChangeOfMind { share, cycle })
}
