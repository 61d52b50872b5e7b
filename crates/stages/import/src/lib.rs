//! Brings a user's DEM, picture or saved world onto the grid.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod frame;
mod paint;
mod resample;
mod voids;

use hexterra_geo::{PLACEMENT, Placement, Raster, Sample};
use hexterra_grid::{Grid, GridSpec, range};
use hexterra_kernels::blur;
use hexterra_stage::{
    Context, File, Idle, Inputs, Length, Mistake, Output, Outputs, Ports, Provenance, Result,
    SavedWorld, Stage, choice, parameters,
};
use hexterra_tectonics::PAINTED_PLATES;
use hexterra_terrain::{ELEVATION, LAND_MASK, NODATA, UPLIFT};

use crate::frame::Frame;

/// The heights of black and of white, in metres, where neither the file nor the user gives them.
const USUAL_RANGE: [f64; 2] = [0.0, 3000.0];

choice! {
    /// What a file stands for.
    pub enum Role { Elevation = "elevation", Land = "land", Plates = "plates", Uplift = "uplift" }
}

parameters! {
    /// See [`Import`].
    pub struct Params {
        /// A GeoTIFF, PNG, ESRI ASCII grid, raw heightmap, Blender `.raw` mesh or `.hexworld`.
        file: File;
        /// `elevation` takes its heights. `land` takes it as a mask, whose continents the tectonics
        /// then fill in. `plates` takes a colour for a plate. `uplift` adds it to the uplift so far.
        role: Role = "elevation";
        /// The height of black, or of a DEM's lowest pixel. For a picture it is 0 m unless given.
        lowest: Option<Length>, "-100 km" ..= "100 km";
        /// The height of white, or of a DEM's highest pixel. For a picture it is 3000 m unless given.
        highest: Option<Length>, "-100 km" ..= "100 km";
        /// `land`: whether to swap land and sea.
        invert: bool = "false";
        /// Whether the file covers a whole globe. A picture is taken to if it is twice as wide as high.
        globe: Option<bool>;
        /// A pixel's side on the ground, for a file that does not say. It is 30 m for heights, and a
        /// drawn map is 4000 km across.
        pixel: Option<Length>, "1 cm" ..= "1000 km";
        /// A raw file's width in pixels, unless it is square.
        columns: Option<u32>, "1" ..= "1000000";
        /// How a raw file stores a height. `be` means big-endian.
        sample: Option<Sample>;
    }
}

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
        if params.role == Role::Elevation {
            if let Some(world) = params.world() {
                writes =
                    world.layers.0.iter().map(|layer| Output::New(layer.info.clone())).collect();
                writes.retain(|output| output.name() != PLACEMENT.name());
            }
            writes.extend(
                params.raster().filter(|raster| raster.has_voids()).map(|_| NODATA.output()),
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
            (None, None) => {
                refuse("file", "a table is no map", "give a curve to `hypsometry.curve`")
            }
            (_, Some(world))
                if params.role == Role::Elevation && world.grid.cells() != grid.cells() =>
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
                        && ELEVATION.among(&world.layers).is_none()) =>
            {
                refuse("role", "this saved world cannot serve as that", "import it as elevation")
            }
            (Some(raster), _) if raster.values.iter().all(|value| value.is_nan()) => {
                refuse("file", "every pixel is marked as nodata", "check the file's nodata value")
            }
            _ => Ok(()),
        }
    }

    fn remarks(params: &Params) -> Vec<String> {
        let Some(raster) = params.raster() else { return Vec::new() };
        let mut remarks = raster.assumptions.clone();
        remarks.extend(Frame::new(raster, params).assumption);
        if matches!(params.role, Role::Elevation | Role::Uplift) && raster.full_scale.is_some() {
            if params.lowest.is_none() || params.highest.is_none() {
                let [black, white] = height_range(params, USUAL_RANGE);
                remarks.push(format!("the file gives no heights, so black is {black} m and white {white} m; set `lowest` and `highest`"));
            }
            remarks.extend(
                raster
                    .colours
                    .as_ref()
                    .map(|_| "the file has colours; their brightness is taken as height".into()),
            );
        }
        if params.role == Role::Land && !params.invert {
            remarks.push(format!(
                "{} is taken as land; `invert = true` swaps it",
                paint::land_rule(raster).0
            ));
        }
        remarks
    }

    fn implied_grid(params: &Params) -> Option<GridSpec> {
        let of_raster = params.raster().map(|raster| Frame::new(raster, params).grid);
        of_raster.or(params.world().map(|world| world.grid))
    }

    fn provenance(params: &Params) -> Option<Provenance> {
        params.world().map(|world| world.provenance.clone())
    }

    fn idle(params: &Params, _: &dyn Fn(&str) -> bool) -> Vec<Idle> {
        let is_saved = params.world().is_some();
        Idle::among(&[
            (params.role != Role::Land, &["invert"], "unless `role` is `land`"),
            (
                is_saved,
                &["lowest", "highest", "globe", "pixel", "columns", "sample"],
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
        let grid = cx.grid;
        let outputs = match (params.raster(), params.world(), params.role) {
            (Some(raster), _, Role::Plates) => {
                Outputs::of(&PAINTED_PLATES, paint::plates(grid, &Frame::new(raster, params))?)
            }
            (Some(raster), _, Role::Land) => {
                let land = resample::onto(grid, &Frame::new(raster, params), &paint::land(raster));
                in_role(land, params, inputs, grid)?
            }
            (Some(raster), ..) => {
                let values = resample::onto(grid, &Frame::new(raster, params), &raster.values);
                in_role(in_metres(values, raster, params), params, inputs, grid)?
            }
            (_, Some(world), Role::Elevation) => {
                let layers =
                    world.layers.0.iter().filter(|layer| layer.info.name != PLACEMENT.name());
                let layers = layers.map(|layer| (layer.info.name.to_string(), layer.value.clone()));
                Outputs { layers: layers.collect(), ..Outputs::default() }
            }
            (_, Some(world), role) => {
                let saved = ELEVATION.among(&world.layers).expect("`check` found it");
                let heights = blur::interpolate(&Grid::new(world.grid), saved, grid);
                let land = || grid.map(|cell| f32::from(heights[cell] > 0.0));
                in_role(if role == Role::Land { land() } else { heights }, params, inputs, grid)?
            }
            (None, None, _) => unreachable!("`check` refuses it"),
        };
        Ok(match params.role {
            Role::Elevation | Role::Land => {
                outputs.and(&PLACEMENT, placement(params, inputs, grid)?)
            }
            Role::Plates | Role::Uplift => outputs,
        })
    }
}

impl Params {
    fn raster(&self) -> Option<&Raster> {
        self.file.holding()
    }

    fn world(&self) -> Option<&SavedWorld> {
        self.file.holding()
    }
}

/// The layer that `values` stand for. They are NaN where the file has no data.
fn in_role(mut values: Vec<f32>, params: &Params, inputs: &Inputs, grid: &Grid) -> Result<Outputs> {
    let known = |cell: usize| if values[cell].is_nan() { 0.0 } else { values[cell] };
    match params.role {
        Role::Land => Ok(Outputs::of(
            &LAND_MASK,
            grid.map(|cell| (f32::from(params.invert) - known(cell)).abs()),
        )),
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

/// Where the file says that the grid lies, or else where it lay before.
fn placement(params: &Params, inputs: &Inputs, grid: &Grid) -> Result<Placement> {
    let of_raster = params.raster().and_then(|raster| {
        Frame::new(raster, params).placement(&grid.spec(), params.role == Role::Elevation)
    });
    let of_world = params.world().filter(|world| world.grid == grid.spec());
    let of_world = of_world.and_then(|world| PLACEMENT.among(&world.layers));
    let given = of_raster.or(of_world.or(inputs.optional(&PLACEMENT)?).cloned());
    Ok(given.unwrap_or_else(|| Placement::usual(grid.surface())))
}

fn height_range(params: &Params, [lowest, highest]: [f64; 2]) -> [f64; 2] {
    [
        params.lowest.map_or(lowest, |height| height.metres),
        params.highest.map_or(highest, |height| height.metres),
    ]
}

fn in_metres(mut values: Vec<f32>, raster: &Raster, params: &Params) -> Vec<f32> {
    let (from, usual) = match raster.full_scale {
        Some(white) => ([0.0, white.into()], USUAL_RANGE),
        None => {
            let own = <[f32; 2]>::from(range(&raster.values)).map(f64::from);
            (own, own)
        }
    };
    let to = height_range(params, usual);
    if from != to {
        let scale = if from[1] > from[0] { (to[1] - to[0]) / (from[1] - from[0]) } else { 0.0 };
        values
            .iter_mut()
            .for_each(|value| *value = (to[0] + (f64::from(*value) - from[0]) * scale) as f32);
    }
    values
}
