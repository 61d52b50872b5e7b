//! The height that tectonics gives: buoyant crust, and what the plates do at their boundaries.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Landforms are drawn in kilometres at Earth's scale, and their heights in metres. Only the order
//! of the heights reaches the final map, since `hypsometry` remaps them by rank.

mod bearing;
mod closing;
mod drawn;
mod faults;
mod forces;
mod grain;
mod hotspots;
mod interior;
mod landscape;
mod line;
mod margin;
mod old_ranges;
mod params;
mod place;
mod profile;
mod ridge;
mod rift;
mod seafloor;
mod stair;
mod summed;

use hexterra_stage::{Context, Idle, Inputs, Look, Outputs, Port, Ports, Result, Stage};
use hexterra_tectonics::{
    CRUST, CRUST_AGE, FAULT_DISTANCE, HISTORY, PLATE, PLATE_TABLE, RUGGEDNESS,
};
use hexterra_terrain::{DRAWN_HEIGHT, SOFTNESS, UPLIFT};

use crate::faults::{BOUNDARY_KINDS, Tectonics};
pub use crate::params::{Model, Params};

static BOUNDARY: Port<Vec<u32>> = Port::new(
    "boundary",
    "",
    Look::classes(BOUNDARY_KINDS),
    "For cells on a plate boundary: 0 opening, 1 sliding, 2 overriding, 3 going under.",
);

/// What a model makes: each is the layer of its name.
struct Relief {
    uplift: Vec<f32>,
    ruggedness: Vec<f32>,
    softness: Vec<f32>,
    crust_age: Vec<f32>,
    fault_distance: Vec<f32>,
}

/// The `uplift` stage.
pub struct Uplift;

impl Stage for Uplift {
    const NAME: &str = "uplift";
    const ABOUT: &str = "Raises the landforms that the plates cause. \
        Trenches, cordilleras, plateaus and island arcs lie where they close, ridges and rifts where they \
        open, and old ranges, shields, basins and hotspot chains within them. \
        Heights that a drawn map's colours give take their place.";
    const SEEDED: bool = true;
    const BYTES_PER_CELL: u32 = 48;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![
                PLATE.required(),
                CRUST.required(),
                PLATE_TABLE.required(),
                DRAWN_HEIGHT.optional(),
                HISTORY.optional(),
            ],
            writes: vec![
                UPLIFT.output(),
                RUGGEDNESS.output(),
                FAULT_DISTANCE.output(),
                BOUNDARY.output(),
                CRUST_AGE.output(),
                SOFTNESS.output(),
            ],
        }
    }

    fn idle(params: &Params, _: &dyn Fn(&str) -> bool) -> Vec<Idle> {
        let is_summed = params.model == Model::Summed;
        Idle::among(&[
            (
                is_summed,
                &["range_width", "ragged", "old_ranges", "hotspots"],
                "unless `model` is `landforms`",
            ),
            (!is_summed, &["buoyancy", "fault_uplift"], "unless `model` is `summed`"),
        ])
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let grid = cx.grid;
        let plates = inputs.get(&PLATE)?;
        let table = inputs.get(&PLATE_TABLE)?;
        table.check_covers(plates)?;
        let history =
            inputs.optional(&HISTORY)?.filter(|history| history.grid(grid.surface()).is_some());
        let tectonics = Tectonics::new(grid, plates, inputs.get(&CRUST)?, table, history);
        let faults = tectonics.faults(cx.seed);
        let boundary = tectonics.boundary_kinds(&faults);
        cx.progress(1, 10)?;
        let mut relief = match params.model {
            Model::Landforms => landscape::raise(&tectonics, &faults, params, cx.seed),
            Model::Summed => summed::raise(&tectonics, &boundary, params),
        };
        if let Some(drawn) = inputs.optional(&DRAWN_HEIGHT)? {
            drawn::impose(grid, drawn, cx.seed, &mut relief);
        }
        Ok(Outputs::of(&UPLIFT, relief.uplift)
            .and(&RUGGEDNESS, relief.ruggedness)
            .and(&SOFTNESS, relief.softness)
            .and(&CRUST_AGE, relief.crust_age)
            .and(&FAULT_DISTANCE, relief.fault_distance)
            .and(&BOUNDARY, boundary))
    }
}
