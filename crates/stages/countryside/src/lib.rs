//! Lays a named world's features, places and roads on the hexes of a region, with the smaller ones between them.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod areas;
mod fields;
mod lines;
mod ways;
mod window;

use std::sync::Arc;

use hexterra_countryside_model::{Countryside as Model, LAYERS_READ, Sight};
use hexterra_geography::{
    CLEARED, COVER, CULTURE, FEATURES, FERTILITY, LAND_OR_SEA, NAMING, PLACES, REALM, REALMS,
    ROADS, UPLAND,
};
use hexterra_grid::Grid;
use hexterra_ground::{Ground, PARENT_GROUND};
use hexterra_stage::{Context, Error, Input, Inputs, Outputs, Ports, Result, Stage, parameters};
use hexterra_terrain::{ELEVATION, SURROUNDINGS};
use hexterra_water::LAKE_DEPTH;

use crate::window::Window;

/// Kinds of thing that stand fewer hexes apart than this are left out.
const CLOSEST: f64 = 2.5;

parameters! {
    /// None: it finds what any other window there would.
    pub struct Params {}
}

/// The `countryside` stage.
pub struct Countryside;

impl Stage for Countryside {
    const NAME: &str = "countryside";
    const ABOUT: &str = "Gives a `region` its world's features, places, roads and realms, and the villages, tracks, hills and streams between them. \
        They are those that any other window there has. Follow it with `biomes`, for farmland and clearings.";
    const BYTES_PER_CELL: u32 = 60;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        let named = [
            NAMING.required(),
            CULTURE.required(),
            FERTILITY.required(),
            FEATURES.required(),
            PLACES.required(),
            ROADS.required(),
            REALMS.required(),
        ];
        let labels = [&LAND_OR_SEA, &UPLAND, &COVER, &REALM];
        let of_world =
            Ground::inputs().into_iter().chain(named).chain(labels.map(|port| port.required()));
        let own = [
            PARENT_GROUND.required(),
            SURROUNDINGS.required(),
            ELEVATION.required(),
            LAKE_DEPTH.optional(),
        ];
        let tables = [&FEATURES, &PLACES, &ROADS, &REALMS].map(|port| port.output());
        Ports {
            reads: own.into_iter().chain(of_world.map(Input::of_world)).collect(),
            writes: tables
                .into_iter()
                .chain(labels.map(|port| port.output()))
                .chain([CLEARED.output()])
                .collect(),
        }
    }

    fn run(_: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let of_world = inputs.of_world();
        let naming = of_world.get(&NAMING)?;
        let world = Arc::new(Grid::new(naming.grid()));
        let damaged = || Error::Failure("its world's layers do not fit one another".into());
        (of_world.get(&ELEVATION)?.len() == world.cells()).then_some(()).ok_or_else(damaged)?;
        let layers = of_world.layers(Ground::layers().chain(LAYERS_READ));
        let ground = Ground::new(world.clone(), &layers).ok_or_else(damaged)?;
        let wider = Grid::new(inputs.get(&SURROUNDINGS)?.grid);
        let window = Window::new(cx.grid, &wider, inputs, &world, &layers)?;
        let sight = Sight {
            centre: window.middle(),
            radius: cx.grid.surface().bounds().size().length() / 2.0 + cx.grid.spacing(),
            finest: CLOSEST * cx.grid.spacing(),
        };
        let seen = Model::new(&world, &layers, &ground).ok_or_else(damaged)?.look(sight);
        cx.progress(1, 2)?;

        let (places, ids) = lines::places(&window, &seen.places);
        let roads = lines::roads(&window, &seen.roads, &ids);
        let labels = [of_world.get(&LAND_OR_SEA)?, of_world.get(&UPLAND)?, of_world.get(&COVER)?];
        let (features, [land_or_sea, upland, cover]) =
            areas::features(&window, &seen.features, labels);
        let (realms, holders, places) =
            areas::realms(&window, of_world.get(&REALMS)?, of_world.get(&REALM)?, places);
        Ok(Outputs::of(&CLEARED, fields::cleared(&window, &seen.places, naming.key.into()))
            .and(&FEATURES, features)
            .and(&PLACES, places)
            .and(&ROADS, roads)
            .and(&REALMS, realms)
            .and(&LAND_OR_SEA, land_or_sea)
            .and(&UPLAND, upland)
            .and(&COVER, cover)
            .and(&REALM, holders))
    }
}
