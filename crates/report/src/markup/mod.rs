//! A table in each format. In all of them, a user's text stays text.

mod csv;
mod data;
mod latex;
mod markdown;
mod terminal;

use std::borrow::Cow;

pub use data::{DataColumn, Values};

/// The formats in which a report saves each table.
#[derive(Clone, Copy)]
pub(crate) enum TableFormat {
    Csv,
    Markdown,
    Latex,
}

impl TableFormat {
    pub const ALL: [Self; 3] = [Self::Csv, Self::Markdown, Self::Latex];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Markdown => "md",
            Self::Latex => "tex",
        }
    }
}

/// Spells out the characters that could steer a terminal, reorder a line or break XML.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_hidden = |character: char| {
        character.is_control()
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
    };
    let spelt =
        |character: char| if is_hidden(character) { character.escape_default().to_string() } else { character.into() };
    if text.contains(is_hidden) { text.chars().map(spelt).collect() } else { text.into() }
}
