//! What a column is, where the study does not say.

use std::collections::HashMap;

use super::column::Column;
use crate::{DeclaredType, name_key};

/// Fewer cases than this may all differ in a real feature, such as their make.
const ENOUGH_CASES: usize = 20;
const WORDS_OF_FREE_TEXT: usize = 5;
/// For scripts without spaces, whose characters take three bytes.
const BYTES_OF_FREE_TEXT: usize = 45;
const MOST_WORDS_IN_A_SET: usize = 12;

const ID_NAMES: [&str; 12] =
    ["id", "sku", "isbn", "isbn13", "asin", "ean", "upc", "gtin", "uuid", "itemid", "productid", "movieid"];
const ROW_NUMBER_NAMES: [&str; 5] = ["unnamed: 0", "index", "row", "rownames", "level_0"];
const FILE_ENDINGS: [&str; 10] = ["jpg", "jpeg", "png", "gif", "webp", "svg", "pdf", "htm", "html", "mp4"];

/// Whether a name is that of an id: `sku`, `item_id`, `movieId`, but not `hybrid`.
pub(super) fn is_named_as_id(name: &str) -> bool {
    let key = name_key(name);
    let ends_in_id = key.strip_suffix("id").is_some_and(|stem| stem.ends_with(['_', ' ', '-', '.']));
    let is_camel_case =
        ["Id", "ID"].iter().filter_map(|id| name.strip_suffix(id)).any(|stem| stem.ends_with(char::is_lowercase));
    ends_in_id || is_camel_case || ID_NAMES.contains(&key.as_str())
}

fn is_address(text: &str) -> bool {
    let is_one_word = !text.contains(char::is_whitespace);
    let is_mail = text
        .split_once('@')
        .is_some_and(|(name, host)| name.len() > 1 && host.contains('.') && host.ends_with(char::is_alphabetic));
    let ending = text.rsplit_once('.').map_or("", |(_, ending)| ending);
    text.contains("://")
        || (is_one_word && (is_mail || text.starts_with("www.") || text.starts_with("data:")))
        || FILE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// Sums over a column's filled cells.
struct Profile {
    filled: usize,
    distinct: usize,
    addresses: usize,
    words: usize,
    bytes: usize,
}

impl Profile {
    fn of(column: &Column) -> Self {
        let mut profile = Self { filled: 0, distinct: 0, addresses: 0, words: 0, bytes: 0 };
        for (text, count) in column.filled_texts() {
            profile.filled += count;
            profile.distinct += 1;
            profile.addresses += count * usize::from(is_address(text));
            profile.words += count * text.split_whitespace().count();
            profile.bytes += count * text.len();
        }
        profile
    }

    fn is_all_but_distinct(&self) -> bool {
        self.distinct * 20 >= self.filled * 19
    }
}

/// Why a column is no feature, in words that follow its name. `None` if it is one.
pub(super) fn reason_to_leave_out(column: &Column) -> Option<&'static str> {
    let is_named_so = is_named_as_id(column.name) || ROW_NUMBER_NAMES.contains(&name_key(column.name).as_str());
    if column.is_numeric() && !is_named_so {
        return None;
    }
    let profile = Profile::of(column);
    let is_long =
        profile.words >= WORDS_OF_FREE_TEXT * profile.filled || profile.bytes >= BYTES_OF_FREE_TEXT * profile.filled;
    if profile.addresses * 10 >= profile.filled * 9 {
        Some("holds addresses")
    } else if column.declared_type == Some(DeclaredType::FloatSequence) {
        Some("holds lists of numbers")
    } else if set_separator(column).is_some() {
        None
    } else if is_long && profile.distinct * 2 > profile.filled {
        Some("is free text")
    } else if profile.is_all_but_distinct() && (is_named_so || profile.filled >= ENOUGH_CASES) {
        Some("has another value for each case, as an id does")
    } else {
        None
    }
}

/// Whether a column is more numbers than words, and yet too few to call the words mistakes.
pub(super) fn is_mostly_numbers(column: &Column) -> bool {
    let (numbers, others) = column.numbers_and_others();
    numbers > others && !column.is_numeric() && set_separator(column).is_none()
}

/// The members of a cell of a set feature. A list as Python or JSON writes it has lost its brackets and quotes.
pub(super) fn members<'t>(text: &'t str, separator: &str) -> impl Iterator<Item = &'t str> {
    let inner = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
    let unquoted = |member: &'t str| {
        let member = member.trim();
        ['\'', '"'].iter().find_map(|&quote| member.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(member)
    };
    inner.split(separator).map(unquoted).filter(|member| !member.is_empty())
}

/// What stands between the members, if the column's cells are sets.
pub(super) fn set_separator(column: &Column) -> Option<&'static str> {
    let texts = || column.filled_texts().map(|(text, _)| text);
    if column.declared_type == Some(DeclaredType::TokenSequence) {
        let profile = Profile::of(column);
        return (profile.words <= MOST_WORDS_IN_A_SET * profile.filled).then_some(" ");
    }
    if texts().all(|text| text.starts_with('[') && text.ends_with(']')) {
        return Some(",");
    }
    if texts().any(|text| text.contains('|')) {
        let is_small_and_terse = texts().count() < ENOUGH_CASES && texts().all(|text| !text.contains(' '));
        return (is_small_and_terse || recurring_share(column.filled_texts(), "|") >= 0.5).then_some("|");
    }
    // Lists in Parquet and JSON are read with this between their items, but so is `Home & Garden` written.
    let is_list =
        texts().any(|text| text.contains(" & ")) && recurring_share(texts().map(|text| (text, 1)), " & ") >= 0.7;
    is_list.then_some(" & ")
}

/// For a column that is declared a set.
pub(super) fn likeliest_separator(column: &Column) -> &'static str {
    let is_used = |separator: &&str| column.filled_texts().any(|(text, _)| text.contains(separator));
    set_separator(column).or_else(|| ["|", ";", ",", " & "].into_iter().find(is_used)).unwrap_or("|")
}

/// The share of the members in some counted texts that occur more than once.
fn recurring_share<'t>(texts: impl Iterator<Item = (&'t str, usize)>, separator: &str) -> f64 {
    let mut occurrences: HashMap<&str, usize> = HashMap::new();
    for (text, count) in texts {
        for member in members(text, separator) {
            *occurrences.entry(member).or_default() += count;
        }
    }
    let recurring: usize = occurrences.values().filter(|&&count| count > 1).sum();
    recurring as f64 / occurrences.values().sum::<usize>().max(1) as f64
}
