//! A window of a world, as a finer flat grid with valleys of its own.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Rivers erode the window, and after each step whatever they took from a parent hex is put back
//! smoothly. That acts as uplift, so valleys branch as in a real range, while the window still
//! averages to its parent.

mod anchor;
mod course;
mod rivers;
mod scout;
mod window;

use hexterra_climate_model::{CLIMATE, PARENT_CLIMATE, TEMPERATURE};
use hexterra_flow::{Law, Network, Outlets, Steering, lower_edges};
use hexterra_geo::{PLACEMENT, Placement};
use hexterra_grid::{DVec2, Grid, GridSpec, ROW_PITCH, Smooth, Surface};
use hexterra_kernels::noise::{Noise, Warp};
use hexterra_kernels::{blur, slope};
use hexterra_stage::{
    Angle, Context, Inputs, Length, Mistake, Outputs, Ports, Result, Stage, choice, parameters,
};
use hexterra_terrain::ELEVATION;
use hexterra_water::{
    DISCHARGE, DRAINAGE_AREA, INFLOW, INFLOW_AREA, LAKE_DEPTH, PRECIPITATION, RECEIVER,
};

use crate::anchor::Anchor;
use crate::rivers::{Channels, ParentRivers};
use crate::scout::Country;
use crate::window::Window;

/// New relief is this share of the parent's own from hex to hex, and at least this many metres.
const RELIEF_SHARE: f32 = 0.16;
const LEAST_RELIEF: f32 = 6.0;
/// How far a coast wanders from its parent's, in parent hexes.
const COAST_WANDER: f64 = 0.16;
/// K dt of one step, when m is 0.5 and n is 1: a plain number, whatever the scale.
const EROSION_PER_STEP: f64 = 0.045;
/// The hillsides' angle of repose, as rise over run.
const REPOSE: f64 = 0.9;

choice! {
    /// Where a window lies if no place is given.
    pub enum Place { Middle = "middle", Coast = "coast" }
}

parameters! {
    /// See [`Region`].
    pub struct Params {
        /// Where the window lies if none of the next four is given: in the `middle` of the map, or on
        /// a varied `coast`, which the run names. If one is given, its partner is 0 unless given too.
        place: Place = "middle";
        /// On a globe: the longitude of the window's centre.
        lon: Option<Angle>, "-360 deg" ..= "360 deg";
        /// On a globe: the latitude of the window's centre.
        lat: Option<Angle>, "-90 deg" ..= "90 deg";
        /// On a flat map: how far the window's centre is east of the map's.
        x: Option<Length>, "-1000000 km" ..= "1000000 km";
        /// On a flat map: how far the window's centre is north of the map's.
        y: Option<Length>, "-1000000 km" ..= "1000000 km";
        /// From west to east.
        width: Length = "1000 km", "1 m" ..= "100000 km";
        /// From south to north. It is the width unless given.
        height: Option<Length>, "1 m" ..= "100000 km";
        /// Between the centres of the new hexes. It is an eighth of the parent's unless given.
        spacing: Option<Length>, "1 cm" ..= "10000 km";
        /// How much new relief is added, against the usual amount.
        detail: f64 = "1", "0" ..= "5";
        /// Steps of river erosion. More cut deeper valleys.
        steps: u32 = "24", "0" ..= "1000";
    }
}

impl Params {
    fn grid(&self, parent: &GridSpec) -> GridSpec {
        let spacing = self.spacing.map_or(parent.spacing() / 8.0, |spacing| spacing.metres);
        let count = |metres: f64| ((metres / spacing).round() as u32).max(GridSpec::MIN_SIDE);
        let rows = count(self.height.unwrap_or(self.width).metres / ROW_PITCH);
        GridSpec::flat(count(self.width.metres), rows, spacing)
    }

    fn on_globe(&self) -> DVec2 {
        [self.lon, self.lat].map(|angle| angle.map_or(0.0, |angle| angle.degrees)).into()
    }

    fn on_map(&self) -> DVec2 {
        [self.x, self.y].map(|length| length.map_or(0.0, |length| length.metres)).into()
    }

    /// The window at the place that is given, or else in the middle of the map.
    fn window(&self, parent: &GridSpec) -> Window {
        let is_globe = matches!(parent, GridSpec::Globe { .. });
        Window::new(
            self.grid(parent),
            parent,
            if is_globe { self.on_globe() } else { self.on_map() },
        )
    }

    fn seeks_coast(&self) -> bool {
        self.place == Place::Coast && self.lon.or(self.lat).is_none() && self.x.or(self.y).is_none()
    }
}

/// The `region` stage.
pub struct Region;

impl Stage for Region {
    const NAME: &str = "region";
    const ABOUT: &str = "Zooms into a window of the world, as a finer flat map with valleys of its own. \
        It averages back to its parent, and keeps its coasts and the rivers that flow in. Follow it with `drainage`.";
    const SEEDED: bool = true;
    const BYTES_PER_CELL: u32 = 150;
    type Params = Params;

    fn ports(params: &Params) -> Ports {
        let mut reads = vec![
            ELEVATION.required(),
            CLIMATE.optional(),
            RECEIVER.optional(),
            DRAINAGE_AREA.optional(),
            DISCHARGE.optional(),
            LAKE_DEPTH.optional(),
            PLACEMENT.optional(),
        ];
        if params.seeks_coast() {
            reads.extend([TEMPERATURE.optional(), PRECIPITATION.optional()]);
        }
        let writes = vec![
            ELEVATION.output(),
            INFLOW_AREA.output(),
            INFLOW.output(),
            PARENT_CLIMATE.following(&CLIMATE),
            PLACEMENT.output(),
        ];
        Ports { reads, writes }
    }

    fn check(params: &Params, parent: &GridSpec) -> Result<(), Mistake> {
        let window = params.window(parent);
        let size = window.grid.surface().bounds().size();
        let refuse =
            |parameter, problem, remedy: &str| Err(Mistake::of(parameter, problem, remedy));
        match parent.surface() {
            _ if window.grid.spacing() > parent.spacing() => refuse(
                "spacing",
                "it is wider than the parent's",
                &format!("use at most \"{} m\"", parent.spacing().floor()),
            ),
            Surface::Sphere { .. } if params.on_map() != DVec2::ZERO => {
                refuse("x", "a globe has no x and y", "use `lon` and `lat`")
            }
            Surface::Sphere { radius, .. } if size.max_element() > 1.6 * radius => refuse(
                "width",
                "so large a window cannot lie flat",
                "use at most 1.5 times the planet's radius",
            ),
            Surface::Sphere { .. } => Ok(()),
            _ if params.on_globe() != DVec2::ZERO => {
                refuse("lon", "a flat map has no longitude and latitude", "use `x` and `y`")
            }
            flat if !window.lies_within(&flat) => {
                refuse("width", "the window reaches beyond the map", "move it, or make it smaller")
            }
            _ => Ok(()),
        }
    }

    fn output_grid(params: &Params, parent: &GridSpec) -> GridSpec {
        params.grid(parent)
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let parent = cx.grid;
        let parent_heights = inputs.get(&ELEVATION)?;
        let mut window = params.window(&parent.spec());
        let mut notes = Vec::new();
        if params.seeks_coast() {
            let country = Country {
                grid: parent,
                heights: parent_heights,
                temperature: inputs.optional(&TEMPERATURE)?,
                precipitation: inputs.optional(&PRECIPITATION)?,
                discharge: inputs.optional(&DISCHARGE)?,
            };
            let centre = country.most_varied_coast(window.grid);
            window = Window::new(window.grid, &parent.spec(), centre);
            notes.push(scout::describe(parent.surface(), centre));
        }
        let grid = &Grid::new(window.grid);
        let points = grid.map(|cell| window.to_parent(grid.position(cell).truncate()));
        let sampled = |layer: &[f32]| {
            let smooth = Smooth::new(parent, layer);
            grid.map(|cell| smooth.at(points[cell]))
        };

        // Noise is read on the parent's surface, so overlapping windows share their hills.
        let (hex, finest) = (parent.spacing(), 2.0 * grid.spacing());
        let (hills, wander) = (
            Noise::new(cx.seed.key("hills"), 2.2 * hex, finest, 0.56),
            Warp::new(cx.seed.key("coast"), 2.0 * hex, finest, 0.6),
        );
        let shore = parent.map(|cell| if parent_heights[cell] > 0.0 { 1.0 } else { -1.0 });
        let shore = Smooth::new(parent, &shore);
        let land = grid.map(|cell| {
            shore.at(points[cell] + wander.at(points[cell]) * COAST_WANDER * hex) > 0.0
        });
        let (smooth, relief) =
            (sampled(parent_heights), sampled(&local_relief(parent, parent_heights)));
        let mut heights = grid.map(|cell| {
            let amplitude = (RELIEF_SHARE * relief[cell] + LEAST_RELIEF)
                .min(0.5 * smooth[cell].abs() + LEAST_RELIEF);
            smooth[cell] + params.detail as f32 * amplitude * hills.at(points[cell])
        });

        let channels = Channels::trace(
            &window,
            grid,
            ParentRivers::of(parent, parent_heights, inputs)?,
            &land,
            cx.seed,
        );
        let anchor = Anchor::new(grid, parent, &points, parent_heights, &smooth, land);
        let limit = Some(slope::at_spacing(REPOSE, grid.spacing()));
        let law = Law { erosion: EROSION_PER_STEP, m: 0.5, n: 1.0, deposition: 0.0, limit };
        let (steering, still) =
            (Steering::Wandering(cx.seed.key("steering")), vec![0.0; grid.cells()]);
        // One round comes before the erosion, and two after it for the averages to settle.
        for step in 0..params.steps + 3 {
            cx.progress(step, params.steps + 3)?;
            if (1..=params.steps).contains(&step) {
                let before = heights.clone();
                law.step(
                    grid,
                    &Network::new(grid, &heights, &Outlets::SEA_AND_EDGES, steering),
                    &mut heights,
                    &still,
                    Some(&channels.inflow_area),
                );
                lower_edges(grid, &Outlets::SEA_AND_EDGES, &before, &mut heights);
            }
            anchor.restore(&mut heights);
            channels.carve(grid, &mut heights);
        }
        let usual = Placement::usual(parent.surface());
        let outputs = Outputs { notes, ..Outputs::of(&ELEVATION, heights) }
            .and(&PLACEMENT, window.placement(inputs.optional(&PLACEMENT)?.unwrap_or(&usual)))
            .and(&INFLOW_AREA, channels.inflow_area)
            .and(&INFLOW, channels.inflow);
        Ok(match inputs.optional(&CLIMATE)? {
            Some(climate) => outputs.and(&PARENT_CLIMATE, window.climate(climate)),
            None => outputs,
        })
    }
}

/// The mean difference from each cell to its neighbours on its own side of the shore.
fn local_relief(grid: &Grid, heights: &[f32]) -> Vec<f32> {
    let differences = grid.map(|cell| {
        let same_side = |other: usize| {
            if heights[cell] > 0.0 { heights[other].max(0.0) } else { heights[other].min(0.0) }
        };
        grid.neighbours(cell).map(|other| (same_side(other) - heights[cell]).abs()).sum::<f32>()
            / 6.0
    });
    blur::gaussian(grid, &differences, 0.4 * grid.spacing())
}
