//! A globe's heights at the stations, and what several measures derive from them.

use std::ops::RangeInclusive;

use hexterra_grid::{DVec2, Grid, parallel};
use hexterra_kernels::shape::lerp;
use hexterra_kernels::{bilinear, distance, regions};
use hexterra_render::View;

use crate::stations::{AREA_KM2, COUNT, Stations};

/// Earth's heights were averaged over half a degree before they were read.
const BLOCKS: [usize; 2] = [720, 360];
/// A smaller body of water is a lake, and makes no coast.
const SMALLEST_OCEAN_KM2: f64 = 1e6;

pub struct Survey {
    pub stations: Stations,
    pub heights: Vec<f32>,
    /// The range of heights above the sea among a station and its nearest.
    pub relief: Vec<f32>,
    /// To the nearest ocean, and to the nearest land.
    pub inland_km: Vec<f32>,
    pub offshore_km: Vec<f32>,
    /// Of each piece of land.
    pub landmasses_km2: Vec<f64>,
}

impl Survey {
    pub fn new(grid: &Grid, elevation: &[f32]) -> Self {
        let (stations, blocks) =
            parallel::join(Stations::new, || half_degree_means(grid, elevation));
        let [columns, _] = BLOCKS;
        let read = |place: &DVec2| {
            let x = (place.x + 180.0) * 2.0 - 0.5 + columns as f64;
            let y = (90.0 - place.y) * 2.0 - 0.5;
            bilinear::wrapping(BLOCKS, DVec2::new(x, y), |x, y| blocks[y * columns + x], lerp)
        };
        let heights: Vec<f32> = stations.places.iter().map(read).collect();

        let land: Vec<bool> = heights.iter().map(|&height| height > 0.0).collect();
        let pieces = regions::flooded(&stations, &land);
        let ocean = |station: usize| {
            !land[station] && pieces.area[pieces.piece[station] as usize] > 1e6 * SMALLEST_OCEAN_KM2
        };
        let (inland_km, offshore_km) = parallel::join(
            || kilometres_to(&stations, ocean),
            || kilometres_to(&stations, |s| land[s]),
        );
        let landmasses =
            pieces.first_cell.iter().zip(&pieces.area).filter(|(first, _)| land[**first]);
        let landmasses_km2 = landmasses.map(|(_, area)| area / 1e6).collect();
        let relief = parallel::tabulate(COUNT, |station| {
            let around = stations.nearest[station].map(|other| heights[other as usize].max(0.0));
            let own = heights[station].max(0.0);
            around.into_iter().fold(own, f32::max) - around.into_iter().fold(own, f32::min)
        });
        Self { stations, heights, relief, inland_km, offshore_km, landmasses_km2 }
    }

    pub fn land(&self) -> impl Iterator<Item = usize> + Clone {
        (0..COUNT).filter(|&station| self.heights[station] > 0.0)
    }

    pub fn land_relief(&self) -> Vec<f32> {
        self.land().map(|station| self.relief[station]).collect()
    }

    pub fn kilometres_to(&self, is_target: impl Fn(usize) -> bool + Sync) -> Vec<f32> {
        kilometres_to(&self.stations, is_target)
    }

    /// Area over the square of the greatest width, of each patch above `height`, averaged by area.
    pub fn elongation(&self, height: f32) -> f64 {
        const SMALLEST_PATCH_KM2: f64 = 19.5 * AREA_KM2;
        let high: Vec<bool> = self.heights.iter().map(|&here| here > height).collect();
        let (patches, depth) =
            (regions::flooded(&self.stations, &high), kilometres_to(&self.stations, |s| !high[s]));
        let mut widths = vec![0.0_f64; patches.area.len()];
        for station in (0..COUNT).filter(|&station| high[station]) {
            let width = &mut widths[patches.piece[station] as usize];
            *width = width.max(2.0 * f64::from(depth[station]));
        }
        let ranges = patches.area.iter().map(|area| area / 1e6).zip(widths);
        let ranges = ranges.filter(|&(area, width)| width > 0.0 && area > SMALLEST_PATCH_KM2);
        let (sum, total) = ranges.fold((0.0, 0.0), |(sum, total), (area, width)| {
            (sum + area * area / (width * width), total + area)
        });
        if total > 0.0 { sum / total } else { 0.0 }
    }

    /// In each of some bands of latitude: the coast's length, over its length once it is smoothed.
    pub fn coast_detail<const N: usize>(
        &self,
        passes: usize,
        bands: [RangeInclusive<f64>; N],
    ) -> [f64; N] {
        let Stations { nearest, places, .. } = &self.stations;
        let length = |land: &[f64], band: &RangeInclusive<f64>| {
            let crossings = |at: usize| {
                nearest[at]
                    .iter()
                    .filter(|&&other| (land[other as usize] > 0.5) != (land[at] > 0.5))
                    .count()
            };
            (0..COUNT)
                .filter(|&at| band.contains(&places[at].y.abs()))
                .map(crossings)
                .sum::<usize>() as f64
        };
        let land = Vec::from_iter(self.heights.iter().map(|&height| f64::from(height > 0.0)));
        let smooth = self.stations.smoothed(land.clone(), passes);
        bands.map(|band| length(&land, &band) / length(&smooth, &band).max(1.0))
    }
}

fn half_degree_means(grid: &Grid, elevation: &[f32]) -> Vec<f32> {
    let [columns, rows] = BLOCKS;
    const SAMPLES: usize = 4;
    let fine = View { size: BLOCKS.map(|side| SAMPLES * side), bounds: grid.surface().bounds() }
        .smooth(grid, elevation);
    let mean = |block: usize| {
        let row = |y: usize| {
            &fine[((block / columns * SAMPLES + y) * columns + block % columns) * SAMPLES..]
                [..SAMPLES]
        };
        (0..SAMPLES).flat_map(row).sum::<f32>() / (SAMPLES * SAMPLES) as f32
    };
    (0..columns * rows).map(mean).collect()
}

fn kilometres_to(stations: &Stations, is_target: impl Fn(usize) -> bool + Sync) -> Vec<f32> {
    const DIAMETER_KM: f32 = 12_742.0;
    distance::nearest(stations, is_target)
        .distance
        .iter()
        .map(|metres| (metres / 1000.0).min(DIAMETER_KM))
        .collect()
}
