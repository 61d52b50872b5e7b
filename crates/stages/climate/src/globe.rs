//! The world as the air sees it: a coarse globe of Earth's size, with land, sea and mean heights.
//! Lengths are in kilometres, and a vector is its parts to the east and to the north.

use std::array::from_fn;

use hexterra_grid::{DVec3, Grid};

use crate::lanes::{Lanes, Months};

pub const RADIUS: f64 = 6371.0;

pub type Vector<const N: usize> = [Lanes<N>; 2];

pub struct Globe {
    pub grid: Grid,
    /// In degrees.
    pub latitude: Vec<f32>,
    pub longitude: Vec<f32>,
    /// The share of each cell.
    pub land: Vec<f32>,
    /// With the sea as 0.
    pub height: Vec<f32>,
    pub area: Vec<f32>,
    /// A pentagon's sixth has no length.
    pub sides: Vec<[Side; 6]>,
}

/// Where a cell meets another. A cell's sides close round it exactly, so a steady wind gathers nothing.
#[derive(Clone, Copy, Default)]
pub struct Side {
    pub other: u32,
    /// Outwards and as long as the side, by the cell's own compass and by the other's.
    pub normal: [[f32; 2]; 2],
    /// Its length over the distance between the two.
    pub breadth: f32,
}

impl Globe {
    /// `height` is in metres.
    pub fn new(grid: Grid, land: Vec<f32>, height: &[f32]) -> Self {
        let surface = grid.surface();
        let scale = RADIUS / grid.position(0).length();
        let points = grid.map(|cell| grid.position(cell) * scale);
        let compasses = grid.map(|cell| surface.compass(grid.position(cell)));
        let sides = grid.map(|cell| {
            let ring = Vec::from_iter(grid.neighbours(cell));
            from_fn(|side| {
                let Some(&other) = ring.get(side) else {
                    return Side { other: cell as u32, ..Side::default() };
                };
                let [before, after] =
                    [ring.len() - 1, 1].map(|step| points[ring[(side + step) % ring.len()]]);
                let across = points[other] - points[cell];
                // The side joins the middles of the two triangles.
                let normal =
                    ((after - before) / 3.0).cross((points[cell] + points[other]).normalize());
                let normal = normal * normal.dot(across).signum();
                let by = |(east, north): (DVec3, DVec3)| {
                    [normal.dot(east) as f32, normal.dot(north) as f32]
                };
                Side {
                    other: other as u32,
                    normal: [by(compasses[cell]), by(compasses[other])],
                    breadth: (normal.length() / across.length()) as f32,
                }
            })
        });
        let places = grid.map(|cell| surface.to_map(grid.position(cell)).as_vec2());
        Self {
            latitude: grid.map(|cell| places[cell].y),
            longitude: grid.map(|cell| places[cell].x),
            height: grid.map(|cell| height[cell] / 1000.0),
            area: grid.map(|cell| grid.area(cell) * (scale * scale) as f32),
            land,
            sides,
            grid,
        }
    }

    /// Between cells.
    pub fn spacing(&self) -> f32 {
        (self.grid.spacing() * RADIUS / self.grid.position(0).length()) as f32
    }

    /// A value for each cell and month.
    pub fn monthly(&self, value: impl Fn(usize, usize) -> f32 + Sync) -> Vec<Months> {
        self.grid.map(|cell| Lanes(from_fn(|month| value(cell, month))))
    }

    /// Over the whole surface.
    pub fn mean(&self, value: impl Fn(usize) -> f32 + Sync) -> f32 {
        (self.grid.integrate(|cell| value(cell).into()) / self.grid.surface().area()) as f32
    }

    /// The rise of `field` over a kilometre.
    #[inline]
    pub fn gradient<const N: usize>(
        &self,
        field: impl Fn(usize) -> Lanes<N>,
        cell: usize,
    ) -> Vector<N> {
        let own = field(cell);
        let mut rises = [Lanes::default(); 2];
        for side in &self.sides[cell] {
            let rise = field(side.other as usize) - own;
            rises = [0, 1].map(|axis| rises[axis] + rise * side.normal[0][axis]);
        }
        rises.map(|rise| rise * (0.5 / self.area[cell]))
    }

    /// The same for one number.
    pub fn slope(&self, field: &[f32], cell: usize) -> [f32; 2] {
        self.gradient(|cell| Lanes([field[cell]]), cell).map(|rise| rise[0])
    }

    /// The mean of `value` round each cell's circle of latitude, over the cells by their `weight`.
    pub fn zonal(&self, value: impl Fn(usize) -> f32, weight: impl Fn(usize) -> f32) -> Vec<f32> {
        let bands = (RADIUS as f32 * std::f32::consts::PI / self.spacing()).ceil();
        let between = |cell: usize| {
            let place = (self.latitude[cell] + 90.0) / 180.0 * bands;
            [(place as usize, 1.0 - place.fract()), (place as usize + 1, place.fract())]
        };
        let mut sums = vec![[0.0, f32::MIN_POSITIVE]; bands as usize + 2];
        for cell in 0..self.grid.cells() {
            for (band, share) in between(cell) {
                sums[band][0] += share * weight(cell) * value(cell);
                sums[band][1] += share * weight(cell);
            }
        }
        let of_cell = |cell: usize| {
            between(cell).iter().map(|&(band, share)| share * sums[band][0] / sums[band][1]).sum()
        };
        (0..self.grid.cells()).map(of_cell).collect()
    }
}

impl Side {
    /// What `flow` carries out through it.
    #[inline(always)]
    pub fn outflow<const N: usize>(&self, flow: &[Vector<N>], cell: usize) -> Lanes<N> {
        let through =
            |[east, north]: Vector<N>, normal: [f32; 2]| east * normal[0] + north * normal[1];
        (through(flow[cell], self.normal[0]) + through(flow[self.other as usize], self.normal[1]))
            * 0.5
    }
}
