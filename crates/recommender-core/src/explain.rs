use crate::{Case, Constraint, Session};

/// Why a case scores as it does after the latest critique.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// What the ranking orders by. For `informed`, the probability of being the wanted case. NaN for an outside ranking.
    pub score: f64,
    /// To the current case: the sum of the features' contributions.
    pub similarity: f64,
    pub features: Vec<FeatureScore>,
    /// The share of the user model that the case satisfies, if the ranking keeps one.
    pub compatibility: Option<f64>,
    /// Each entry of the user model, and whether the case satisfies it.
    pub model: Vec<(Constraint, bool)>,
    /// To the likest past session that accepted the case, for `experience`.
    pub resemblance: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FeatureScore {
    /// From 0 to 1.
    pub similarity: f64,
    /// The similarity times the feature's share of the weights.
    pub contribution: f64,
}

impl Session<'_> {
    /// Call this between [`tell`](Self::tell) and [`show`](Self::show).
    pub fn explain(&self, case: Case) -> Explanation {
        let catalogue = self.catalogue();
        let feature_score = |(feature, weight): (usize, &f64)| {
            let similarity = 1.0 - catalogue.difference(feature, self.current(), case);
            FeatureScore { similarity, contribution: weight * similarity }
        };
        let mut explanation = Explanation {
            score: f64::NAN,
            similarity: catalogue.similarity(self.current(), case),
            features: catalogue.space.weights.iter().enumerate().map(feature_score).collect(),
            compatibility: None,
            model: Vec::new(),
            resemblance: None,
        };
        self.ranking.explain(&self.state, case, &mut explanation);
        explanation
    }
}
