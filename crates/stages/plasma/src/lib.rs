//! A midpoint-displacement fractal, as a start without tectonics.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! A coarse grid is interpolated onto one of half the spacing, and displaced, over and over.
//! Displacing the old points as well as the new (Voss 1985), and interpolating smoothly, leaves
//! none of the creases of the diamond-square algorithm.

use hexterra_grid::{Grid, range};
use hexterra_kernels::rank::quantile;
use hexterra_kernels::shape::ramp;
use hexterra_kernels::{blur, hash};
use hexterra_stage::{Context, Inputs, Length, Outputs, Ports, Result, Share, Stage, parameters};
use hexterra_terrain::ELEVATION;

/// How far an island's edges sink, in displacements of the coarsest level.
const EDGE_SINK: f32 = 8.0;

parameters! {
    /// See [`Plasma`].
    pub struct Params {
        /// The width of the largest features, as a share of the map's.
        size: Share = "25%", "0.1%" ..= "100%";
        /// How large each displacement is against the one before, at twice the spacing.
        roughness: Share = "48%", "0%" ..= "100%";
        /// From the lowest cell to the highest.
        relief: Length = "3000 m", "1 m" ..= "100 km";
        /// The share of the area above sea level.
        land: Share = "70%", "0%" ..= "100%";
        /// Whether a flat map sinks towards its open edges.
        island: bool = "false";
    }
}

/// The `plasma` stage.
pub struct Plasma;

impl Stage for Plasma {
    const NAME: &str = "plasma";
    const ABOUT: &str =
        "Makes fractal hills by midpoint displacement, as a start without tectonics.";
    const SEEDED: bool = true;
    const BYTES_PER_CELL: u32 = 36;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports { reads: vec![], writes: vec![ELEVATION.output()] }
    }

    fn run(params: &Params, _: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let (grid, width) = (cx.grid, cx.grid.surface().area().sqrt());
        let mut heights =
            fractal(params.size.fraction * width, params.roughness.fraction as f32, cx)?;
        if params.island {
            let sunk = |cell| ramp(0.2, 1.4, grid.surface().remoteness(grid.position(cell)));
            heights = grid.map(|cell| heights[cell] - EDGE_SINK * sunk(cell));
        }
        let (lowest, highest) = range(&heights);
        let scale = params.relief.metres as f32 / (highest - lowest).max(f32::EPSILON);
        let sea_level = match params.land.fraction {
            1.0 => lowest - 1e-3 * (highest - lowest),
            land => quantile(grid, &heights, 1.0 - land),
        };
        Ok(Outputs::of(&ELEVATION, grid.map(|cell| (heights[cell] - sea_level) * scale)))
    }
}

/// The levels depend on the map and not on its spacing, so a finer grid only adds to them.
fn fractal(coarsest: f64, roughness: f32, cx: &Context<'_>) -> Result<Vec<f32>> {
    let halvings =
        std::iter::successors(Some(coarsest.max(cx.grid.spacing())), |spacing| Some(spacing / 2.0));
    let spacings: Vec<f64> = halvings.take_while(|&spacing| spacing >= cx.grid.spacing()).collect();
    let (mut so_far, mut amplitude): (Option<(Grid, Vec<f32>)>, f32) = (None, 1.0);
    for (level, &spacing) in spacings.iter().enumerate() {
        cx.progress(level as u32, spacings.len() as u32)?;
        let grid = Grid::new(cx.grid.spec().with_spacing(spacing));
        let key = cx.seed.stream("level", level).word();
        let smooth = so_far.map_or(vec![0.0; grid.cells()], |(coarse, heights)| {
            blur::interpolate(&coarse, &heights, &grid)
        });
        let displaced = grid.map(|cell| smooth[cell] + amplitude * hash::normal(key, cell as u64));
        (so_far, amplitude) = (Some((grid, displaced)), amplitude * roughness);
    }
    let (finest, heights) = so_far.expect("there is at least one level");
    Ok(blur::interpolate(&finest, &heights, cx.grid))
}
