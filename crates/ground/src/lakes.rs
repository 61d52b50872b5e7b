//! Where the hexes' lakes may lie. Within that zone, the shore is wherever the ground meets the level.
//!
//! The zone reaches nearly to the centres of a lake's neighbours, which are no lower than the lake.
//! Along its border the ground is held above the level, so the water never ends in a wall.

use glam::DVec3;
use hexterra_grid::Triangle;
use hexterra_kernels::noise::Warp;

use crate::country::{Country, NO_LAKE};

/// The zone ends where the lake's hexes have this weight.
const BORDER: f32 = 0.14;
/// The ground is held up where their weight is within this of the border's.
const BANK: f32 = 0.05;
/// How far the zone wanders from the hexes, in spacings.
const WANDER: f64 = 0.11;
const DRY: Basin = Basin { level: NO_LAKE, weight: 0.0 };

pub struct Lakes {
    warp: Warp,
}

/// What lakes mean for one point.
#[derive(Clone, Copy)]
pub struct Basin {
    /// Of the nearest lake, or [`NO_LAKE`].
    level: f32,
    /// Of its hexes among the three round the point.
    weight: f32,
}

impl Lakes {
    pub fn new(country: &Country) -> Self {
        let hex = country.grid.spacing();
        Self { warp: Warp::new(country.controls.key("lakes"), 2.2 * hex, hex / 30.0, 0.5) }
    }

    /// It is quickest if `points` lie together.
    pub fn at_each(&self, country: &Country, points: &[DVec3]) -> Vec<Basin> {
        let wander = WANDER * f64::from(country.room) * country.grid.spacing();
        let warps = self.warp.at_each(points);
        let mut basins = vec![DRY; points.len()];
        country.grid.locate_each(
            &mut basins,
            |i| points[i] + warps[i] * wander,
            |_, triangle| Basin::within(country, triangle),
        );
        basins
    }

    /// Whether any lake's zone may come within a hex of `point`.
    pub fn are_near(country: &Country, point: DVec3) -> bool {
        let hexes = country.grid.locate(point).cells.into_iter();
        hexes.flat_map(|hex| country.grid.ring(hex)).any(|hex| country.lake_levels[hex] != NO_LAKE)
    }
}

impl Basin {
    #[inline]
    fn within(country: &Country, triangle: &Triangle) -> Self {
        let mut basin = DRY;
        for (hex, weight) in triangle.cells.into_iter().zip(triangle.weights) {
            let level = country.lake_levels[hex];
            if level != NO_LAKE {
                basin = Self { level: level.max(basin.level), weight: basin.weight + weight };
            }
        }
        basin
    }

    /// The height of the water, if the ground is below it.
    pub fn level(&self) -> Option<f32> {
        (self.weight > BORDER).then_some(self.level)
    }

    /// The least height of the ground, given how many metres it may fall in one hex.
    pub fn bank(&self, fall: f32) -> f32 {
        let off = (self.weight - BORDER).abs() / BANK;
        let bank = self.level + 0.02 * fall * (1.0 - off * off * off);
        match self.level() {
            // Whatever is not above 0 is sea.
            Some(level) => bank.max(0.03 * level),
            None if self.weight > 0.0 => bank,
            None => NO_LAKE,
        }
    }
}
