//! The weather on the fine ground: the hexes' own, changed by how far a pixel lies above or below them.

use hexterra_climate_model::{CLIMATE, MONTHS, Seasonal, Site, cooling, evaporation, seasons};
use hexterra_grid::NONE;
use hexterra_kernels::shape::{lerp, ramp};
use hexterra_kernels::slope;
use hexterra_terrain::ELEVATION;
use hexterra_water::PRECIPITATION;

use crate::patch::Patch;

/// Ground this many metres above its hex gets half as much rain again, and none gets more, or less than half.
const SOAKING_RISE: f32 = 1500.0;
/// Snow slides off between these slopes, as rise over run.
const SLOUGHING: [f32; 2] = [0.7, 1.2];

impl Patch<'_> {
    /// A layer of the hexes, interpolated.
    pub fn interpolated(&self, name: &str) -> Option<Vec<f32>> {
        let smooth = self.landscape.smooth(name)?;
        Some(self.rows(|first, row| smooth.fill(row, |x| self.points[first + x])))
    }

    pub(crate) fn temperature(&self) -> Option<Vec<f32>> {
        let air = self.landscape.air()?;
        let smooth = air.slopes.smooth(&self.landscape.grid, &air.sea_level);
        Some(self.rows(|first, row| {
            smooth.fill(row, |x| self.points[first + x]);
            row.iter_mut()
                .zip(&self.spots[first..])
                .for_each(|(degrees, spot)| *degrees -= cooling(spot.height));
        }))
    }

    pub(crate) fn precipitation(&self) -> Option<Vec<f32>> {
        let rain = self.landscape.smooth(PRECIPITATION.name())?;
        let hexes = self.landscape.smooth(ELEVATION.name())?;
        Some(self.rows(|first, row| {
            let mut coarse = vec![0.0; row.len()];
            hexes.fill(&mut coarse, |x| self.points[first + x]);
            rain.fill(row, |x| self.points[first + x]);
            for ((rain, coarse), spot) in row.iter_mut().zip(coarse).zip(&self.spots[first..]) {
                let rise = (spot.height.max(0.0) - coarse.max(0.0)) / SOAKING_RISE;
                *rain *= 1.0 + 0.5 * rise.clamp(-1.0, 1.0);
            }
        }))
    }

    /// The `value` of each pixel's site, given also its slope.
    pub(crate) fn sites<T: Clone + Default + Send>(
        &self,
        value: impl Fn(&Site, f32) -> T + Sync,
    ) -> Option<Vec<T>> {
        let air = self.landscape.air()?;
        let (temperature, precipitation) = (self.temperature()?, self.precipitation()?);
        let slopes = self.slopes();
        let lakes = self.lakes();
        let hillside = slope::at_spacing(1.0, self.frame.pixel());
        Some(self.rows(|first, row| {
            let start = self.inner(first);
            air.coarse.locate_each(
                row,
                |x| self.points[first + x],
                |x, cells| {
                    let pixel = start + x;
                    let mut warmth = [temperature[pixel]; MONTHS];
                    for (cell, weight) in cells.cells.into_iter().zip(cells.weights) {
                        warmth
                            .iter_mut()
                            .zip(&air.swings[cell])
                            .for_each(|(sum, swing)| *sum += weight * swing);
                    }
                    let site = Site {
                        height: self.spots[first + x].height,
                        lake: self.lake_depth(lakes, first + x) > 0.0,
                        salt_flat: false,
                        is_waterside: false,
                        cleared: None,
                        steepness: slopes[pixel] / hillside,
                        temperature: temperature[pixel],
                        warmest: warmth.into_iter().fold(f32::MIN, f32::max),
                        precipitation: precipitation[pixel],
                        evaporation: evaporation(&warmth),
                    };
                    value(&site, slopes[pixel])
                },
            );
        }))
    }

    pub(crate) fn koppen(&self) -> Option<Vec<u32>> {
        let (air, climate) = (self.landscape.air()?, CLIMATE.among(&self.landscape.layers)?);
        let (temperature, precipitation) = (self.temperature()?, self.precipitation()?);
        let [warmth, rain] =
            [Seasonal::Temperature, Seasonal::Precipitation].map(|layer| layer.shapes(climate));
        Some(self.rows(|first, row| {
            let start = self.inner(first);
            air.coarse.locate_each(
                row,
                |x| self.points[first + x],
                |x, cells| {
                    let class = || {
                        seasons(
                            &warmth.months(cells, temperature[start + x]),
                            &rain.months(cells, precipitation[start + x]),
                        )
                        .0
                    };
                    if self.spots[first + x].height > 0.0 { class() } else { NONE }
                },
            );
        }))
    }

    /// From the index of a row's first pixel among those with the margin, to that among those without.
    fn inner(&self, first: usize) -> usize {
        let width = self.frame.size[0];
        (first / (width + 2) - 1) * width
    }
}

/// The share of ground this steep that is bare rock.
pub fn rock(slope: f32) -> f32 {
    ramp(0.55, 1.0, slope)
}

/// The share of a site that snow covers through the summer.
pub fn snow(site: &Site, slope: f32) -> f32 {
    let held = if site.height > 0.0 { ramp(SLOUGHING[1], SLOUGHING[0], slope) } else { 0.0 };
    site.snow() * held
}

/// A site's colour from space, with rock showing on its cliffs.
pub fn colour(site: &Site, slope: f32) -> u32 {
    const ROCK: u32 = 0x80786c;
    let bare = if site.height > 0.0 && !site.lake { 0.7 * rock(slope) } else { 0.0 };
    let [own, rock] = [site.colour(), ROCK].map(u32::to_le_bytes);
    let mixed = |channel: usize| lerp(own[channel].into(), rock[channel].into(), bare) as u8;
    u32::from_le_bytes([mixed(0), mixed(1), mixed(2), 0])
}
