//! Texts that people mean to be the same, however they were typed.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::batch::is_padding;

/// A name without its letter case, its Unicode form or the spaces around it.
pub fn name_key(name: &str) -> String {
    match name.trim_matches(is_padding) {
        name if name.is_ascii() => name.to_ascii_lowercase(),
        name => name.nfkc().collect::<String>().to_lowercase(),
    }
}

pub fn same_name(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() { a.eq_ignore_ascii_case(b) } else { name_key(a) == name_key(b) }
}

/// For each distinct text, given with its count, the commonest of those that have its [key](name_key).
pub fn usual_spellings<'a>(texts: impl Iterator<Item = (&'a str, u64)>) -> Vec<&'a str> {
    let keyed: Vec<(String, (u64, &str))> = texts.map(|(text, count)| (name_key(text), (count, text))).collect();
    let mut commonest = HashMap::new();
    for (key, own) in &keyed {
        commonest.entry(key).and_modify(|best| *best = std::cmp::max(*best, own)).or_insert(own);
    }
    keyed.iter().map(|(key, _)| commonest[key].1).collect()
}

/// Whether a row that starts with this cell is the total under a spreadsheet's table.
pub fn is_total(cell: &str) -> bool {
    let words = ["total", "totals", "sum", "average", "mean", "grand total"];
    words.iter().any(|word| cell.trim_end_matches(':').eq_ignore_ascii_case(word))
}
