//! A chart as a file. PNG and PDF carry their fonts.

use std::sync::{Arc, LazyLock};

use resvg::usvg::fontdb;
use resvg::{tiny_skia, usvg};

use super::{Chart, RenderError, Result};

const DOTS_PER_INCH: f32 = 300.0;
/// What SVG takes a pixel to be.
const PIXELS_PER_INCH: f32 = 96.0;
const METRES_PER_INCH: f32 = 0.0254;

static EMBEDDED_FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = fontdb::Database::new();
    for bytes in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(bytes)));
    }
    Arc::new(fonts)
});

/// The embedded fonts still come first. Finding the system's takes time, so only a chart that needs them does.
static ALL_FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = fontdb::Database::clone(&EMBEDDED_FONTS);
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    // A missing letter comes from the first font that has it, so those most like the embedded one go first.
    let mut faces: Vec<&fontdb::FaceInfo> = system.faces().collect();
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        (!name.contains("Sans"), name.contains("Mono"), face.weight.0.abs_diff(fontdb::Weight::NORMAL.0), name)
    });
    for face in faces {
        fonts.push_face_info(face.clone());
    }
    Arc::new(fonts)
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChartFormat {
    Svg,
    Png,
    Pdf,
}

impl ChartFormat {
    pub const ALL: [Self; 3] = [Self::Pdf, Self::Png, Self::Svg];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Pdf => "pdf",
        }
    }
}

fn parse(svg: &str) -> Result<usvg::Tree> {
    // Latin, Greek, Cyrillic, punctuation and mathematical signs.
    let is_embedded = |letter: char| letter < '\u{500}' || ('\u{2000}'..'\u{2300}').contains(&letter);
    let fontdb = if svg.chars().all(is_embedded) { EMBEDDED_FONTS.clone() } else { ALL_FONTS.clone() };
    usvg::Tree::from_str(svg, &usvg::Options { fontdb, ..Default::default() }).map_err(RenderError::new)
}

fn png(tree: &usvg::Tree) -> Result<Vec<u8>> {
    let scale = DOTS_PER_INCH / PIXELS_PER_INCH;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * scale).round() as u32);
    let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or(RenderError::new("the chart has no size"))?;
    pixels.fill(tiny_skia::Color::WHITE);
    resvg::render(tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());

    let mut bytes = Vec::new();
    let per_metre = (DOTS_PER_INCH / METRES_PER_INCH).round() as u32;
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::FilterType::Up);
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }));
    encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels.data())).map_err(RenderError::new)?;
    Ok(bytes)
}

fn pdf(tree: &usvg::Tree) -> Result<Vec<u8>> {
    svg2pdf::to_pdf(tree, Default::default(), svg2pdf::PageOptions { dpi: PIXELS_PER_INCH }).map_err(RenderError::new)
}

impl Chart {
    /// The bytes of a file in each of `formats`, at a width in inches or else the study's.
    pub fn files(&self, formats: &[ChartFormat], inches: Option<f64>) -> Result<Vec<Vec<u8>>> {
        let svg = self.svg_at(inches.unwrap_or(self.inches()))?;
        let tree = parse(&svg)?;
        let file = |format: &ChartFormat| match format {
            ChartFormat::Svg => Ok(svg.clone().into_bytes()),
            ChartFormat::Png => png(&tree),
            ChartFormat::Pdf => pdf(&tree),
        };
        formats.iter().map(file).collect()
    }
}
