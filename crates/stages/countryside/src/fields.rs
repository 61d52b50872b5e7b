//! The fields round places, and the glades of the wild.

use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::ramp;
use hexterra_stage::{Geometry, Table};

use crate::window::Window;

/// In metres: a place's fields reach this far times the root of its people, and that much further.
const FIELDS: f32 = 75.0;
const COMMONS: f32 = 3500.0;
/// They thin out between these shares of that reach, which varies by that share.
const THINNING: [f32; 2] = [0.5, 1.9];
const RAGGED: f32 = 0.25;
/// The metres over which glades come and go, and the most of a hex that they open.
const GLADES: (f64, f32) = (30e3, 0.3);

/// The layer `cleared`. `places` are on the world's map.
pub fn cleared(window: &Window<'_>, places: &Table, key: u64) -> Vec<f32> {
    let farm = |id: usize| {
        let Some(Geometry::Point(map)) = places.rows[id].geometry else { return None };
        let reach = COMMONS + FIELDS * (places.whole(id, "population")? as f32).sqrt();
        Some((window.place(map), reach))
    };
    let farms = Vec::from_iter((0..places.rows.len()).filter_map(farm));
    let noise = Noise::broad(key, GLADES.0, 0.7);
    window.grid.map(|cell| {
        let place = window.grid.position(cell).truncate();
        let luck = noise.at(window.on_world(cell)).clamp(-2.0, 2.0);
        let nearest = farms
            .iter()
            .map(|&(at, reach)| at.distance(place) as f32 / reach)
            .fold(f32::MAX, f32::min);
        let fields = ramp(THINNING[1], THINNING[0], nearest * (1.0 - RAGGED * luck));
        fields.max(GLADES.1 * ramp(-2.0, 2.0, luck))
    })
}
