//! Puts a world on the climate's globe, and takes the results back. A flat map is laid on a globe of
//! sea, at its latitudes.

use hexterra_grid::{Bounds, DVec2, Grid, GridSpec, ROW_PITCH, Surface, Triangle};
use hexterra_kernels::blur;

use crate::Params;
use crate::globe::{Globe, RADIUS};

/// On Earth these are 240 km apart.
const GLOBE_CELLS: f64 = 10_000.0;
const FLAT_CELLS: f64 = 1500.0;
/// On a coarse world, a cell is at least this many of the world's hexes across.
const LEAST_HEXES: f64 = 2.0;
/// A flat map that spans fewer degrees than this is lost in the sea, so a globe of so many cells serves.
const SMALL_MAP: f64 = 5.0;
const CELLS_ROUND_A_SMALL_MAP: f64 = 2500.0;
const METRES_PER_DEGREE: f64 = 111_195.0;
const USUAL_LATITUDE: f64 = 45.0;
/// A flat map that does not wrap leaves some ocean beside it.
const WIDEST_MAP: f64 = 300.0;

/// How the grid that holds a world's climate lies on the globe.
pub struct Setting {
    pub grid: GridSpec,
    /// For each cell of a flat grid.
    triangles: Option<Vec<Triangle>>,
}

impl Setting {
    /// `placed` are the latitudes of a flat map's edges, if its file gave them.
    pub fn new(
        world: &Grid,
        elevation: &[f32],
        placed: Option<[f64; 2]>,
        params: &Params,
    ) -> (Self, Globe) {
        let surface = world.surface();
        let is_globe = matches!(surface, Surface::Sphere { .. });
        let spacing = spacing_for(surface.area(), if is_globe { GLOBE_CELLS } else { FLAT_CELLS });
        let coarse =
            Grid::new(world.spec().with_spacing(spacing.max(LEAST_HEXES * world.spacing())));
        let fine = [
            world.map(|cell| f32::from(elevation[cell] > 0.0)),
            world.map(|cell| elevation[cell].max(0.0)),
        ];
        let [land, height] = blur::average(world, [&fine[0], &fine[1]], &coarse);
        if is_globe {
            return (
                Self { grid: coarse.spec(), triangles: None },
                Globe::new(coarse, land, &height),
            );
        }

        let degrees = degrees(surface, placed, params);
        let cells = if degrees.size().max_element() < SMALL_MAP {
            CELLS_ROUND_A_SMALL_MAP
        } else {
            GLOBE_CELLS
        };
        let earth = GridSpec::globe(1e3 * RADIUS, 1e6);
        let grid = Grid::new(earth.with_spacing(spacing_for(earth.surface().area(), cells)));
        let pasted = |layer: &[f32]| {
            grid.map(|cell| match grid.surface().to_map(grid.position(cell)) {
                place if degrees.holds(place) && degrees.size().min_element() > 0.0 => coarse
                    .locate(surface.point_at(degrees.carry(place, &surface.bounds())))
                    .blend(layer),
                _ => 0.0,
            })
        };
        let triangle = |cell: usize| {
            let place = surface.bounds().carry(surface.to_map(coarse.position(cell)), &degrees);
            grid.locate(grid.surface().point_at(DVec2::new(place.x, place.y.clamp(-90.0, 90.0))))
        };
        let triangles = Some((0..coarse.cells()).map(triangle).collect());
        let [land, height] = [pasted(&land), pasted(&height)];
        (Self { grid: coarse.spec(), triangles }, Globe::new(grid, land, &height))
    }

    /// The `value` of the globe's cells, for a `cell` of the world's coarse grid.
    pub fn read(&self, cell: usize, value: impl Fn(usize) -> f32) -> f32 {
        let Some(triangles) = &self.triangles else { return value(cell) };
        let Triangle { cells, weights, .. } = triangles[cell];
        cells.into_iter().zip(weights).map(|(corner, weight)| weight * value(corner)).sum()
    }
}

fn spacing_for(area: f64, cells: f64) -> f64 {
    (area / cells / ROW_PITCH).sqrt()
}

/// Where a flat map lies on the globe.
fn degrees(surface: &Surface, placed: Option<[f64; 2]>, params: &Params) -> Bounds {
    let size = surface.bounds().size();
    let span = size.y / METRES_PER_DEGREE;
    let [south, north] =
        match [params.south, params.north].map(|edge| edge.map(|angle| angle.degrees)) {
            [Some(south), north] => [south, north.unwrap_or(south + span)],
            [None, Some(north)] => [north - span, north],
            [None, None] => {
                placed.unwrap_or([USUAL_LATITUDE - span / 2.0, USUAL_LATITUDE + span / 2.0])
            }
        };
    let narrowing = libm::cos(south.midpoint(north).to_radians()).abs();
    let width = match surface.wraps() {
        true => 360.0,
        false => ((north - south) * size.x / size.y / narrowing).min(WIDEST_MAP),
    };
    Bounds { west: -width / 2.0, south, east: width / 2.0, north }
}
