//! A chart as files that need no font from the system.

use std::sync::{Arc, LazyLock};

use resvg::{tiny_skia, usvg};

use super::canvas::FAMILY;
use super::{Chart, RenderError};

const DOTS_PER_INCH: f32 = 300.0;
/// What SVG takes a pixel to be.
const PIXELS_PER_INCH: f32 = 96.0;

static FONTS: LazyLock<Arc<usvg::fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = usvg::fontdb::Database::new();
    for bytes in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(bytes)));
    }
    Arc::new(fonts)
});

fn png(tree: &usvg::Tree) -> Result<Vec<u8>, RenderError> {
    let scale = DOTS_PER_INCH / PIXELS_PER_INCH;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * scale) as u32);
    let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or(RenderError::new("the chart has no size"))?;
    pixels.fill(tiny_skia::Color::WHITE);
    resvg::render(tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    let (mut bytes, per_metre) = (Vec::new(), (DOTS_PER_INCH / 0.0254).round() as u32);
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::FilterType::Up);
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }));
    encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels.data())).map_err(RenderError::new)?;
    Ok(bytes)
}

/// Letters become outlines. The text stays over them, unseen, to be searched, copied and read aloud.
fn outlined(tree: &usvg::Tree, svg: &str) -> String {
    let options = usvg::WriteOptions { coordinates_precision: 1, indent: usvg::Indent::None, ..Default::default() };
    let view = svg.split("viewBox=\"").nth(1).and_then(|rest| rest.split('"').next()).unwrap_or_default();
    let texts: String = svg
        .split("<text")
        .skip(1)
        .filter_map(|rest| Some(format!("<text{}</text>\n", rest.split_once("</text>")?.0)))
        .collect();
    let layer =
        format!("\n<svg viewBox=\"{view}\" font-family=\"{FAMILY}\" fill-opacity=\"0\">\n{texts}</svg></svg>\n");
    tree.to_string(&options).trim_end().trim_end_matches("</svg>").to_owned() + &layer
}

impl Chart {
    /// SVG, PNG and PDF, by their paths in a report folder.
    pub(crate) fn files(&self) -> Result<[(String, Vec<u8>); 3], RenderError> {
        let (svg, options) = (self.svg()?, usvg::Options { fontdb: FONTS.clone(), ..Default::default() });
        let tree = usvg::Tree::from_str(&svg, &options).map_err(RenderError::new)?;
        let pdf = || {
            svg2pdf::to_pdf(&tree, Default::default(), svg2pdf::PageOptions { dpi: PIXELS_PER_INCH })
                .map_err(RenderError::new)
        };
        // Outlines of letters that the font lacks would be boxes; a viewer may have them.
        let is_covered = svg.chars().all(|letter| letter < '\u{590}' || ('\u{1e00}'..'\u{2c00}').contains(&letter));
        let (png, (pdf, svg)) =
            rayon::join(|| png(&tree), || (pdf(), if is_covered { outlined(&tree, &svg) } else { svg.clone() }));
        Ok([("svg", svg.into_bytes()), ("png", png?), ("pdf", pdf?)]
            .map(|(ending, bytes)| (format!("charts/{}.{ending}", self.name), bytes)))
    }
}
