//! Cells as the landforms see them, and the noise that is read at them.

use std::array::from_fn;
use std::cell::{Cell, OnceCell};

use hexterra_grid::{Cluster, DVec3, Grid, Vec3, widest};
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::lerp;
use hexterra_stage::Seed;

use crate::profile::Waves;

/// A number for each cell of a [`Patch`].
pub type Values = [f32; Cluster::MAX_CELLS];
/// Places that are worked on together.
pub const ABREAST: usize = 8;
const MAX_FIELDS: usize = 18;

/// A cluster of cells. Noise is quicker to read for many at once, so the first cell to need a
/// field reads it for all. Lengths are in kilometres.
pub struct Patch {
    pub centre: DVec3,
    pub radius: f64,
    pub len: usize,
    /// By axis: the cells' positions, and the ground's normals. The last fills the spare room.
    pub points: [Values; 3],
    pub ups: [Values; 3],
    samples: OnceCell<[[[f32; ABREAST]; 3]; 2]>,
    fields: [OnceCell<Values>; MAX_FIELDS],
}

/// One cell of a patch.
#[derive(Clone, Copy)]
pub struct Place<'a> {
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
        let len = cluster.cells.len();
        for i in 0..len.next_multiple_of(ABREAST) {
            let point = grid.position(cluster.cells.start + i.min(len - 1)) * (1.0 / kilometre);
            (points[0][i], points[1][i], points[2][i]) = point.as_vec3().into();
            (ups[0][i], ups[1][i], ups[2][i]) = grid.surface().up(point).as_vec3().into();
        }
        let centre = cluster.centre / kilometre;
        let radius = cluster.radius / kilometre;
        Self {
            centre,
            radius,
            len,
            points,
            ups,
            samples: OnceCell::new(),
            fields: Default::default(),
        }
    }

    pub fn places(&self) -> impl Iterator<Item = Place<'_>> {
        (0..self.len).map(move |index| Place { patch: self, index })
    }

    /// `N` numbers for each place, from its index. They are worked out on vectors if that takes no
    /// branch, and so for a few spare places too.
    #[inline(always)]
    pub fn each<const N: usize>(&self, numbers: impl Fn(usize) -> [f32; N]) -> [Values; N] {
        let groups = self.len.div_ceil(ABREAST);
        widest(
            #[inline(always)]
            move || {
                let mut all = [[0.0; Cluster::MAX_CELLS]; N];
                for group in 0..groups.min(Cluster::MAX_CELLS / ABREAST) {
                    for lane in 0..ABREAST {
                        let i = group * ABREAST + lane;
                        let numbers = numbers(i);
                        for index in 0..N {
                            all[index][i] = numbers[index];
                        }
                    }
                }
                all
            },
        )
    }

    /// Whether any place's value passes `test`.
    #[inline(always)]
    pub fn any(&self, values: &Values, test: impl Fn(f32) -> bool) -> bool {
        values[..self.len].iter().fold(false, |any, &value| any | test(value))
    }

    /// By axis, the points and the normals of the places from `first` on.
    #[inline]
    pub fn lanes(&self, first: usize) -> [[[f32; ABREAST]; 3]; 2] {
        let lanes = |values: &Values| values.as_chunks().0[first / ABREAST];
        [&self.points, &self.ups].map(|axes| axes.each_ref().map(lanes))
    }

    /// The same at even steps from the first place to the last, of two or more.
    #[inline]
    pub fn samples(&self) -> [[[f32; ABREAST]; 3]; 2] {
        *self.samples.get_or_init(|| {
            let sample = |values: &Values, sample: usize| {
                let along = (sample * (self.len - 1)) as f32 / (ABREAST - 1) as f32;
                let before = (along as usize).min(self.len - 2);
                lerp(values[before], values[before + 1], along - before as f32)
            };
            let samples = |values: &Values| from_fn(|index| sample(values, index));
            [&self.points, &self.ups].map(|axes| axes.each_ref().map(samples))
        })
    }
}

/// One of some vectors that are given by axis.
#[inline(always)]
pub fn vector<const COUNT: usize>([x, y, z]: &[[f32; COUNT]; 3], i: usize) -> Vec3 {
    Vec3::new(x[i], y[i], z[i])
}

/// `glam` takes its roots from `libm`, whose call does not vectorise.
#[inline(always)]
pub fn length(vector: Vec3) -> f32 {
    vector.length_squared().sqrt()
}

impl Field {
    #[inline]
    pub fn over<'a>(&self, patch: &'a Patch) -> &'a Values {
        patch.fields[self.slot].get_or_init(|| self.noise.at_each(&patch.points, patch.len))
    }

    #[inline]
    pub fn at(&self, place: Place<'_>) -> f32 {
        self.over(place.patch)[place.index]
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
