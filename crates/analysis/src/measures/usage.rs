//! What users did: the critiques used most, and the offers taken by position.

use std::collections::BTreeMap;

use critlab_tables::usual_spellings;

use critlab_logs::{OfferCount, Usage};

const CRITIQUES_LISTED: usize = 10;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct CritiqueUse {
    pub critique: String,
    pub count: u64,
    /// Of all critiques written in the log.
    pub share: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct OfferUse {
    pub position: usize,
    /// The feedback cycles with an offer in this position.
    pub shown: u64,
    pub taken: u64,
    pub share: f64,
}

pub(super) fn critiques(usage: &Usage) -> Vec<CritiqueUse> {
    let total: u64 = usage.critiques.values().sum();
    let usual = usual_spellings(usage.critiques.iter().map(|(critique, &count)| (critique.as_str(), count)));
    let mut merged = BTreeMap::<&str, u64>::new();
    for (critique, count) in usual.into_iter().zip(usage.critiques.values()) {
        *merged.entry(critique).or_default() += count;
    }
    let mut counted: Vec<_> = merged.into_iter().collect();
    counted.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let listed = counted.into_iter().take(CRITIQUES_LISTED);
    listed
        .map(|(critique, count)| CritiqueUse {
            critique: critique.to_string(),
            count,
            share: count as f64 / total as f64,
        })
        .collect()
}

pub(super) fn offers(usage: &Usage) -> Vec<OfferUse> {
    let places = usage.places.iter().zip(1..);
    places
        .map(|(&OfferCount { shown, taken }, position)| OfferUse {
            position,
            shown,
            taken,
            share: taken as f64 / shown as f64,
        })
        .collect()
}
