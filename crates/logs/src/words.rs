//! Numbers as the sentences and the tables write them.

/// With a true minus sign, and thousands grouped.
pub fn number(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let is_negative = value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit));
    format!("{}{}{fraction}", if is_negative { "−" } else { "" }, groups.join(","))
}

pub fn count(value: impl TryInto<u64>) -> String {
    number(value.try_into().unwrap_or(0) as f64, 0)
}

/// `1 session`, `2 sessions`.
pub fn counted(value: impl TryInto<u64>, noun: &str) -> String {
    let value = value.try_into().unwrap_or(0);
    format!("{} {noun}{}", count(value), if value == 1 { "" } else { "s" })
}

/// `p < 0.001` or `p = 0.032`.
pub fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".into() } else { format!("p = {}", Style::P.write(p)) }
}

/// `a`, `a and b`, or `a, b and c`; past six, how many more.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().into()).collect();
    if items.len() > 6 {
        let more = items.split_off(5).len();
        items.push(format!("{} more", count(more)));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Count,
    Decimals(usize),
    /// Three significant digits, or all those before the point.
    Significant,
    /// A share as a percentage, with this many decimals.
    Percent(usize),
    /// A difference of shares, in percentage points.
    Points,
    P,
}

impl Style {
    pub fn write(self, value: f64) -> String {
        match self {
            Self::Count => number(value, 0),
            Self::Decimals(decimals) => number(value, decimals),
            Self::Significant if value == 0.0 => "0".into(),
            Self::Significant => number(value, (2.0 - value.abs().log10().floor()).clamp(0.0, 12.0) as usize),
            Self::Percent(decimals) => format!("{}%", number(value * 100.0, decimals)),
            Self::Points => number(value * 100.0, 1),
            Self::P if value < 0.001 => "< 0.001".into(),
            Self::P => number(value, if value < 0.1 { 3 } else { 2 }),
        }
    }

    /// With a plus sign too.
    pub fn signed(self, value: f64) -> String {
        let text = self.write(value);
        if value > 0.0 && text.contains(|digit| ('1'..='9').contains(&digit)) { format!("+{text}") } else { text }
    }

    /// The style of a difference between two values in this one.
    pub fn of_difference(self) -> Self {
        if matches!(self, Self::Percent(_)) { Self::Points } else { self }
    }
}
