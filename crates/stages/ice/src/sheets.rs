//! Ice sheets. They scour their beds into hollows, open old faults into sounds, and press the land down.
//! Lengths are in metres, on Earth's scale.

use hexterra_grid::Grid;
use hexterra_kernels::blur;
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{bump, lerp, ramp};
use hexterra_stage::Seed;
use hexterra_tectonics::landform_scale;

use crate::Params;

/// Ice rests on the bed of a sea as shallow as the Barents, and floats off one that is deeper.
pub const GROUNDED: f32 = -250.0;
const AFLOAT: f32 = -900.0;
/// A sheet's own height keeps its top cold, so it lasts on ground this far below the snow line.
const SELF_COOLING: [f32; 2] = [-650.0, -100.0];
/// Higher ground counts as no colder, since a range alone makes only glaciers.
const HIGHEST_BED: f32 = 800.0;
/// It spreads over so far from where it gathers. Of the share of the ground there that feeds it:
/// where it covers that ground, and where it is as thick as over Hudson Bay.
const SPREAD: f64 = 260e3;
const COVERS: [f32; 2] = [0.15, 0.55];
const THICK: [f32; 2] = [0.55, 1.0];
/// Of the share of sea within that spread: where ice runs out fast.
const DRAINS: [f32; 2] = [0.0, 0.3];
/// Of that: where the sea can follow it in.
const OPEN_TO_THE_SEA: [f32; 2] = [0.1, 0.8];

/// Elsewhere it takes at most this share of the ground's height.
const MOST_INLAND: f32 = 0.75;

/// Hollows are as large as Great Bear Lake at most, and mostly far smaller.
const HOLLOWS: f64 = 340e3;
const HOLLOW_GAIN: f32 = 0.7;
/// As shares of their usual depth. The knobs between them keep their height.
const HOLLOW_MEAN: f32 = 0.4;
const HOLLOW_DEVIATION: f32 = 1.4;
/// Faults lie where their noise is 0, and one that ice has opened is as wide as Parry Channel.
const FAULTS: f64 = 1050e3;
const FAULT_GAIN: f32 = 0.42;
const SOUND_WIDTH: f32 = 0.36;
/// A sound is this share of a great glacier's trough deep. Inland it is the second share of that, and holds a lake.
const SOUND_DEPTH: f32 = 0.6;
const INLAND_SOUND: f32 = 0.15;

/// Each is from 0 to 1, for each cell.
pub struct Sheets {
    pub cover: Vec<f32>,
    /// How near the sea it lies.
    pub draining: Vec<f32>,
    thick: Vec<f32>,
}

impl Sheets {
    pub fn new(grid: &Grid, heights: &[f32], snow_line: &[f32]) -> Self {
        let grounded = |cell: usize| ramp(AFLOAT, GROUNDED, heights[cell]);
        let cold = |cell: usize| {
            ramp(
                SELF_COOLING[0],
                SELF_COOLING[1],
                heights[cell].clamp(0.0, HIGHEST_BED) - snow_line[cell],
            )
        };
        let feeds = grid.map(|cell| grounded(cell) * cold(cell));
        let sea = grid.map(|cell| f32::from(heights[cell] <= 0.0));
        let [fed, sea] =
            blur::roughly(grid, [&feeds, &sea], SPREAD * landform_scale(grid.surface()));
        Self {
            cover: grid.map(|cell| {
                grounded(cell) * ramp(COVERS[0], COVERS[1], fed[cell].max(feeds[cell] * COVERS[1]))
            }),
            draining: grid.map(|cell| ramp(DRAINS[0], DRAINS[1], sea[cell])),
            thick: grid.map(|cell| grounded(cell) * ramp(THICK[0], THICK[1], fed[cell])),
        }
    }

    /// The metres that the hollows and sounds take from each cell.
    pub fn scour(&self, grid: &Grid, heights: &[f32], params: &Params, seed: Seed) -> Vec<f32> {
        let scale = landform_scale(grid.surface());
        let finest = 2.0 * grid.spacing();
        let hollows = Noise::new(seed.key("hollows"), HOLLOWS * scale, finest, HOLLOW_GAIN);
        let faults = Noise::new(seed.key("faults"), FAULTS * scale, finest, FAULT_GAIN);
        grid.map(|cell| {
            if self.cover[cell] == 0.0 {
                return 0.0;
            }
            let point = grid.position(cell);
            let hollow = params.scour.metres as f32
                * (HOLLOW_MEAN + HOLLOW_DEVIATION * hollows.at(point)).max(0.0);
            let opened =
                bump(0.0, SOUND_WIDTH, faults.at(point)) * ramp(AFLOAT, 0.0, heights[cell]);
            let depth =
                SOUND_DEPTH * params.troughs.metres as f32 * self.draining[cell].max(INLAND_SOUND);
            self.cover[cell] * hollow.max(self.cover[cell] * opened * depth)
        })
    }

    /// `cut`, eased so that far from the sea it leaves a lake's bed, and no stray piece of sea.
    pub fn above_the_sea_inland(&self, cell: usize, height: f32, cut: f32) -> f32 {
        if height <= 0.0 || cut == 0.0 {
            return cut;
        }
        let most = MOST_INLAND * height;
        let eased = cut * most / (cut * cut + most * most).sqrt();
        lerp(eased, cut, ramp(OPEN_TO_THE_SEA[0], OPEN_TO_THE_SEA[1], self.draining[cell]))
    }

    /// In metres.
    pub fn sag(&self, cell: usize, params: &Params) -> f32 {
        params.sag.metres as f32 * self.thick[cell]
    }
}
