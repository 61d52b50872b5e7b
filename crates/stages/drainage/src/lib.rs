//! Rivers, lakes and basins.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! From every land cell the receivers lead, never uphill on the water's surface, to the sea, to a
//! flat map's edge, or to a closed lake or its salt flat.

mod balance;
mod inherited;
mod kinds;
mod lakes;
mod streams;

use hexterra_flow::{Network, Outlets, Steering, unblock};
use hexterra_grid::parallel;
use hexterra_stage::{
    Area, Context, Idle, Inputs, Length, Look, Outputs, Port, Ports, Result, Share, Speed, Stage,
    choice, parameters,
};
use hexterra_terrain::{ELEVATION, GLACIATION, SURROUNDINGS};
use hexterra_water::{
    BASE_FLOW, COURSES, DISCHARGE, DRAINAGE_AREA, EVAPORATION, INFLOW, INFLOW_AREA, LAKE_DEPTH,
    PRECIPITATION, RECEIVER, WATER_KIND,
};

use crate::balance::{SECONDS_PER_YEAR, Standing, Weather};

static BASIN: Port<Vec<u32>> = Port::new(
    "basin",
    "",
    Look::Plain,
    "The last land cell that a cell's water reaches: its river's mouth.",
);
static STREAM_ORDER: Port<Vec<u32>> = Port::new(
    "stream_order",
    "",
    Look::Rank,
    "Strahler's order: 1 at a source, and one more where two equal streams meet.",
);

/// The depth in metres of the lake that takes all the water of a world without a sea or a climate.
const CLOSED_LAKE_DEPTH: f32 = 10.0;

choice! {
    /// How a cell's water leaves it.
    pub enum Flow { Single = "single", Proportional = "proportional" }
}

choice! {
    /// What becomes of hollows.
    pub enum Depressions { Mixed = "mixed", Keep = "keep", Fill = "fill", Breach = "breach", Unblock = "unblock" }
}

parameters! {
    /// See [`Drainage`].
    pub struct Params {
        /// `single` sends all of a cell's water to its receiver. `proportional` shares it among the
        /// lower neighbours by slope, which suits hillsides and fans.
        flow: Flow = "single";
        /// `mixed` keeps the large hollows as lakes, and silts up and breaches the rest. `keep` makes
        /// a lake of each and changes no height. `fill` raises each to its rim. `breach` cuts through
        /// every rim. `unblock` cuts pit by pit, as deep as each river can, and leaves lakes elsewhere.
        depressions: Depressions = "mixed";
        /// `mixed`: the most of the land that lakes cover.
        lakes: Share = "1.5%", "0%" ..= "100%";
        /// `mixed`: a smaller hollow is never a lake.
        smallest_lake: Area = "3 hex", "0 km2" ..= "1e12 km2";
        /// `unblock`: how deep the water of one hex can cut. It grows with the root of the area drained.
        cut: Length = "20 m", "0 m" ..= "100 km";
        /// The depth of rain that runs off the land, unless `climate` has run.
        runoff: Speed = "300 mm/yr", "0 mm/yr" ..= "100000 mm/yr";
    }
}

/// The `drainage` stage.
pub struct Drainage;

impl Stage for Drainage {
    const NAME: &str = "drainage";
    const ABOUT: &str = "Routes rivers to the sea, and makes lakes that have outlets. \
        Put it after the last step that changes the heights, or that step will dam its rivers. \
        A region whose heights are as they were cut keeps its parent's rivers and lakes, if `mixed` or `keep` allows them.";
    const BYTES_PER_CELL: u32 = 48;
    type Params = Params;

    fn ports(params: &Params) -> Ports {
        let heights = (params.depressions != Depressions::Keep).then(|| ELEVATION.output());
        let water =
            [RECEIVER.output(), DRAINAGE_AREA.output(), DISCHARGE.output(), LAKE_DEPTH.output()];
        let writes = heights.into_iter().chain(water).chain([
            BASIN.output(),
            STREAM_ORDER.output(),
            WATER_KIND.output(),
        ]);
        Ports {
            reads: vec![
                ELEVATION.required(),
                INFLOW_AREA.optional(),
                INFLOW.optional(),
                PRECIPITATION.optional(),
                EVAPORATION.optional(),
                BASE_FLOW.optional(),
                COURSES.optional(),
                SURROUNDINGS.optional(),
                GLACIATION.optional(),
            ],
            writes: writes.collect(),
        }
    }

    fn idle(params: &Params, has: &dyn Fn(&str) -> bool) -> Vec<Idle> {
        Idle::among(&[
            (
                params.depressions != Depressions::Mixed,
                &["lakes", "smallest_lake"],
                "unless `depressions` is `mixed`",
            ),
            (
                params.depressions != Depressions::Unblock,
                &["cut"],
                "unless `depressions` is `unblock`",
            ),
            (has(PRECIPITATION.name()), &["runoff"], "once `climate` has made the rain"),
        ])
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let (grid, mut heights) = (cx.grid, inputs.get(&ELEVATION)?.clone());
        let lakes_allowed = match (params.flow, params.depressions) {
            (Flow::Single, Depressions::Mixed) => Some(params.lakes.fraction),
            (Flow::Single, Depressions::Keep) => Some(1.0),
            _ => None,
        };
        if let Some(share) = lakes_allowed
            && let Some((courses, network)) = inherited::courses(grid, inputs, share)?
        {
            let kinds = kinds::of_cells(
                grid,
                &courses.lake_depth,
                &courses.discharge,
                |_| false,
                |_| false,
            );
            return Ok(Outputs::of(&DRAINAGE_AREA, courses.drainage_area.clone())
                .and(&WATER_KIND, kinds)
                .and(&DISCHARGE, courses.discharge.clone())
                .and(&LAKE_DEPTH, courses.lake_depth.clone())
                .and(&BASIN, streams::basins(grid, &network, &heights))
                .and(&STREAM_ORDER, streams::orders(grid, &network, &heights))
                .and(&RECEIVER, network.receivers)
                .and(&ELEVATION, heights));
        }
        let outlets = &Outlets::SEA_AND_EDGES;
        let route = |heights: &[f32]| Network::new(grid, heights, outlets, Steering::Steepest);
        let mut network = route(&heights);
        cx.progress(1, 4)?;
        match params.depressions {
            Depressions::Keep => {}
            // The rivers keep to the valleys that the fill buries.
            Depressions::Fill => heights = network.filled(&heights),
            Depressions::Breach => network.breach(&mut heights, f32::INFINITY),
            Depressions::Unblock => {
                heights =
                    unblock(grid, heights, outlets, params.cut.metres as f32, |done, total| {
                        cx.progress(done, total)
                    })?;
            }
            Depressions::Mixed => {
                heights = lakes::keep_the_large(
                    grid,
                    &network,
                    &heights,
                    inputs.optional(&GLACIATION)?,
                    params.lakes.fraction,
                    params.smallest_lake.square_metres,
                );
            }
        }
        if !matches!(params.depressions, Depressions::Keep | Depressions::Fill) {
            network = route(&heights);
        }
        cx.progress(2, 4)?;

        let inflow = inputs.optional(&INFLOW)?;
        let thirst = inputs.optional(&EVAPORATION)?;
        let weather =
            inputs.optional(&PRECIPITATION)?.map(|rain| Weather { grid, rain, thirst, inflow });
        let Standing { network, surface, is_salt } = match &weather {
            Some(weather) => weather.settle(&heights, network),
            None => {
                let mut surface = heights.clone();
                network.sink.into_iter().for_each(|sink| surface[sink] += CLOSED_LAKE_DEPTH);
                Standing {
                    surface: network.filled(&surface),
                    network,
                    is_salt: vec![false; grid.cells()],
                }
            }
        };
        cx.progress(3, 4)?;
        let lake_depths = grid.map(|cell| surface[cell] - heights[cell]);
        let is_lake = |cell: usize| lake_depths[cell] > 0.0;
        let on_land = |gain: &(dyn Fn(usize) -> f64 + Sync)| {
            grid.map(|cell| if heights[cell] > 0.0 { gain(cell) } else { 0.0 })
        };
        let entering = |layer: Option<&Vec<f32>>, cell: usize| {
            layer.map_or(0.0, |layer| f64::from(layer[cell]))
        };
        let water = on_land(&|cell| match &weather {
            Some(weather) => weather.gain(cell, is_lake(cell)),
            None => {
                params.runoff.metres_per_year / SECONDS_PER_YEAR * f64::from(grid.area(cell))
                    + entering(inflow, cell)
            }
        });
        let gathered = |gains: Vec<f64>, weather: Option<&Weather<'_>>| {
            let flow = match (params.flow, weather) {
                (Flow::Single, Some(weather)) => weather.gather(&network, gains, is_lake),
                (Flow::Single, None) => network.accumulate(gains),
                (Flow::Proportional, _) => network.spread(grid, &surface, gains),
            };
            grid.map(|cell| if heights[cell] > 0.0 { flow[cell].max(0.0) as f32 } else { 0.0 })
        };
        let inflow_area = inputs.optional(&INFLOW_AREA)?;
        let areas =
            on_land(&|cell| 1e-6 * f64::from(grid.area(cell)) + entering(inflow_area, cell));
        let least_water = inputs.optional(&BASE_FLOW)?.map(|shares| {
            grid.map(|cell| {
                water[cell]
                    * if is_lake(cell) || entering(inflow, cell) > 0.0 {
                        1.0
                    } else {
                        f64::from(shares[cell])
                    }
            })
        });
        let ((discharge, least), (areas, (basins, orders))) = parallel::join(
            || {
                (
                    gathered(water, weather.as_ref()),
                    least_water.map(|water| gathered(water, weather.as_ref())),
                )
            },
            || {
                let of_streams = (
                    streams::basins(grid, &network, &heights),
                    streams::orders(grid, &network, &heights),
                );
                (gathered(areas, None), of_streams)
            },
        );
        let runs_dry = |cell: usize| {
            least.as_ref().is_some_and(|least| kinds::runs_dry(least[cell], discharge[cell]))
        };
        let kinds = kinds::of_cells(grid, &lake_depths, &discharge, runs_dry, |cell| is_salt[cell]);
        Ok(Outputs::of(&DRAINAGE_AREA, areas)
            .and(&WATER_KIND, kinds)
            .and(&DISCHARGE, discharge)
            .and(&LAKE_DEPTH, lake_depths)
            .and(&BASIN, basins)
            .and(&STREAM_ORDER, orders)
            .and(&RECEIVER, network.receivers)
            .and(&ELEVATION, heights))
    }
}
