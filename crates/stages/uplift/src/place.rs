//! Cells as the landforms see them, and the noise that is read at them.

use std::cell::{Cell, OnceCell};

use hexterra_grid::{Cluster, DVec3, Grid, Vec3};
use hexterra_kernels::noise::Noise;
use hexterra_stage::Seed;

use crate::profile::Waves;

/// A number for each cell of a [`Patch`].
pub type Values = [f32; Cluster::MAX_CELLS];
const MAX_FIELDS: usize = 18;

/// A cluster of cells. Noise is quicker to read for many at once, so the first cell to need a
/// field reads it for all. Lengths are in kilometres.
pub struct Patch {
    pub centre: DVec3,
    pub radius: f64,
    pub len: usize,
    /// By axis: the cells' positions, and the ground's normals.
    pub points: [Values; 3],
    ups: [Values; 3],
    fields: [OnceCell<Values>; MAX_FIELDS],
}

/// One cell of a patch.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub point: Vec3,
    pub up: Vec3,
    patch: &'a Patch,
    pub index: usize,
}

/// Noise over the ground.
pub struct Field {
    noise: Noise,
    slot: usize,
}

/// Makes noise whose wavelengths are in kilometres.
pub struct Noises {
    pub seed: Seed,
    /// The shortest wave that the grid resolves.
    finest: f64,
    fields: Cell<usize>,
}

impl Patch {
    /// `kilometre` is the metres in one kilometre of a landform.
    pub fn new(grid: &Grid, kilometre: f64, cluster: &Cluster) -> Self {
        let mut points = [[0.0; Cluster::MAX_CELLS]; 3];
        let mut ups = points;
        for (i, cell) in cluster.cells.clone().enumerate() {
            let point = grid.position(cell) * (1.0 / kilometre);
            (points[0][i], points[1][i], points[2][i]) = point.as_vec3().into();
            (ups[0][i], ups[1][i], ups[2][i]) = grid.surface().up(point).as_vec3().into();
        }
        let centre = cluster.centre / kilometre;
        let radius = cluster.radius / kilometre;
        Self { centre, radius, len: cluster.cells.len(), points, ups, fields: Default::default() }
    }

    pub fn places(&self) -> impl Iterator<Item = Place<'_>> {
        let vector = |[x, y, z]: &[Values; 3], i: usize| Vec3::new(x[i], y[i], z[i]);
        (0..self.len).map(move |index| Place {
            point: vector(&self.points, index),
            up: vector(&self.ups, index),
            patch: self,
            index,
        })
    }

    /// By axis, the points and the normals of the places that have these indices.
    #[inline]
    pub fn lanes<const N: usize>(&self, index: impl Fn(usize) -> usize) -> [[[f32; N]; 3]; 2] {
        let indices: [usize; N] = std::array::from_fn(index);
        [&self.points, &self.ups].map(|axes| axes.each_ref().map(|axis| indices.map(|i| axis[i])))
    }

    /// By axis, a `point` for each place.
    pub fn points_of(&self, point: impl Fn(Place<'_>) -> Vec3) -> [Values; 3] {
        let [mut x, mut y, mut z] = [[0.0; Cluster::MAX_CELLS]; 3];
        for place in self.places() {
            (x[place.index], y[place.index], z[place.index]) = point(place).into();
        }
        [x, y, z]
    }
}

impl Field {
    #[inline]
    pub fn at(&self, Place { patch, index, .. }: Place<'_>) -> f32 {
        patch.fields[self.slot].get_or_init(|| self.noise.at_each(&patch.points, patch.len))[index]
    }
}

impl Noises {
    pub fn new(seed: Seed, finest: f64) -> Self {
        Self { seed, finest, fields: Cell::new(0) }
    }

    /// Down to the grid's limit, to be read anywhere.
    pub fn free(&self, name: &str, Waves { longest, gain }: Waves) -> Noise {
        Noise::new(self.seed.key(name), longest, self.finest, gain)
    }

    /// Down to the grid's limit.
    pub fn detailed(&self, name: &str, waves: Waves) -> Field {
        self.field(self.free(name, waves))
    }

    /// The same on any grid.
    pub fn broad(&self, name: &str, Waves { longest, gain }: Waves) -> Field {
        self.field(Noise::broad(self.seed.key(name), longest, gain))
    }

    fn field(&self, noise: Noise) -> Field {
        Field { noise, slot: self.fields.replace(self.fields.get() + 1) }
    }
}
