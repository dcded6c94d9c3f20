//! How hidden values are spread over everyone. Each person's own are shrunk toward this.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::hidden::HiddenUser;
use crate::play::draw_weighted;
use crate::random::Stream;

pub(super) const LONGEST_FIRST_THOUGHT: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Population {
    mean_interests: Vec<f32>,
    /// The standard deviation of people's interest in a feature.
    interest_spread: f32,
    /// The share of sessions that begin with another wish.
    pub first_thought_share: f32,
    /// How common it is for one to last 1, 2, ... cycles.
    first_thought_cycles: [f64; LONGEST_FIRST_THOUGHT],
}

impl Population {
    pub fn new(features: usize) -> Self {
        Self {
            mean_interests: vec![0.0; features],
            interest_spread: 2.5,
            first_thought_share: 0.2,
            first_thought_cycles: [1.0, 2.0, 2.0, 2.0, 1.0, 1.0, 0.5, 0.5],
        }
    }

    pub fn chance_of_first_thought(&self, has_one: bool) -> f32 {
        if has_one { self.first_thought_share } else { 1.0 - self.first_thought_share }
    }

    pub fn draw_first_thought_cycles(&self, stream: &mut Stream) -> usize {
        draw_weighted((1..).zip(self.first_thought_cycles), stream).unwrap_or(1)
    }

    /// Swaps two interests, redraws one, or moves them all a little, in a way that leaves the population as it is.
    pub fn vary(&self, interests: &[f32], stream: &mut Stream) -> Vec<f32> {
        let mut varied = interests.to_vec();
        let one = stream.random_range(0..interests.len());
        if stream.random_bool(0.3) {
            let other = stream.random_range(0..interests.len());
            let shift = self.mean_interests[one] - self.mean_interests[other];
            varied[one] = interests[other] + shift;
            varied[other] = interests[one] - shift;
            return varied;
        }
        let (features, kept) = match stream.random_range(0..4) {
            0 => (0..interests.len(), 0.95f32),
            1 => (one..one + 1, 0.8),
            _ => (one..one + 1, 0.0),
        };
        for feature in features {
            let fresh = self.interest_spread * (1.0 - kept * kept).sqrt() * stream.sample::<f32, _>(StandardNormal);
            varied[feature] = kept * interests[feature] + (1.0 - kept) * self.mean_interests[feature] + fresh;
        }
        varied
    }

    pub fn learn(&mut self, users: &[HiddenUser]) {
        // Two imagined people of no particular taste steady a small log.
        let people = users.len() as f32 + 2.0;
        let mut squares = 0.0;
        for (feature, mean) in self.mean_interests.iter_mut().enumerate() {
            let interests = users.iter().map(|user| user.person.interests[feature]);
            *mean = interests.clone().sum::<f32>() / people;
            squares += interests.map(|interest| (interest - *mean).powi(2)).sum::<f32>();
        }
        self.interest_spread = (squares / (users.len() * self.mean_interests.len()) as f32).sqrt().clamp(2.0, 6.0);

        let sessions = users.iter().flat_map(|user| &user.sessions);
        let mut first_thoughts = 0.0;
        self.first_thought_cycles = [0.5; LONGEST_FIRST_THOUGHT];
        for first_thought in sessions.clone().filter_map(|session| session.wishes.first_thought) {
            self.first_thought_cycles[first_thought.cycles - 1] += 1.0;
            first_thoughts += 1.0;
        }
        self.first_thought_share = (first_thoughts + 0.5) / (sessions.count() as f32 + 1.0);
    }
}
