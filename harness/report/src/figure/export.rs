//! A drawing as SVG, PNG and PDF, none of which needs an installed font.

use std::error::Error;

use resvg::{tiny_skia, usvg};

use super::canvas::{FONT_FAMILY, UNITS_PER_INCH};

/// 288 dots an inch.
const PNG_SCALE: f32 = 1.5;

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

    pub(crate) fn export(&self, drawing: &str) -> Result<Images, Box<dyn Error>> {
        let tree = usvg::Tree::from_str(drawing, &self.0)?;
        let size = tree
            .size()
            .to_int_size()
            .scale_by(PNG_SCALE)
            .ok_or("the figure is empty")?;
        let mut pixels =
            tiny_skia::Pixmap::new(size.width(), size.height()).ok_or("the figure is too large")?;
        resvg::render(
            &tree,
            tiny_skia::Transform::from_scale(PNG_SCALE, PNG_SCALE),
            &mut pixels.as_mut(),
        );
        let page = svg2pdf::PageOptions {
            dpi: UNITS_PER_INCH,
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
fn outlined(tree: &usvg::Tree, drawing: &str) -> String {
    let options = usvg::WriteOptions {
        coordinates_precision: 2,
        indent: usvg::Indent::None,
        ..usvg::WriteOptions::default()
    };
    // Plotters has escaped them already.
    let words = drawing
        .split("</text>")
        .filter_map(|part| Some(part.rsplit_once('>')?.1.trim()));
    let words: Vec<_> = words.filter(|words| !words.is_empty()).collect();
    let (width, height) = (tree.size().width(), tree.size().height());
    let head = format!(
        " viewBox=\"0 0 {width} {height}\"><desc>{}</desc>",
        words.join("; ")
    );
    tree.to_string(&options).replacen('>', &head, 1)
}
