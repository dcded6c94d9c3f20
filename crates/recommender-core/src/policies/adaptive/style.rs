//! Ways in which a person may choose.

use crate::Critique;

/// The gap between two different names, as a share of a number's range, for most styles.
pub(super) const NAME_GAP: f32 = 0.3;
pub(super) const STYLE_COUNT: usize = 5;

/// How a unit critique's chance grows with the gap that it would close.
#[derive(Clone, Copy, Debug)]
pub(super) enum Growth {
    Flat,
    Linear,
    Square,
    Steep,
}

/// Which features a person is expected to mind, from their critiques so far.
#[derive(Clone, Copy, Debug)]
pub(super) enum Focus {
    All,
    /// Those that they have critiqued.
    Critiqued,
    /// Above all the one that they critiqued first, then the second, and so on.
    InOrder,
}

/// Which offers a person likes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Taste {
    /// Every part fits the wish.
    AllFit,
    /// No part goes against the wish, and one closes the gap that pulls most.
    Harmless,
    /// More parts help than hurt.
    OnBalance,
    /// The parts together close about as much as the best unit critique.
    Worthwhile,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub growth: Growth,
    pub focus: Focus,
    pub taste: Taste,
    /// The gap between two different names, as a share of a number's range.
    pub name_gap: f32,
    /// Smaller gaps go unnoticed.
    pub threshold: f32,
    /// The mean gap, over the features that they mind, below which they are likely to accept.
    pub tolerance: f32,
    /// How common the style is taken to be, without a history.
    pub share: f32,
}

const PLAIN: Style = Style {
    growth: Growth::Flat,
    focus: Focus::All,
    taste: Taste::AllFit,
    name_gap: NAME_GAP,
    threshold: 0.0,
    tolerance: 0.0,
    share: 0.3,
};

pub(super) const STYLES: [Style; STYLE_COUNT] = [
    PLAIN,
    Style { growth: Growth::Steep, name_gap: 1.0, share: 0.1, ..PLAIN },
    Style { growth: Growth::Linear, taste: Taste::OnBalance, threshold: 0.05, tolerance: 0.02, share: 0.2, ..PLAIN },
    Style {
        growth: Growth::Square,
        focus: Focus::Critiqued,
        taste: Taste::Worthwhile,
        tolerance: 0.03,
        share: 0.2,
        ..PLAIN
    },
    Style { focus: Focus::InOrder, taste: Taste::Harmless, share: 0.2, ..PLAIN },
];

/// What a session's critiques have shown of the features that the person minds.
#[derive(Clone, Debug, Default)]
pub(super) struct Attention {
    /// How often each feature was critiqued. A part of an offer counts for less.
    critiqued: Vec<f32>,
    /// The features of their unit critiques, in the order of first use.
    order: Vec<usize>,
}

impl Attention {
    pub fn restart(&mut self, features: usize) {
        self.critiqued.clear();
        self.critiqued.resize(features, 0.0);
        self.order.clear();
    }

    pub fn note(&mut self, critique: Critique) {
        for unit in critique.units() {
            self.critiqued[unit.feature()] += if critique.is_compound() { 0.3 } else { 1.0 };
            if !critique.is_compound() && !self.order.contains(&unit.feature()) {
                self.order.push(unit.feature());
            }
        }
    }

    /// Each feature's share of the mind of a person with this focus.
    pub fn cares(&self, focus: Focus, cares: &mut Vec<f32>) {
        let in_order = |feature: usize| match self.order.iter().position(|&earlier| earlier == feature) {
            Some(place) => 3.0f32.powi((self.order.len() - place).min(12) as i32 + 1),
            None => 1.0,
        };
        cares.clear();
        cares.extend(self.critiqued.iter().enumerate().map(|(feature, &times)| match focus {
            Focus::All => 1.0,
            Focus::Critiqued => 0.4 + times.min(1.0),
            Focus::InOrder => in_order(feature),
        }));
        let total: f32 = cares.iter().sum();
        for care in cares {
            *care /= total;
        }
    }
}
