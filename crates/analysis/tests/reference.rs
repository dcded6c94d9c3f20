//! The statistics against SciPy's and statsmodels' values, which `reference_values.py` writes.

use std::collections::BTreeMap;

use critlab_analysis::stats::distribution::{chi_squared_tail, normal_tail, t_quantile, t_tail};
use critlab_analysis::stats::two_samples::{Counts, mann_whitney, welch};
use critlab_analysis::stats::{Confidence, Estimate, Independence, Scale, holm};
use critlab_analysis::{AnalysisOptions, Trial, analyse};
use critlab_logs::LogOptions;
use critlab_tables::{Source, Watch};
use serde_json::Value;

fn reference<T: serde::de::DeserializeOwned>(name: &str) -> T {
    let values: Value = serde_json::from_str(include_str!("reference_values.json")).unwrap();
    T::deserialize(&values[name]).unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, what: impl std::fmt::Debug) {
    assert!((found - expected).abs() <= 1e-7 * expected.abs(), "{what:?}: {found:e}, where {expected:e} is right");
}

#[test]
fn distributions_hold_in_far_tails_and_at_huge_degrees_of_freedom() {
    for [z, tail] in reference::<Vec<[f64; 2]>>("normal_tail") {
        assert_close(normal_tail(z), tail, z);
    }
    let functions: [fn(f64, f64) -> f64; 3] = [t_tail, t_quantile, chi_squared_tail];
    for (name, function) in ["t_tail", "t_quantile", "chi_squared_tail"].into_iter().zip(functions) {
        for [value, df, expected] in reference::<Vec<[f64; 3]>>(name) {
            assert_close(function(value, df), expected, (name, value, df));
        }
    }
}

#[test]
fn welch_and_mann_whitney() {
    for (a, b, expected) in reference::<Vec<(Vec<u32>, Vec<u32>, [f64; 5])>>("two_samples") {
        let [a, b] = [a, b].map(|sample| sample.into_iter().map(|value| (value, 1)).collect::<Counts>());
        let welch = welch(&a, &b).unwrap();
        let whitney = mann_whitney(&a, &b);
        let found = [welch.t, welch.df, welch.p, whitney.u, whitney.p.unwrap()];
        for (found, expected) in found.into_iter().zip(expected) {
            assert_close(found, expected, &a);
        }
    }
}

#[test]
fn holm_independence_and_wilson() {
    let (p_values, corrected): (Vec<Option<f64>>, Vec<f64>) = reference("holm");
    for (found, expected) in holm(&p_values).into_iter().zip(corrected) {
        assert_close(found.unwrap(), expected, "holm");
    }

    let (counts, p, strength): (Vec<Vec<u64>>, f64, f64) = reference("independence");
    let rows: Vec<Vec<_>> = counts.into_iter().map(|row| row.into_iter().enumerate().collect()).collect();
    let test = Independence::test(&rows).unwrap();
    assert_close(test.p, p, "p");
    assert_close(test.strength, strength, "Cramér's V");

    for [hits, size, low, high] in reference::<Vec<[f64; 4]>>("wilson") {
        let value = hits / size;
        let share = Estimate { value, variance: value * (1.0 - value) / size, df: 1e12, users: 2, weight: size };
        let found = share.interval(Scale::Share, Confidence::default()).unwrap();
        assert_close(found[0], low, hits);
        assert_close(found[1], high, hits);
    }
}

#[test]
fn jackknives_equal_refitting_without_each_user() {
    let ((log, expected), watch) = (reference::<(String, BTreeMap<String, f64>)>("trial"), Watch::default());
    let trial = Trial::read(&[Source::bytes("trial", log)], LogOptions::default(), &watch).unwrap();
    let results = serde_json::to_value(analyse(&trial, &AnalysisOptions::default()).unwrap()).unwrap();
    for (path, expected) in expected {
        assert_close(results.pointer(&path).and_then(Value::as_f64).unwrap(), expected, path);
    }
}
