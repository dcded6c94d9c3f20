use super::distribution::chi_squared_tail;

/// Pearson's test of whether the rows of a table of counts are spread alike over its columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Independence {
    pub p: f64,
    /// Cramér's V: 0 if they are, 1 if the column tells the row.
    pub strength: f64,
}

impl Independence {
    /// Each row lists its filled cells as column and count. `None` without two rows and two columns.
    pub fn test(rows: &[Vec<(usize, u64)>]) -> Option<Self> {
        let width = rows.iter().flatten().map(|(column, _)| column + 1).max()?;
        let mut columns = vec![0.0; width];
        for &(column, count) in rows.iter().flatten() {
            columns[column] += count as f64;
        }
        let row_part = |row: &Vec<(usize, u64)>| {
            let squares: f64 = row.iter().map(|&(column, count)| (count as f64).powi(2) / columns[column]).sum();
            squares / row.iter().map(|&(_, count)| count as f64).sum::<f64>()
        };
        let filled = || rows.iter().filter(|row| !row.is_empty());
        let phi_squared = (filled().map(row_part).sum::<f64>() - 1.0).max(0.0);
        let row_df = filled().count() as f64 - 1.0;
        let column_df = columns.iter().filter(|&&sum| sum > 0.0).count() as f64 - 1.0;
        (row_df > 0.0 && column_df > 0.0).then(|| Self {
            p: chi_squared_tail(phi_squared * columns.iter().sum::<f64>(), row_df * column_df),
            strength: (phi_squared / row_df.min(column_df)).sqrt(),
        })
    }
}
