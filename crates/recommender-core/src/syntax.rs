//! Critiques as text: `price< & zoom>3 & brand!=`, and lists of them joined by `|`.

use std::collections::BTreeMap;

use crate::Operator;

/// One part of a critique as it was written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub feature: String,
    pub operator: Operator,
    /// Without one, the part is relative to the item shown.
    pub value: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    #[error("it has an empty part")]
    EmptyPart,
    #[error("`{0}` has none of the operators <, >, = and !=")]
    NoOperator(String),
    #[error("`{0}` has no feature before its operator")]
    NoFeature(String),
    #[error("`{0}` has more than one operator (the operators are <, >, = and !=)")]
    ExtraOperator(String),
    #[error("a backtick is not closed")]
    OpenBacktick,
}

/// A study's way of writing critiques.
#[derive(Clone, Debug, PartialEq)]
pub struct Syntax {
    separator: String,
    words: BTreeMap<String, String>,
}

impl Default for Syntax {
    fn default() -> Self {
        Self::new(None, [])
    }
}

const OPERATORS: [(&str, Operator); 7] = [
    ("!=", Operator::Different),
    ("<>", Operator::Different),
    ("≠", Operator::Different),
    ("==", Operator::Same),
    ("=", Operator::Same),
    ("<", Operator::Less),
    (">", Operator::More),
];

impl Syntax {
    /// `separator` stands between parts, and each of the `words` for a critique: `("Cheaper", "price<")`.
    pub fn new(separator: Option<&str>, words: impl IntoIterator<Item = (String, String)>) -> Self {
        Self {
            separator: separator.filter(|separator| !separator.is_empty()).unwrap_or("&").into(),
            words: words.into_iter().map(|(word, meaning)| (word.trim().to_lowercase(), meaning)).collect(),
        }
    }

    pub fn separator(&self) -> &str {
        &self.separator
    }

    pub fn parse(&self, text: &str) -> Result<Vec<Part>, SyntaxError> {
        let mut parts = Vec::new();
        let meaning = |text: &str| match self.words.is_empty() {
            true => None,
            false => self.words.get(&text.trim().to_lowercase()),
        };
        let pieces = if meaning(text).is_some() { vec![text] } else { split(text, &self.separator)? };
        for piece in pieces {
            match meaning(piece) {
                Some(meaning) => parts.extend(Self::default().parse(meaning)?),
                None => parts.push(parse_part(piece.trim())?),
            }
        }
        Ok(parts)
    }

    /// The critiques of an `offered` cell, unparsed. An empty cell, or R's `NA`, has none.
    pub fn offers(text: &str) -> Result<Vec<&str>, SyntaxError> {
        match text.trim() {
            "" | "NA" => Ok(Vec::new()),
            text => Ok(split(text, "|")?.into_iter().map(str::trim).collect()),
        }
    }
}

/// The byte positions of the characters that stand outside backticks.
fn unquoted(text: &str) -> impl Iterator<Item = usize> {
    let mut quoted = false;
    text.char_indices().filter_map(move |(at, character)| {
        quoted ^= character == '`';
        (!quoted && character != '`').then_some(at)
    })
}

fn split<'t>(text: &'t str, separator: &str) -> Result<Vec<&'t str>, SyntaxError> {
    if !text.contains('`') {
        return Ok(text.split(separator).collect());
    } else if text.matches('`').count() % 2 == 1 {
        return Err(SyntaxError::OpenBacktick);
    }
    let (mut pieces, mut start) = (Vec::new(), 0);
    for at in unquoted(text) {
        if at >= start && text[at..].starts_with(separator) {
            pieces.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    pieces.push(&text[start..]);
    Ok(pieces)
}

fn find_operator(text: &str) -> Option<(&str, Operator, &str)> {
    unquoted(text).find_map(|at| {
        let &(symbol, operator) = OPERATORS.iter().find(|(symbol, _)| text[at..].starts_with(symbol))?;
        Some((text[..at].trim(), operator, text[at + symbol.len()..].trim()))
    })
}

fn parse_part(text: &str) -> Result<Part, SyntaxError> {
    match find_operator(text) {
        None if text.is_empty() => Err(SyntaxError::EmptyPart),
        None => Err(SyntaxError::NoOperator(text.into())),
        Some(("", ..)) => Err(SyntaxError::NoFeature(text.into())),
        Some((_, _, value)) if find_operator(value).is_some() => Err(SyntaxError::ExtraOperator(text.into())),
        Some((feature, operator, value)) => {
            Ok(Part { feature: unquote(feature), operator, value: (!value.is_empty()).then(|| unquote(value)) })
        }
    }
}

fn unquote(text: &str) -> String {
    match text.strip_prefix('`').and_then(|text| text.strip_suffix('`')) {
        Some(inner) => inner.replace("``", "`"),
        None => text.into(),
    }
}

fn push_quoted(out: &mut String, text: &str) {
    if text.is_empty() || text.trim() != text || text.contains(['&', '|', '<', '>', '=', '!', '≠', '`']) {
        out.extend(["`", &text.replace('`', "``"), "`"]);
    } else {
        out.push_str(text);
    }
}

/// Writes features, operators and values in the default syntax.
pub fn write<'a>(parts: impl IntoIterator<Item = (&'a str, Operator, Option<&'a str>)>) -> String {
    let mut text = String::new();
    for (feature, operator, value) in parts {
        if !text.is_empty() {
            text.push_str(" & ");
        }
        push_quoted(&mut text, feature);
        text.push_str(&operator.to_string());
        if let Some(value) = value {
            push_quoted(&mut text, value);
        }
    }
    text
}

/// Writes parsed parts in the default syntax.
pub fn write_parts(parts: &[Part]) -> String {
    write(parts.iter().map(|part| (part.feature.as_str(), part.operator, part.value.as_deref())))
}

/// The text of a part that a log gives in three cells. Its operator may be a word, such as `less`.
pub fn compose(feature: &str, operator: &str, value: &str) -> String {
    let symbol = match operator.to_lowercase().as_str() {
        "less" | "lower" | "lt" | "down" | "decrease" => "<",
        "more" | "higher" | "greater" | "gt" | "up" | "increase" => ">",
        "same" | "equal" | "eq" => "=",
        "different" | "not" | "ne" | "neq" => "!=",
        _ => operator,
    };
    let mut text = String::new();
    for (cell, after) in [(feature, symbol), (value, "")] {
        if !cell.is_empty() {
            push_quoted(&mut text, cell);
        }
        text.push_str(after);
    }
    text
}
