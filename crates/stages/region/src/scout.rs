//! Looks over a world for a window worth visiting: mostly land, with a shore, a river, a mild
//! climate, and as many kinds of country as can be had.
//!
//! It reads only the parent's layers, so a saved world gives the place that its pipeline did.

use hexterra_geography::Going;
use hexterra_grid::{DVec2, Grid, GridSpec, Surface};
use hexterra_kernels::shape::ramp;

use crate::window::Window;

/// The most places that are tried.
const CANDIDATES: usize = 6000;
/// Each is judged at this many points each way.
const SAMPLES: usize = 10;
/// The share of land that a window should have, and how far off it may be before it is worth half.
const LAND_SHARE: f32 = 0.75;
const LAND_SLACK: f32 = 0.12;
/// The steepness of the hillsides that divides plains, hills and mountains. A window's finer valleys add to it.
const STEEPNESS_BANDS: [f32; 2] = [0.04, 0.085];
/// Of the rain against what could evaporate: desert, grassland, and woods.
const MOISTURE_BANDS: [f32; 2] = [0.3, 0.95];
/// In millimetres a year. With less rain a window is worth less, down to half.
const WATERED: f32 = 500.0;
/// Yearly means in degrees Celsius, from tundra to where crops grow.
const WARMING: [f32; 2] = [-4.0, 7.0];
/// In cubic metres a second: about the Seine's. Such a river adds half to a window's worth.
const GREAT_RIVER: f32 = 500.0;

/// What is known of the parent world.
pub struct Country<'a> {
    pub grid: &'a Grid,
    pub going: Going<'a>,
    pub temperature: Option<&'a Vec<f32>>,
    pub precipitation: Option<&'a Vec<f32>>,
    pub evaporation: Option<&'a Vec<f32>>,
    pub discharge: Option<&'a Vec<f32>>,
}

impl Country<'_> {
    /// The centre for a window of the grid `window`, in the parent's map coordinates. A world
    /// without a coast gives its most varied land, and one without land the middle of its map.
    pub fn most_varied_coast(&self, window: GridSpec) -> DVec2 {
        let surface = self.grid.surface();
        let is_globe = matches!(surface, Surface::Sphere { .. });
        let land = self.grid.cells_where(|cell| self.going.is_land(cell));
        // Round figures, so that the place can be typed exactly as it is told.
        let per_unit = if is_globe { 100.0 } else { 1.0 };
        let centres = land
            .iter()
            .step_by(land.len().div_ceil(CANDIDATES).max(1))
            .map(|&cell| (surface.to_map(self.grid.position(cell)) * per_unit).round() / per_unit);
        let judged = centres.filter_map(|centre| {
            let window = Window::new(window, &self.grid.spec(), centre);
            (is_globe || window.lies_within(surface)).then(|| (self.worth(&window), centre))
        });
        judged.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec2::ZERO, |best| best.1)
    }

    fn worth(&self, window: &Window) -> f32 {
        let extent = window.grid.surface().bounds().size();
        let sample = |index: usize| {
            let within = DVec2::new((index % SAMPLES) as f64, (index / SAMPLES) as f64) + 0.5;
            self.grid.locate(window.to_parent((within / SAMPLES as f64 - 0.5) * extent)).nearest()
        };
        let cells = (0..SAMPLES * SAMPLES).map(sample);
        let land: Vec<usize> = cells.filter(|&cell| self.going.is_land(cell)).collect();
        if land.is_empty() {
            return 0.0;
        }
        let off = (land.len() as f32 / (SAMPLES * SAMPLES) as f32 - LAND_SHARE) / LAND_SLACK;
        let mean = |layer: &Vec<f32>| {
            land.iter().map(|&cell| layer[cell]).sum::<f32>() / land.len() as f32
        };
        let mildness = self
            .temperature
            .map_or(1.0, |degrees| 0.2 + 0.8 * ramp(WARMING[0], WARMING[1], mean(degrees)))
            * self.precipitation.map_or(1.0, |rain| 0.5 + 0.5 * ramp(0.0, WATERED, mean(rain)));
        let river = self.discharge.map_or(0.0, |flows| {
            land.iter().map(|&cell| flows[cell] / GREAT_RIVER).fold(0.0, f32::max).min(1.0)
        });
        let has_mountains =
            land.iter().any(|&cell| self.going.steepness[cell] > STEEPNESS_BANDS[1]);
        self.kinds_among(&land)
            * if has_mountains { 1.0 } else { 0.5 }
            * mildness
            * (1.0 + 0.5 * river)
            / (1.0 + off * off * off * off)
    }

    /// How many equally common kinds of country would be as varied as `cells` (Simpson's inverse index).
    fn kinds_among(&self, cells: &[usize]) -> f32 {
        let band = |bands: [f32; 2], value: f32| bands.partition_point(|&edge| edge < value);
        let mut shares = [[0.0_f32; 3]; 3];
        for &cell in cells {
            let weather = self.precipitation.zip(self.evaporation);
            let moisture = weather.map_or(0.0, |(rain, thirst)| rain[cell] / thirst[cell].max(1.0));
            let relief = band(STEEPNESS_BANDS, self.going.steepness[cell]);
            // Mountains are mountains in any weather.
            let cover =
                if relief == STEEPNESS_BANDS.len() { 0 } else { band(MOISTURE_BANDS, moisture) };
            shares[relief][cover] += 1.0 / cells.len() as f32;
        }
        1.0 / shares.as_flattened().iter().map(|share| share * share).sum::<f32>()
    }
}

/// Tells the user the place that was chosen, as they would write it.
pub fn describe(parent: &Surface, centre: DVec2) -> String {
    let place = match parent {
        Surface::Sphere { .. } => format!("lon = \"{} deg\", lat = \"{} deg\"", centre.x, centre.y),
        _ => format!("x = \"{} m\", y = \"{} m\"", centre.x, centre.y),
    };
    format!("no place is given, so the window is at {place}")
}
