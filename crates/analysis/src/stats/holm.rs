/// Holm's step-down correction. A test with no p-value is not one of the family.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut rising: Vec<(usize, f64)> =
        p_values.iter().enumerate().filter_map(|(test, p)| Some((test, (*p)?))).collect();
    rising.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    let mut corrected = vec![None; p_values.len()];
    let mut highest = 0.0f64;
    for (rank, &(test, p)) in rising.iter().enumerate() {
        highest = highest.max(p * (rising.len() - rank) as f64).min(1.0);
        corrected[test] = Some(highest);
    }
    corrected
}
