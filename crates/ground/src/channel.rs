//! A short stretch of a stream's bed. Each level halves those that it is handed, and bends them a little.
//!
//! The ends of a channel stay where they are at every finer level, and its bed never rises. So a
//! river keeps its course, and meets its tributaries, whichever tiles hold them.

use glam::{DVec3, Vec3};
use hexterra_grid::Surface;
use hexterra_kernels::hash;
use hexterra_kernels::shape::{lerp, ramp};

use crate::rain::Source;

/// A channel is at most this many cells long.
pub const LONGEST_CHANNEL: f32 = 1.6;
/// Widths are rounded up to one of four in each doubling, by clearing these bits.
const FINER_THAN_A_CLASS: u32 = (1 << 21) - 1;
/// The length of one bend of a meander, in widths: half a wave (Leopold and Wolman 1960).
const BEND: f32 = 6.5;
/// A channel shorter than the second of these many bends wanders less, and below the first not at all.
const WANDERING: [f32; 2] = [0.5, 2.0];
/// Streams meander on gradients below the first of these, and not above the second.
const MEANDERING: [f32; 2] = [0.001, 0.006];
/// The deviation of a new middle from the old line, as a share of its length.
const WANDER: f32 = 0.15;
/// The most that a meander's ends turn from its valley, in radians.
const SWING: f32 = 1.25;
/// How far they do turn changes wholly within about so many metres.
const WHIM: f64 = 150.0;

/// One end of a stretch of stream.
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
pub struct Channel {
    /// Its upper end.
    pub from: End,
    /// Its lower end, which is the upper end of another unless the water stops there.
    pub to: End,
    /// The land that it drains, in square kilometres.
    pub area: f32,
    /// From bank to bank in metres, or 0 while it is too narrow to shape the ground.
    pub width: f32,
    pub source: Source,
    /// The same in every tile. Its lowest bit says to which side it swings, if it meanders.
    pub id: u64,
}

impl Channel {
    /// The same, made to hold so many metres of `water` among cells of this size.
    pub fn holding(self, water: f32, cell: f32) -> Self {
        let width = f32::from_bits((water.to_bits() + FINER_THAN_A_CLASS) & !FINER_THAN_A_CLASS);
        let bends = WANDERING[1] * BEND * width > LONGEST_CHANNEL * cell;
        Self { width: if bends { width } else { 0.0 }, ..self }
    }

    /// All of it, as bits.
    pub fn words(&self) -> [u64; 13] {
        let Self { from, to, area, width, source: Source { hex, role }, id } = *self;
        let pair = |low: f32, high: f32| u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32;
        let mut words = [0; 13];
        for (words, End { point, heading, bed }) in words.chunks_mut(5).zip([from, to]) {
            words[..3].copy_from_slice(&point.to_array().map(f64::to_bits));
            words[3..].copy_from_slice(&[pair(heading.x, heading.y), pair(heading.z, bed)]);
        }
        words[10..].copy_from_slice(&[pair(area, width), u64::from(hex) << 2 | role as u64, id]);
        words
    }

    fn length(&self) -> f32 {
        (self.to.point - self.from.point).as_vec3().length()
    }

    /// Its fall over its length.
    pub fn gradient(&self) -> f32 {
        (self.from.bed - self.to.bed) / self.length().max(f32::MIN_POSITIVE)
    }

    /// Adds to `pieces` its parts of at most `longest` metres. A river much wider than that is smooth
    /// enough with longer ones. `winding` scales every bend.
    pub fn divide(self, surface: &Surface, longest: f32, winding: f32, pieces: &mut Vec<Self>) {
        if self.length() <= longest.max(self.width / 2.0) {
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
        let bends = length / (BEND * self.width);
        let freedom = ramp(MEANDERING[1], MEANDERING[0], gradient);

        let mut wander = WANDER * ramp(WANDERING[0], WANDERING[1], bends) / (1.0 + 3.0 * gradient);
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

/// From 0 to 1, about evenly. It is no hash, so that a point which moves a little keeps its luck.
fn whim(point: DVec3) -> f32 {
    let zigzag = |along: f64| (along - 2.0 * (0.5 * along).round()).abs();
    zigzag((point / WHIM).to_array().map(zigzag).iter().sum()) as f32
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;

    use super::*;
    use crate::rain::Role;

    fn course(id: u64, width: f32, cell: f32) -> Vec<DVec3> {
        let end = |x: f64, bed: f32| End { point: DVec3::X * x, heading: Vec3::X, bed };
        let source = Source { hex: 0, role: Role::River };
        let river =
            Channel { from: end(0.0, 11.0), to: end(8e3, 10.0), area: 1e4, width, source, id };
        let mut pieces = Vec::new();
        let surface = GridSpec::flat(100, 100, 1e3).surface();
        river.divide(&surface, LONGEST_CHANNEL * cell, 1.0, &mut pieces);
        pieces.iter().map(|piece| piece.to.point).collect()
    }

    fn width(water: f32, cell: f32) -> f32 {
        let end = End { point: DVec3::ZERO, heading: Vec3::X, bed: 0.0 };
        let source = Source { hex: 0, role: Role::River };
        let dry = Channel { from: end, to: end, area: 1.0, width: 0.0, source, id: 0 };
        dry.holding(water, cell).width
    }

    #[test]
    fn a_channel_holds_its_water_and_a_little_more_mostly_leaves_it_as_it_is() {
        let waters =
            Vec::from_iter(std::iter::successors(Some(10.0), |w| Some(w * 1.001)).take(5000));
        let widths = Vec::from_iter(waters.iter().map(|&water| width(water, 10.0)));
        assert!(waters.iter().zip(&widths).all(|(&water, it)| (water..1.25 * water).contains(it)));
        assert!(100 * widths.windows(2).filter(|pair| pair[0] != pair[1]).count() < widths.len());
    }

    #[test]
    fn a_width_counts_from_the_first_level_at_which_it_changes_a_course() {
        let mut counted = 0;
        for cell in (0..60).map(|step| 100.0 + 30.0 * step as f32) {
            let width = width(80.0, cell);
            assert_eq!(course(7, width, cell), course(7, 80.0, cell), "{cell}");
            counted += usize::from(width > 0.0);
        }
        assert_eq!(counted, 19);
        assert_ne!(course(7, 0.0, 100.0), course(7, 80.0, 100.0));
    }
}
