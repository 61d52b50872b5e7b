//! The points at which worlds are measured: a golden spiral over an Earth-sized sphere, 50 km apart.

use std::f64::consts::{PI, TAU};
use std::ops::{Add, Mul};

use hexterra_grid::{DVec2, DVec3, parallel};
use hexterra_kernels::Mesh;

pub const COUNT: usize = 200_000;
const RADIUS: f64 = 6.371e6;
/// Of one station, in square kilometres.
pub const AREA_KM2: f64 = 4.0 * PI * RADIUS * RADIUS / 1e6 / COUNT as f64;

pub struct Stations {
    /// Longitude and latitude in degrees.
    pub places: Vec<DVec2>,
    points: Vec<DVec3>,
    /// Each station's six nearest.
    pub nearest: Vec<[u32; 6]>,
    /// Those that count a station among their nearest, without being among its own.
    one_sided: Vec<Vec<u32>>,
}

impl Stations {
    pub fn new() -> Self {
        let golden_angle = PI * (3.0 - 5.0_f64.sqrt());
        let spiral = |index: usize| {
            let z = 1.0 - (2 * index + 1) as f64 / COUNT as f64;
            let longitude = (index as f64 * golden_angle) % TAU - PI;
            let point = (DVec2::from_angle(longitude) * (1.0 - z * z).sqrt()).extend(z) * RADIUS;
            (
                DVec2::new(longitude, DVec2::new((1.0 - z * z).sqrt(), z).to_angle())
                    * (180.0 / PI),
                point,
            )
        };
        let (places, points): (Vec<_>, Vec<_>) =
            parallel::tabulate(COUNT, spiral).into_iter().unzip();

        // On such a spiral, neighbours' indices differ by a Fibonacci number, except at the poles.
        let steps = [1, 2, 3, 4, 5, 6, 7, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987, 1597];
        let six_nearest = |index: usize| {
            let candidates =
                steps.iter().flat_map(|&step| [index.wrapping_sub(step), index + step]);
            let mut candidates: Vec<(f64, usize)> = candidates
                .filter_map(|other| {
                    Some((points.get(other)?.distance_squared(points[index]), other))
                })
                .collect();
            candidates.select_nth_unstable_by(5, |a, b| a.0.total_cmp(&b.0));
            std::array::from_fn(|rank| candidates[rank].1 as u32)
        };
        let nearest: Vec<[u32; 6]> = parallel::tabulate(COUNT, six_nearest);
        let mut one_sided = vec![Vec::new(); COUNT];
        for (six, station) in nearest.iter().zip(0..) {
            let unrequited =
                six.iter().filter(|&&other| !nearest[other as usize].contains(&station));
            unrequited.for_each(|&other| one_sided[other as usize].push(station));
        }
        Self { places, points, nearest, one_sided }
    }

    /// Each pass gives a station the mean of itself and its nearest.
    pub fn smoothed<T>(&self, values: Vec<T>, passes: usize) -> Vec<T>
    where
        T: Copy + Default + Send + Sync + Add<Output = T> + Mul<f64, Output = T>,
    {
        (0..passes).fold(values, |values, _| {
            parallel::tabulate(COUNT, |station| {
                let around = self.nearest[station].iter().map(|&other| values[other as usize]);
                around.fold(values[station], T::add) * (1.0 / 7.0)
            })
        })
    }

    /// Two level directions at right angles.
    pub fn axes(&self, station: usize) -> [DVec3; 2] {
        self.points[station].normalize().any_orthonormal_pair().into()
    }

    /// Of the plane that best fits `values` at the station's nearest.
    pub fn gradient(&self, values: &[f64], station: usize) -> DVec3 {
        let [x, y] = self.axes(station);
        let (mut normal, mut rises) = (DVec3::ZERO, DVec2::ZERO);
        for other in self.nearest[station].map(|other| other as usize) {
            let offset = self.points[other] - self.points[station];
            let offset = DVec2::new(offset.dot(x), offset.dot(y));
            normal += (offset * offset).extend(offset.x * offset.y);
            rises += offset * (values[other] - values[station]);
        }
        let scaled = x * (normal.y * rises.x - normal.z * rises.y)
            + y * (normal.x * rises.y - normal.z * rises.x);
        scaled / (normal.x * normal.y - normal.z * normal.z)
    }
}

impl Mesh for Stations {
    fn cells(&self) -> usize {
        COUNT
    }

    fn spacing(&self) -> f64 {
        1000.0 * AREA_KM2.sqrt()
    }

    fn area(&self, _: usize) -> f32 {
        1e6 * AREA_KM2 as f32
    }

    fn position(&self, station: usize) -> DVec3 {
        self.points[station]
    }

    fn neighbours(&self, station: usize) -> impl Iterator<Item = usize> {
        self.nearest[station].iter().chain(&self.one_sided[station]).map(|&other| other as usize)
    }
}
