//! Ranges, plateaus, peaks and passes.

use hexterra_geography::{FeatureKind, Going, Smallest};
use hexterra_kernels::{blur, sort};

use crate::found::Found;
use crate::watershed::Watershed;

const RANGE: Smallest = Smallest(20_000.0, 5.0);
const PLATEAU: Smallest = Smallest(60_000.0, 8.0);
/// In hexes: the ground is judged with its neighbourhood.
const SMOOTHING: f64 = 1.1;
/// The steepness of a range's hillsides, and the metres above which they stand.
const RUGGED: f32 = 0.085;
const LOWEST_RANGE: f32 = 450.0;
/// In metres, as the Anatolian plateau is. Ground counts as less rugged for being above it, by half at Tibet's height.
const LOWEST_PLATEAU: f32 = 1100.0;
const TIBET: f32 = 4800.0;
/// A range ends at a gap that has less than this share of its ruggedness.
const GAP: f32 = 0.6;

/// The ground, and its neighbourhood.
pub struct Relief<'a> {
    going: &'a Going<'a>,
    heights: Vec<f32>,
    steepness: Vec<f32>,
}

impl<'a> Relief<'a> {
    pub fn new(going: &'a Going<'a>) -> Self {
        let grid = going.grid;
        let above = grid.map(|cell| going.heights[cell].max(0.0));
        let [heights, steepness] =
            blur::gaussian_each(grid, [&above, &going.steepness], SMOOTHING * grid.spacing());
        Self { going, heights, steepness }
    }

    /// A cell, and all that is read of it, as bits.
    pub fn words(&self, cell: usize) -> (usize, [u32; 3]) {
        (
            cell,
            [self.going.heights, &self.heights, &self.steepness].map(|layer| layer[cell].to_bits()),
        )
    }

    /// Those of the landmasses that are `within`. A peak stands `prominence` metres above its pass.
    pub fn uplands(&self, prominence: f32, within: impl Fn(usize) -> bool + Sync) -> Vec<Found> {
        let Self { going, heights, steepness } = self;
        let grid = going.grid;
        let is_level = |cell: usize| {
            let lofty = ((heights[cell] - LOWEST_PLATEAU) / (TIBET - LOWEST_PLATEAU)).max(0.0);
            steepness[cell] < RUGGED * (1.0 + lofty)
        };
        let is_range =
            |cell: usize| within(cell) && !is_level(cell) && heights[cell] > LOWEST_RANGE;
        let ranges = Watershed::new(grid, steepness, is_range, |most, gap| gap < GAP * most);
        let is_plateau =
            grid.map(|cell| within(cell) && is_level(cell) && heights[cell] > LOWEST_PLATEAU);

        let mut found = Vec::new();
        for (kind, groups) in [
            (FeatureKind::Range, RANGE.groups(grid, ranges.labels.iter().copied())),
            (FeatureKind::Plateau, PLATEAU.pieces(grid, &is_plateau)),
        ] {
            found.extend(groups.into_iter().map(|cells| Found::area(kind, going, cells)));
        }
        let stands_out = |top: f32, saddle: f32| top - saddle >= prominence;
        let massifs = Watershed::new(grid, going.heights, &within, stands_out);
        let peaks =
            massifs.summits.iter().flatten().filter(|&&cell| stands_out(going.heights[cell], 0.0));
        found.extend(peaks.map(|&cell| Found::point(FeatureKind::Peak, going, cell)));
        let mut passes =
            Vec::from_iter(massifs.saddles.into_values().filter(|&cell| is_range(cell)));
        sort::by(&mut passes, |&cell| cell as f64);
        passes.dedup();
        found.extend(passes.into_iter().map(|cell| Found::point(FeatureKind::Pass, going, cell)));
        found
    }
}
