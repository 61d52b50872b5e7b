//! What each hex offers to those who would live on it or cross it.

use hexterra_climate_model::{ICE, TEMPERATURE};
use hexterra_flow::{Network, Outlets, Steering};
use hexterra_geography::{Going, SMALLEST_RIVER};
use hexterra_grid::{Grid, NONE};
use hexterra_kernels::regions;
use hexterra_kernels::shape::ramp;
use hexterra_stage::{Inputs, Result};
use hexterra_terrain::{ALLUVIUM, ELEVATION};
use hexterra_water::{DISCHARGE, INFLOW_AREA, LAKE_DEPTH, PRECIPITATION, WATER_KIND, WaterKind};

/// The year's degrees between which crops come to ripen, and those between which heat takes a third of them.
const RIPENING: [f32; 2] = [-4.0, 9.0];
const SWELTERING: [f32; 2] = [21.0, 29.0];
/// The year's millimetres between which rain comes to suffice, and those between which it leaches half of the soil.
const WATERED: [f32; 2] = [150.0, 650.0];
const LEACHED: [f32; 2] = [1700.0, 3000.0];
/// The cubic metres a second between which a river comes to water its whole hex, as the Nile does.
const IRRIGATING: [f32; 2] = [20.0, 1500.0];
/// The metres of silt between which soil becomes half as good again.
const SILTED: [f32; 2] = [1.0, 20.0];
/// Half of the ground is too steep to plough at this steepness.
const HILLY: f32 = 0.07;
/// What a world without a climate has.
const MILD: [f32; 2] = [12.0, 800.0];
/// A step by ferry, or over ice, costs this many on foot.
const FERRY: f32 = 8.0;
const OVER_ICE: f32 = 4.0;
/// A step across barren land costs this share more, for want of food and fodder.
const BARREN: f32 = 0.6;
/// A step along a river costs this share of one elsewhere.
const TOWPATH: f32 = 0.8;

pub struct Country<'a> {
    pub going: Going<'a>,
    pub grid: &'a Grid,
    /// For each cell: its landmass or sea.
    pub landmass: Vec<u32>,
    /// 1 for good farmland.
    pub fertility: Vec<f32>,
    /// By the ground alone, as if every hollow were full: the hexes that drain through each, and which are flooded.
    drained: Vec<f64>,
    is_hollow: Vec<bool>,
    footings: Vec<[f32; 2]>,
    discharge: Option<&'a Vec<f32>>,
    lakes: Option<&'a Vec<f32>>,
    waters: Option<&'a Vec<u32>>,
    ice: Option<&'a Vec<u32>>,
}

impl<'a> Country<'a> {
    pub fn new(grid: &'a Grid, inputs: &'a Inputs) -> Result<Self> {
        let going = Going::new(grid, inputs.get(&ELEVATION)?);
        let network =
            Network::new(grid, going.heights, &Outlets::SEA_AND_EDGES, Steering::Steepest);
        let brims = network.filled(going.heights);
        let inflow = inputs.optional(&INFLOW_AREA)?;
        let hexes = grid.map(|cell| {
            let entering = inflow.map_or(0.0, |km2| 1e6 * km2[cell] / grid.area(cell));
            if going.is_land(cell) { f64::from(1.0 + entering) } else { 0.0 }
        });
        let mut country = Self {
            drained: network.accumulate(hexes),
            is_hollow: grid.map(|cell| going.is_land(cell) && brims[cell] > going.heights[cell]),
            grid,
            landmass: regions::connected(grid, &grid.map(|cell| going.is_land(cell).into())).piece,
            going,
            fertility: Vec::new(),
            footings: Vec::new(),
            discharge: inputs.optional(&DISCHARGE)?,
            lakes: inputs.optional(&LAKE_DEPTH)?,
            waters: inputs.optional(&WATER_KIND)?,
            ice: inputs.optional(&ICE)?,
        };
        let temperature = inputs.optional(&TEMPERATURE)?;
        let precipitation = inputs.optional(&PRECIPITATION)?;
        let alluvium = inputs.optional(&ALLUVIUM)?;
        let over = |[from, to]: [f32; 2], value: f32| ramp(from, to, value);
        country.fertility = grid.map(|cell| {
            let degrees = temperature.map_or(MILD[0], |layer| layer[cell]);
            let rain = precipitation.map_or(MILD[1], |layer| layer[cell]);
            let warmth = over(RIPENING, degrees) * (1.0 - over(SWELTERING, degrees) / 3.0);
            let water = over(WATERED, rain).max(over(IRRIGATING, country.flow(cell)));
            let silt = alluvium.map_or(0.0, |layer| over(SILTED, layer[cell]));
            let soil = (1.0 + 0.5 * silt) * (1.0 - 0.5 * over(LEACHED, rain));
            let steep = country.going.steepness[cell] / HILLY;
            f32::from(country.is_habitable(cell)) * warmth * water * soil / (1.0 + steep * steep)
        });
        country.footings = grid.map(|cell| country.footing(cell));
        Ok(country)
    }

    pub fn is_lake(&self, cell: usize) -> bool {
        self.lakes.is_some_and(|depths| depths[cell] > 0.0)
    }

    pub fn is_frozen(&self, cell: usize) -> bool {
        self.ice.is_some_and(|ice| ice[cell] != NONE)
    }

    pub fn is_dry(&self, cell: usize) -> bool {
        self.going.is_land(cell) && !self.is_lake(cell)
    }

    /// Whether it is dry in any weather.
    pub fn is_always_dry(&self, cell: usize) -> bool {
        self.going.is_land(cell) && !self.is_hollow[cell]
    }

    pub fn is_by_a_hollow(&self, cell: usize) -> bool {
        self.grid.neighbours(cell).any(|other| self.is_hollow[other])
    }

    /// Whether it is part of a closed lake or of its bed.
    pub fn is_salt(&self, cell: usize) -> bool {
        let salts = [WaterKind::SaltLake as u32, WaterKind::SaltFlat as u32];
        self.waters.is_some_and(|kinds| salts.contains(&kinds[cell]))
    }

    pub fn is_habitable(&self, cell: usize) -> bool {
        self.is_dry(cell) && !self.is_frozen(cell) && !self.is_salt(cell)
    }

    /// How many of its neighbours are sea.
    pub fn shores(&self, cell: usize) -> usize {
        self.grid.neighbours(cell).filter(|&other| !self.going.is_land(other)).count()
    }

    pub fn is_by_a_lake(&self, cell: usize) -> bool {
        self.grid.neighbours(cell).any(|other| self.is_lake(other) && !self.is_salt(other))
    }

    /// The hexes that drain through it.
    pub fn drained(&self, cell: usize) -> f32 {
        if self.going.is_land(cell) { self.drained[cell] as f32 } else { 0.0 }
    }

    /// In cubic metres a second.
    pub fn flow(&self, cell: usize) -> f32 {
        self.discharge.map_or(0.0, |layer| layer[cell])
    }

    pub fn has_river(&self, cell: usize) -> bool {
        self.drained(cell) >= SMALLEST_RIVER && self.flow(cell) > 0.0
    }

    /// The cost of a road to a neighbour, in metres of level ground. `None` at sea.
    pub fn road(&self, from: usize, to: usize) -> Option<f32> {
        Some(self.going.step(from, to)? * self.footings[to][usize::from(self.has_river(from))])
    }

    /// What multiplies the cost of a step to `cell`: from a hex without a river, and from one with.
    fn footing(&self, cell: usize) -> [f32; 2] {
        let across_country = 1.0 + BARREN * (1.0 - self.fertility[cell].min(1.0));
        match () {
            () if self.is_lake(cell) => [FERRY; 2],
            () if self.is_frozen(cell) => [OVER_ICE; 2],
            () if self.has_river(cell) => [across_country, TOWPATH],
            () => [across_country; 2],
        }
    }
}
