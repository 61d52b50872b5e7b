//! Finds what is worth a name, and measures it.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod bays;
mod cover;
mod found;
mod lands;
mod rivers;
mod seas;
mod uplands;
mod watershed;

use hexterra_climate_model::BIOME;
use hexterra_geography::{
    COVER, FEATURES, FeatureKind, Going, LAND_OR_SEA, UPLAND, feature_columns, shapes,
};
use hexterra_grid::{NONE, parallel};
use hexterra_kernels::{regions, sort};
use hexterra_stage::{
    Context, Inputs, Length, Outputs, Ports, Result, Shape, Stage, Table, parameters,
};
use hexterra_terrain::ELEVATION;
use hexterra_water::{DISCHARGE, DRAINAGE_AREA, LAKE_DEPTH, RECEIVER};

use crate::found::Found;
use crate::rivers::Drainage;

parameters! {
    /// See [`Features`].
    pub struct Params {
        /// A summit is a peak if it stands this far above the pass to any higher one.
        prominence: Length = "700 m", "10 m" ..= "10 km";
    }
}

/// The `features` stage.
pub struct Features;

impl Stage for Features {
    const NAME: &str = "features";
    const ABOUT: &str = "Finds continents, islands, seas, straits, ranges, peaks, passes, plateaus, deserts, forests, lakes and whole rivers. \
        Each has its shape and its figures. Follow it with `names`.";
    const BYTES_PER_CELL: u32 = 110;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![
                ELEVATION.required(),
                RECEIVER.optional(),
                DRAINAGE_AREA.optional(),
                DISCHARGE.optional(),
                LAKE_DEPTH.optional(),
                BIOME.optional(),
            ],
            writes: vec![FEATURES.output(), LAND_OR_SEA.output(), UPLAND.output(), COVER.output()],
        }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let grid = cx.grid;
        let going = Going::new(grid, inputs.get(&ELEVATION)?);
        let lakes = inputs.optional(&LAKE_DEPTH)?;
        let biomes = inputs.optional(&BIOME)?;
        let drainage = Drainage::among(inputs)?;
        let pieces = regions::connected(grid, &grid.map(|cell| going.is_land(cell).into()));
        let finders: [&(dyn Fn() -> Vec<Found> + Sync); 5] = [
            &|| seas::find(&going, &pieces, cx),
            &|| lands::find(&going, &pieces, params.prominence.metres as f32, cx),
            &|| biomes.map_or(Vec::new(), |biomes| cover::wilds(&going, biomes, lakes)),
            &|| lakes.map_or(Vec::new(), |depths| cover::lakes(&going, depths)),
            &|| drainage.as_ref().map_or(Vec::new(), |drainage| drainage.rivers(&going)),
        ];
        let mut all = Vec::from_iter(parallel::map(finders, |find| find()).into_iter().flatten());
        sort::by(&mut all, |found| -found.size());
        sort::by(&mut all, |found| (found.kind as u8).into());
        cx.progress(1, 2)?;

        let mut table = Table::new(Shape::Mixed, feature_columns());
        let mut layers = [(); 3].map(|()| vec![NONE; grid.cells()]);
        for (found, id) in all.iter().zip(0..) {
            table.push(found.geometry(grid), found.fields());
            if let Some(layer) = layer_of(found.kind) {
                found.cells.iter().for_each(|&cell| layers[layer][cell] = id);
            }
        }
        let trace = |&layer: &usize| Vec::from_iter(shapes(grid, &layers[layer]));
        let traced =
            cx.parts(layers.len(), |layer| layers[layer].clone(), |due| parallel::map(due, trace));
        for (id, polygons) in traced.into_iter().flatten() {
            table.rows[id].geometry = Some(polygons);
        }
        let [land_or_sea, upland, cover] = layers;
        Ok(Outputs::of(&FEATURES, table)
            .and(&LAND_OR_SEA, land_or_sea)
            .and(&UPLAND, upland)
            .and(&COVER, cover))
    }
}

/// The areas of one layer do not overlap. A point or a line has none.
fn layer_of(kind: FeatureKind) -> Option<usize> {
    use FeatureKind::*;
    match kind {
        Continent | Island | Ocean | Sea | Bay => Some(0),
        Range | Plateau => Some(1),
        Desert | Forest | Lake => Some(2),
        Strait | Peak | Pass | River | Hill | Stream => None,
    }
}
