//! Series over a shared axis, in one panel or a grid of them, with a row of figures under each point.

use critlab_analysis::stats::Interval;

use super::Axis;
use super::axis::{Scale, reach};
use super::canvas::{Align, Canvas, DARK, FAINT, GREY, Ink, PALETTE, Spot, WIDTH, wrap};

const DASHES: [f64; 6] = [0.0, 5.0, 1.5, 9.0, 3.0, 0.0];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    /// The position of its label on the horizontal axis.
    pub at: usize,
    pub value: f64,
    pub ci: Interval,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Series {
    /// In the legend. With one unnamed series there is none.
    pub name: String,
    pub points: Vec<Point>,
    /// Drawn grey and hollow.
    pub is_reference: bool,
    /// Rows of figures under the axis, each with a title and a text for each position.
    pub figures: Vec<(&'static str, Vec<String>)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Panel {
    pub title: String,
    pub series: Vec<Series>,
    /// Lines of text under the panel.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Lines {
    pub across: String,
    /// The labels of the horizontal axis, each with its value there.
    pub positions: Vec<(f64, String)>,
    pub up: Axis,
    pub panels: Vec<Panel>,
    pub columns: usize,
}

fn key(canvas: &mut Canvas, spot: Spot, series: &Series, index: usize) {
    if series.is_reference { canvas.ring(spot) } else { canvas.marker(spot, index, 2.2, PALETTE[index % 6]) }
}

fn stroke(canvas: &mut Canvas, spots: &[Spot], series: &Series, index: usize) {
    if series.is_reference {
        canvas.dashed(spots, GREY, 0.8, 3.0)
    } else {
        canvas.dashed(spots, PALETTE[index % 6], 1.2, DASHES[index % 6])
    }
}

/// Above the panels, where it covers no data. Returns its height.
fn legend(canvas: &mut Canvas, series: &[Series], left: f64) -> f64 {
    let (mut x, mut y) = (left, 9.0);
    for (index, own) in series.iter().enumerate().filter(|(_, own)| !own.name.is_empty()) {
        let name = wrap(&own.name, Ink::LABEL, WIDTH - left - 36.0, 1).concat();
        let width = 28.0 + Ink::LABEL.width(&name);
        if x + width > WIDTH && x > left {
            (x, y) = (left, y + 13.0);
        }
        stroke(canvas, &[(x, y), (x + 24.0, y)], own, index);
        key(canvas, (x + 12.0, y), own, index);
        canvas.text(&name, (x + 28.0, y), Ink::LABEL, Align::Left);
        x += width + 14.0;
    }
    if x == left { 4.0 } else { y + 10.0 }
}

/// Where one panel's plot lies.
struct Frame<'a> {
    xs: Vec<f64>,
    across: [f64; 2],
    up: [f64; 2],
    scale: &'a Scale,
}

impl Frame<'_> {
    fn draw_series(&self, canvas: &mut Canvas, all: &[Series]) {
        let (y, is_dense) = (|value: f64| self.scale.place(value, self.up), self.xs.len() > 8);
        for (index, series) in all.iter().enumerate().filter(|_| is_dense) {
            let edge = |side: usize| {
                series
                    .points
                    .iter()
                    .map(move |point| (self.xs[point.at], y(point.ci.map_or(point.value, |ci| ci[side]))))
            };
            canvas.area(
                edge(0).chain(edge(1).rev()).collect(),
                PALETTE[index % 6],
                if all.len() > 1 { 0.1 } else { 0.18 },
            );
        }
        // Whiskers at one position stand a little apart.
        let measured = all.iter().filter(|series| !series.is_reference).count() as f64;
        for (index, series) in all.iter().enumerate().rev() {
            let dodge =
                if is_dense || series.is_reference { 0.0 } else { 3.0 * (index as f64 - (measured - 1.0) / 2.0) };
            let spots: Vec<Spot> =
                series.points.iter().map(|point| (self.xs[point.at] + dodge, y(point.value))).collect();
            stroke(canvas, &spots, series, index);
            for (point, &spot) in series.points.iter().zip(&spots).step_by(self.xs.len().div_ceil(45)) {
                point
                    .ci
                    .filter(|_| !is_dense)
                    .inspect(|ci| canvas.line(ci.map(|bound| (spot.0, y(bound))), PALETTE[index % 6], 1.0));
                key(canvas, spot, series, index);
            }
        }
    }

    /// How many positions to step so that these texts do not touch.
    fn stride<'t>(&self, texts: impl Iterator<Item = &'t String>, ink: Ink) -> usize {
        let spacing = self.xs.windows(2).map(|pair| pair[1] - pair[0]).fold(WIDTH, f64::min);
        ((texts.map(|text| ink.width(text)).fold(0.0, f64::max) + 2.5) / spacing).ceil().max(1.0) as usize
    }
}

impl Lines {
    /// Returns the height used.
    pub(super) fn draw(&self, canvas: &mut Canvas) -> f64 {
        let series = || self.panels.iter().flat_map(|panel| &panel.series);
        let scale = self.up.scale(reach(series().flat_map(|own| &own.points).map(|point| (point.value, point.ci))), 6);
        let titles = series().flat_map(|own| &own.figures).map(|row| Ink::NOTE.width(row.0) + 14.0);
        let margin = scale.ticks.iter().map(|tick| Ink::TICK.width(&tick.1) + 22.0).chain(titles).fold(0.0, f64::max);
        let (columns, mut top) = (self.columns.min(self.panels.len()), legend(canvas, &self.panels[0].series, margin));
        let (width, height) =
            ((WIDTH - margin + 6.0) / columns as f64 - 12.0, if self.panels.len() > columns { 100.0 } else { 165.0 });
        for row in self.panels.chunks(columns) {
            let titles: Vec<Vec<String>> = row.iter().map(|panel| wrap(&panel.title, Ink::TITLE, width, 3)).collect();
            let plot_top = top + 6.0 + titles.iter().map(Vec::len).max().unwrap_or(0) as f64 * Ink::TITLE.line_height();
            for (column, (panel, title)) in row.iter().zip(&titles).enumerate() {
                let left = margin + column as f64 * (width + 12.0);
                canvas.paragraph(
                    title,
                    (left, plot_top - 4.0 - title.len() as f64 * Ink::TITLE.line_height()),
                    Ink::TITLE,
                    Align::Left,
                );
                let (first, last) = (self.positions[0].0, self.positions[self.positions.len() - 1].0);
                let inset = (width / self.positions.len() as f64 / 2.0).max(6.0);
                let along = |value: f64| if last > first { (value - first) / (last - first) } else { 0.0 };
                let xs = self
                    .positions
                    .iter()
                    .map(|position| left + inset + (width - 2.0 * inset) * along(position.0))
                    .collect();
                let frame =
                    Frame { xs, across: [left, left + width], up: [plot_top + height, plot_top], scale: &scale };
                top = top.max(self.draw_panel(canvas, panel, &frame, column == 0));
            }
            let title = wrap(&self.up.title, Ink::LABEL, height + 30.0, 1).concat();
            canvas.text(&title, (8.0, plot_top + height / 2.0), Ink::LABEL, Align::Upward);
            top += 6.0;
        }
        top
    }

    /// Returns where the panel ends.
    fn draw_panel(&self, canvas: &mut Canvas, panel: &Panel, frame: &Frame, is_first: bool) -> f64 {
        let (left, bottom) = (frame.across[0], frame.up[0]);
        for (tick, label) in &frame.scale.ticks {
            let y = frame.scale.place(*tick, frame.up);
            canvas.line(frame.across.map(|x| (x, y)), FAINT, 0.6);
            is_first.then(|| canvas.text(label, (left - 4.0, y), Ink::TICK, Align::Right));
        }
        canvas.line(frame.across.map(|x| (x, bottom)), DARK, 0.6);
        frame.draw_series(canvas, &panel.series);
        let figures = self
            .panels
            .iter()
            .flat_map(|panel| &panel.series)
            .flat_map(|series| &series.figures)
            .flat_map(|row| &row.1);
        let stride = frame
            .stride(self.positions.iter().map(|position| &position.1), Ink::TICK)
            .max(frame.stride(figures, Ink::NOTE));
        for ((_, label), &x) in self.positions.iter().zip(&frame.xs).step_by(stride) {
            canvas.line([(x, bottom), (x, bottom + 3.0)], DARK, 0.6);
            canvas.text(label, (x, bottom + 9.0), Ink::TICK, Align::Centre);
        }
        let title = wrap(&self.across, Ink::LABEL, frame.across[1] - left + 8.0, 2);
        let mut y = bottom
            + 18.0
            + canvas.paragraph(&title, (left.midpoint(frame.across[1]), bottom + 15.0), Ink::LABEL, Align::Centre);
        let has_keys = panel.series.iter().filter(|series| !series.figures.is_empty()).count() > 1;
        for (index, series) in panel.series.iter().enumerate() {
            for (title, texts) in &series.figures {
                if is_first {
                    canvas.text(title, (left - if has_keys { 12.0 } else { 4.0 }, y + 4.0), Ink::NOTE, Align::Right);
                    has_keys.then(|| key(canvas, (left - 7.0, y + 4.0), series, index));
                }
                texts
                    .iter()
                    .zip(&frame.xs)
                    .step_by(stride)
                    .for_each(|(text, &x)| canvas.text(text, (x, y + 4.0), Ink::NOTE, Align::Centre));
                y += Ink::NOTE.line_height();
            }
        }
        let ink = Ink { colour: DARK, ..Ink::NOTE };
        let notes: Vec<String> =
            panel.notes.iter().flat_map(|note| wrap(note, ink, frame.across[1] - left + 6.0, 3)).collect();
        y + 2.0 + canvas.paragraph(&notes, (left, y + 2.0), ink, Align::Left)
    }
}
