//! How the difference between two groups changes with a moderator, from the shared regression.

use super::pair_regression::PairRegression;
use crate::adjust::Unit;
use crate::columns::{Values, Variable};
use crate::stats::{Effect, Estimate};

/// The values of a numeric moderator at which the difference is given.
const POINTS: u8 = 7;

/// `b - a` at one category or one value of the moderator.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct EffectAt {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    #[serde(flatten)]
    pub effect: Effect,
}

/// What the regression gives, for either kind of moderator.
pub(super) struct Dependence {
    pub effects: Vec<EffectAt>,
    pub levels: Option<[String; 2]>,
    pub change: Effect,
    /// The share of the measure's margin within which the change counts as none.
    pub margin_share: f64,
}

pub(super) struct Moderated<'a> {
    pub regression: PairRegression<'a>,
    pub moderator: &'a Variable<'a>,
}

impl Moderated<'_> {
    fn value(&self, unit: &Unit) -> Option<f64> {
        self.moderator.value(unit.user, unit.session)
    }

    /// The fewer users that either group has with a value of the measure, at values of the moderator that `holds`.
    fn users_where(&self, holds: impl Fn(f64) -> bool) -> usize {
        let PairRegression { context, definition, pair, .. } = self.regression;
        let [in_a, in_b] = pair.map(|position| {
            let group = &context.trial.groups[position];
            let mut is_counted = vec![false; group.users.len()];
            definition.each_value(group, |session, _| {
                let member = session.member as usize;
                is_counted[member] |= self.moderator.value(group.users[member], session).is_some_and(&holds);
            });
            is_counted.into_iter().filter(|&is_counted| is_counted).count()
        });
        in_a.min(in_b)
    }

    fn effect(&self, estimate: Estimate, users: usize) -> Effect {
        let effect = Estimate { users, ..estimate }.effect(f64::MAX, self.regression.context.confidence);
        if !self.regression.definition.is_logarithm {
            return effect;
        }
        let ci = effect.ci.map(|ci| ci.map(f64::exp_m1)).filter(|[_, high]| high.is_finite());
        Effect { difference: effect.difference.exp_m1(), ci, ..effect }
    }

    fn on_number(&self, mean: f64, sd: f64, [low, high]: [f64; 2]) -> Option<Dependence> {
        let write_terms = |unit: &Unit, is_b: f64, row: &mut Vec<f64>| {
            let standard = (self.value(unit).unwrap_or(mean) - mean) / sd;
            row.extend([is_b, is_b * standard, standard]);
        };
        let mut slopes = self.regression.slopes(3, |unit| self.value(unit).map(|_| 0), write_terms).into_iter();
        let at_mean = slopes.next()??;
        let per_sd = slopes.next()??;
        let users = self.users_where(|_| true);
        let from = low.max(mean - 2.0 * sd);
        let to = high.min(mean + 2.0 * sd);
        let effect_at = |point: u8| {
            let value = from + (to - from) * f64::from(point) / f64::from(POINTS - 1);
            let estimate = at_mean.combine(1.0, &per_sd, (value - mean) / sd).estimate;
            EffectAt { level: None, value: Some(value), effect: self.effect(estimate, users) }
        };
        let Estimate { value, variance, .. } = per_sd.estimate;
        let change =
            self.effect(Estimate { value: value / sd, variance: variance / (sd * sd), ..per_sd.estimate }, users);
        Some(Dependence { effects: (0..POINTS).map(effect_at).collect(), levels: None, change, margin_share: 0.5 / sd })
    }

    fn on_categories(&self, names: &[String]) -> Option<Dependence> {
        let level_of = |unit: &Unit| self.value(unit).map(|level| level as usize);
        let write_terms = |unit: &Unit, is_b: f64, row: &mut Vec<f64>| {
            let level = level_of(unit);
            row.extend((0..names.len()).map(|term| if level == Some(term) { is_b } else { 0.0 }));
        };
        let slopes = self.regression.slopes(names.len(), level_of, write_terms);
        let mut levels = Vec::new();
        for (level, (name, slope)) in names.iter().zip(slopes).enumerate() {
            if let Some(slope) = slope {
                levels.push((name, slope, self.users_where(|value| value == level as f64)));
            }
        }
        let mut changes = Vec::new();
        for (position, (first_name, first, first_users)) in levels.iter().enumerate() {
            for (second_name, second, second_users) in &levels[position + 1..] {
                let change = self.effect(second.difference(first), *first_users.min(second_users));
                changes.push(([first_name, second_name].map(|name| name.to_string()), change));
            }
        }
        let tests = changes.iter().filter(|(_, change)| change.p.is_some()).count() as f64;
        let p_or_more = |change: &Effect| change.p.unwrap_or(f64::MAX);
        let (picked, change) = changes.into_iter().min_by(|(_, a), (_, b)| p_or_more(a).total_cmp(&p_or_more(b)))?;
        let effects = levels.iter().map(|(name, slope, users)| EffectAt {
            level: Some(name.to_string()),
            value: None,
            effect: self.effect(slope.estimate, *users),
        });
        Some(Dependence {
            effects: effects.collect(),
            levels: Some(picked),
            change: Effect { p: change.p.map(|p| (p * tests).min(1.0)), ..change },
            // One narrow interval says nothing of the other pairs.
            margin_share: if names.len() == 2 { 1.0 } else { 0.0 },
        })
    }

    /// `None` if the data cannot tell, as when one group has only one value of the moderator.
    pub fn dependence(&self) -> Option<Dependence> {
        match &self.moderator.values {
            &Values::Numbers { mean, sd, range } => self.on_number(mean, sd, range),
            Values::Categories(names) => self.on_categories(names),
        }
    }
}
