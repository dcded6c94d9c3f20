//! One curve, with its intervals as a band or as whiskers.

use critlab_analysis::stats::Interval;
use plotters::style::Color;

use super::Result;
use super::frame::Frame;
use super::style::Look;

/// Markers stand at least this far apart.
const MARKER_SPACING: f64 = 9.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    pub x: f64,
    pub value: f64,
    pub ci: Interval,
}

/// A text under the axis, such as the n of a point.
#[derive(Clone, Debug)]
pub(super) struct Figure {
    pub x: f64,
    pub text: String,
}

#[derive(Clone, Debug)]
pub(super) struct FigureRow {
    pub title: &'static str,
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    /// In the legend, unless it is empty.
    pub(super) name: String,
    pub(super) points: Vec<Point>,
    pub(super) is_reference: bool,
    pub(super) figure_rows: Vec<FigureRow>,
    pub(super) is_joined: bool,
    /// The x of each point that has a ring.
    rings: Vec<f64>,
}

impl Series {
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        let points = points.into_iter().collect();
        Self {
            name: name.into(),
            points,
            is_reference: false,
            figure_rows: Vec::new(),
            is_joined: true,
            rings: Vec::new(),
        }
    }

    /// Drawn grey, dashed and hollow.
    #[expect(clippy::wrong_self_convention, reason = "it reads as a phrase, and converts nothing")]
    pub fn as_reference(self) -> Self {
        Self { is_reference: true, ..self }
    }

    /// Adds a row under the axis, with a text at each x.
    pub fn with_figures(mut self, title: &'static str, figures: impl IntoIterator<Item = (f64, String)>) -> Self {
        let figures = figures.into_iter().map(|(x, text)| Figure { x, text }).collect();
        self.figure_rows.push(FigureRow { title, figures });
        self
    }

    /// Draws a ring round the point at each x.
    pub fn with_rings(self, xs: impl IntoIterator<Item = f64>) -> Self {
        Self { rings: xs.into_iter().collect(), ..self }
    }

    /// With no line between its points, for categories that have no order.
    pub fn unjoined(self) -> Self {
        Self { is_joined: false, ..self }
    }

    /// The band breaks off where there is no interval, and a lone interval is a pale whisker.
    pub(super) fn draw_band(&self, frame: &mut Frame, look: Look, opacity: f64) -> Result {
        if self.points.iter().skip_while(|point| point.ci.is_none()).any(|point| point.ci.is_none()) {
            frame.canvas.remark("A band breaks off where there is no interval.");
        }
        for run in self.points.split(|point| point.ci.is_none()) {
            let edge = |side: usize| run.iter().filter_map(move |point| Some((point.x, point.ci?[side])));
            let mut outline: Vec<_> = edge(0).chain(edge(1).rev()).collect();
            for &corner in &outline {
                frame.mark_if_cut(corner, look.colour)?;
            }
            if let [(x, low), (_, high)] = outline[..] {
                let half = (frame.x.range.end - frame.x.range.start) * 1.5 / frame.rect.width;
                outline = vec![(x - half, low), (x + half, low), (x + half, high), (x - half, high)];
            }
            if !outline.is_empty() {
                frame.area(outline, look.colour.mix(opacity))?;
            }
        }
        Ok(())
    }

    /// `shift` moves it across, so that the whiskers of several series do not hide each other.
    pub(super) fn draw_whiskers(&self, frame: &mut Frame, look: Look, shift: f64) -> Result {
        for point in &self.points {
            if let Some(ci) = point.ci {
                frame.whisker(ci.map(|bound| (point.x + shift, bound)), look.colour, 1.0)?;
            }
        }
        Ok(())
    }

    pub(super) fn draw_curve(&self, frame: &mut Frame, look: Look, shift: f64) -> Result {
        for point in self.points.iter().filter(|point| self.rings.contains(&point.x)) {
            frame.canvas.ring(frame.spot((point.x + shift, point.value)), look.colour)?;
        }
        let data: Vec<_> = self.points.iter().map(|point| (point.x + shift, point.value)).collect();
        if self.is_joined {
            frame.curve(data.clone(), look)?;
        }
        let radius = if frame.rect.width < 250.0 && data.len() > 8 { 1.7 } else { 2.2 };
        let mut free_from = f64::MIN;
        for datum in data {
            let (x, _) = frame.spot(datum);
            if x >= free_from || !self.is_joined {
                frame.marker(datum, look.marker, radius, look.colour)?;
                free_from = x + MARKER_SPACING;
            }
        }
        Ok(())
    }
}
