//! Ids are text, but many have passed through a column of floats on their way here.

use std::borrow::Cow;
use std::collections::BTreeSet;

/// A spreadsheet keeps this many digits of a number.
const KEPT_DIGITS: usize = 15;
/// From this many digits a spreadsheet shows, and saves, only the first few.
const ABBREVIATED_FROM: usize = 12;

fn is_digits(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

/// A whole number in scientific notation, as its digits and its full length. The exponent needs its sign,
/// since `12e345` is as likely to be hexadecimal.
fn scientific(id: &[u8]) -> Option<(Vec<u8>, usize)> {
    let sign = id.iter().position(|&byte| byte == b'+')?;
    let digits = match &id[..sign] {
        [first, b'e' | b'E'] => vec![*first],
        [first, b'.' | b',', rest @ .., b'e' | b'E'] => [&[*first], rest].concat(),
        _ => return None,
    };
    let exponent: u8 = str::from_utf8(&id[sign + 1..]).ok()?.parse().ok()?;
    let length = usize::from(exponent) + 1;
    (is_digits(&digits) && digits.len() <= length).then_some((digits, length))
}

fn is_abbreviated(digits: &[u8], length: usize) -> bool {
    length > KEPT_DIGITS || (length >= ABBREVIATED_FROM && digits.len() < length)
}

/// The id as it was before it was a float: `7` for `7.0`, and `100000` for R's `1e+05`. `007` stays.
#[inline]
pub fn plain_id(id: &[u8]) -> Cow<'_, [u8]> {
    let sign = usize::from(id.first() == Some(&b'-'));
    let whole = sign + id[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_number = whole == sign + 1 || (whole > sign && id[sign] != b'0');
    match &id[whole..] {
        [b'.', zeros @ ..] if is_number && !zeros.is_empty() && zeros.iter().all(|&digit| digit == b'0') => {
            id[..whole].into()
        }
        [b'.' | b',' | b'e' | b'E', ..] if whole == 1 => match scientific(id) {
            Some((mut digits, length)) if !is_abbreviated(&digits, length) => {
                digits.resize(length, b'0');
                digits.into()
            }
            _ => id.into(),
        },
        _ => id.into(),
    }
}

/// Whether a column's ids have lost their last digits, so that different ones may have become the same.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rounding {
    /// The first by name of those such as `7.65612E+16`.
    abbreviated: Option<String>,
    /// The first few long numbers that have only zeros past the digits that a spreadsheet keeps.
    padded: BTreeSet<String>,
    has_exact_long_id: bool,
}

impl Rounding {
    /// With this many zeros in all, the chance of a coincidence is one in ten thousand.
    const TELLING_ZEROS: usize = 4;

    #[inline]
    pub fn note(&mut self, id: &[u8]) {
        if matches!(id, [b'1'..=b'9', b'.' | b',' | b'e' | b'E', ..])
            || (id.len() > KEPT_DIGITS && !self.has_exact_long_id)
        {
            self.note_suspect(id);
        }
    }

    fn note_suspect(&mut self, id: &[u8]) {
        let text = || String::from_utf8_lossy(id).into_owned();
        if scientific(id).is_some_and(|(digits, length)| is_abbreviated(&digits, length)) {
            self.merge(Self { abbreviated: Some(text()), ..Self::default() });
        } else if id.len() > KEPT_DIGITS {
            match is_digits(id) && id[KEPT_DIGITS..].iter().all(|&digit| digit == b'0') {
                // A time in microseconds may end in zeros too, but then has more of them.
                true if id[KEPT_DIGITS - 2..KEPT_DIGITS] == *b"00" => {}
                true => self.merge(Self { padded: [text()].into(), ..Self::default() }),
                false => self.has_exact_long_id = true,
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.abbreviated = self.abbreviated.take().into_iter().chain(other.abbreviated).min();
        self.has_exact_long_id |= other.has_exact_long_id;
        self.padded.extend(other.padded);
        while self.padded.len() > Self::TELLING_ZEROS {
            self.padded.pop_last();
        }
    }

    /// An id that has been rounded, if any has.
    pub fn example(&self) -> Option<&str> {
        let zeros: usize = self.padded.iter().map(|id| id.len() - KEPT_DIGITS).sum();
        let padded = self.padded.first().filter(|_| zeros >= Self::TELLING_ZEROS && !self.has_exact_long_id);
        self.abbreviated.as_ref().or(padded).map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_floats_lose_their_spelling() {
        let changed =
            [("7.0", "7"), ("168.000", "168"), ("-3.0", "-3"), ("0.0", "0"), ("1e+05", "100000"), ("1.2E+3", "1200")];
        for (written, id) in changed {
            assert_eq!(plain_id(written.as_bytes()), id.as_bytes());
        }
        for id in ["007", "007.0", "1.10", "1e3", "12e345", "v1.0", "7.", "", "-", "7.65612E+16"] {
            assert_eq!(plain_id(id.as_bytes()), id.as_bytes());
        }
    }

    #[test]
    fn rounded_ids_are_told_from_round_ones() {
        let is_rounded = |ids: &[&str]| {
            let mut rounding = Rounding::default();
            for id in ids {
                rounding.note(id.as_bytes());
            }
            rounding.example().is_some()
        };
        assert!(is_rounded(&["12", "7,65612E+16"]));
        assert!(is_rounded(&["76561197960265700", "76561198000123400"]));
        assert!(!is_rounded(&["76561197960265700", "76561198000123400", "76561198000123412"]));
        assert!(!is_rounded(&["1709632800123000000", "1709632800456000000", "1e+05"]));
    }
}
