//! The shapes of an SVG, drawn into pixels. Its text and the pictures in it are left out.

use hexterra_stage::Mistake;
use resvg::tiny_skia::{ColorU8, Pixmap, Transform};
use resvg::usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use super::claims::Claims;
use super::image::Image;
use super::pixels::Painting;
use super::source::Source;
use crate::text;

/// Pixels along the longer side.
const SIDE: f32 = 2048.0;
const WHITE: ColorU8 = ColorU8::from_rgba(255, 255, 255, 255);
const MAX_BYTES: u64 = 1 << 26;
const MAX_DEPTH: u32 = 100;
/// The canvas, and two groups that are being blended.
const BYTES_PER_PIXEL: usize = 12;

pub fn open(source: &Source) -> Result<Image, Mistake> {
    if source.blob.size > MAX_BYTES {
        let problem = format!("it is larger than {} MiB", MAX_BYTES >> 20);
        return Err(Mistake::new(problem, "export it as a PNG"));
    }
    let text = text::decode(&source.bytes()?);
    // It may come from a stranger, and so gets no other file.
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let options = Options { max_depth: MAX_DEPTH, ..Options::default() };
    let tree = Tree::from_str(&text, &options, &Resolvers { image_href }).map_err(|error| {
        Mistake::new(format!("it is not SVG: {error}"), "save it again as plain SVG")
    })?;
    if !tree.root().has_children() {
        return Err(Mistake::new("it has no shapes", "draw them as paths, or export a PNG"));
    }
    let own = [tree.size().width(), tree.size().height()];
    let size = own.map(|side| ((side * SIDE / own[0].max(own[1])).round() as usize).max(1));
    let decode = Box::new(move |_: &Source, _: &Claims| {
        let mut canvas =
            Pixmap::new(size[0] as u32, size[1] as u32).expect("it has pixels, but few");
        let scale = Transform::from_scale(size[0] as f32 / own[0], size[1] as f32 / own[1]);
        resvg::render(&tree, scale, &mut canvas.as_mut());
        let mut painting = Painting::new(size, 255.0);
        let is_on_paper = canvas.pixels()[0] == WHITE.premultiply();
        for colour in canvas.pixels().iter().map(|pixel| pixel.demultiply()) {
            let channels = [colour.red(), colour.green(), colour.blue()];
            // A white background is as good as none.
            let is_paper = is_on_paper && colour == WHITE;
            painting.push(
                channels.map(f32::from),
                if is_paper { 0.0 } else { f32::from(colour.alpha()) / 255.0 },
            );
        }
        Ok(painting.finish())
    });
    let mut claims = Claims::default();
    claims
        .assumptions
        .extend(text.contains("<image").then(|| "the pictures within it are left out".into()));
    let memory = (size[0] * size[1] * BYTES_PER_PIXEL) as u64;
    Ok(Image { size, claims, has_colours: true, memory, decode })
}
