//! What is kept of one strategy's sessions on a run of tasks.

use critlab_logs::PlayedCycle;
use critlab_recommender_core::user::Turn;
use critlab_recommender_core::{Case, Critique, Departures, Feedback, Offer, Session};

use crate::played::{Played, action_of};

/// The sum of a session's overlaps, over its cycles with two or more offers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Overlaps {
    pub sum: f64,
    pub cycles: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ended {
    pub cycles: usize,
    pub last_item: Case,
    pub overlaps: Overlaps,
    pub departures: Departures,
}

#[derive(Default)]
pub(super) struct Run {
    /// Their critiques are numbered later, by the trial that they join.
    pub cycles: Vec<PlayedCycle>,
    pub critiques: Vec<Option<Critique>>,
    pub sessions: Vec<Ended>,
    /// Empty unless a log is written.
    pub log: Vec<Played>,
    overlaps: Overlaps,
}

/// The mean Jaccard overlap of each pair of offers.
fn mean_overlap(offers: &[Offer]) -> f64 {
    let with_earlier = |(place, offer): (usize, &Offer)| {
        let critique = offer.critique;
        offers[..place].iter().map(move |earlier| critique.overlap(&earlier.critique))
    };
    let pairs = offers.len() * (offers.len() - 1) / 2;
    offers.iter().enumerate().flat_map(with_earlier).sum::<f64>() / pairs as f64
}

impl Run {
    pub fn record(&mut self, turn: Turn) {
        let critique = if let Feedback::Critique(critique) = turn.response { Some(critique) } else { None };
        let taken = turn.offers.iter().position(|offer| Some(offer.critique) == critique).map(|place| place as u8);
        let offers = turn.offers.len().min(u8::MAX.into()) as u8;
        self.cycles.push(PlayedCycle { action: action_of(turn.response), critique: 0, offers, taken });
        self.critiques.push(critique);
        if turn.offers.len() >= 2 {
            self.overlaps.sum += mean_overlap(turn.offers);
            self.overlaps.cycles += 1.0;
        }
        if let Some(played) = self.log.last_mut() {
            played.record(turn);
        }
    }

    pub fn end_session(&mut self, session: &Session) {
        self.sessions.push(Ended {
            cycles: session.cycle(),
            last_item: session.current(),
            overlaps: std::mem::take(&mut self.overlaps),
            departures: session.departures(),
        });
    }
}
