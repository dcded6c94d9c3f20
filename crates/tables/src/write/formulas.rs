//! Keeps text in a CSV file from running as a spreadsheet formula, in a way that can be undone.

use std::borrow::Cow;

/// A spreadsheet may split cells at any of these, whatever the file's own separator.
const CELL_ENDS: [char; 4] = [';', '\t', '\n', '\r'];
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Text that only looks guarded is guarded again, so that taking one apostrophe away always restores it.
fn needs_guard(piece: &str) -> bool {
    let text = piece.trim_start_matches('\'').trim_start();
    let is_number = || text.trim_end_matches(CELL_ENDS).replacen(',', ".", 1).parse().is_ok_and(f64::is_finite);
    text.starts_with(FORMULA_STARTS) && !is_number()
}

/// Puts an apostrophe before whatever could start a formula. Numbers stay as they are.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    let pieces = text.split_inclusive(CELL_ENDS);
    if !pieces.clone().any(needs_guard) {
        return text.into();
    }
    pieces.flat_map(|piece| [if needs_guard(piece) { "'" } else { "" }, piece]).collect::<String>().into()
}

/// Undoes [`spreadsheet_safe`].
pub fn without_guards(text: &str) -> Cow<'_, str> {
    if !text.contains('\'') {
        return text.into();
    }
    let pieces = text.split_inclusive(CELL_ENDS);
    pieces
        .map(|piece| piece.strip_prefix('\'').filter(|_| needs_guard(piece)).unwrap_or(piece))
        .collect::<String>()
        .into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn formulas_are_guarded_and_numbers_are_not() {
        assert_eq!(spreadsheet_safe("=1+1"), "'=1+1");
        assert_eq!(spreadsheet_safe("fine; @SUM(A1)"), "fine;' @SUM(A1)");
        for text in ["-1.5", "-1,5", "+3e-4", "a=b", "it's"] {
            assert_eq!(spreadsheet_safe(text), text);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn guards_come_off_again(text in "['=;a1 \t-]{0,8}") {
            prop_assert_eq!(without_guards(&spreadsheet_safe(&text)).into_owned(), text);
        }
    }
}
