//! The derivatives of a log-likelihood, and the Newton step that they give.

/// One term of an option's score.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub term: u32,
    pub value: f32,
}

/// The first and second derivatives of the log-likelihood. The second is negated, and only its lower triangle is read.
pub(super) struct Slopes {
    pub gradient: Vec<f64>,
    pub curvature: Vec<f64>,
    /// A sum of options' entries, while one example is added.
    blend: Vec<f64>,
}

impl Slopes {
    pub fn new(weights: usize) -> Self {
        Self { gradient: vec![0.0; weights], curvature: vec![0.0; weights * weights], blend: vec![0.0; weights] }
    }

    pub fn add_option(&mut self, entries: &[Entry], to_gradient: f64, to_blend: f64) {
        for entry in entries {
            self.gradient[entry.term as usize] += to_gradient * f64::from(entry.value);
            self.blend[entry.term as usize] += to_blend * f64::from(entry.value);
        }
    }

    pub fn add_square(&mut self, entries: &[Entry], scale: f64) {
        let size = self.gradient.len();
        for a in entries {
            let (row, scaled) = (&mut self.curvature[a.term as usize * size..][..size], scale * f64::from(a.value));
            for b in entries {
                row[b.term as usize] += scaled * f64::from(b.value);
            }
        }
    }

    /// Adds the blend's square to the curvature, and clears the blend.
    pub fn add_blend_square(&mut self, scale: f64) {
        let size = self.gradient.len();
        for (term, &value) in self.blend.iter().enumerate().filter(|&(_, &value)| value != 0.0) {
            for (cell, other) in self.curvature[term * size..][..=term].iter_mut().zip(&self.blend) {
                *cell += scale * value * other;
            }
        }
        self.blend.fill(0.0);
    }

    /// Solves (curvature + damping) × step = gradient, by Cholesky's factorisation.
    pub fn step(&self, damping: f64) -> Vec<f64> {
        let size = self.gradient.len();
        let mut factor = self.curvature.clone();
        let mut step = self.gradient.clone();
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        for row in 0..size {
            for column in 0..=row {
                let known = dot(&factor[row * size..][..column], &factor[column * size..][..column]);
                let rest = factor[row * size + column] - known;
                factor[row * size + column] = if column == row {
                    (rest + damping).max(1e-9).sqrt()
                } else {
                    rest / factor[column * size + column]
                };
            }
            step[row] = (step[row] - dot(&factor[row * size..][..row], &step)) / factor[row * size + row];
        }
        for row in (0..size).rev() {
            let known: f64 = (row + 1..size).map(|later| factor[later * size + row] * step[later]).sum();
            step[row] = (step[row] - known) / factor[row * size + row];
        }
        step
    }
}
