//! Rivers, lakes and basins.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! From every land cell the receivers lead, never uphill on the water's surface, to the sea, to a
//! flat map's edge, or to a closed lake.

mod balance;
mod inherited;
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
    COURSES, DISCHARGE, DRAINAGE_AREA, EVAPORATION, INFLOW, INFLOW_AREA, LAKE_DEPTH, PRECIPITATION,
    RECEIVER,
};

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

const SECONDS_PER_YEAR: f64 = 31_557_600.0;
/// The depth in metres of the lake that takes all the water of a world without a sea.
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
        let writes =
            heights.into_iter().chain(water).chain([BASIN.output(), STREAM_ORDER.output()]);
        Ports {
            reads: vec![
                ELEVATION.required(),
                INFLOW_AREA.optional(),
                INFLOW.optional(),
                PRECIPITATION.optional(),
                EVAPORATION.optional(),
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
            return Ok(Outputs::of(&DRAINAGE_AREA, courses.drainage_area.clone())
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
        cx.progress(1, 3)?;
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
        cx.progress(2, 3)?;

        let mut surface = heights.clone();
        network.sink.into_iter().for_each(|sink| surface[sink] += CLOSED_LAKE_DEPTH);
        let surface = network.filled(&surface);
        let lake_depths = grid.map(|cell| surface[cell] - heights[cell]);
        // What each cell adds to the flow: its yield over its area, and what enters from beyond the map.
        let sources = |yield_at: &(dyn Fn(usize) -> f64 + Sync), inflow: Option<&Vec<f32>>| {
            grid.map(|cell| match heights[cell] > 0.0 {
                true => {
                    yield_at(cell) * f64::from(grid.area(cell))
                        + inflow.map_or(0.0, |inflow| inflow[cell].into())
                }
                false => 0.0,
            })
        };
        let evaporation = inputs.optional(&EVAPORATION)?;
        let runoff = inputs
            .optional(&PRECIPITATION)?
            .map(|rain| balance::runoff(grid, rain, evaporation, &lake_depths));
        let per_second = |cell: usize| {
            runoff.as_ref().map_or(params.runoff.metres_per_year, |layer| layer[cell])
                / SECONDS_PER_YEAR
        };
        let water = sources(&per_second, inputs.optional(&INFLOW)?);
        balance::close_dry_lakes(&mut network, &lake_depths, water.clone());
        let gathered = |sources: Vec<f64>| {
            let flow = match params.flow {
                Flow::Single => network.accumulate(sources),
                Flow::Proportional => network.spread(grid, &surface, sources),
            };
            grid.map(|cell| if heights[cell] > 0.0 { flow[cell].max(0.0) as f32 } else { 0.0 })
        };
        let areas = sources(&|_| 1e-6, inputs.optional(&INFLOW_AREA)?);
        let ((areas, discharge), (basins, orders)) = parallel::join(
            || parallel::join(|| gathered(areas), || gathered(water)),
            || {
                parallel::join(
                    || streams::basins(grid, &network, &heights),
                    || streams::orders(grid, &network, &heights),
                )
            },
        );
        Ok(Outputs::of(&DRAINAGE_AREA, areas)
            .and(&DISCHARGE, discharge)
            .and(&LAKE_DEPTH, lake_depths)
            .and(&BASIN, basins)
            .and(&STREAM_ORDER, orders)
            .and(&RECEIVER, network.receivers)
            .and(&ELEVATION, heights))
    }
}
