//! An RGB picture, and the few things that are drawn on one.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use hexterra_closeup::Line;
use hexterra_grid::{DVec2, ROUNDER_F32, parallel, stretches};

use crate::colour::Colour;

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid")
});

/// Rows of 8-bit RGB, from the top.
#[derive(Clone, Debug)]
pub struct Canvas {
    /// Width and height in pixels.
    pub size: [usize; 2],
    /// Three bytes for each pixel.
    pub rgb: Vec<u8>,
}

impl Canvas {
    /// Paints each pixel by its column and row, in parallel.
    pub(crate) fn paint(size: [usize; 2], colour: impl Fn(usize, usize) -> Colour + Sync) -> Self {
        let mut rgb = vec![0; 3 * size[0] * size[1]];
        parallel::for_each(rgb.chunks_mut(3 * size[0]).enumerate(), |(y, row)| {
            for (x, pixel) in row.chunks_exact_mut(3).enumerate() {
                pixel.copy_from_slice(&bytes(colour(x, y)));
            }
        });
        Self { size, rgb }
    }

    /// As [`Self::paint`], for a painter that fills the three channels of a whole row.
    pub(crate) fn paint_rows(
        size: [usize; 2],
        paint: impl Fn(usize, [&mut [f32]; 3]) + Sync,
    ) -> Self {
        let mut rgb = vec![0; 3 * size[0] * size[1]];
        parallel::for_each(rgb.chunks_mut(3 * size[0]).enumerate(), |(y, row)| {
            let [mut red, mut green, mut blue] = [(); 3].map(|()| vec![0.0; size[0]]);
            paint(y, [&mut red, &mut green, &mut blue]);
            for (pixel, ((red, green), blue)) in
                row.as_chunks_mut().0.iter_mut().zip(red.into_iter().zip(green).zip(blue))
            {
                *pixel = bytes(Colour::new(red, green, blue));
            }
        });
        Self { size, rgb }
    }

    /// Lays `colour` over each pixel as thickly as `opacity` says, in parallel.
    pub(crate) fn wash(&mut self, colour: Colour, opacity: impl Fn(usize, usize) -> f32 + Sync) {
        parallel::for_each(self.rgb.chunks_mut(3 * self.size[0]).enumerate(), |(y, row)| {
            for (x, pixel) in row.as_chunks_mut().0.iter_mut().enumerate() {
                lay_over(pixel, colour, opacity(x, y));
            }
        });
    }

    /// The same where `cover`, in 255ths of each pixel, is mostly 0. `opacity` gets that as a share.
    pub(crate) fn wash_where(
        &mut self,
        colour: Colour,
        cover: &[u8],
        opacity: impl Fn(usize, usize, f32) -> f32 + Sync,
    ) {
        let rows =
            self.rgb.as_chunks_mut().0.chunks_mut(self.size[0]).zip(cover.chunks(self.size[0]));
        parallel::for_each(rows.enumerate(), |(y, (row, cover))| {
            for x in stretches(cover, |cover| cover > 0).flatten().filter(|&x| cover[x] > 0) {
                lay_over(&mut row[x], colour, opacity(x, y, f32::from(cover[x]) / 255.0));
            }
        });
    }

    pub(crate) fn pixel(&self, x: usize, y: usize) -> Colour {
        Colour::from_array(std::array::from_fn(|channel| {
            self.rgb[3 * (y * self.size[0] + x) + channel].into()
        }))
    }

    /// Pixels beyond the edge are ignored, here and in all that follows.
    pub(crate) fn blend(&mut self, x: usize, y: usize, colour: Colour, opacity: f32) {
        if x < self.size[0] && y < self.size[1] {
            lay_over(&mut self.rgb.as_chunks_mut().0[y * self.size[0] + x], colour, opacity);
        }
    }

    pub(crate) fn rectangle(&mut self, corner: DVec2, size: DVec2, colour: Colour, opacity: f32) {
        let (from, to) = (corner.round(), (corner + size).round());
        for y in from.y as usize..to.y as usize {
            (from.x as usize..to.x as usize).for_each(|x| self.blend(x, y, colour, opacity));
        }
    }

    pub(crate) fn line(&mut self, from: DVec2, to: DVec2, width: f64, colour: Colour) {
        Line::new(from, to, width).cover(self.size, |x, y, cover| self.blend(x, y, colour, cover));
    }

    /// Writes a line of text `height` pixels high, with its top left corner at `corner`.
    pub(crate) fn text(&mut self, text: &str, corner: DVec2, height: f64, colour: Colour) {
        let font = FONT.as_scaled(height as f32);
        let mut pen =
            ab_glyph::point(corner.x.round() as f32, (corner.y as f32 + font.ascent()).round());
        for character in text.chars() {
            let glyph = font.glyph_id(character).with_scale_and_position(font.scale(), pen);
            pen.x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let origin = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let shifted = |by: u32, from: f32| (by as usize).wrapping_add_signed(from as isize);
                self.blend(shifted(x, origin.x), shifted(y, origin.y), colour, cover.min(1.0));
            });
        }
    }
}

/// The width in pixels that [`Canvas::text`] takes.
pub(crate) fn text_width(text: &str, height: f64) -> f64 {
    let font = FONT.as_scaled(height as f32);
    text.chars().map(|character| f64::from(font.h_advance(font.glyph_id(character)))).sum()
}

#[inline(always)]
fn lay_over(pixel: &mut [u8; 3], colour: Colour, opacity: f32) {
    if opacity > 0.0 {
        *pixel = bytes(Colour::from_array(pixel.map(f32::from)).lerp(colour, opacity));
    }
}

#[inline(always)]
fn bytes(colour: Colour) -> [u8; 3] {
    let byte = |channel: f32| (channel.clamp(0.0, 255.0) + ROUNDER_F32).to_bits() as u8;
    [byte(colour.x), byte(colour.y), byte(colour.z)]
}
