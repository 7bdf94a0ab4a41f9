//! Our pictures as PNG, in a font that comes with the program.

use std::io::{self, Write};

use oddsmith_dice::Budget;
use oddsmith_dice::text::grouped;
use oddsmith_report::svg_size;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, GlyphId, Group, Node, Options, Resolvers, Tree};

use crate::failure::Failure;

/// Pixels for each unit of the SVG, so that text is sharp in print.
const SCALE: u32 = 2;
const MOST_PIXELS: u64 = 40_000_000;
/// The memory that a pixel takes, while it is drawn and while it is encoded.
const PIXEL_BYTES: u64 = 8;

/// It gives a warning if some character couldn't be drawn.
pub(crate) fn write(
    svg: &str,
    budget: &dyn Budget,
    out: &mut dyn Write,
) -> Result<Option<String>, Failure> {
    let [width, height] = svg_size(svg).map(|side| side.saturating_mul(SCALE));
    let pixels = u64::from(width) * u64::from(height);
    if pixels > MOST_PIXELS {
        return Err(Failure::Limit(format!(
            "a PNG of {} by {} is past the limit of {} pixels; SVG has none",
            grouped(width),
            grouped(height),
            grouped(MOST_PIXELS)
        )));
    }
    budget.reserve(PIXEL_BYTES * pixels)?;
    let resolvers = Resolvers { font: &FontdbResolver::new(fonts), ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).map_err(io::Error::other)?;
    budget.poll()?;
    let mut pixmap = Pixmap::new(width, height).expect("a picture has margins");
    pixmap.fill(Color::WHITE);
    resvg::render(&tree, Transform::from_scale(SCALE as f32, SCALE as f32), &mut pixmap.as_mut());
    budget.poll()?;
    out.write_all(&pixmap.encode_png().map_err(io::Error::other)?)?;
    Ok(missing_character(tree.root()).map(|it| {
        format!("the PNG's font lacks some characters, such as {it}; SVG uses the reader's fonts")
    }))
}

/// The condensed face is about as wide as Helvetica, which the pictures are laid out for.
fn fonts() -> Database {
    let mut fonts = Database::new();
    fonts.load_font_data(dejavu::sans_condensed::regular().to_vec());
    fonts.load_font_data(dejavu::sans_condensed::bold().to_vec());
    fonts.set_sans_serif_family("DejaVu Sans");
    fonts
}

fn missing_character(group: &Group) -> Option<&str> {
    group.children().iter().find_map(|node| match node {
        Node::Group(group) => missing_character(group),
        Node::Text(text) => {
            let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            glyphs.find(|glyph| glyph.id == GlyphId(0)).map(|glyph| glyph.text.as_str())
        }
        Node::Path(_) | Node::Image(_) => None,
    })
}
