//! A key above the panels, where it covers no data.

use plotters::style::RGBColor;

use super::Result;
use super::canvas::{Align, Canvas, MARGIN, Rect};
use super::style::{Look, Marker};
use super::text::Font;

const ROW_HEIGHT: f64 = 12.0;
const LINE_LENGTH: f64 = 20.0;

#[derive(Clone, Copy)]
pub(super) enum Key {
    Line(Look),
    Swatch(RGBColor),
    Marker(Marker, RGBColor),
}

pub(super) struct Entry<'a> {
    pub key: Key,
    pub name: &'a str,
}

/// Returns the height used.
pub(super) fn draw(canvas: &Canvas, entries: &[Entry]) -> Result<f64> {
    let names: Vec<&str> = entries.iter().map(|entry| canvas.figures.label(entry.name)).collect();
    let names = Font::LABEL.wrap_names(&names, canvas.width - LINE_LENGTH - 12.0, 2);
    let mut left = MARGIN;
    let mut top = 2.0;
    let mut bottom = top;
    for (entry, lines) in entries.iter().zip(&names) {
        let key_width = if matches!(entry.key, Key::Line(_)) { LINE_LENGTH } else { 7.0 };
        let width = key_width + 4.0 + Font::LABEL.widest(lines);
        if left > MARGIN && left + width > canvas.width - MARGIN {
            left = MARGIN;
            top = bottom;
        }
        let middle = top + Font::LABEL.line_height() / 2.0;
        match entry.key {
            Key::Line(look) => canvas.sample((left, middle), key_width, look)?,
            Key::Swatch(colour) => canvas.fill(Rect { left, top: middle - 3.5, width: 7.0, height: 7.0 }, colour)?,
            Key::Marker(marker, colour) => canvas.marker((left + 3.5, middle), marker, 2.5, colour)?,
        }
        let height = canvas.paragraph(lines, (left + key_width + 4.0, top), Font::LABEL, Align::Left)?;
        bottom = bottom.max(top + ROW_HEIGHT.max(height + 2.0));
        left += width + 11.0;
    }
    Ok(bottom)
}
