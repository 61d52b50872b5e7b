//! What the hexes say of the ground between them, worked out once for the whole world.

use std::sync::{Arc, OnceLock};

use glam::DVec3;
use hexterra_grid::{Grid, Slopes, Smooth, parallel, range};
use hexterra_kernels::blur;
use hexterra_kernels::shape::{lerp, ramp};

use crate::channel::Channel;
use crate::controls::Controls;
use crate::hexes::{Drainage, Hexes};
use crate::rain::Rain;
use crate::reach::Reach;
use crate::tile::Spot;

/// A smooth surface through the hexes' centres averages, over a hex, this much nearer to its neighbours.
const SMOOTHING: f32 = 0.2;
/// The lengths below are those of a world of hexes this many metres across.
const USUAL_SPACING: f64 = 32_000.0;
/// Valleys are this share of the height deep, and the second share deeper in a young range.
const DEPTH_BY_HEIGHT: [f32; 2] = [0.15, 0.1];
/// They are deeper by this share of the difference between neighbouring hexes.
const DEPTH_BY_RELIEF: f32 = 0.8;
/// The depth in metres that they approach, about that of the Rhône below the mean of the Alps.
const DEEPEST: f32 = 1800.0;
/// No ground is more than this many times as high as the highest hex.
const HEADROOM: f32 = 1.14;
/// A river's bed falls by at least this share of what the hexes do.
const LEAST_FALL: f32 = 0.2;
/// The share of a valley's depth that the sea drowns at its mouth, and the most in metres: a river's, and a fjord's.
const DROWNED_SHARE: [f32; 2] = [0.2, 0.6];
const DROWNED: [f32; 2] = [25.0, 450.0];
/// Between these square kilometres of basin, a river's silt comes to fill its estuary: the Gironde is open, the Nile's mouth is not.
const SILTED: [f32; 2] = [2e5, 1e6];
/// A fjord is at most this share as deep as the hexes round it are high.
const FJORD_BY_WALLS: f32 = 0.4;
/// Ice deepens a valley by this share.
const OVERDEEPENING: f32 = 0.7;
/// Between these metres of relief, ice keeps to the valleys and cuts a trough so many metres deeper again.
const CHANNELLED: [f32; 2] = [40.0, 220.0];
const TROUGH: f32 = 900.0;
/// A fjord's floor rises by this many metres in each hex, so it reaches a few hexes inland, as Sognefjord does.
const FJORD_RISE: f32 = 70.0;
/// Between these metres of alluvium a plain's own valleys are buried, down to the share of their depth.
const BURIED: [f32; 2] = [2.0, 30.0];
const BURIED_DEPTH: f32 = 0.25;

/// Stands for the level of a lake where there is none.
pub const NO_LAKE: f32 = f32::MIN;

pub struct Country {
    pub grid: Arc<Grid>,
    pub controls: Controls,
    pub drainage: Drainage,
    /// The height that no ground exceeds.
    pub ceiling: f32,
    /// From 0, where the hexes are as fine as gullies and hide none, to 1.
    pub room: f32,
    /// For each hex: the height of its river.
    pub beds: Vec<f32>,
    /// How far its valleys lie below its mean, in metres.
    pub depths: Vec<f32>,
    /// From 0, level sediments, to 1, a young range.
    pub ruggedness: Vec<f32>,
    /// From 0 to 1.
    pub glaciation: Vec<f32>,
    /// The bed that its river has if it meets the sea.
    pub mouths: Vec<f32>,
    pub rain: Rain,
    /// Metres across the grain of the rocks, from anywhere.
    pub across_grain: Option<Vec<f32>>,
    /// The surface of its lake, or [`NO_LAKE`].
    pub lake_levels: Vec<f32>,
    pub heights: Vec<f32>,
    /// Of the heights, once they are asked for.
    own_slopes: OnceLock<Slopes>,
    sharpened: Vec<f32>,
    slopes: Slopes,
}

impl Country {
    pub fn new(grid: Arc<Grid>, hexes: &Hexes<'_>, controls: Controls) -> Self {
        let heights = hexes.heights;
        let drainage = hexes.drainage(&grid);
        let lake_levels = grid.map(|cell| match drainage.lake_depths[cell] {
            depth if depth > 0.0 && heights[cell] > 0.0 => heights[cell] + depth,
            _ => NO_LAKE,
        });
        let peak = range(heights).1;
        let ceiling = (HEADROOM * peak).max(peak);
        let relief = local_relief(&grid, heights);
        let scale = (grid.spacing() / USUAL_SPACING).sqrt() as f32;
        let ruggedness = grid.map(|cell| {
            let evident = ramp(30.0, 500.0, relief[cell] / scale);
            hexes.ruggedness.map_or(evident, |given| 0.5 * (evident + given[cell].clamp(0.0, 1.0)))
        });
        let room = ramp(100.0, 600.0, grid.spacing() as f32);
        let glaciation =
            grid.map(|cell| hexes.glaciation.map_or(0.0, |layer| layer[cell].clamp(0.0, 1.0)));
        let most_drowned = |cell: usize| {
            let walls = grid
                .ring(cell)
                .iter()
                .fold(heights[cell], |highest, &other| highest.max(heights[other]));
            lerp(
                DROWNED[0],
                (FJORD_BY_WALLS * walls).clamp(DROWNED[0], DROWNED[1]),
                glaciation[cell],
            )
        };
        let depths = grid.map(|cell| {
            let buried =
                hexes.alluvium.map_or(0.0, |layer| ramp(BURIED[0], BURIED[1], layer[cell]))
                    * (1.0 - ruggedness[cell]);
            let above = heights[cell].max(0.0);
            let rugged = ruggedness[cell] * ruggedness[cell];
            let own = scale.min(1.5)
                * (DEPTH_BY_HEIGHT[0] + DEPTH_BY_HEIGHT[1] * rugged)
                * above.min(2.0 * DEEPEST);
            let depth = (DEPTH_BY_RELIEF * relief[cell] + own * lerp(1.0, BURIED_DEPTH, buried))
                * (1.0 + OVERDEEPENING * glaciation[cell]);
            // Rock is only so strong, so the deepest valleys gain least.
            let depth = room * controls.relief * depth / (1.0 + depth / (DEEPEST * scale));
            depth
                .min(0.7 * above + most_drowned(cell) * scale.min(1.0))
                .min(0.9 * (ceiling - above))
                .max(0.0)
        });
        let mouths = grid.map(|cell| {
            let open = 1.0 - ramp(SILTED[0], SILTED[1], drainage.areas[cell]);
            -(lerp(open * DROWNED_SHARE[0], DROWNED_SHARE[1], glaciation[cell]) * depths[cell])
                .min(most_drowned(cell))
        });
        let troughs = grid.map(|cell| {
            room * glaciation[cell] * ramp(CHANNELLED[0], CHANNELLED[1], relief[cell] / scale)
        });
        let sharpened = sharpened(&grid, heights);
        let (beds, rain) = parallel::join(
            || beds(&grid, heights, [&depths, &mouths, &troughs], &lake_levels, &drainage),
            || Rain::new(&grid, &drainage),
        );
        Self {
            beds,
            rain,
            across_grain: hexes.fault_distance.map(|km| grid.map(|cell| 1e3 * km[cell])),
            slopes: Slopes::new(&grid, &sharpened),
            heights: heights.to_vec(),
            own_slopes: OnceLock::new(),
            grid,
            controls,
            drainage,
            ceiling,
            room,
            depths,
            ruggedness,
            glaciation,
            mouths,
            lake_levels,
            sharpened,
        }
    }

    /// A surface without valleys, that averages to the hexes.
    pub fn smooth(&self) -> Smooth<'_> {
        self.slopes.smooth(&self.grid, &self.sharpened)
    }

    /// The hexes themselves, interpolated.
    pub fn spot(&self, point: DVec3) -> Spot {
        let slopes = parallel::once(&self.own_slopes, || Slopes::new(&self.grid, &self.heights));
        let drained = self.drainage.areas[self.grid.locate(point).nearest()];
        Spot {
            height: slopes.smooth(&self.grid, &self.heights).at(point),
            flow: libm::log10f(1e6 * drained + 1.0),
            ..Spot::default()
        }
    }

    /// `channel`, with its water.
    #[inline]
    pub fn reach(&self, &Channel { from, to, area, source, .. }: &Channel) -> Reach {
        Reach { from, to, area, discharge: self.rain.discharge(&self.drainage, source, area) }
    }

    /// Whether `point` is off a flat map, where water leaves it.
    pub fn is_beyond(&self, point: DVec3) -> bool {
        self.grid.surface().distance_to_edge(point) < 0.0
    }
}

/// The usual difference between neighbours on the same side of the shore, less that of a steady slope.
fn local_relief(grid: &Grid, heights: &[f32]) -> Vec<f32> {
    let differences = grid.map(|cell| {
        let own = heights[cell];
        let same_side = |other: f32| if own > 0.0 { other.max(0.0) } else { other.min(0.0) };
        let rises = grid.ring(cell).map(|other| same_side(heights[other]) - own);
        let steep: f32 = rises.iter().map(|rise| rise.abs()).sum::<f32>() / 6.0;
        let bent: f32 = (0..3).map(|side| (rises[side] + rises[side + 3]).abs()).sum::<f32>() / 3.0;
        if own > 0.0 { 0.5 * (steep + bent) } else { 0.2 * bent.min(300.0) }
    });
    blur::gaussian(grid, &differences, 0.45 * grid.spacing())
}

fn sharpened(grid: &Grid, heights: &[f32]) -> Vec<f32> {
    let (lowest, highest) = range(heights);
    grid.map(|cell| {
        let own = heights[cell];
        let around = grid.ring(cell).map(|other| heights[other]).iter().sum::<f32>() / 6.0;
        // A shelf beside a trench must not become land.
        let most = 0.5 * own.abs();
        (own + (SMOOTHING * (own - around)).clamp(-most, most)).clamp(lowest, highest)
    })
}

/// From the sea upwards, so that a deep valley digs no canyon across the plain below it.
fn beds(
    grid: &Grid,
    heights: &[f32],
    [depths, mouths, troughs]: [&[f32]; 3],
    lakes: &[f32],
    drainage: &Drainage,
) -> Vec<f32> {
    let surface = |cell: usize| heights[cell].max(lakes[cell]).max(0.0);
    // A lake's neighbours hold it in.
    let mut beds = grid.map(|cell| {
        let held =
            grid.ring(cell).iter().fold(lakes[cell], |level, &other| level.max(lakes[other]));
        let inland = if grid.neighbours(cell).all(|other| heights[other] > 0.0) {
            0.3 * heights[cell]
        } else {
            f32::MIN
        };
        let bed = (heights[cell] - depths[cell]).max(inland);
        (bed - troughs[cell] * TROUGH.min(2.0 * heights[cell].max(0.0) + DROWNED[1]))
            .max(held.min(surface(cell)))
    });
    for &cell in drainage.upstream_first.iter().rev() {
        let cell = cell as usize;
        let to = drainage.receivers[cell] as usize;
        let fall = LEAST_FALL * (surface(cell) - surface(to)).max(0.0);
        // The sea drowns only the last hex of a river's valley, but follows a trough inland.
        let least = match heights[to] > 0.0 {
            true if beds[to] < 0.0 => lerp(fall, beds[to] + FJORD_RISE, troughs[cell]),
            true => beds[to] + fall,
            false => mouths[cell] + fall * (1.0 - troughs[cell]),
        };
        beds[cell] = beds[cell].max(least);
    }
    beds
}
