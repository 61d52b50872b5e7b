//! Brings a user's DEM, picture or saved world onto the grid.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod faces;
mod frame;
mod heights;
mod ink;
mod land;
mod params;
mod plates;
mod relief;
mod resample;
mod sketch;
mod tints;
mod voids;

use hexterra_geo::{Drawing, PLACEMENT, Placement, Raster};
use hexterra_grid::{Grid, GridSpec};
use hexterra_kernels::blur;
use hexterra_stage::{
    Context, Idle, Inputs, Mistake, Output, Outputs, Ports, Provenance, Result, Stage, StoredWorld,
    Value,
};
use hexterra_tectonics::PAINTED_PLATES;
use hexterra_terrain::{DRAWN_HEIGHT, ELEVATION, FINE_RELIEF, LAND_MASK, NODATA, UPLIFT};

use crate::frame::Frame;
pub use crate::params::{Encoding, Meaning, Params, Role, Swatch};

/// The `import` stage.
pub struct Import;

impl Stage for Import {
    const NAME: &str = "import";
    const ABOUT: &str = "Reads a file as elevation, a land mask, painted plates or extra uplift. \
        As the first step of a pipeline without a grid shape, it also chooses the grid.";
    const BYTES_PER_CELL: u32 = 24;
    type Params = Params;

    fn ports(params: &Params) -> Ports {
        let mut writes = vec![match params.role {
            Role::Elevation => ELEVATION.output(),
            Role::Land => LAND_MASK.output(),
            Role::Plates => PAINTED_PLATES.output(),
            Role::Uplift => UPLIFT.output(),
        }];
        writes.extend((params.role == Role::Land).then(|| DRAWN_HEIGHT.output()));
        if params.role == Role::Elevation {
            if let Some(world) = params.world() {
                writes = world.outline.layers.iter().cloned().map(Output::New).collect();
                writes.retain(|output| output.name() != PLACEMENT.name());
            }
            writes.extend(
                params.raster().iter().flat_map(|_| [NODATA.output(), FINE_RELIEF.output()]),
            );
        }
        // Plates and uplift are laid over whatever map there is.
        let reads = match params.role {
            Role::Elevation | Role::Land => {
                writes.push(PLACEMENT.output());
                vec![PLACEMENT.optional()]
            }
            Role::Plates => vec![],
            Role::Uplift => vec![UPLIFT.optional()],
        };
        Ports { reads, writes }
    }

    fn check(params: &Params, grid: &GridSpec) -> Result<(), Mistake> {
        let refuse = |parameter, problem, remedy| Err(Mistake::of(parameter, problem, remedy));
        match (params.raster(), params.world()) {
            _ if params.file.holding::<Drawing>().is_some() => refuse(
                "file",
                "it has no polygons, or they have a `tool`",
                "draw the land as polygons, or give strokes to `edit.file`",
            ),
            (None, None) => {
                refuse("file", "a table is no map", "give a curve to `hypsometry.curve`")
            }
            (_, Some(world))
                if params.role == Role::Elevation && world.outline.grid.cells() != grid.cells() =>
            {
                refuse(
                    "file",
                    "a saved world keeps its own grid",
                    "leave the grid out; a `region` step gives finer hexes",
                )
            }
            (_, Some(world))
                if params.role == Role::Plates
                    || (params.role != Role::Elevation
                        && world
                            .outline
                            .layers
                            .iter()
                            .all(|info| info.name != ELEVATION.name())) =>
            {
                refuse("role", "this saved world cannot serve as that", "import it as elevation")
            }
            (Some(raster), _)
                if raster.is_mask && matches!(params.role, Role::Elevation | Role::Uplift) =>
            {
                refuse(
                    "file",
                    "polygons have no heights",
                    "use the pipeline `sketch`, or set `role` to land or plates",
                )
            }
            _ => Ok(()),
        }
    }

    fn remarks(params: &Params) -> Vec<String> {
        let Some(raster) = params.raster() else { return Vec::new() };
        raster.assumptions.iter().cloned().chain(Frame::new(raster, params).assumption).collect()
    }

    fn implied_grid(params: &Params) -> Option<GridSpec> {
        let of_raster = params.raster().map(|raster| Frame::new(raster, params).grid);
        of_raster.or(params.world().map(|world| world.outline.grid))
    }

    fn provenance(params: &Params) -> Option<Provenance> {
        params.world().map(|world| world.outline.provenance.clone())
    }

    fn idle(params: &Params, _: &dyn Fn(&str) -> bool) -> Vec<Idle> {
        let is_saved = params.world().is_some();
        Idle::among(&[
            (
                params.role != Role::Land,
                &["invert", "ragged", "tints", "legend"],
                "unless `role` is `land`",
            ),
            (
                is_saved,
                &["lowest", "highest", "encoding", "globe", "pixel", "columns", "sample"],
                "to a saved world",
            ),
            (
                matches!(params.role, Role::Land | Role::Plates),
                &["lowest", "highest"],
                "in a role that takes no heights",
            ),
        ])
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let (outputs, placement) = match (params.raster(), params.world()) {
            (Some(raster), _) => of_raster(raster, params, inputs, cx.grid)?,
            (_, Some(world)) => of_world(world, params, inputs, cx.grid)?,
            (None, None) => unreachable!("`check` refuses it"),
        };
        if matches!(params.role, Role::Plates | Role::Uplift) {
            return Ok(outputs);
        }
        let placement = placement.or(inputs.optional(&PLACEMENT)?.cloned());
        Ok(outputs
            .and(&PLACEMENT, placement.unwrap_or_else(|| Placement::usual(cx.grid.surface()))))
    }
}

/// The layers, and where the file says that the grid lies.
type Imported = Result<(Outputs, Option<Placement>)>;

fn of_raster(raster: &Raster, params: &Params, inputs: &Inputs, grid: &Grid) -> Imported {
    let frame = &Frame::new(raster, params);
    let mut pixels = raster.pixels.decode()?;
    if pixels.values.iter().all(|value| value.is_nan()) {
        let problem = format!("every pixel of {} is marked as nodata", params.file.name);
        return Err(Mistake::new(problem, "check the file's nodata value").into());
    }
    heights::decode_colours(&mut pixels, params.encoding)?;
    let mut notes = std::mem::take(&mut pixels.assumptions);
    let mut outputs = match params.role {
        Role::Plates => Outputs::of(&PAINTED_PLATES, plates::painted(grid, frame, &pixels)?),
        Role::Land => sketch::read(grid, frame, &pixels, params, &mut notes),
        Role::Elevation | Role::Uplift => {
            let values = resample::onto(grid, frame, &pixels.values);
            in_role(heights::in_metres(values, &pixels, params, &mut notes), params, inputs, grid)?
        }
    };
    let heights = outputs
        .layers
        .iter()
        .find(|layer| layer.0 == ELEVATION.name())
        .map(|layer| layer.1.clone());
    if let Some(Value::Reals(heights)) = heights {
        let sample = |fine: &Grid| {
            heights::in_metres(
                resample::onto(fine, frame, &pixels.values),
                &pixels,
                params,
                &mut Vec::new(),
            )
        };
        outputs = outputs.and(&FINE_RELIEF, relief::between(grid, &heights, frame, sample));
    }
    let placement =
        frame.placement(&grid.spec(), (params.role == Role::Elevation).then_some(&pixels));
    Ok((Outputs { notes, ..outputs }, placement))
}

fn of_world(world: &StoredWorld, params: &Params, inputs: &Inputs, grid: &Grid) -> Imported {
    let layers = world.layers.decode()?;
    let placement = PLACEMENT.among(&layers).filter(|_| world.outline.grid == grid.spec()).cloned();
    if params.role == Role::Elevation {
        let others = layers.0.into_iter().filter(|layer| layer.info.name != PLACEMENT.name());
        let layers = others.map(|layer| (layer.info.name.into(), layer.value)).collect();
        return Ok((Outputs { layers, notes: Vec::new() }, placement));
    }
    let saved = ELEVATION.among(&layers).expect("`check` found it");
    let mut values = blur::interpolate(&Grid::new(world.outline.grid), saved, grid);
    if params.role == Role::Land {
        values = grid.map(|cell| f32::from(values[cell] > 0.0));
    }
    Ok((in_role(values, params, inputs, grid)?, placement))
}

/// The layer that `values` stand for. They are NaN where the file has no data.
fn in_role(mut values: Vec<f32>, params: &Params, inputs: &Inputs, grid: &Grid) -> Result<Outputs> {
    let known = |cell: usize| if values[cell].is_nan() { 0.0 } else { values[cell] };
    match params.role {
        Role::Land => Ok(sketch::of(grid, &values, None, params)),
        Role::Uplift => {
            let so_far = inputs.optional(&UPLIFT)?;
            Ok(Outputs::of(
                &UPLIFT,
                grid.map(|cell| known(cell) + so_far.map_or(0.0, |uplift| uplift[cell])),
            ))
        }
        _ if values.iter().all(|value| value.is_nan()) => {
            let remedy = "leave the grid out, or use a finer spacing";
            Err(Mistake::new("no hex lies on the file's data", remedy).into())
        }
        _ => {
            let missing = grid.map(|cell| u32::from(values[cell].is_nan()));
            voids::fill(grid, &mut values);
            Ok(Outputs::of(&ELEVATION, values).and(&NODATA, missing))
        }
    }
}
