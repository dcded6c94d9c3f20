//! One plotting area, in the units of its data. Plotters draws its axes, grid and series.

use plotters::prelude::*;

use super::Result;
use super::axis::Scale;
use super::canvas::{Canvas, DASH_GAP, Rect, Spot, pixel, pixels, stroke};
use super::style::{DARK, FAINT, Look, Marker};
use super::text::Font;

/// The height of an axis's ticks and their labels.
pub(super) const AXIS_HEIGHT: f64 = 15.0;
const TICK_LENGTH: f64 = 2.5;
const THIN: f64 = 0.6;

/// A place in the data's units.
pub(super) type Datum = (f64, f64);

/// Which way a frame's values run. Its grid lines cross that way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Values {
    Across,
    Up { has_labels: bool },
}

pub(super) struct Frame<'c, 'a> {
    pub canvas: &'c Canvas<'a>,
    pub rect: Rect,
    pub x: Scale,
    pub y: Scale,
    chart: ChartContext<'c, SVGBackend<'a>, Cartesian2d<Scale, Scale>>,
}

impl<'c, 'a> Frame<'c, 'a> {
    /// `rect` is the plotting area. The labels of the ticks lie outside it.
    pub fn new(canvas: &'c Canvas<'a>, rect: Rect, x: Scale, y: Scale, values: Values) -> Result<Self> {
        let label_width = if values == (Values::Up { has_labels: true }) { rect.left } else { 0.0 };
        let corner = pixel((rect.left - label_width, rect.top));
        let size = pixel((rect.width + label_width, rect.height + AXIS_HEIGHT));
        let mut chart = ChartBuilder::on(&canvas.area.clone().shrink(corner, size))
            .x_label_area_size(pixels(AXIS_HEIGHT))
            .y_label_area_size(pixels(label_width))
            .build_cartesian_2d(x.clone(), y.clone())?;
        let mut mesh = chart.configure_mesh();
        mesh.label_style(Font::TICK.style())
            .axis_style(stroke(DARK, THIN))
            .bold_line_style(stroke(FAINT, THIN))
            .set_all_tick_mark_size(pixels(TICK_LENGTH));
        match values {
            Values::Across => mesh.disable_y_mesh().draw()?,
            Values::Up { .. } => mesh.disable_x_mesh().draw()?,
        }
        Ok(Self { canvas, rect, x, y, chart })
    }

    pub fn spot(&self, (x, y): Datum) -> Spot {
        (self.rect.left + self.rect.width * self.x.share(x), self.rect.bottom() - self.rect.height * self.y.share(y))
    }

    pub fn curve(&mut self, data: Vec<Datum>, look: Look) -> Result {
        let style = stroke(look.colour, look.line_width);
        match look.dash {
            Some(dash) => self.chart.draw_series(DashedLineSeries::new(data, pixels(dash), pixels(DASH_GAP), style))?,
            None => self.chart.draw_series(LineSeries::new(data, style))?,
        };
        Ok(())
    }

    pub fn segment(&mut self, ends: [Datum; 2], colour: RGBColor, width: f64) -> Result {
        self.chart.draw_series(LineSeries::new(ends, stroke(colour, width)))?;
        Ok(())
    }

    pub fn area(&mut self, outline: Vec<Datum>, colour: RGBAColor) -> Result {
        self.chart.draw_series([Polygon::new(outline, colour.filled())])?;
        Ok(())
    }

    pub fn bar(&mut self, corners: [Datum; 2], colour: RGBColor) -> Result {
        self.chart.draw_series([Rectangle::new(corners, colour.filled())])?;
        Ok(())
    }

    pub fn marker(&self, datum: Datum, marker: Marker, radius: f64, colour: RGBColor) -> Result {
        self.canvas.marker(self.spot(datum), marker, radius, colour)
    }

    /// An interval, with an arrow at each end that the axis cuts off.
    pub fn whisker(&mut self, ends: [Datum; 2], colour: RGBColor, width: f64) -> Result {
        self.segment(ends, colour, width)?;
        for end in ends {
            self.mark_if_cut(end, colour)?;
        }
        Ok(())
    }

    pub fn mark_if_cut(&self, (x, y): Datum, colour: RGBColor) -> Result {
        let arrows = [
            (x < self.x.range.start, Marker::Left),
            (x > self.x.range.end, Marker::Right),
            (y < self.y.range.start, Marker::Down),
            (y > self.y.range.end, Marker::Up),
        ];
        if let Some(&(_, arrow)) = arrows.iter().find(|(is_beyond, _)| *is_beyond) {
            self.canvas.remark("An arrow marks an interval that runs past the axis.");
            self.marker((x, y), arrow, 2.0, colour)?;
        }
        Ok(())
    }
}
