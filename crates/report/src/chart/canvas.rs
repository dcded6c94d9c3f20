//! Shapes and text in points, collected until the chart's height is known, then drawn by plotters.

use std::sync::LazyLock;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontTransform, register_font};

use super::RenderError;
use crate::printable;

/// The text width of a two-column paper.
pub(super) const WIDTH: f64 = 504.0;
/// Plotters draws on whole pixels, so it is given this many for each point.
const GRAIN: f64 = 10.0;
/// Plotters takes a font's size to be this many times its em.
const LINE_PER_EM: f64 = 1.24;
/// The same for the height by which it measures text in this font.
const HEIGHT_PER_EM: f64 = 1.164;
pub(super) const FAMILY: &str = "DejaVu Sans";

pub(super) const DARK: RGBColor = RGBColor(28, 33, 39);
pub(super) const GREY: RGBColor = RGBColor(92, 101, 110);
pub(super) const FAINT: RGBColor = RGBColor(226, 230, 234);
/// Okabe and Ito's colours, which colour-blind readers can tell apart. Markers and dashes repeat the difference.
pub(super) const PALETTE: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 140, 100),
    RGBColor(28, 33, 39),
    RGBColor(190, 100, 150),
    RGBColor(200, 140, 0),
];

pub(super) type Spot = (f64, f64);

#[derive(Clone, Copy, Debug)]
pub(super) struct Ink {
    pub size: f64,
    pub colour: RGBColor,
    pub is_bold: bool,
}

impl Ink {
    pub const LABEL: Self = Self { size: 8.0, colour: DARK, is_bold: false };
    pub const TITLE: Self = Self { is_bold: true, ..Self::LABEL };
    pub const TICK: Self = Self { size: 7.0, ..Self::LABEL };
    pub const NOTE: Self = Self { size: 6.5, colour: GREY, is_bold: false };

    pub fn line_height(self) -> f64 {
        self.size * 1.3
    }

    fn font(self, scale: f64) -> FontDesc<'static> {
        static REGISTERED: LazyLock<()> = LazyLock::new(|| {
            for (style, bytes) in
                [(FontStyle::Normal, dejavu::sans::regular()), (FontStyle::Bold, dejavu::sans::bold())]
            {
                assert!(register_font(FAMILY, style, bytes).is_ok(), "the embedded font is sound");
            }
        });
        LazyLock::force(&REGISTERED);
        FontDesc::new(
            FontFamily::Name(FAMILY),
            self.size * GRAIN * scale,
            if self.is_bold { FontStyle::Bold } else { FontStyle::Normal },
        )
    }

    pub fn width(self, text: &str) -> f64 {
        // A script that the font lacks takes a full em for each letter in a browser.
        let wide = text.chars().filter(|&letter| letter >= '\u{2e80}').count() as f64;
        self.font(HEIGHT_PER_EM).box_size(&printable(text)).map_or(0.0, |size| f64::from(size.0) / GRAIN)
            + 0.4 * self.size * wide
    }
}

/// Breaks text into at most `most` lines of `width`. What is cut is cut from the middle, since names
/// tend to differ at their ends.
pub(super) fn wrap(text: &str, ink: Ink, width: f64, most: usize) -> Vec<String> {
    let (text, full) = (printable(text), ink.width(text));
    if full <= width {
        return Some(text.into_owned()).into_iter().filter(|text| !text.is_empty()).collect();
    }
    let letters: Vec<char> = text.chars().collect();
    let (mut columns, mut kept) =
        ((textwrap::core::display_width(&text) as f64 * width / full) as usize + 2, letters.len());
    loop {
        let shown: String = match kept < letters.len() {
            true => letters[..kept / 2].iter().chain(&['…']).chain(&letters[letters.len() - kept / 2..]).collect(),
            false => text.to_string(),
        };
        let lines: Vec<String> = textwrap::wrap(&shown, columns.max(1)).into_iter().map(String::from).collect();
        if lines.len() > most && kept > 2 {
            kept = (kept - 1).min(columns * most);
        } else if columns > 1 && lines.iter().any(|line| ink.width(line) > width) {
            columns -= 1;
        } else {
            return lines;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
    /// Centred, and reading upward.
    Upward,
}

enum Shape {
    Line(Vec<Spot>, RGBColor, f64),
    Area(Vec<Spot>, RGBAColor),
    Disc(Spot, f64, RGBColor),
    Text(String, Spot, Ink, Align),
}

#[derive(Default)]
pub(super) struct Canvas {
    shapes: Vec<Shape>,
    pub height: f64,
}

impl Canvas {
    pub fn line(&mut self, spots: impl Into<Vec<Spot>>, colour: RGBColor, width: f64) {
        self.shapes.push(Shape::Line(spots.into(), colour, width));
    }

    /// `dash` is the length of each stroke; 0 draws a solid line.
    pub fn dashed(&mut self, spots: &[Spot], colour: RGBColor, width: f64, dash: f64) {
        if dash == 0.0 {
            return self.line(spots, colour, width);
        }
        let (period, mut travelled) = (dash + 2.0, 0.0);
        for pair in spots.windows(2) {
            let ((x, y), (dx, dy)) = (pair[0], (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1));
            let (length, mut start) = (dx.hypot(dy), -(travelled % period));
            while start < length {
                let ends = [start.max(0.0), (start + dash).min(length)];
                if ends[0] < ends[1] {
                    self.line(ends.map(|along| (x + dx * along / length, y + dy * along / length)), colour, width);
                }
                start += period;
            }
            travelled += length;
        }
    }

    pub fn area(&mut self, spots: Vec<Spot>, colour: RGBColor, opacity: f64) {
        self.shapes.push(Shape::Area(spots, colour.mix(opacity)));
    }

    /// One of six shapes.
    pub fn marker(&mut self, (x, y): Spot, shape: usize, radius: f64, colour: RGBColor) {
        let (corners, turn, stretch) = match shape % 6 {
            0 => return self.shapes.push(Shape::Disc((x, y), radius, colour)),
            1 => (4, 0.125, 1.25),
            2 => (3, 0.75, 1.4),
            3 => (4, 0.0, 1.3),
            4 => (3, 0.25, 1.4),
            _ => (3, 0.0, 1.4),
        };
        let angles = (0..corners).map(|corner| (turn + f64::from(corner) / f64::from(corners)) * std::f64::consts::TAU);
        self.area(
            angles.map(|angle| (x + stretch * radius * angle.cos(), y + stretch * radius * angle.sin())).collect(),
            colour,
            1.0,
        );
    }

    /// The hollow marker of a value that is there for reference.
    pub fn ring(&mut self, spot: Spot) {
        self.marker(spot, 3, 3.2, GREY);
        self.marker(spot, 3, 2.2, WHITE);
    }

    /// `spot` is at the middle of the line's height.
    pub fn text(&mut self, text: &str, spot: Spot, ink: Ink, align: Align) {
        self.shapes.push(Shape::Text(printable(text).into(), spot, ink, align));
    }

    /// Sets lines downward from `top`, and returns their height.
    pub fn paragraph(&mut self, lines: &[String], (x, top): Spot, ink: Ink, align: Align) -> f64 {
        lines
            .iter()
            .zip(0..)
            .for_each(|(line, row)| self.text(line, (x, top + (f64::from(row) + 0.5) * ink.line_height()), ink, align));
        lines.len() as f64 * ink.line_height()
    }

    pub fn svg(&self) -> Result<String, RenderError> {
        let pixel = |&(x, y): &Spot| ((x * GRAIN).round() as i32, (y * GRAIN).round() as i32);
        let (mut svg, size) = (String::new(), pixel(&(WIDTH, self.height.ceil())));
        let area = SVGBackend::with_string(&mut svg, (size.0 as u32, size.1 as u32)).into_drawing_area();
        let draw = |shape: &Shape| match shape {
            Shape::Line(spots, colour, width) => area.draw(&PathElement::new(
                spots.iter().map(pixel).collect::<Vec<_>>(),
                colour.stroke_width((width * GRAIN) as u32),
            )),
            Shape::Area(spots, colour) => {
                area.draw(&Polygon::new(spots.iter().map(pixel).collect::<Vec<_>>(), colour.filled()))
            }
            Shape::Disc(spot, radius, colour) => {
                area.draw(&Circle::new(pixel(spot), (radius * GRAIN) as i32, colour.filled()))
            }
            Shape::Text(text, spot, ink, align) => {
                let (across, turn) = match align {
                    Align::Left => (HPos::Left, FontTransform::None),
                    Align::Centre => (HPos::Center, FontTransform::None),
                    Align::Right => (HPos::Right, FontTransform::None),
                    Align::Upward => (HPos::Center, FontTransform::Rotate270),
                };
                area.draw_text(
                    text,
                    &ink.font(LINE_PER_EM).transform(turn).color(&ink.colour).pos(Pos::new(across, VPos::Center)),
                    pixel(spot),
                )
            }
        };
        area.fill(&WHITE)
            .and_then(|()| self.shapes.iter().try_for_each(draw))
            .and_then(|()| area.present())
            .map_err(RenderError::new)?;
        drop(area);
        let in_points = format!(
            "width=\"{WIDTH}pt\" height=\"{}pt\" font-family=\"{FAMILY}, Verdana, sans-serif\"",
            self.height.ceil()
        );
        let svg = svg.replace(&format!(" font-family=\"{FAMILY}\""), "").replace(" dy=\"0.5ex\"", " dy=\"0.35em\"");
        Ok(svg.replacen(&format!("width=\"{}\" height=\"{}\"", size.0, size.1), &in_points, 1))
    }
}
