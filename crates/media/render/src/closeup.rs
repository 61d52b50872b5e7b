//! Pictures of the ground between the hexes, and of the layers on it.

use hexterra_closeup::{Fine, Frame, Landscape, Patch};
use hexterra_geo::PLACEMENT;
use hexterra_grid::range;
use hexterra_stage::{LayerInfo, Look, Value};
use hexterra_terrain::ELEVATION;
use hexterra_water::RECEIVER;

use crate::colour::{Colour, FRESH_WATER, NOTHING, PAPER, rgb};
use crate::legend::Legend;
use crate::picture::title;
use crate::relief::{self, Terrain};
use crate::scales::{self, Scale, Span};
use crate::{Canvas, weather};

/// The smallest stream that is shown is drawn this many pixels wide, and none wider than the second
/// unless it truly is.
const DRAWN_WIDTHS: [f64; 2] = [0.4, 2.4];
/// Between those, a stream is drawn wider as its discharge to this power.
const WIDTH_EXPONENT: f64 = 0.3;
/// Fresh water, as it looks from space.
const DARK_WATER: Colour = rgb(0x1f4f75);

/// Draws one layer in any frame. Pictures of the same scale join.
pub struct Closeup<'a> {
    landscape: &'a Landscape,
    info: &'a LayerInfo,
    fine: Option<&'a Fine>,
    paints: Paints,
    /// The same for every frame.
    pub legend: Legend,
}

enum Paints {
    Relief,
    Amounts(Scale),
    Classes,
    /// For each hex.
    Hexes(Vec<Colour>),
    Cover,
}

impl<'a> Closeup<'a> {
    /// `fine` is how the layer is worked out for each pixel, if it is.
    pub fn new(
        landscape: &'a Landscape,
        info: &'a LayerInfo,
        fine: Option<&'a Fine>,
        span: Span,
    ) -> Self {
        let title = title(info);
        let amounts = |range| {
            let (scale, legend) = scales::scale(range, &info.look, title.clone());
            (Paints::Amounts(scale), legend)
        };
        let white = fine.and_then(|fine| Some(fine.mask.as_ref()?.1));
        let (paints, legend) =
            match (landscape.layers.named(&info.name).map(|layer| &layer.value), white) {
                _ if info.name == ELEVATION.name() => {
                    let water = has_rivers(landscape).then_some(("rivers and lakes", FRESH_WATER));
                    (Paints::Relief, relief::legend(title).with(water))
                }
                (Some(Value::Reals(reals)), None) => amounts(scales::widened(range(reals), span)),
                (Some(Value::Labels(_)), None) if info.look == Look::Colours => {
                    (Paints::Cover, scales::colours_legend(&info.name))
                }
                (Some(Value::Labels(labels)), None) => {
                    let (colours, legend) =
                        scales::cell_colours(&landscape.grid, labels, (&info.look, span), title);
                    (if fine.is_some() { Paints::Classes } else { Paints::Hexes(colours) }, legend)
                }
                _ => amounts((0.0, white.unwrap_or(1.0))),
            };
        Self { landscape, info, fine, paints, legend }
    }

    /// `frame` should be no more than one of [`Frame::blocks`].
    pub fn draw(&self, frame: &Frame) -> Canvas {
        let patch = Patch::to_draw(self.landscape, frame);
        let pixels = || patch.pixels(&self.info.name, self.fine);
        let width = frame.size[0];
        let paint = |colour: &(dyn Fn(usize) -> Colour + Sync)| {
            Canvas::paint(frame.size, |x, y| colour(y * width + x))
        };
        let mut canvas = match &self.paints {
            Paints::Relief => {
                let terrain = Terrain::of_patch(&patch);
                with_water(terrain.tinted(), &patch, &terrain, FRESH_WATER, 1.0)
            }
            Paints::Cover => {
                let (terrain, colours) = (Terrain::of_patch(&patch), pixels().labels());
                let canvas = Canvas::paint(frame.size, |x, y| {
                    terrain.lit(x, y, rgb(colours[y * width + x]))
                });
                with_water(canvas, &patch, &terrain, DARK_WATER, 0.5)
            }
            Paints::Amounts(scale) => {
                let amounts = pixels().reals();
                paint(&|pixel| scale(amounts[pixel]))
            }
            Paints::Classes => {
                let labels = pixels().labels();
                paint(&|pixel| match &self.info.look {
                    Look::Classes(classes) => {
                        classes.get(labels[pixel]).map_or(NOTHING, |class| rgb(class.1))
                    }
                    _ => NOTHING,
                })
            }
            Paints::Hexes(colours) => {
                let colours = patch.of_hexes(|hexes| colours[hexes.nearest()]);
                paint(&|pixel| colours[pixel])
            }
        };
        if weather::hides_the_coast(self.info) {
            Terrain::of_patch(&patch).draw_coast(&mut canvas);
        }
        if let Some(placement) =
            PLACEMENT.among(&self.landscape.layers).filter(|placement| !placement.voids.is_empty())
        {
            let surface = self.landscape.grid.surface();
            canvas.wash(PAPER, |x, y| {
                f32::from(placement.is_void(surface, frame.on_map(y * width + x)))
            });
        }
        canvas
    }
}

fn has_rivers(landscape: &Landscape) -> bool {
    RECEIVER.among(&landscape.layers).is_some()
}

/// Streams are drawn `boldness` times as wide as on a map.
fn with_water(
    mut canvas: Canvas,
    patch: &Patch<'_>,
    terrain: &Terrain,
    colour: Colour,
    boldness: f64,
) -> Canvas {
    if has_rivers(patch.landscape) {
        let [thinnest, widest] = DRAWN_WIDTHS;
        let cover = patch.fresh_water(|times| {
            boldness * (thinnest * libm::pow(times.into(), WIDTH_EXPONENT)).min(widest)
        });
        let width = canvas.size[0];
        canvas.wash(colour, |x, y| match cover[y * width + x] {
            0.0 => 0.0,
            cover => cover * terrain.land(x, y),
        });
    }
    canvas
}
