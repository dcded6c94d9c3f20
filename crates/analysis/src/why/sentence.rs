//! A cause of leaving as a sentence.

use std::collections::BTreeMap;

use super::{Cause, Why};
use crate::stats::Confidence;
use crate::words::{Style, count, p_value};
use crate::{Finding, Topic, Verdict, interval_name};

const MOST_FINDINGS: usize = 3;

impl Why {
    /// The clearest causes. `labels` has what groups are called, by their names.
    pub(crate) fn findings(&self, labels: &BTreeMap<String, String>, confidence: Confidence) -> Vec<Finding> {
        let finding = |cause: &Cause| Finding {
            topic: Topic::Leaving,
            metric: None,
            verdict: Some(Verdict::Higher),
            sentence: cause.sentence(labels.get(&cause.group).unwrap_or(&cause.group), confidence),
        };
        self.causes.iter().take(MOST_FINDINGS).map(finding).collect()
    }
}

impl Cause {
    /// `label` is what its group is called.
    fn sentence(&self, label: &str, confidence: Confidence) -> String {
        let percent = |share: f64| Style::Percent(0).write(share);
        let interval = self
            .left
            .ci
            .map(|[low, high]| format!(", {} {} to {}", interval_name(confidence), percent(low), percent(high)));
        format!(
            "With {label}, people gave up straight after “{}” {} of the time ({} of {} uses{}), against {} in the \
             other groups (t({}) = {}, one-sided {}, corrected over all critiques and groups).",
            self.critique,
            percent(self.left.share),
            count(self.left.count),
            count(self.left.n),
            interval.unwrap_or_default(),
            percent(self.left_elsewhere.share),
            Style::Decimals(1).write(self.df),
            Style::Decimals(2).write(self.t),
            p_value(self.p_corrected),
        )
    }
}
