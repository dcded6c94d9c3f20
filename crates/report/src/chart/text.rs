//! Measuring, wrapping and shortening text.

use std::sync::Once;

use plotters::style::{FontDesc, FontFamily, FontStyle, RGBColor, TextStyle, register_font};

use super::canvas::PIXELS_PER_POINT;
use super::style::{DARK, GREY};
use crate::printable;

/// The embedded font, then one of the same widths for viewers of an SVG file that lack it.
const FAMILIES: &str = "DejaVu Sans, Verdana, sans-serif";
/// Plotters writes a font's size as this many times its em.
const LINE_PER_EM: f64 = 1.24;
/// It measures text by the font's height, which is this many times its em.
const HEIGHT_PER_EM: f64 = 1.164;

#[derive(Clone, Copy, Debug)]
pub(super) struct Font {
    pub size: f64,
    pub colour: RGBColor,
    pub is_bold: bool,
}

impl Font {
    pub const LABEL: Self = Self { size: 8.0, colour: DARK, is_bold: false };
    pub const TITLE: Self = Self { is_bold: true, ..Self::LABEL };
    /// Publishers ask for at least 7 points. The rest survives a PDF's rounding.
    pub const TICK: Self = Self { size: 7.05, ..Self::LABEL };
    pub const NOTE: Self = Self { colour: GREY, ..Self::TICK };

    pub fn line_height(self) -> f64 {
        self.size * 1.3
    }

    fn described(self, per_em: f64) -> FontDesc<'static> {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            let faces = [(FontStyle::Normal, dejavu::sans::regular()), (FontStyle::Bold, dejavu::sans::bold())];
            for (style, bytes) in faces {
                assert!(register_font(FAMILIES, style, bytes).is_ok(), "the embedded font is sound");
            }
        });
        let style = if self.is_bold { FontStyle::Bold } else { FontStyle::Normal };
        FontDesc::new(FontFamily::Name(FAMILIES), self.size * PIXELS_PER_POINT * per_em, style)
    }

    pub fn style(self) -> TextStyle<'static> {
        self.described(LINE_PER_EM).color(&self.colour)
    }

    pub fn width(self, text: &str) -> f64 {
        let pixels = self.described(HEIGHT_PER_EM).box_size(&printable(text)).map_or(0, |(width, _)| width);
        // Chinese, Japanese and Korean letters take a full em, and are measured as the narrower box for a missing one.
        let wide_letters = text.chars().filter(|&letter| letter >= '\u{2e80}').count();
        f64::from(pixels) / PIXELS_PER_POINT + 0.4 * self.size * wide_letters as f64
    }

    pub fn widest<T: AsRef<str>>(self, texts: impl IntoIterator<Item = T>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    fn break_lines(self, text: &str, width: f64) -> Vec<String> {
        let full_width = self.width(text);
        if full_width <= width {
            return if text.is_empty() { Vec::new() } else { vec![text.into()] };
        }
        let mut columns = (textwrap::core::display_width(text) as f64 * width / full_width) as usize + 3;
        loop {
            let options = textwrap::Options::new(columns).wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
            let lines = textwrap::wrap(text, options);
            if columns == 1 || self.widest(&lines) <= width {
                return lines.into_iter().map(String::from).collect();
            }
            columns -= 1;
        }
    }

    /// Breaks text into at most `most_lines` of `width`. What must go is cut from the middle, since names tend
    /// to differ at their ends.
    pub fn wrap(self, text: &str, width: f64, most_lines: usize) -> Vec<String> {
        let letters: Vec<char> = printable(text).chars().collect();
        let narrowest_letter = 0.27 * self.size;
        let mut kept = letters.len().min((width / narrowest_letter) as usize * most_lines);
        loop {
            let shown: String = if kept < letters.len() {
                letters[..kept / 2].iter().chain(&['…']).chain(&letters[letters.len() - kept / 2..]).collect()
            } else {
                letters.iter().collect()
            };
            let lines = self.break_lines(&shown, width);
            if lines.len() <= most_lines || kept <= 2 {
                return lines;
            }
            kept -= (kept / 20).max(1);
        }
    }

    /// Wraps each name, and keeps different names different however they are shortened.
    pub fn wrap_names(self, names: &[&str], width: f64, most_lines: usize) -> Vec<Vec<String>> {
        let wrapped: Vec<Vec<String>> = names.iter().map(|name| self.wrap(name, width, most_lines)).collect();
        let distinct = |index: usize| {
            let is_twin = |other: &usize| {
                let shown = wrapped[index].concat();
                let Some((start, end)) = shown.split_once('…') else { return false };
                // Two shortened names can differ by a letter or so only because they are cut at different places.
                let starts_alike = shared_start(names[index], names[*other]) + 2 >= start.len();
                let last_word = end.rsplit(' ').next().unwrap_or(end);
                names[*other] != names[index] && starts_alike && names[*other].trim_end().ends_with(last_word)
            };
            let shared = (0..names.len()).filter(is_twin).map(|twin| shared_start(names[index], names[twin])).min();
            let Some(shared) = shared else { return wrapped[index].clone() };
            // Show the word in which it differs. The number tells apart names that differ in several far places.
            let start = names[index][..shared].rfind([' ', '-', '_', '/']).filter(|at| shared - at < 12);
            let rest = &names[index][start.map_or(shared, |at| at + 1)..];
            self.wrap(&format!("{}. …{rest}", index + 1), width, most_lines)
        };
        (0..names.len()).map(distinct).collect()
    }
}

/// The number of bytes in which two texts begin alike.
fn shared_start(first: &str, second: &str) -> usize {
    first.chars().zip(second.chars()).take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortened_names_fit_and_stay_different() {
        let padding = "a long and wordy description ".repeat(4);
        let names = ["red", "blue"].map(|word| format!("{padding}{word} {padding}"));
        let wrapped = Font::TITLE.wrap_names(&[&names[0], &names[1]], 100.0, 2);
        assert!(wrapped[0].concat().contains("red") && wrapped[1].concat().contains("blue"), "{wrapped:?}");
        assert!(wrapped.iter().all(|lines| lines.len() <= 2 && Font::TITLE.widest(lines) <= 100.0));
    }
}
