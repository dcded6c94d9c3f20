//! Texts that people mean to be the same, however they were typed.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::span::is_padding;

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
    let mut keys = Vec::new();
    let mut commonest: HashMap<String, (u64, &str)> = HashMap::new();
    for (text, count) in texts {
        let key = name_key(text);
        let best = commonest.entry(key.clone()).or_default();
        *best = (count, text).max(*best);
        keys.push(key);
    }
    keys.iter().map(|key| commonest[key]).map(|(_, text)| text).collect()
}

/// Whether a row that starts with this cell is the total under a spreadsheet's table.
pub fn is_total(cell: &str) -> bool {
    let words = ["total", "totals", "sum", "average", "mean", "grand total"];
    words.iter().any(|word| cell.trim_end_matches(':').eq_ignore_ascii_case(word))
}
