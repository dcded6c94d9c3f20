//! Sessions counted by all that the papers' measures see of them.

use std::cmp::Ordering;

use critlab_logs::{Action, Group, Session};
use foldhash::HashMap;

use super::Context;
use crate::stats::two_samples::Counts;

/// An application frequency, or a threshold for one. Fractions compare exactly.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fraction {
    pub used: u64,
    pub of: u64,
}

impl Fraction {
    #[inline]
    pub fn order(self, other: Self) -> Ordering {
        (self.used * other.of).cmp(&(other.used * self.of))
    }

    pub fn midway(self, other: Self) -> Self {
        Self { used: self.used * other.of + other.used * self.of, of: 2 * self.of * other.of }
    }

    pub fn value(self) -> f64 {
        self.used as f64 / self.of as f64
    }

    /// Which quarter of the range it lies in. The last one includes 100%.
    #[inline]
    pub fn bucket(self) -> usize {
        (1..4).map(|edge| usize::from(self.used * 4 >= edge * self.of)).sum()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub length: u16,
    pub feedback: u16,
    pub used: u16,
    pub closing: Action,
    pub sessions: u64,
}

impl Shape {
    /// `None` for a session without feedback.
    pub fn frequency(&self) -> Option<Fraction> {
        (self.feedback > 0).then_some(Fraction { used: self.used.into(), of: self.feedback.into() })
    }
}

/// In rising order of feedback.
pub(super) struct Shapes(Vec<Shape>);

impl Shapes {
    pub fn of(group: &Group) -> Self {
        let mut shapes = HashMap::<u64, Shape>::default();
        for session in group.sessions() {
            let &Session { length, used, closing, .. } = session;
            let key = u64::from(length) << 32 | u64::from(used) << 8 | closing as u64;
            shapes
                .entry(key)
                .or_insert(Shape { length, feedback: session.feedback(), used, closing, sessions: 0 })
                .sessions += 1;
        }
        let mut shapes: Vec<Shape> = shapes.into_values().collect();
        shapes.sort_unstable_by_key(|shape| (shape.feedback, shape.used, shape.closing as u8));
        Self(shapes)
    }

    pub fn all(&self) -> &[Shape] {
        &self.0
    }

    /// The sum of a value over all sessions.
    pub fn total(&self, value: impl Fn(&Shape) -> u64) -> u64 {
        self.0.iter().map(|shape| value(shape) * shape.sessions).sum()
    }

    /// The lengths of the chosen sessions that are in the population.
    pub fn lengths(&self, context: &Context, chosen: impl Fn(&Shape) -> bool) -> Counts {
        let counted = self.0.iter().filter(|shape| context.counts(shape.closing == Action::Accept) && chosen(shape));
        counted.map(|shape| (shape.length.into(), shape.sessions)).collect()
    }
}
