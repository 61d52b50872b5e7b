//! A page as pixels, of which the map's own are a part.

use std::io::{self, Write};

use ab_glyph::{Font, OutlineCurve};
use hexterra_encoders::image::write_png;
use resvg::tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash,
    Transform,
};

use crate::lettering::{HALO, HALO_OPACITY, Letter, Text};
use crate::page::{Figure, Page, channels};

impl Page {
    /// As fine as the map's picture.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let [columns, rows] = self.picture.size;
        let scale = columns as f64 / self.map.size().x;
        let [width, height] = (self.size * scale).ceil().to_array().map(|side| side as usize);
        let [left, top] = (self.map.least * scale).to_array().map(|side| side as usize);
        let mut pixmap = Pixmap::new(width as u32, height as u32)
            .ok_or_else(|| io::Error::other("the page is too large"))?;
        pixmap.fill(colour(self.paper, 1.0));
        let target =
            pixmap.data_mut().as_chunks_mut::<4>().0.chunks_mut(width).skip(top).take(rows);
        for (target, source) in target.zip(self.picture.rgb.as_chunks::<3>().0.chunks(columns)) {
            for (target, &[red, green, blue]) in target[left..].iter_mut().zip(source) {
                *target = [red, green, blue, u8::MAX];
            }
        }
        let shift = ((self.map.least * scale).floor() - self.map.least * scale).as_vec2();
        let to_pixels =
            Transform::from_scale(scale as f32, scale as f32).post_translate(shift.x, shift.y);
        let stroke = |width: f64, dash: Option<f64>| Stroke {
            width: width as f32,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            dash: dash.and_then(|dash| StrokeDash::new(vec![dash as f32; 2], 0.0)),
            ..Stroke::default()
        };
        for (figure, path) in
            self.figures.iter().filter_map(|figure| Some((figure, traced(figure)?)))
        {
            if let Some(fill) = figure.fill {
                pixmap.fill_path(&path, &paint(fill, 1.0), FillRule::Winding, to_pixels, None);
            }
            pixmap.stroke_path(
                &path,
                &paint(figure.ink, 1.0),
                &stroke(figure.width, figure.dash),
                to_pixels,
                None,
            );
        }
        for (text, path) in self.texts.iter().filter_map(|text| Some((text, outlined(text)?))) {
            if text.has_halo {
                pixmap.stroke_path(
                    &path,
                    &paint(self.paper, HALO_OPACITY),
                    &stroke(HALO, None),
                    to_pixels,
                    None,
                );
            }
            pixmap.fill_path(&path, &paint(text.pen.ink, 1.0), FillRule::Winding, to_pixels, None);
        }
        let rgb = Vec::from_iter(
            pixmap.data().as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]),
        );
        write_png(out, [width, height], &[rgb.as_flattened()])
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

fn traced(figure: &Figure) -> Option<Path> {
    let mut path = PathBuilder::new();
    let mut points = figure.points.iter().map(|point| point.as_vec2());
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
