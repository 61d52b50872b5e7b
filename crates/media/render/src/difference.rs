//! The map of a change in a layer.

use hexterra_grid::Grid;

use crate::colour::{INK, Ramp};
use crate::legend::{Legend, label};
use crate::relief::Terrain;
use crate::{Canvas, View};

const LOWER_TO_HIGHER: Ramp =
    Ramp(&[(-1.0, 0x17407e), (-0.5, 0x5b9bd0), (0.0, 0xf4f3ee), (0.5, 0xe8915a), (1.0, 0x8c1418)]);
const SEA_SHADE: f32 = 0.1;
const HILLSHADE: f32 = 0.16;

/// Draws `change` over a faint relief of `elevation`. The colours go by the root of the change, so
/// that a small one shows beside a large.
pub fn difference(
    view: &View,
    grid: &Grid,
    elevation: &[f32],
    change: &[f32],
    title: String,
) -> (Canvas, Legend) {
    let largest = change.iter().fold(0.0_f32, |most, metres| most.max(metres.abs()));
    let full = if largest > 0.0 {
        let decade = libm::exp10f(libm::log10f(largest).floor());
        libm::exp2f(libm::log2f(largest / decade).ceil()) * decade
    } else {
        1.0
    };
    let (terrain, pixels) = (Terrain::new(view, grid, elevation), view.smooth(grid, change));
    let canvas = Canvas::paint(view.size, |x, y| {
        let (share, land) = (pixels[y * view.size[0] + x] / full, terrain.land(x, y));
        let colour = LOWER_TO_HIGHER.at(share.abs().sqrt().copysign(share));
        let lit =
            colour * (1.0 - SEA_SHADE * (1.0 - land) + HILLSHADE * land * terrain.light(x, y));
        lit.lerp(INK, 2.0 * land * (1.0 - land))
    });
    let labels = [-1.0, -0.25, 0.0, 0.25, 1.0].map(|share| label(share * full)).into();
    (canvas, Legend::new(title).with_bar(labels, |share| LOWER_TO_HIGHER.at(2.0 * share - 1.0)))
}
