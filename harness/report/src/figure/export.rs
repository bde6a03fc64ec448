//! A drawing as SVG, PNG and PDF, none of which needs an installed font.

use std::error::Error;

use resvg::{tiny_skia, usvg};

use super::canvas::FONT_FAMILY;

const PNG_DOTS_PER_INCH: f32 = 288.0;

/// A figure as SVG with its text as text.
pub(crate) struct Drawing {
    pub(super) svg: String,
    pub(super) units_per_inch: f32,
}

pub(crate) struct Images {
    pub svg: String,
    pub png: Vec<u8>,
    pub pdf: Vec<u8>,
}

pub(crate) struct Exporter(usvg::Options<'static>);

impl Exporter {
    pub(crate) fn new() -> Self {
        let mut options = usvg::Options {
            font_family: FONT_FAMILY.to_owned(),
            ..usvg::Options::default()
        };
        options
            .fontdb_mut()
            .load_font_data(dejavu::sans::regular().to_vec());
        Self(options)
    }

    pub(crate) fn export(&self, drawing: &Drawing) -> Result<Images, Box<dyn Error + Send + Sync>> {
        let tree = usvg::Tree::from_str(&drawing.svg, &self.0)?;
        let scale = PNG_DOTS_PER_INCH / drawing.units_per_inch;
        let size = tree
            .size()
            .to_int_size()
            .scale_by(scale)
            .ok_or("the figure is empty")?;
        let mut pixels =
            tiny_skia::Pixmap::new(size.width(), size.height()).ok_or("the figure is too large")?;
        resvg::render(
            &tree,
            tiny_skia::Transform::from_scale(scale, scale),
            &mut pixels.as_mut(),
        );
        let page = svg2pdf::PageOptions {
            dpi: drawing.units_per_inch,
        };
        let pdf = svg2pdf::to_pdf(&tree, svg2pdf::ConversionOptions::default(), page)
            .map_err(|error| error.to_string())?;
        Ok(Images {
            svg: outlined(&tree, drawing),
            png: pixels.encode_png()?,
            pdf,
        })
    }
}

/// The drawing with its letters as outlines. The words go in a description, to be searched and
/// read aloud.
fn outlined(tree: &usvg::Tree, drawing: &Drawing) -> String {
    let options = usvg::WriteOptions {
        coordinates_precision: 2,
        indent: usvg::Indent::None,
        ..usvg::WriteOptions::default()
    };
    // Plotters has escaped them already.
    let words = drawing
        .svg
        .split("</text>")
        .filter_map(|part| Some(part.rsplit_once('>')?.1.trim()));
    let words: Vec<_> = words.filter(|words| !words.is_empty()).collect();
    let (width, height) = (tree.size().width(), tree.size().height());
    let [across, down] = [width, height].map(|units| units / drawing.units_per_inch);
    let svg = tree.to_string(&options);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{across:.3}in\" height=\"{down:.3}in\" \
         viewBox=\"0 0 {width} {height}\"><desc>{}</desc>{}",
        words.join("; "),
        svg.split_once('>').map_or("</svg>", |(_, content)| content)
    )
}
