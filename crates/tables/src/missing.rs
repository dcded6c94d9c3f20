//! What counts as a missing value, in every format and column.

/// The ways in which a cell can say that it has no value, from the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    /// Nothing, `\N` or a spreadsheet's error. It can mean nothing else.
    Mark,
    /// `NA`, `null` or `nan`. Only as a user's id can it be a name.
    Word,
    /// `None`, `-` or `?`. It is missing where text has no meaning, as among numbers or times.
    Placeholder,
}

const MARKS: [&str; 5] = ["\\N", "<NA>", "[NULL]", "(null)", "<null>"];
const WORDS: [&str; 5] = ["NA", "N/A", "null", "nan", "NaT"];
const PLACEHOLDERS: [&str; 5] = ["None", "-", "–", "—", "?"];
/// Those that do not end in `!` or `?`, in the languages of the commonest spreadsheets.
const ERROR_CELLS: [&str; 8] = ["#N/A", "#NA", "#NV", "#N/D", "#N/B", "#Н/Д", "#SAKNAS", "#GETTING_DATA"];
const LONGEST: usize = 13;

fn is_error_cell(cell: &str) -> bool {
    let name = cell.strip_prefix('#').and_then(|rest| rest.strip_suffix(['!', '?']));
    let is_error_name = |name: &str| {
        name.len() >= 3 && name.chars().all(|letter| letter.is_uppercase() || matches!(letter, '/' | '0' | '¡' | '¿'))
    };
    name.is_some_and(is_error_name) || ERROR_CELLS.iter().any(|error| cell.eq_ignore_ascii_case(error))
}

impl Missing {
    /// `None` if the cell has a value.
    #[inline]
    pub fn of(cell: &[u8]) -> Option<Self> {
        match cell {
            [] => Some(Self::Mark),
            [b'n' | b'N' | b'#' | b'\\' | b'<' | b'[' | b'(' | b'-' | b'?' | 0xe2, ..] if cell.len() <= LONGEST => {
                Self::of_short(str::from_utf8(cell).ok()?)
            }
            _ => None,
        }
    }

    fn of_short(cell: &str) -> Option<Self> {
        let is_among = |spellings: &[&str]| spellings.iter().any(|spelling| cell.eq_ignore_ascii_case(spelling));
        if is_among(&MARKS) || is_error_cell(cell) {
            Some(Self::Mark)
        } else if is_among(&WORDS) {
            Some(Self::Word)
        } else {
            is_among(&PLACEHOLDERS).then_some(Self::Placeholder)
        }
    }

    /// In a column of names, where `None` and `-` are values.
    #[inline]
    pub fn is_in_text(cell: &[u8]) -> bool {
        matches!(Self::of(cell), Some(Self::Mark | Self::Word))
    }

    /// In a column of numbers, times or critiques.
    #[inline]
    pub fn is_in_values(cell: &[u8]) -> bool {
        Self::of(cell).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_has_its_kind() {
        let kinds = [
            (Some(Missing::Mark), vec!["", "\\N", "#N/A", "#DIV/0!", "#NAME?", "#WERT!", "<NA>"]),
            (Some(Missing::Word), vec!["NA", "NULL", "null", "NaN", "nan", "n/a"]),
            (Some(Missing::Placeholder), vec!["None", "-", "—", "?"]),
            (None, vec!["Nancy", "#1", "#1!", "-1", "N", "0", "no", "#winning!"]),
        ];
        for (kind, cells) in kinds {
            for cell in cells {
                assert_eq!(Missing::of(cell.as_bytes()), kind, "{cell}");
            }
        }
    }
}
