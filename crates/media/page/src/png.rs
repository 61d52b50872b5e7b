//! A page as pixels, of which its picture's own are a part.

use std::io::{self, Write};

use ab_glyph::{Font, OutlineCurve};
use hexterra_encoders::image::write_png;
use hexterra_grid::{DVec2, parallel};
use resvg::tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash,
    Transform,
};

use crate::lettering::{HALO, HALO_OPACITY, Letter, Text};
use crate::page::{Figure, Page, channels};
use crate::room::Rect;

/// The rows of pixels that one task draws.
const BAND: usize = 128;

/// Some rows of the page.
struct Band {
    pixmap: Pixmap,
    to_pixels: Transform,
    /// Its part of the page.
    shown: Rect,
}

impl Page {
    /// The pixels to a point that its picture has.
    pub fn fineness(&self) -> Option<f64> {
        self.picture.as_ref().map(|(rect, canvas)| canvas.size[0] as f64 / rect.size().x)
    }

    /// Its width and height, with `scale` pixels to a point.
    pub fn pixels(&self, scale: f64) -> [usize; 2] {
        (self.size * scale).round().to_array().map(|side| (side as usize).max(1))
    }

    /// With `scale` pixels to a point, which is its [fineness](Self::fineness) if it has a picture.
    pub fn write_png(&self, out: &mut dyn Write, scale: f64) -> io::Result<()> {
        let [width, height] = self.pixels(scale);
        let corner = self.picture.as_ref().map_or(DVec2::ZERO, |picture| picture.0.least * scale);
        let mut rgb = vec![channels(self.paper); width * height];
        if let Some((_, canvas)) = &self.picture {
            let rows = canvas.rgb.as_chunks().0.chunks(canvas.size[0]);
            for (target, source) in rgb.chunks_mut(width).skip(corner.y as usize).zip(rows) {
                target[corner.x as usize..]
                    .iter_mut()
                    .zip(source)
                    .for_each(|(target, source)| *target = *source);
            }
        }
        parallel::in_parts(&mut rgb, BAND * width, |first, pixels| {
            // The picture lies on whole pixels, and all else moves with it.
            let origin = corner - corner.floor() + DVec2::Y * (first / width) as f64;
            let size = DVec2::new(width as f64, (pixels.len() / width) as f64);
            let Some(mut pixmap) = Pixmap::new(size.x as u32, size.y as u32) else { return };
            for (target, &[red, green, blue]) in
                pixmap.data_mut().as_chunks_mut().0.iter_mut().zip(&*pixels)
            {
                *target = [red, green, blue, u8::MAX];
            }
            let to_pixels = Transform::from_scale(scale as f32, scale as f32)
                .post_translate(-origin.x as f32, -origin.y as f32);
            let mut band = Band {
                pixmap,
                to_pixels,
                shown: Rect { least: origin / scale, most: (origin + size) / scale },
            };
            for group in &self.groups {
                self.figures(group).for_each(|(figure, at)| band.draw(figure, at));
                group.texts.iter().for_each(|text| band.write(text, self.paper));
            }
            for (target, &[red, green, blue, _]) in
                pixels.iter_mut().zip(band.pixmap.data().as_chunks().0)
            {
                *target = [red, green, blue];
            }
        });
        write_png(out, [width, height], &[rgb.as_flattened()])
    }
}

impl Band {
    fn draw(&mut self, figure: &Figure, moved: DVec2) {
        let rect =
            Rect::round(figure.points.iter().map(|&point| point + moved)).grown(figure.width + 1.0);
        let Some(path) = rect.overlaps(self.shown).then(|| traced(figure, moved)).flatten() else {
            return;
        };
        if let Some(fill) = figure.fill {
            self.fill(&path, fill);
        }
        self.stroke(&path, &paint(figure.ink, 1.0), figure.width, figure.dash);
    }

    fn write(&mut self, text: &Text, paper: u32) {
        let rect = Rect::round(text.letters.iter().map(|letter| letter.origin))
            .grown(1.5 * text.pen.size + HALO);
        let Some(path) = rect.overlaps(self.shown).then(|| outlined(text)).flatten() else {
            return;
        };
        if text.has_halo {
            self.stroke(&path, &paint(paper, HALO_OPACITY), HALO, None);
        }
        self.fill(&path, text.pen.ink);
    }

    fn fill(&mut self, path: &Path, ink: u32) {
        self.pixmap.fill_path(path, &paint(ink, 1.0), FillRule::Winding, self.to_pixels, None);
    }

    fn stroke(&mut self, path: &Path, paint: &Paint<'_>, width: f64, dash: Option<f64>) {
        let stroke = Stroke {
            width: width as f32,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            dash: dash.and_then(|dash| StrokeDash::new(vec![dash as f32; 2], 0.0)),
            ..Stroke::default()
        };
        self.pixmap.stroke_path(path, paint, &stroke, self.to_pixels, None);
    }
}

fn colour(hex: u32, opacity: f32) -> Color {
    let [red, green, blue] = channels(hex);
    Color::from_rgba8(red, green, blue, (255.0 * opacity) as u8)
}

fn paint(hex: u32, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour(hex, opacity));
    paint
}

fn traced(figure: &Figure, moved: DVec2) -> Option<Path> {
    let mut path = PathBuilder::new();
    let mut points = figure.points.iter().map(|&point| (point + moved).as_vec2());
    points.next().into_iter().for_each(|first| path.move_to(first.x, first.y));
    points.for_each(|point| path.line_to(point.x, point.y));
    if figure.fill.is_some() {
        path.close();
    }
    path.finish()
}

fn outlined(text: &Text) -> Option<Path> {
    let face = text.pen.face;
    let mut path = PathBuilder::new();
    for &Letter { letter, origin, heading } in &text.letters {
        let along = heading * text.pen.size / face.em();
        let placed = |point: ab_glyph::Point| {
            (origin + along * f64::from(point.x) - along.perp() * f64::from(point.y)).as_vec2()
        };
        let mut pen = None;
        for curve in
            face.font().outline(face.glyph(letter)).into_iter().flat_map(|outline| outline.curves)
        {
            let [from, first, second, to] = match curve {
                OutlineCurve::Line(from, to) => [from, from, to, to].map(placed),
                OutlineCurve::Cubic(from, first, second, to) => {
                    [from, first, second, to].map(placed)
                }
                OutlineCurve::Quad(from, control, to) => {
                    let [from, control, to] = [from, control, to].map(placed);
                    [from, from.lerp(control, 2.0 / 3.0), to.lerp(control, 2.0 / 3.0), to]
                }
            };
            if pen.replace(to) != Some(from) {
                path.move_to(from.x, from.y);
            }
            path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
        }
    }
    path.finish()
}
