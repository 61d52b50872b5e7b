//! What the weather of every window of a world starts from.

use hexterra_climate_model::{CLIMATE, Climate, MONTHS, TEMPERATURE, cooling};
use hexterra_grid::{Grid, Slopes};
use hexterra_stage::Layers;
use hexterra_terrain::ELEVATION;

pub struct Air {
    /// For each hex, its yearly temperature if it lay at sea level.
    pub sea_level: Vec<f32>,
    pub slopes: Slopes,
    pub coarse: Grid,
    /// For each coarse cell, each month's degrees above its yearly mean.
    pub swings: Vec<[f32; MONTHS]>,
}

impl Air {
    pub fn of(grid: &Grid, layers: &Layers) -> Option<Self> {
        let (temperature, heights) = (TEMPERATURE.among(layers)?, ELEVATION.among(layers)?);
        let climate: &Climate = CLIMATE.among(layers)?;
        let sea_level = grid.map(|hex| temperature[hex] + cooling(heights[hex]));
        let swings = climate.years.iter().map(|year| {
            let mean = year.iter().map(|month| month.temperature).sum::<f32>() / MONTHS as f32;
            year.map(|month| month.temperature - mean)
        });
        let slopes = Slopes::new(grid, &sea_level);
        Some(Self { sea_level, slopes, coarse: climate.grid(), swings: swings.collect() })
    }
}
