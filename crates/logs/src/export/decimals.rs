//! Keeps a number's value when its column moves to a format that implies another decimal mark.

use critlab_tables::number::{Decimal, Numbers, ambiguous};
use critlab_tables::{Missing, Result, Texts};

/// A column's texts, respelt if they are numbers such as `1,234` that only their format or `--decimal` explained.
/// `implies_point` is whether the new format does.
pub(super) fn respelt(
    name: &str,
    texts: &Texts,
    decimal: Option<Decimal>,
    implies_point: bool,
) -> Result<Option<Vec<String>>> {
    let numbers = Numbers::new(texts.iter().map(|text| (text, 1)));
    let are_numbers =
        texts.iter().enumerate().all(|(code, text)| numbers.is_number(code) || Missing::is_in_values(text.as_bytes()));
    let Err(doubtful) = numbers.values(None) else { return Ok(None) };
    if !are_numbers || (decimal == Some(Decimal::Point) && implies_point) {
        return Ok(None);
    }
    let (mark, thousands) = match decimal.ok_or_else(|| ambiguous(name, doubtful))? {
        Decimal::Point => ('.', ','),
        Decimal::Comma => (',', '.'),
    };
    let respell = |text: &str| {
        let mut text = text.replace(thousands, "").replace(mark, ".");
        // A fourth decimal shows that the point groups no thousands.
        if let Some(last_digit) =
            text.rfind(|letter: char| letter.is_ascii_digit()).filter(|_| text.contains('.') && !implies_point)
        {
            text.insert(last_digit + 1, '0');
        }
        text
    };
    Ok(Some(texts.iter().map(respell).collect()))
}
