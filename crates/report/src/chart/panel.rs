//! The series that share one plotting area, and the text under it.

use super::canvas::Align;
use super::frame::Frame;
use super::series::{Figure, FigureRow};
use super::style::{DARK, Look};
use super::text::Font;
use super::{Result, Series};
use crate::Figures;

/// Any more rows of panels, with notes under each, would not fit on a page.
const MOST_ROWS_WITH_NOTES: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Panel {
    pub(super) title: String,
    pub(super) series: Vec<Series>,
    /// Lines of text under the panel.
    notes: Vec<String>,
}

impl Panel {
    pub fn new(title: impl Into<String>, series: Vec<Series>) -> Self {
        Self { title: title.into(), series, notes: Vec::new() }
    }

    pub fn with_notes(self, notes: impl IntoIterator<Item = String>) -> Self {
        Self { notes: notes.into_iter().collect(), ..self }
    }

    /// An unnamed series takes the look of the group that the panel is about.
    pub(super) fn look(&self, position: usize, figures: &Figures) -> Look {
        let series = &self.series[position];
        let name = if series.name.is_empty() { &self.title } else { &series.name };
        if series.is_reference {
            Look::REFERENCE
        } else if self.series.len() == 1 {
            Look { dash: None, ..Look::of(name, position, figures) }
        } else {
            Look::of(name, position, figures)
        }
    }

    pub(super) fn draw_series(&self, frame: &mut Frame, has_bands: bool) -> Result {
        let figures = frame.canvas.figures;
        let measured = self.series.iter().filter(|series| !series.is_reference).count() as f64;
        let per_point = (frame.x.range.end - frame.x.range.start) / frame.rect.width;
        let shift = |position: usize| match has_bands || self.series[position].is_reference {
            true => 0.0,
            false => 3.0 * per_point * (position as f64 - (measured - 1.0) / 2.0),
        };
        for (position, series) in self.series.iter().enumerate() {
            if has_bands {
                series.draw_band(frame, self.look(position, figures), if measured > 1.0 { 0.1 } else { 0.18 })?;
            } else {
                series.draw_whiskers(frame, self.look(position, figures), shift(position))?;
            }
        }
        // The first series lies on top.
        for (position, series) in self.series.iter().enumerate().rev() {
            series.draw_curve(frame, self.look(position, figures), shift(position))?;
        }
        Ok(())
    }

    /// Draws from `top`, and returns where the rows end.
    pub(super) fn draw_figure_rows(&self, frame: &Frame, mut top: f64, has_titles: bool) -> Result<f64> {
        let canvas = frame.canvas;
        let has_keys = self.series.iter().filter(|series| !series.figure_rows.is_empty()).count() > 1;
        let figures = self.series.iter().flat_map(|series| &series.figure_rows).flat_map(|row| &row.figures);
        let start = |figure: &Figure| frame.spot((figure.x, 0.0)).0 - Font::NOTE.width(&figure.text) / 2.0;
        let left = figures.map(start).fold(frame.rect.left, f64::min) - 4.0;
        for (position, series) in self.series.iter().enumerate() {
            for row in &series.figure_rows {
                let middle = top + Font::NOTE.line_height() / 2.0;
                if has_titles && has_keys {
                    let look = self.look(position, canvas.figures);
                    canvas.marker((left - 2.0, middle), look.marker, 2.2, look.colour)?;
                    canvas.text(row.title, (left - 7.0, middle), Font::NOTE, Align::Right)?;
                } else if has_titles {
                    canvas.text(row.title, (left, middle), Font::NOTE, Align::Right)?;
                }
                draw_figures(frame, row, middle)?;
                top += Font::NOTE.line_height();
            }
        }
        Ok(top + 2.0)
    }

    /// The same for the notes, in a grid of so many `rows`.
    pub(super) fn draw_notes(&self, frame: &Frame, top: f64, rows: usize) -> Result<f64> {
        if rows > MOST_ROWS_WITH_NOTES && !self.notes.is_empty() {
            frame.canvas.remark("The table has the notes for which there is no room under the panels.");
            return Ok(top);
        }
        let font = Font { colour: DARK, ..Font::NOTE };
        let lines: Vec<String> =
            self.notes.iter().flat_map(|note| font.wrap(note, frame.rect.width + 4.0, 3)).collect();
        Ok(top + frame.canvas.paragraph(&lines, (frame.rect.left, top), font, Align::Left)?)
    }
}

/// Those that stand under a tick, and have room.
fn draw_figures(frame: &Frame, row: &FigureRow, middle: f64) -> Result {
    let mut free_from = f64::MIN;
    for figure in row.figures.iter().filter(|figure| frame.x.ticks.iter().any(|tick| tick.value == figure.x)) {
        let (x, _) = frame.spot((figure.x, 0.0));
        let half_width = Font::NOTE.width(&figure.text) / 2.0;
        if x - half_width >= free_from {
            frame.canvas.text(&figure.text, (x, middle), Font::NOTE, Align::Centre)?;
            free_from = x + half_width + 1.0;
        }
    }
    Ok(())
}
