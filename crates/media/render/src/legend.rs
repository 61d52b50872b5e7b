//! The key to a picture, set into its lower left corner so that the picture keeps its size.

use hexterra_grid::DVec2;

use crate::canvas::{Canvas, text_width};
use crate::colour::{Colour, INK, PAPER};

/// Text is this share of the picture's width, within limits in pixels.
const TEXT_SHARE: f64 = 1.0 / 120.0;
const TEXT_HEIGHTS: (f64, f64) = (11.0, 64.0);
/// Widths in text heights.
const BAR_WIDTH: f64 = 24.0;
const SWATCH_WIDTH: f64 = 1.4;
const LINE_HEIGHT: f64 = 1.2;

/// What a picture's colours mean.
pub struct Legend {
    /// Empty if the picture explains itself.
    pub title: String,
    /// For amounts.
    pub bar: Option<Bar>,
    /// For kinds. Red, green and blue are each from 0 to 255.
    pub swatches: Vec<(String, Colour)>,
}

/// A continuous scale.
pub struct Bar {
    /// The colour at each share of the way along it.
    pub colour: Box<dyn Fn(f32) -> Colour>,
    /// Evenly spaced, from end to end.
    pub labels: Vec<String>,
}

impl Legend {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), bar: None, swatches: Vec::new() }
    }

    pub(crate) fn with_bar(
        self,
        labels: Vec<String>,
        colour: impl Fn(f32) -> Colour + 'static,
    ) -> Self {
        Self { bar: Some(Bar { colour: Box::new(colour), labels }), ..self }
    }

    pub(crate) fn with<S: Into<String>>(
        mut self,
        swatches: impl IntoIterator<Item = (S, Colour)>,
    ) -> Self {
        self.swatches.extend(swatches.into_iter().map(|(name, colour)| (name.into(), colour)));
        self
    }

    /// Draws it, unless it would hide most of a small picture.
    pub fn draw(&self, canvas: &mut Canvas) {
        let [picture_width, picture_height] = canvas.size.map(|side| side as f64);
        let em = (picture_width * TEXT_SHARE).clamp(TEXT_HEIGHTS.0, TEXT_HEIGHTS.1).round();
        let (line, padding) = ((LINE_HEIGHT * em).round(), (em / 2.0).round());
        let mut width =
            text_width(&self.title, em).max(if self.bar.is_some() { BAR_WIDTH * em } else { 0.0 });

        // Swatches flow along lines, under the title and the bar.
        let widest = (1.6 * self.swatches.len() as f64 * em).min(picture_width - 4.0 * padding);
        let wrap_at = width.max(BAR_WIDTH * em).max(widest);
        let mut pen = DVec2::new(0.0, if self.bar.is_some() { 3.0 * line } else { line });
        let mut height = pen.y;
        let mut places = Vec::new();
        for (name, _) in &self.swatches {
            let needed = SWATCH_WIDTH * em + text_width(name, em);
            if pen.x > 0.0 && pen.x + needed > wrap_at {
                pen = DVec2::new(0.0, pen.y + line);
            }
            places.push(pen);
            (width, height) = (width.max(pen.x + needed), pen.y + line);
            pen.x += needed + em;
        }

        let outer = DVec2::new(width, height) + 2.0 * padding;
        if self.title.is_empty()
            || outer.x + padding > picture_width
            || outer.y > picture_height / 2.0
        {
            return;
        }
        let corner = DVec2::new(padding, picture_height - padding - outer.y);
        canvas.rectangle(corner, outer, PAPER, 0.88);
        let origin = corner + padding;
        canvas.text(&self.title, origin, em, INK);
        if let Some(bar) = &self.bar {
            bar.draw(canvas, origin + DVec2::Y * line, DVec2::new(width, line), em);
        }
        for ((name, colour), place) in self.swatches.iter().zip(places) {
            canvas.rectangle(origin + place, DVec2::splat(em), INK, 0.4);
            canvas.rectangle(origin + place + 1.0, DVec2::splat(em - 2.0), *colour, 1.0);
            canvas.text(name, origin + place + DVec2::X * SWATCH_WIDTH * em, em, INK);
        }
    }
}

impl Bar {
    fn draw(&self, canvas: &mut Canvas, corner: DVec2, line: DVec2, em: f64) {
        let thickness = 0.75 * line.y;
        for x in 0..line.x as usize {
            let colour = (self.colour)((x as f64 / line.x) as f32);
            canvas.rectangle(corner + DVec2::X * x as f64, DVec2::new(1.0, thickness), colour, 1.0);
        }
        let small = 0.88 * em;
        for (index, label) in self.labels.iter().enumerate() {
            let x = (line.x - 1.0) * index as f64 / (self.labels.len() - 1) as f64;
            let tick = DVec2::new(1.0, line.y - thickness);
            canvas.rectangle(corner + DVec2::new(x, thickness), tick, INK, 0.8);
            let width = text_width(label, small);
            let left = (x - width / 2.0).min(line.x - width).max(0.0);
            canvas.text(label, corner + DVec2::new(left, line.y), small, INK);
        }
    }
}

/// A number in at most three significant digits.
pub fn label(value: f32) -> String {
    let rounded: f32 = format!("{value:.2e}").parse().unwrap_or(value);
    match rounded.abs() {
        size if size == 0.0 || (1e-3..1e5).contains(&size) => format!("{}", rounded + 0.0),
        _ => format!("{rounded:e}"),
    }
}
