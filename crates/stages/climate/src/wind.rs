//! Prevailing winds: three belts in each hemisphere that follow the sun, and monsoons.

use hexterra_kernels::shape::{bump, lerp, ramp};

use crate::terrain::Terrain;

/// The share of the sun's swing that the belts follow, over sea and over land.
const SWING: (f32, f32) = (0.25, 0.5);
/// Metres a second towards warm land, for a degree in 1000 km.
const MONSOON: f32 = 1.5;

pub struct Circulation {
    /// East and north, in metres a second.
    pub wind: Vec<[f32; 2]>,
    /// The latitude that each cell would have if the belts stood still.
    pub belt_latitude: Vec<f32>,
    /// The degrees by which the land round each cell is warmer than the sea. Air rises over it.
    pub heat_low: Vec<f32>,
}

/// Trade winds, westerlies and polar easterlies.
pub fn belts(latitude: f32, spin: f32) -> [f32; 2] {
    let away = latitude.abs();
    let (trades, westerlies, polar) =
        (bump(11.0, 21.0, away), bump(47.0, 23.0, away), bump(78.0, 14.0, away));
    let poleward = 1.3 * westerlies - 2.6 * trades * ramp(0.0, 7.0, away) - 0.7 * polar;
    [spin * (8.0 * westerlies - 6.0 * trades - 2.0 * polar), poleward * latitude.signum()]
}

pub fn circulation(terrain: &Terrain, heat_low: Vec<f32>, sun_latitude: f32) -> Circulation {
    let Terrain { grid, latitude, landmass, spin, .. } = terrain;
    let belt_latitude = grid.map(|cell| {
        let swing = lerp(
            lerp(SWING.0, SWING.1, ramp(0.0, 0.7, landmass[cell])),
            SWING.0,
            ramp(18.0, 38.0, latitude[cell].abs()),
        );
        latitude[cell] - swing * sun_latitude
    });
    let wind = grid.map(|cell| {
        let ([east, north], inward) =
            (belts(belt_latitude[cell], *spin), terrain.gradient(&heat_low, cell));
        // The planet's spin turns the inflow aside, more so away from the equator.
        let turn = 0.9 * spin * (latitude[cell] / 25.0).clamp(-1.0, 1.0);
        let strength = 1000.0 * MONSOON * lerp(1.0, 0.3, ramp(30.0, 55.0, latitude[cell].abs()));
        let monsoon = [inward[0] + turn * inward[1], inward[1] - turn * inward[0]]
            .map(|part| (strength * part).clamp(-8.0, 8.0));
        [east + monsoon[0], north + monsoon[1]]
    });
    Circulation { wind, belt_latitude, heat_low }
}
