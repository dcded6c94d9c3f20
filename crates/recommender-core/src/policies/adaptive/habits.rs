//! What `adaptive` expects of a user before their first critique: by default, or as the people of a log have shown.

use super::likelihood::{Answer, LANES, Lanes, Outlook, leads};
use super::style::{Attention, STYLE_COUNT, STYLES};
use crate::people::{People, Terrain, Visit};
use crate::{Case, Critique};

/// The chances of taking a liked offer that a log's sessions are sorted among.
const READINESSES: [f32; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
const SORTS: usize = STYLE_COUNT * READINESSES.len();
/// The part of the expectation that stays the default's, so that an unusual user is still recognised.
const OPEN_MIND: f32 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub struct Habits {
    pub(super) style_shares: [f32; STYLE_COUNT],
    /// The chance of taking an offer that they like.
    pub readiness: f32,
}

impl Default for Habits {
    fn default() -> Self {
        Self { style_shares: STYLES.map(|style| style.share), readiness: 2.0 / 3.0 }
    }
}

/// How likely a session is, against its likeliest, for each style at each readiness.
fn likelihoods(terrain: &Terrain, visit: &Visit, wish: Case) -> [f64; SORTS] {
    let mut logs = [0.0; SORTS];
    let mut attention = Attention::default();
    let mut cares = Vec::new();
    attention.restart(terrain.features());
    for (page, choice) in &visit.cycles {
        let Some(chosen) = choice.critique(page) else { continue };
        let lead = |feature| leads(terrain, feature, &[terrain.place(wish, feature); LANES], page.item);
        let leads: Vec<Lanes> = (0..terrain.features()).map(lead).collect();
        let passed_over: Vec<Critique> = page.offers.iter().copied().take_while(|&offer| offer != chosen).collect();
        let possible_units = page.available_units().count().max(1) as f32;
        for (style, logs) in STYLES.iter().zip(logs.chunks_mut(READINESSES.len())) {
            attention.cares(style.focus, &mut cares);
            for (readiness, log) in READINESSES.into_iter().zip(logs) {
                let answer = &Answer { chosen, passed_over: &passed_over, possible_units, readiness };
                let likelihood = Outlook { terrain, style, cares: &cares, leads: &leads, answer }.likelihood();
                *log += f64::from(likelihood.of_answer[0]).ln();
            }
        }
        attention.note(chosen);
    }
    let highest = logs.into_iter().fold(f64::MIN, f64::max);
    logs.map(|log| (log - highest).exp())
}

impl Habits {
    /// The mixture that best explains some sessions, given the wishes that were fitted to them.
    pub fn learn(terrain: &Terrain, visits: &[Visit], people: &People) -> Self {
        let judge = |visit: &Visit| Some(likelihoods(terrain, visit, people.session(visit.identity)?.wishes(0).wish));
        let sessions: Vec<[f64; SORTS]> = visits.iter().filter_map(judge).collect();
        let mut shares = [1.0 / SORTS as f64; SORTS];
        for _ in 0..30 {
            // One imagined session, spread over all the sorts, steadies a small log.
            let mut counts = [1.0 / SORTS as f64; SORTS];
            for likelihoods in &sessions {
                let total: f64 = likelihoods.iter().zip(&shares).map(|(likelihood, share)| likelihood * share).sum();
                for sort in 0..SORTS {
                    counts[sort] += likelihoods[sort] * shares[sort] / total;
                }
            }
            shares = counts.map(|count| count / (sessions.len() + 1) as f64);
        }
        let mut habits = Self { style_shares: STYLES.map(|style| OPEN_MIND * style.share), readiness: 0.0 };
        for (sort, share) in shares.into_iter().enumerate() {
            habits.style_shares[sort / READINESSES.len()] += (1.0 - OPEN_MIND) * share as f32;
            habits.readiness += share as f32 * READINESSES[sort % READINESSES.len()];
        }
        // A log with no offers says nothing of taking them.
        if visits.iter().flat_map(|visit| &visit.cycles).all(|(page, _)| page.offers.is_empty()) {
            habits.readiness = Self::default().readiness;
        }
        habits
    }

    /// Numbers that differ if the habits do.
    pub(crate) fn digest(&self) -> impl Iterator<Item = u64> {
        self.style_shares.into_iter().chain([self.readiness]).map(|value| (value * 1000.0).round() as u64)
    }
}
