//! A short stretch of a stream. Each level halves those that it is handed, and bends them a little.
//!
//! The ends of a reach stay where they are at every finer level, and its bed never rises. So a
//! river keeps its course, and meets its tributaries, whichever tiles hold them.

use glam::{DVec3, Vec3};
use hexterra_grid::Surface;
use hexterra_kernels::hash;
use hexterra_kernels::shape::{lerp, ramp};

/// A channel's width in metres, over the root of its mean discharge (Moody and Troutman 2002).
const WIDTH_PER_ROOT_DISCHARGE: f32 = 7.2;
/// The length of one bend of a meander, in widths: half a wave (Leopold and Wolman 1960).
const BEND: f32 = 6.5;
/// Streams meander on gradients below the first of these, and not above the second.
const MEANDERING: [f32; 2] = [0.001, 0.006];
/// The deviation of a new middle from the old line, as a share of its length.
const WANDER: f32 = 0.15;
/// The most that a meander's ends turn from its valley, in radians.
const SWING: f32 = 1.25;
/// How far they do turn changes wholly within about so many metres.
const WHIM: f64 = 150.0;

/// One end of a reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct End {
    /// On the surface.
    pub point: DVec3,
    /// The way that the water goes, as a unit vector.
    pub heading: Vec3,
    /// The height of the water, in metres.
    pub bed: f32,
}

/// See the module's header.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    /// Its upper end.
    pub from: End,
    /// Its lower end, which is the upper end of another unless the water stops there.
    pub to: End,
    /// The land that it drains, in square kilometres.
    pub area: f32,
    /// In cubic metres a second.
    pub discharge: f32,
    /// The same in every tile. Its lowest bit says to which side it swings, if it meanders.
    pub(crate) id: u64,
}

impl Reach {
    /// From bank to bank, in metres.
    pub fn width(&self) -> f32 {
        WIDTH_PER_ROOT_DISCHARGE * self.discharge.sqrt()
    }

    pub(crate) fn length(&self) -> f32 {
        (self.to.point - self.from.point).as_vec3().length()
    }

    /// Its fall over its length.
    pub(crate) fn gradient(&self) -> f32 {
        (self.from.bed - self.to.bed) / self.length().max(f32::MIN_POSITIVE)
    }

    /// Adds to `pieces` its parts of at most `longest` metres. A river much wider than that is smooth
    /// enough with longer ones. `winding` scales every bend.
    pub(crate) fn divide(
        self,
        surface: &Surface,
        longest: f32,
        winding: f32,
        pieces: &mut Vec<Self>,
    ) {
        if self.length() <= longest.max(self.width() / 2.0) {
            return pieces.push(self);
        }
        for half in self.halves(surface, winding) {
            half.divide(surface, longest, winding, pieces);
        }
    }

    fn halves(mut self, surface: &Surface, winding: f32) -> [Self; 2] {
        let chord = (self.to.point - self.from.point).as_vec3();
        let length = chord.length();
        let up = surface.up(self.from.point).as_vec3();
        let gradient = self.gradient();
        let bends = length / (BEND * self.width());
        let freedom = ramp(MEANDERING[1], MEANDERING[0], gradient);

        let mut wander = WANDER * ramp(0.5, 2.0, bends) / (1.0 + 3.0 * gradient);
        // Neighbours swing to opposite sides, so the headings that they share turn alike.
        if (0.7..1.45).contains(&bends) && freedom > 0.0 {
            let side = if self.id & 1 == 0 { 1.0 } else { -1.0 };
            for (end, side) in [(&mut self.from, side), (&mut self.to, -side)] {
                let luck = 0.3 + 0.9 * whim(end.point);
                let (sin, cos) = libm::sincosf(side * (SWING * luck * freedom * winding).min(1.5));
                end.heading = end.heading * cos + up.cross(end.heading) * sin;
            }
            wander = WANDER;
        }
        let [first, last] = [self.from.heading, self.to.heading];
        // A circle's arc is longer than its chord, the more so the more it turns.
        let stride = length * 2.0 / (1.0 + 0.5 * (first + last).dot(chord).max(0.0) / length);
        let aside = up.cross(chord) * (winding * wander * hash::normal(self.id, 0));
        let offset = 0.5 * chord + (first - last) * (stride / 8.0) + aside;
        let middle = End {
            point: surface.settle(self.from.point + offset.as_dvec3()),
            heading: (1.5 * chord - (first + last) * (stride / 4.0)).normalize_or(first),
            bed: lerp(self.from.bed, self.to.bed, 0.35 + 0.3 * hash::unit(self.id, 1)),
        };
        let id = hash::mix(self.id, 2);
        [Self { to: middle, id: id & !1, ..self }, Self { from: middle, id: id | 1, ..self }]
    }
}

/// From 0 to 1, about evenly. It is no hash, since a stroke anywhere changes every river's water a
/// little, and so moves these points a little.
fn whim(point: DVec3) -> f32 {
    let zigzag = |along: f64| (along - 2.0 * (0.5 * along).round()).abs();
    zigzag((point / WHIM).to_array().map(zigzag).iter().sum()) as f32
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;

    use super::*;

    #[test]
    fn a_little_more_water_leaves_the_meanders_where_they_are() {
        let surface = GridSpec::flat(100, 100, 1e3).surface();
        let course = |id: u64, discharge: f32| {
            let end = |x: f64, bed: f32| End { point: DVec3::X * x, heading: Vec3::X, bed };
            let (from, to) = (end(0.0, 11.0), end(8e3, 10.0));
            let river = Reach { from, to, area: 1e4, discharge, id: hash::mix(id, 0) };
            let mut pieces = Vec::new();
            river.divide(&surface, 40.0, 1.0, &mut pieces);
            (river.width(), Vec::from_iter(pieces.iter().map(|piece| piece.to.point)))
        };
        let mut moved = 0;
        let mut all = 0;
        for id in 0..20 {
            let [(width, before), (_, after)] = [100.0, 101.0].map(|water| course(id, water));
            let is_astray = |point: &&DVec3| {
                before.iter().all(|old| old.distance(**point) > f64::from(width) / 4.0)
            };
            moved += after.iter().filter(is_astray).count();
            all += after.len();
        }
        assert!(50 * moved < all, "{moved} of {all}");
    }
}
