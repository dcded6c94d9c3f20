//! Where a forest's rows, panels and notes go. Labels stand left of the panels, or above them where that
//! would leave the panels too narrow.

use super::ForestRow;
use crate::chart::Result;
use crate::chart::canvas::{Align, Canvas, MARGIN, Rect};
use crate::chart::style::{FAINT, PAPER};
use crate::chart::text::Font;

const NARROWEST_PANEL: f64 = 70.0;
const PANEL_GAP: f64 = 22.0;
const NOTE_GAP: f64 = 8.0;
/// Room for the label of a tick at the very end of an axis.
const OVERHANG: f64 = 11.0;

pub(super) struct PlacedRow<'a> {
    pub row: &'a ForestRow,
    label: Vec<String>,
    label_top: f64,
    /// From the top of the canvas.
    pub dot_level: f64,
}

struct NoteColumn {
    title: &'static str,
    right: f64,
}

pub(super) struct Layout<'a> {
    pub rows: Vec<PlacedRow<'a>>,
    pub panels: Vec<Rect>,
    pub bottom: f64,
    notes: Vec<NoteColumn>,
    has_labels_above: bool,
    /// Where labels that stand left of the panels end.
    labels_right: f64,
}

fn wrap_labels(canvas: &Canvas, rows: &[ForestRow], width: f64) -> Vec<Vec<String>> {
    let names: Vec<&str> = rows.iter().map(|row| canvas.figures.label(&row.label)).collect();
    let mut labels = Font::LABEL.wrap_names(&names, width, 3);
    for (index, _) in rows.iter().enumerate().filter(|(_, row)| row.is_heading()) {
        labels[index] = Font::TITLE.wrap(names[index], canvas.width - 2.0 * MARGIN, 3);
    }
    labels
}

impl<'a> Layout<'a> {
    pub fn new(canvas: &Canvas, rows: &'a [ForestRow], note_titles: &[&'static str], panels: usize) -> Self {
        let mut notes = Vec::new();
        let mut notes_left = canvas.width - MARGIN;
        for (column, &title) in note_titles.iter().enumerate().rev() {
            notes.insert(0, NoteColumn { title, right: notes_left });
            let texts = rows.iter().filter_map(|row| row.notes.get(column)).map(String::as_str);
            notes_left -= NOTE_GAP + Font::TICK.widest(texts.chain([title]));
        }

        let mut labels = wrap_labels(canvas, rows, 0.32 * canvas.width);
        let beside = labels.iter().zip(rows).filter(|(_, row)| !row.is_heading()).flat_map(|(lines, _)| lines);
        let labels_right = MARGIN + Font::LABEL.widest(beside);
        let mut left = labels_right + OVERHANG;
        let mut right = notes_left - OVERHANG / 2.0;
        let panel_width = |left: f64, right: f64| (right - left + PANEL_GAP) / panels as f64 - PANEL_GAP;
        let has_labels_above = panel_width(left, right) < NARROWEST_PANEL;
        if has_labels_above {
            labels = wrap_labels(canvas, rows, notes_left - MARGIN);
            left = OVERHANG;
            right = canvas.width - OVERHANG;
        }

        let top = if notes.is_empty() { 4.0 } else { 13.0 };
        let least_height = if rows.len() > 8 { 13.5 } else { 20.0 };
        let mut bottom = top;
        let mut placed = Vec::new();
        for (row, label) in rows.iter().zip(labels) {
            let text = label.len() as f64 * Font::LABEL.line_height();
            if has_labels_above && !row.is_heading() {
                placed.push(PlacedRow { row, label, label_top: bottom + 1.0, dot_level: bottom + text + 4.5 });
                bottom += text + 11.0;
            } else {
                let height = (text + 3.0).max(if row.is_heading() { 17.0 } else { least_height });
                let dot_level = bottom + height / 2.0;
                placed.push(PlacedRow { row, label, label_top: dot_level - text / 2.0, dot_level });
                bottom += height;
            }
        }

        let width = panel_width(left, right);
        let panel =
            |index: usize| Rect { left: left + index as f64 * (width + PANEL_GAP), top, width, height: bottom - top };
        Self { rows: placed, panels: (0..panels).map(panel).collect(), bottom, notes, has_labels_above, labels_right }
    }

    /// Call it after the panels are drawn: text that lies over them clears their grid lines.
    pub fn draw_text(&self, canvas: &Canvas) -> Result {
        for column in &self.notes {
            canvas.text(column.title, (column.right, 7.0), Font::NOTE, Align::Right)?;
        }
        for PlacedRow { row, label, label_top, .. } in &self.rows {
            let font = if row.is_heading() { Font::TITLE } else { Font::LABEL };
            let height = label.len() as f64 * font.line_height();
            if row.is_heading() || self.has_labels_above {
                canvas.fill(Rect { left: 0.0, top: *label_top, width: canvas.width, height }, PAPER)?;
                if !row.is_heading() {
                    canvas.line([(MARGIN, *label_top), (canvas.width - MARGIN, *label_top)], FAINT, 0.6)?;
                }
                canvas.paragraph(label, (MARGIN, *label_top), font, Align::Left)?;
            } else {
                canvas.paragraph(label, (self.labels_right, *label_top), font, Align::Right)?;
            }
            for (note, column) in row.notes.iter().zip(&self.notes) {
                canvas.text(note, (column.right, label_top + height / 2.0), Font::TICK, Align::Right)?;
            }
        }
        Ok(())
    }
}
