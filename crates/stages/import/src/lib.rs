//! Brings a user's DEM, picture or saved world onto the grid.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod frame;
mod paint;
mod resample;
mod voids;

use hexterra_grid::{Grid, GridSpec, range};
use hexterra_kernels::blur;
use hexterra_stage::layers::{ELEVATION, LAND_MASK, NODATA, PAINTED_PLATES, UPLIFT};
use hexterra_stage::{
    Context, Error, File, Ground, Inputs, Length, Objection, Output, Outputs, Ports, Raster,
    Result, SavedWorld, Source, Stage, Value, choice, parameters,
};

use crate::frame::Frame;

/// The heights of black and of white, in metres, where neither the file nor the user gives them.
const USUAL_RANGE: [f64; 2] = [0.0, 3000.0];

choice! {
    /// What a file stands for.
    pub enum Role { Elevation = "elevation", Land = "land", Plates = "plates", Uplift = "uplift" }
}

choice! {
    /// How a raw file stores a height.
    pub enum Sample { U16 = "u16", I16 = "i16", F32 = "f32", U16Be = "u16be", I16Be = "i16be", F32Be = "f32be" }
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
        let reads = if params.role == Role::Uplift { vec![UPLIFT.optional()] } else { vec![] };
        let writes = match (&*params.file.source, params.role) {
            (Source::World(world), Role::Elevation) => {
                world.layers.iter().map(|layer| Output::New(layer.0)).collect()
            }
            (Source::Raster(raster), Role::Elevation) if has_voids(raster) => {
                vec![ELEVATION.output(), NODATA.output()]
            }
            (_, Role::Elevation) => vec![ELEVATION.output()],
            (_, Role::Land) => vec![LAND_MASK.output()],
            (_, Role::Plates) => vec![PAINTED_PLATES.output()],
            (_, Role::Uplift) => vec![UPLIFT.output()],
        };
        Ports { reads, writes }
    }

    fn check(params: &Params, grid: &GridSpec) -> Result<(), Objection> {
        let object = |parameter, problem, remedy| Err(Objection::new(parameter, problem, remedy));
        match &*params.file.source {
            Source::Curve(_) => {
                object("file", "a table is no map", "give a curve to `hypsometry.curve`")
            }
            Source::World(world)
                if params.role == Role::Elevation && world.grid.cells() != grid.cells() =>
            {
                object(
                    "file",
                    "a saved world keeps its own grid",
                    "leave the grid out; a `region` step gives finer hexes",
                )
            }
            Source::World(world)
                if params.role == Role::Plates
                    || (params.role != Role::Elevation && heights_of(world).is_none()) =>
            {
                object("role", "this saved world cannot serve as that", "import it as elevation")
            }
            Source::Raster(raster) if raster.values.iter().all(|value| value.is_nan()) => {
                object("file", "every pixel is marked as nodata", "check the file's nodata value")
            }
            _ => Ok(()),
        }
    }

    fn remarks(params: &Params) -> Vec<String> {
        let Source::Raster(raster) = &*params.file.source else { return Vec::new() };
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
        match &*params.file.source {
            Source::Raster(raster) => Some(Frame::new(raster, params).grid),
            Source::World(world) => Some(world.grid),
            Source::Curve(_) => None,
        }
    }

    fn output_ground(params: &Params, ground: &Ground) -> Ground {
        let placement = match &*params.file.source {
            Source::World(world) if world.grid == ground.grid => Some(world.placement.clone()),
            // Plates and uplift are laid over whatever map there is.
            Source::Raster(raster) if matches!(params.role, Role::Elevation | Role::Land) => {
                Frame::new(raster, params).placement(&ground.grid, params.role == Role::Elevation)
            }
            _ => None,
        };
        placement.map_or(ground.clone(), |placement| Ground {
            grid: ground.grid,
            placement: placement.into(),
        })
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let grid = cx.grid;
        let mut values = match (&*params.file.source, params.role) {
            (Source::World(world), Role::Elevation) => {
                return Ok(Outputs(
                    world
                        .layers
                        .iter()
                        .map(|(info, value)| (info.name.into(), value.clone()))
                        .collect(),
                ));
            }
            (Source::Raster(raster), Role::Plates) => {
                return Ok(Outputs::of(
                    &PAINTED_PLATES,
                    paint::plates(grid, &Frame::new(raster, params))?,
                ));
            }
            (Source::Raster(raster), Role::Land) => {
                resample::onto(grid, &Frame::new(raster, params), &paint::land(raster))
            }
            (Source::Raster(raster), _) => in_metres(
                resample::onto(grid, &Frame::new(raster, params), &raster.values),
                raster,
                params,
            ),
            (Source::World(world), role) => {
                let heights = blur::interpolate(
                    &Grid::new(world.grid),
                    heights_of(world).unwrap_or_default(),
                    grid,
                );
                grid.map(|cell| {
                    if role == Role::Land { f32::from(heights[cell] > 0.0) } else { heights[cell] }
                })
            }
            (Source::Curve(_), _) => unreachable!("`check` refuses it"),
        };
        let known = |cell: usize| if values[cell].is_nan() { 0.0 } else { values[cell] };
        match params.role {
            Role::Land => Ok(Outputs::of(
                &LAND_MASK,
                grid.map(|cell| (f32::from(params.invert) - known(cell)).abs()),
            )),
            Role::Uplift => {
                let so_far = inputs.optional(&UPLIFT);
                Ok(Outputs::of(
                    &UPLIFT,
                    grid.map(|cell| known(cell) + so_far.map_or(0.0, |uplift| uplift[cell])),
                ))
            }
            _ if values.iter().all(|value| value.is_nan()) => Err(Error::unsuitable(
                "no hex lies on the file's data",
                "leave the grid out, or use a finer spacing",
            )),
            _ => {
                let missing = grid.map(|cell| u32::from(values[cell].is_nan()));
                voids::fill(grid, &mut values);
                Ok(Outputs::of(&ELEVATION, values).and(&NODATA, missing))
            }
        }
    }
}

fn has_voids(raster: &Raster) -> bool {
    raster.values.iter().any(|value| value.is_nan())
}

fn heights_of(world: &SavedWorld) -> Option<&[f32]> {
    match world.layers.iter().find(|layer| layer.0.name == ELEVATION.info.name)? {
        (_, Value::Reals(heights)) => Some(heights),
        _ => None,
    }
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
