//! Finds the critiques after which one group leaves clearly more than the others do.
//!
//! A group that leaves more after everything points to no critique. So its share is tested against that of the
//! other groups times the ratio in which it leaves more after all other feedback, where that is above 1.

use critlab_logs::Group;

use super::moves::Moves;
use super::pass::StepCounts;
use super::share::{Share, ShareSums};
use crate::stats::distribution::t_tail;
use crate::stats::{Confidence, ENOUGH_USERS};

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Cause {
    pub group: String,
    pub critique: String,
    pub left: Share,
    /// After the same critique, in the other groups together.
    pub left_elsewhere: Share,
    pub t: f64,
    pub df: f64,
    /// One-sided, times the number of tests.
    pub p_corrected: f64,
}

pub(super) struct Search {
    pub causes: Vec<Cause>,
    pub tests: usize,
}

/// One group, or the others together.
#[derive(Clone, Copy)]
struct Side {
    after_critique: ShareSums,
    after_anything: ShareSums,
}

/// The share that left after any feedback but the critique in question.
struct Usual {
    share: f64,
    /// That of its logarithm.
    log_variance: f64,
}

impl Side {
    /// Half a case is added each way, so that the share is never zero.
    fn usual(&self) -> Usual {
        let hits = (self.after_anything.hits - self.after_critique.hits) as f64 + 0.5;
        let cases = (self.after_anything.cases - self.after_critique.cases) as f64 + 1.0;
        Usual { share: hits / cases, log_variance: 1.0 / hits - 1.0 / cases }
    }
}

struct Test {
    t: f64,
    df: f64,
}

fn test(group: Side, others: Side) -> Option<Test> {
    let here = group.after_critique;
    let elsewhere = others.after_critique;
    if (here.users.min(elsewhere.users) as usize) < ENOUGH_USERS {
        return None;
    }
    let usual_here = group.usual();
    let usual_elsewhere = others.usual();
    let has_other_feedback = [group, others].iter().all(|side| side.after_anything.cases > side.after_critique.cases);
    let ratio = if has_other_feedback { (usual_here.share / usual_elsewhere.share).max(1.0) } else { 1.0 };
    let expected = ratio * elsewhere.value();
    // The chance of leaving elsewhere, from both sides, if the critique is no cause.
    let chance = (here.hits + elsewhere.hits) as f64 / (ratio * here.cases as f64 + elsewhere.cases as f64);
    let of_group = here.variance((ratio * chance).min(0.5)).max(here.variance(here.value()));
    let of_others = ratio * ratio * elsewhere.variance(chance);
    let log_variance = usual_here.log_variance + usual_elsewhere.log_variance;
    let of_ratio = if ratio > 1.0 { expected * expected * log_variance } else { 0.0 };
    let variance = of_group + of_others + of_ratio;
    // Welch and Satterthwaite's.
    let df = (of_group + of_others).powi(2) / (of_group.powi(2) / here.df() + of_others.powi(2) / elsewhere.df());
    (variance > 0.0).then(|| Test { t: (here.value() - expected) / variance.sqrt(), df })
}

fn total(sums: impl Iterator<Item = ShareSums>) -> ShareSums {
    sums.fold(ShareSums::default(), ShareSums::plus)
}

/// Bonferroni's correction covers every pair of a group and a critique that can be tested.
pub(super) fn search(groups: &[Group], counts: &[StepCounts], moves: &Moves, confidence: Confidence) -> Search {
    let by_move =
        Vec::from_iter((0..moves.names.len()).map(|index| total(counts.iter().map(|counts| counts.leaving[index]))));
    let overall = total(by_move.iter().copied());
    let mut tests = 0;
    let mut causes = Vec::new();
    for (group, counts) in groups.iter().zip(counts) {
        let after_anything = total(counts.leaving.iter().copied());
        for (index, &after_critique) in counts.leaving.iter().enumerate() {
            let elsewhere = by_move[index].without(after_critique);
            let others = Side { after_critique: elsewhere, after_anything: overall.without(after_anything) };
            let Some(Test { t, df }) = test(Side { after_critique, after_anything }, others) else { continue };
            tests += 1;
            // The tests so far are a lower bound on the correction, and spare most pairs any more work.
            if t > 1.0
                && t_tail(t, df) * (tests as f64) < confidence.alpha()
                && let (Some(left), Some(left_elsewhere)) =
                    (after_critique.share(confidence), elsewhere.share(confidence))
            {
                let critique = moves.names[index].clone();
                causes.push(Cause {
                    group: group.name.clone(),
                    critique,
                    left,
                    left_elsewhere,
                    t,
                    df,
                    p_corrected: 1.0,
                });
            }
        }
    }
    for cause in &mut causes {
        cause.p_corrected = t_tail(cause.t, cause.df) * tests as f64;
    }
    causes.retain(|cause| cause.p_corrected < confidence.alpha());
    causes.sort_by(|a, b| a.p_corrected.total_cmp(&b.p_corrected));
    Search { causes, tests }
}
