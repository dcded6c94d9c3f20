//! The parts that a decision's score is built from. A score is a sum of weights times values.

/// How far from 0 a weight may be before the log has said anything, as a standard deviation.
pub(crate) const FREE: f64 = 8.0;
pub(crate) const LIKELY: f64 = 2.0;
pub(crate) const SLIGHT: f64 = 0.5;

/// Takes the terms of one score: to add them up, or to keep them for a regression.
pub(crate) trait Tally {
    fn add(&mut self, term: Term, value: f32);

    #[inline(always)]
    fn add_if(&mut self, term: Term, holds: bool) {
        if holds {
            self.add(term, 1.0);
        }
    }
}

pub(crate) struct Score<'a> {
    weights: &'a [f32],
    total: f32,
}

impl<'a> Score<'a> {
    #[inline(always)]
    pub fn of(weights: &'a [f32], terms: impl FnOnce(&mut Self)) -> f32 {
        let mut score = Self { weights, total: 0.0 };
        terms(&mut score);
        score.total
    }
}

impl Tally for Score<'_> {
    #[inline(always)]
    fn add(&mut self, term: Term, value: f32) {
        self.total += self.weights[term.0] * value;
    }
}

/// The position of one weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term(pub usize);

/// A weight for each of several levels. Levels past the last share its weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Levels {
    first: usize,
    count: usize,
}

impl Levels {
    #[inline(always)]
    pub fn at(self, level: usize) -> Term {
        Term(self.first + level.min(self.count - 1))
    }
}

/// Any smooth function of a value: straight between evenly spaced knots, and level beyond them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Curve {
    first: usize,
    knots: usize,
    low: f32,
    knots_per_unit: f32,
}

impl Curve {
    #[inline(always)]
    pub fn add(self, value: f32, tally: &mut impl Tally) {
        let position = ((value - self.low) * self.knots_per_unit).clamp(0.0, (self.knots - 1) as f32);
        let below = (position as usize).min(self.knots - 2);
        let beyond = position - below as f32;
        tally.add(Term(self.first + below), 1.0 - beyond);
        tally.add(Term(self.first + below + 1), beyond);
    }
}

/// The belief that a sum of neighbouring weights is near 0.
#[derive(Clone, Debug)]
pub(crate) struct Restraint {
    pub first: usize,
    pub factors: &'static [f64],
    pub deviation: f64,
}

/// Hands out the positions of a decision's weights, and holds what is believed of them beforehand.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub weights: usize,
    pub restraints: Vec<Restraint>,
}

impl Layout {
    pub fn term(&mut self, deviation: f64) -> Term {
        self.levels(1, deviation).at(0)
    }

    pub fn levels(&mut self, count: usize, deviation: f64) -> Levels {
        let levels = Levels { first: self.weights, count };
        self.weights += count;
        self.restrain(levels, &[1.0], deviation);
        levels
    }

    /// Levels in an order, each expected to be like the one before.
    pub fn steps(&mut self, count: usize, deviation: f64) -> Levels {
        let levels = self.levels(count, FREE);
        self.restrain(levels, &[-1.0, 1.0], deviation);
        levels
    }

    /// A curve that is expected to be straight, with `slope` as its likely rise from one knot to the next.
    pub fn curve(&mut self, range: [f32; 2], knots: usize, slope: f64) -> Curve {
        self.curve_near_zero(range, knots, slope, 3.0 * FREE)
    }

    /// The same, with each knot expected to be within `height` of 0.
    pub fn curve_near_zero(&mut self, [low, high]: [f32; 2], knots: usize, slope: f64, height: f64) -> Curve {
        let levels = self.levels(knots, height);
        self.restrain(levels, &[-1.0, 1.0], slope);
        self.restrain(levels, &[1.0, -2.0, 1.0], slope / 3.0);
        Curve { first: levels.first, knots, low, knots_per_unit: (knots - 1) as f32 / (high - low) }
    }

    fn restrain(&mut self, levels: Levels, factors: &'static [f64], deviation: f64) {
        let firsts = levels.first..levels.first + levels.count + 1 - factors.len();
        self.restraints.extend(firsts.map(|first| Restraint { first, factors, deviation }));
    }
}
