//! The world as the atmosphere sees it: a coarse grid of land, sea and mean heights.

use hexterra_grid::{Grid, ROW_PITCH, Surface};
use hexterra_kernels::blur;

use crate::{Params, Spin};

/// On Earth these are 200 km apart.
const GLOBE_CELLS: f64 = 15_000.0;
const FLAT_CELLS: f64 = 1500.0;
/// On a coarse world, a cell is at least this many of the world's hexes across.
const LEAST_HEXES: f64 = 2.0;
const METRES_PER_DEGREE: f64 = 111_195.0;

pub struct Terrain {
    pub grid: Grid,
    /// In degrees.
    pub latitude: Vec<f32>,
    /// The share of each cell.
    pub land: Vec<f32>,
    /// The share of land within about 1000 km.
    pub landmass: Vec<f32>,
    /// In metres, with the sea as 0.
    pub height: Vec<f32>,
    /// Each cell's neighbours, and the unit vector east and north to each.
    pub sides: Vec<[(usize, [f32; 2]); 6]>,
    /// 1 if the ground turns east, and otherwise -1.
    pub spin: f32,
}

impl Terrain {
    /// `placed` are the latitudes of a flat map's edges, if its file gave them.
    pub fn new(world: &Grid, elevation: &[f32], placed: Option<[f64; 2]>, params: &Params) -> Self {
        let surface = world.surface();
        let on_globe = matches!(surface, Surface::Sphere { .. });
        let cells = if on_globe { GLOBE_CELLS } else { FLAT_CELLS };
        let grid = Grid::new(world.spec().with_spacing(
            (surface.area() / cells / ROW_PITCH).sqrt().max(LEAST_HEXES * world.spacing()),
        ));

        let whole = surface.bounds();
        let span = whole.size().y / METRES_PER_DEGREE;
        let (south, north) =
            match [params.south, params.north].map(|edge| edge.map(|angle| angle.degrees)) {
                _ if on_globe => (-90.0, 90.0),
                [Some(south), north] => (south, north.unwrap_or(south + span)),
                [None, Some(north)] => (north - span, north),
                [None, None] => placed.unwrap_or([45.0 - span / 2.0, 45.0 + span / 2.0]).into(),
            };
        let latitude = grid.map(|cell| {
            let share =
                (grid.surface().to_map(grid.position(cell)).y - whole.south) / whole.size().y;
            (south + (north - south) * share).clamp(-90.0, 90.0) as f32
        });
        let sides = grid.map(|cell| {
            let (point, (east, north)) =
                (grid.position(cell), grid.surface().compass(grid.position(cell)));
            grid.ring(cell).map(|other| {
                let way = (grid.position(other) - point).normalize_or_zero();
                (other, [way.dot(east) as f32, way.dot(north) as f32])
            })
        });
        let fine = [
            world.map(|cell| f32::from(elevation[cell] > 0.0)),
            world.map(|cell| elevation[cell].max(0.0)),
        ];
        let [land, height] = blur::average(world, [&fine[0], &fine[1]], &grid);
        let landmass = blur::gaussian(&grid, &land, 9.5e5);
        Self {
            landmass,
            grid,
            latitude,
            land,
            height,
            sides,
            spin: if params.spin == Spin::East { 1.0 } else { -1.0 },
        }
    }

    /// Between cells, in kilometres.
    pub fn spacing(&self) -> f32 {
        self.grid.spacing() as f32 / 1000.0
    }

    /// The rise of `layer` over a kilometre to the east, and to the north.
    #[inline]
    pub fn gradient(&self, layer: &[f32], cell: usize) -> [f32; 2] {
        let mut rises = [0.0; 2];
        for (other, way) in self.sides[cell] {
            let rise = layer[other] - layer[cell];
            rises = [rises[0] + rise * way[0], rises[1] + rise * way[1]];
        }
        rises.map(|rise| rise / (3.0 * self.spacing()))
    }
}
