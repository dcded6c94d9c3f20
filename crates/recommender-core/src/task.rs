//! Where simulated sessions start, and what they look for.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::random::{self, Stream};
use crate::similarity::{self, Leaders, Probe, Scoring};
use crate::{Case, Catalogue};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    pub start: Case,
    pub target: Case,
    /// A case that is out of the catalogue for this task.
    pub removed: Option<Case>,
}

/// The number of features in a hard, a moderate and an easy leave-one-out query.
pub const QUERY_SIZES: [usize; 3] = [1, 3, 5];

impl Task {
    pub fn new(start: Case, target: Case) -> Self {
        Self { start, target, removed: None }
    }

    /// The `number`th pair of two different cases.
    pub fn random(catalogue: &Catalogue, seed: u64, number: u64) -> Self {
        let mut stream = random::stream([seed, number]);
        let start = stream.random_range(0..catalogue.size());
        Self::new(start, other_than(start, catalogue, &mut stream))
    }

    /// With `removed` taken out, the target is the case most like it, and the start is the case most
    /// like it in `query_size` features drawn at random.
    pub fn leave_one_out(catalogue: &Catalogue, seed: u64, removed: Case, query_size: usize) -> Self {
        let mut others = catalogue.everything.clone();
        others.remove(removed);
        let nearest = |features: &[usize]| {
            let (mut probe, mut leaders) = (Probe::default(), Leaders::default());
            probe.aim(&catalogue.space, removed, |feature| features.contains(&feature));
            leaders.reset();
            similarity::search(&catalogue.space, &probe, &others, Scoring::SIMILARITY, &mut leaders);
            leaders.winner().expect("a catalogue has at least two cases")
        };
        let mut features: Vec<usize> = (0..catalogue.features().len()).collect();
        let target = nearest(&features);
        features.retain(|&feature| !catalogue.features()[feature].value(removed).is_nan());
        features.shuffle(&mut random::stream([seed, removed as u64, query_size as u64]));
        features.truncate(query_size);
        Self { start: nearest(&features), target, removed: Some(removed) }
    }
}

pub(crate) fn other_than(case: Case, catalogue: &Catalogue, stream: &mut Stream) -> Case {
    (case + stream.random_range(1..catalogue.size())) % catalogue.size()
}
