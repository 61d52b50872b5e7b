//! What the page needs to draw a world's strokes and plates over its map.

use hexterra_engine::Run;
use hexterra_geo::{PLACEMENT, Placement};
use hexterra_grid::Bounds;
use hexterra_pipeline::Steps;
use hexterra_stage::Result;
use hexterra_tectonics::{PLATE_TABLE, Plate};
use serde_json::{Value, json};

/// `placed` are the map's edges in the coordinates of its strokes. All are of the first grid.
pub fn describe(run: &Run) -> Result<Value> {
    let pipeline = run.pipeline();
    let surface = pipeline.grid.surface();
    let steps = pipeline.steps.on_first_grid();
    let ids = [PLACEMENT.name(), PLATE_TABLE.name()].map(|name| steps.latest(name));
    let layers = run.layers(&Vec::from_iter(ids.into_iter().flatten()))?;
    let usual = Placement::usual(&surface);
    let Bounds { west, south, east, north } =
        PLACEMENT.among(&layers).unwrap_or(&usual).asked_bounds(&surface);
    let plate = |Plate { motion, .. }: &Plate| {
        let velocity = 100.0 * motion.velocity_at(&surface, motion.centre);
        let (east, north) = surface.compass(motion.centre);
        json!({ "centre": surface.to_map(motion.centre), "velocity": [velocity.dot(east), velocity.dot(north)] })
    };
    let plates = PLATE_TABLE.among(&layers).into_iter().flat_map(|table| &table.0);
    Ok(json!({ "placed": [west, south, east, north], "plates": Vec::from_iter(plates.map(plate)) }))
}
