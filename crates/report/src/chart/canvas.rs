//! A sheet to draw on, in points from its top left corner.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::f64::consts::TAU;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::style::{Look, Marker, PAPER};
use super::text::Font;
use super::{RenderError, Result};
use crate::{Figures, printable};

/// Plotters draws on whole pixels, so it is given this many for each point.
pub(super) const PIXELS_PER_POINT: f64 = 10.0;
/// Left clear at the sides.
pub(super) const MARGIN: f64 = 3.0;
/// A chart's height is known only once it is drawn, so it is drawn on a sheet this long, which is then cropped.
const SHEET_HEIGHT: f64 = 10_000.0;
/// From the top of a line of text, as plotters takes it, to the middle of its capitals, in ems.
const TOP_TO_MIDDLE: f64 = 0.41;
pub(super) const DASH_GAP: f64 = 2.0;

/// Across, then down.
pub(super) type Spot = (f64, f64);

pub(super) fn pixels(points: f64) -> i32 {
    (points * PIXELS_PER_POINT).round() as i32
}

pub(super) fn pixel((x, y): Spot) -> (i32, i32) {
    (pixels(x), pixels(y))
}

pub(super) fn stroke(colour: RGBColor, width: f64) -> ShapeStyle {
    colour.stroke_width(pixels(width) as u32)
}

impl From<DrawingAreaErrorKind<std::io::Error>> for RenderError {
    fn from(error: DrawingAreaErrorKind<std::io::Error>) -> Self {
        Self::new(error)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn centre(self) -> f64 {
        self.left + self.width / 2.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

pub(super) struct Canvas<'a> {
    pub area: DrawingArea<SVGBackend<'a>, Shift>,
    pub width: f64,
    pub figures: &'a Figures,
    pub remarks: RefCell<BTreeSet<&'static str>>,
}

impl Canvas<'_> {
    /// Adds a sentence to the footnote, once, for what only shows in drawing.
    pub fn remark(&self, sentence: &'static str) {
        self.remarks.borrow_mut().insert(sentence);
    }

    pub fn line(&self, ends: [Spot; 2], colour: RGBColor, width: f64) -> Result {
        Ok(self.area.draw(&PathElement::new(ends.map(pixel), stroke(colour, width)))?)
    }

    pub fn fill(&self, rect: Rect, colour: impl Color) -> Result {
        let corners = [(rect.left, rect.top), (rect.right(), rect.bottom())];
        Ok(self.area.draw(&Rectangle::new(corners.map(pixel), colour.filled()))?)
    }

    pub fn marker(&self, spot: Spot, marker: Marker, radius: f64, colour: RGBColor) -> Result {
        // A regular polygon with a corner `turn` of the way round, stretched to look as large as the disc.
        let polygon = |corners: u32, turn: f64, stretch: f64| {
            let corner = |index: u32| {
                let angle = (turn + f64::from(index) / f64::from(corners)) * TAU;
                pixel((spot.0 + stretch * radius * angle.cos(), spot.1 + stretch * radius * angle.sin()))
            };
            Ok(self.area.draw(&Polygon::new(Vec::from_iter((0..corners).map(corner)), colour.filled()))?)
        };
        match marker {
            Marker::Disc => Ok(self.area.draw(&Circle::new(pixel(spot), pixels(radius), colour.filled()))?),
            Marker::Square => polygon(4, 0.125, 1.25),
            Marker::Diamond => polygon(4, 0.0, 1.3),
            Marker::Right => polygon(3, 0.0, 1.4),
            Marker::Down => polygon(3, 0.25, 1.4),
            Marker::Left => polygon(3, 0.5, 1.4),
            Marker::Up => polygon(3, 0.75, 1.4),
            Marker::HollowDiamond => {
                self.marker(spot, Marker::Diamond, radius + 0.9, colour)?;
                self.marker(spot, Marker::Diamond, radius, PAPER)
            }
        }
    }

    pub fn ring(&self, spot: Spot, colour: RGBColor) -> Result {
        Ok(self.area.draw(&Circle::new(pixel(spot), pixels(5.5), stroke(colour, 1.0)))?)
    }

    /// A short piece of a series' line, with its marker.
    pub fn sample(&self, (left, y): Spot, length: f64, look: Look) -> Result {
        let ends = [(left, y), (left + length, y)].map(pixel);
        let dash = pixels(look.dash.unwrap_or(length));
        let style = stroke(look.colour, look.line_width);
        self.area.draw(&plotters::element::DashedPathElement::new(ends, dash, pixels(DASH_GAP), style))?;
        self.marker((left + length / 2.0, y), look.marker, 2.2, look.colour)
    }

    /// `spot` is at the middle of the line's height.
    pub fn text(&self, text: &str, (x, y): Spot, font: Font, align: Align) -> Result {
        let style = font.style().pos(anchor(align));
        Ok(self.area.draw_text(&printable(text), &style, pixel((x, y - TOP_TO_MIDDLE * font.size)))?)
    }

    /// The same, reading upward.
    pub fn upward_text(&self, text: &str, (x, y): Spot, font: Font, align: Align) -> Result {
        let style = font.style().pos(anchor(align)).transform(FontTransform::Rotate270);
        Ok(self.area.draw_text(&printable(text), &style, pixel((x - TOP_TO_MIDDLE * font.size, y)))?)
    }

    /// Sets lines downward from `top`, and returns their height.
    pub fn paragraph(&self, lines: &[String], (x, top): Spot, font: Font, align: Align) -> Result<f64> {
        for (row, line) in lines.iter().enumerate() {
            self.text(line, (x, top + (row as f64 + 0.5) * font.line_height()), font, align)?;
        }
        Ok(lines.len() as f64 * font.line_height())
    }
}

fn anchor(align: Align) -> Pos {
    let across = match align {
        Align::Left => HPos::Left,
        Align::Centre => HPos::Center,
        Align::Right => HPos::Right,
    };
    Pos::new(across, VPos::Top)
}

/// A finished chart.
pub(super) struct Drawing {
    width: f64,
    height: f64,
    /// As plotters wrote it.
    sheet: String,
}

impl Drawing {
    /// `draw` returns the height that it used.
    pub fn new(width: f64, figures: &Figures, draw: impl FnOnce(&Canvas) -> Result<f64>) -> Result<Self> {
        let mut sheet = String::new();
        let size = (pixels(width) as u32, pixels(SHEET_HEIGHT) as u32);
        let area = SVGBackend::with_string(&mut sheet, size).into_drawing_area();
        area.fill(&PAPER)?;
        let canvas = Canvas { area, width, figures, remarks: RefCell::default() };
        let height = draw(&canvas)?.ceil();
        canvas.area.present()?;
        drop(canvas);
        Ok(Self { width, height, sheet })
    }

    /// The sheet, seen through a window of the chart's size in points.
    pub fn svg(&self) -> String {
        let Self { width, height, sheet } = self;
        let (right, bottom) = pixel((*width, *height));
        let size = format!(r#"width="{width:.1}pt" height="{height}pt" viewBox="0 0 {right} {bottom}""#);
        format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size} stroke-linejoin=\"round\">\n{sheet}</svg>\n")
    }
}
