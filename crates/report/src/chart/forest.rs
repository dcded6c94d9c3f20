//! Named rows of estimates with their intervals, in panels side by side.

use critlab_analysis::stats::Interval;

use super::Axis;
use super::axis::reach;
use super::canvas::{Align, Canvas, DARK, FAINT, GREY, Ink, PALETTE, WIDTH, wrap};

const WIDEST_LABEL: f64 = 150.0;
const PANEL_GAP: f64 = 20.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dot {
    pub value: f64,
    pub ci: Interval,
    /// Drawn as a hollow marker.
    pub reference: Option<f64>,
}

impl Dot {
    pub fn new(value: impl Into<Option<f64>>, ci: Interval) -> Option<Self> {
        value.into().map(|value| Self { value, ci, reference: None })
    }
}

/// A row with no dots is a heading.
#[derive(Clone, Debug, Default)]
pub(crate) struct ForestRow {
    pub label: String,
    /// One for each panel.
    pub dots: Vec<Option<Dot>>,
    /// One for each column of notes.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Forest {
    pub panels: Vec<Axis>,
    /// The titles of the columns on the right, such as n.
    pub notes: Vec<&'static str>,
    pub rows: Vec<ForestRow>,
}

impl Forest {
    /// More than a page can hold are left to the table.
    pub const MOST_ROWS: usize = 60;

    /// Returns the height used.
    pub(super) fn draw(&self, canvas: &mut Canvas) -> f64 {
        let rows = &self.rows[..self.rows.len().min(Self::MOST_ROWS)];
        let label = |row: &ForestRow| {
            if row.dots.is_empty() {
                wrap(&row.label, Ink::TITLE, WIDTH - 8.0, 1)
            } else {
                wrap(&row.label, Ink::LABEL, WIDEST_LABEL, 3)
            }
        };
        let labels: Vec<Vec<String>> = rows.iter().map(label).collect();
        let named = labels.iter().zip(rows).filter(|(_, row)| !row.dots.is_empty());
        let left = 16.0 + named.flat_map(|(lines, _)| lines).map(|line| Ink::LABEL.width(line)).fold(0.0, f64::max);
        let (mut middles, mut bottom) = (Vec::new(), 16.0);
        for (lines, row) in labels.iter().zip(rows) {
            let text = lines.len() as f64 * Ink::LABEL.line_height();
            let height = (text + 6.0).max(if rows.len() > 12 { 16.0 } else { 22.0 });
            let (x, ink, align) = if row.dots.is_empty() {
                (4.0, Ink::TITLE, Align::Left)
            } else {
                (left - 10.0, Ink::LABEL, Align::Right)
            };
            canvas.paragraph(lines, (x, bottom + (height - text) / 2.0), ink, align);
            middles.push((bottom + height / 2.0, height));
            bottom += height;
        }
        let mut right = WIDTH - 4.0;
        for (column, title) in self.notes.iter().enumerate().rev() {
            canvas.text(title, (right, 9.0), Ink::NOTE, Align::Right);
            let notes = rows.iter().zip(&middles).filter_map(|(row, middle)| Some((row.notes.get(column)?, middle.0)));
            notes.clone().for_each(|(note, y)| canvas.text(note, (right, y), Ink::TICK, Align::Right));
            right -= 9.0 + notes.map(|(note, _)| Ink::TICK.width(note)).fold(Ink::NOTE.width(title), f64::max);
        }
        let shown: Vec<usize> = (0..self.panels.len())
            .filter(|&panel| rows.iter().any(|row| row.dots.get(panel).is_some_and(Option::is_some)))
            .collect();
        let width = (right - 8.0 - left + PANEL_GAP) / shown.len() as f64 - PANEL_GAP;
        let mut foot = 0.0f64;
        for (position, &panel) in shown.iter().enumerate() {
            let start = left + position as f64 * (width + PANEL_GAP);
            foot = foot.max(self.draw_panel(canvas, panel, [start, start + width], &middles, bottom));
        }
        if self.rows.len() > rows.len() {
            let more = format!("The first {} of {} rows; the table has them all.", rows.len(), self.rows.len());
            foot += canvas.paragraph(&[more], (4.0, bottom + foot), Ink::NOTE, Align::Left);
        }
        bottom + foot
    }

    /// Returns the height used below the axis.
    fn draw_panel(
        &self,
        canvas: &mut Canvas,
        panel: usize,
        ends: [f64; 2],
        middles: &[(f64, f64)],
        bottom: f64,
    ) -> f64 {
        let (axis, width) = (&self.panels[panel], ends[1] - ends[0]);
        let dots = self.rows.iter().zip(middles).filter_map(|(row, middle)| Some(((*row.dots.get(panel)?)?, middle.0)));
        let values = reach(dots.clone().map(|(dot, _)| (dot.value, dot.ci)))
            .chain(dots.clone().filter_map(|(dot, _)| dot.reference));
        let scale = axis.scale(values, (width / 27.0).clamp(3.0, 8.0) as usize);
        let (x, mut free_from) = (|value: f64| scale.place(value, ends), f64::MIN);
        for (tick, label) in &scale.ticks {
            let is_zero = axis.is_difference && tick.abs() < 1e-12;
            for (_, (middle, height)) in self.rows.iter().zip(middles).filter(|(row, _)| !row.dots.is_empty()) {
                canvas.line(
                    [(x(*tick), middle - height / 2.0), (x(*tick), middle + height / 2.0)],
                    if is_zero { GREY } else { FAINT },
                    0.6,
                );
            }
            canvas.line([(x(*tick), bottom), (x(*tick), bottom + 3.0)], DARK, 0.6);
            if x(*tick) - Ink::TICK.width(label) / 2.0 >= free_from {
                canvas.text(label, (x(*tick), bottom + 9.0), Ink::TICK, Align::Centre);
                free_from = x(*tick) + Ink::TICK.width(label) / 2.0 + 2.0;
            }
        }
        canvas.line(ends.map(|end| (end, bottom)), DARK, 0.6);
        for (dot, y) in dots {
            dot.reference.inspect(|&reference| canvas.ring((x(reference), y)));
            dot.ci.inspect(|ci| canvas.line(ci.map(|bound| (x(bound), y)), PALETTE[0], 1.3));
            canvas.marker((x(dot.value), y), 0, 2.5, PALETTE[0]);
        }
        20.0 + canvas.paragraph(
            &wrap(&axis.title, Ink::LABEL, width + PANEL_GAP - 4.0, 4),
            (ends[0].midpoint(ends[1]), bottom + 16.0),
            Ink::LABEL,
            Align::Centre,
        )
    }
}
