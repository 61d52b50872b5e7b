//! The worn ranges of past collisions: along the history's sutures, and at random where it has too few.
//! Lengths are in kilometres, heights in metres and ages in millions of years.

use std::f64::consts::TAU;
use std::ops::Range;

use hexterra_grid::{DVec2, DVec3};
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{bump, lerp};
use hexterra_kernels::sort;
use hexterra_stage::Random;
use hexterra_tectonics::Suture;

use crate::bearing::Bearing;
use crate::faults::Tectonics;
use crate::forces::{Forces, PatchForces};
use crate::grain::{self, Grain};
use crate::line::{BEAD_GAP, Bead, Line, smoothed};
use crate::place::{Noises, Patch};
use crate::profile::{Between, Onset, Waves};

/// No old range shapes the ground farther off than this.
const REACH: f64 = 800.0;
/// The share by which its ridges change its height, and the height at which it is wholly rugged.
const RIDGES: f32 = 0.6;
const WHOLLY_RUGGED: f32 = 2600.0;
/// Its sides are steeper than a plain swell's, by this share.
const SHOULDERS: f32 = 0.25;
/// The plain beside it, by half-widths from its crest, and how far that buries other hills.
const FORELAND: [f32; 2] = [1.3, 0.9];
const FORELAND_BURIAL: f32 = 0.4;

/// A suture's range wears from the Alps' height to the Urals', and has lost half of the difference at that age.
const HEIGHT: Between = Between(950.0, 3300.0);
const HALF_WORN: f32 = 55.0;
/// From the Pyrenees to the Appalachians with their plateaus, by the collision's shortening.
const HALF_WIDTH: Between = Between(200.0, 520.0);
const SHORTENING: Onset = Onset(0.0, 900.0);
/// Along a suture, the noise below which its range lies buried, as the Variscan does under Paris.
const EXPOSURE: Waves = Waves { longest: 3400.0, gain: 0.62 };
const EXPOSED: Onset = Onset(-0.9, 1.3);
/// Its course is smoothed over this length, and one with fewer stitches leaves no range.
const SMOOTHING: f32 = 650.0;
const FEWEST_STITCHES: usize = 6;

/// A range that no suture explains, from the Timan Ridge to the Appalachians.
const LENGTHS: Range<f64> = 1300.0..3800.0;
const HEIGHTS: Range<f64> = 450.0..1500.0;
const HALF_WIDTHS: Range<f64> = 130.0..360.0;
/// It starts at least so far inland. Oceans reopen along old sutures, so within the second it runs beside the coast.
const INLAND: [f32; 2] = [150.0, 700.0];
const PLACES_TRIED: usize = 40;
const COAST_PROBE: f64 = 300.0;
/// The radians by which it bends from bead to bead, and its size against its usual. Each keeps a share of the last.
const BEND: Range<f64> = -0.3..0.3;
const SWELLING: Range<f64> = -0.1..2.1;
const PERSISTENCE: f64 = 0.83;
/// Where it is lowest it has this share of its width. It tapers within that share of its length from its middle.
const NARROWEST: f32 = 0.3;
const TAPER: f32 = 0.62;

/// Their beads' traits are height and half-width.
pub struct OldRanges(Vec<Line<2>>);

impl OldRanges {
    /// `count` is for a world of Earth's size. The youngest sutures come first.
    pub fn new(tectonics: &Tectonics<'_>, noises: &Noises, count: u32) -> Self {
        let count = tectonics.as_dense_as_on_earth(count);
        let mut sutures =
            Vec::from_iter(tectonics.history.iter().flat_map(|history| &history.sutures));
        sutures.retain(|suture| suture.age > 0.0 && suture.stitches.len() >= FEWEST_STITCHES);
        sort::by(&mut sutures, |suture| suture.age.into());
        let exposure = Noise::broad(noises.seed.key("exposure"), EXPOSURE.longest, EXPOSURE.gain);
        let range = |index: usize| match sutures.get(index) {
            Some(suture) => Some(along_suture(tectonics, suture, &exposure)),
            None => at_random(tectonics, &mut noises.seed.stream("old range", index)),
        };
        Self((0..count).filter_map(range).collect())
    }

    /// Adds them to the forces on each place of `patch`.
    pub fn raise(&self, patch: &Patch, grain: &Grain, forces: &mut PatchForces) {
        for bearings in self.0.iter().filter_map(|line| line.bearings(patch, REACH)) {
            let belt = grain.belt(patch, &bearings.foot, &bearings.across);
            for place in patch.places() {
                let bearing = bearings.get(place.index);
                forces.change(place.index, |forces| raise(&bearing, || belt.ridges(place), forces));
            }
        }
    }
}

fn raise(bearing: &Bearing<2>, ridges: impl Fn() -> f32, forces: &mut Forces) {
    let [height, half_width] = bearing.traits;
    let across = bearing.across / half_width.max(1.0);
    let load = bearing.beside * (height / HEIGHT.0).min(1.0);
    forces.bury(
        FORELAND_BURIAL
            * load
            * bump(FORELAND[0], FORELAND[1], across)
            * Onset(0.5, 1.0).at(across),
    );
    let swell = bump(0.0, 1.0, across);
    let body = bearing.beside * lerp(swell, swell.sqrt(), SHOULDERS);
    if body > 0.0 {
        let ridges = ridges();
        forces.old_ranges.add(height * body * (1.0 + RIDGES * ridges));
        forces.folded = forces.folded.max(body * height / WHOLLY_RUGGED);
        forces.hardness += body * grain::hardness(ridges + 1.0);
    }
}

fn along_suture(tectonics: &Tectonics<'_>, suture: &Suture, exposure: &Noise) -> Line<2> {
    let fresh = HALF_WORN / (HALF_WORN + suture.age);
    let fresh = fresh * fresh.sqrt();
    let stitches = suture.stitches.iter().map(|stitch| {
        let point = tectonics.settle(stitch.up.as_dvec3());
        let exposed = lerp(EXPOSED.at(exposure.at(point)), 1.0, fresh);
        let half_width = HALF_WIDTH.at(SHORTENING.at(stitch.shortening));
        Bead {
            point,
            normal: stitch.across.as_dvec3(),
            length: BEAD_GAP,
            traits: [HEIGHT.at(fresh) * exposed, half_width * lerp(NARROWEST, 1.0, exposed)],
        }
    });
    let mut beads = smoothed(&Vec::from_iter(stitches), SMOOTHING);
    for bead in &mut beads {
        bead.point = tectonics.settle(bead.point);
        bead.normal = bead.normal.normalize_or_zero();
    }
    Line::new(&beads)
}

/// A gentle curve that starts on a continent, and may run out to sea.
fn at_random(tectonics: &Tectonics<'_>, random: &mut Random) -> Option<Line<2>> {
    let surface = tectonics.grid.surface();
    let places: [DVec3; PLACES_TRIED] =
        std::array::from_fn(|_| surface.spread(random.unit(), random.unit()) / tectonics.kilometre);
    let mut point = places.into_iter().find(|&point| tectonics.inland(point) > INLAND[0])?;
    let (x, y) = surface.up(point).any_orthonormal_pair();
    let bearing = DVec2::from_angle(random.unit() * TAU);
    let mut way = x * bearing.x + y * bearing.y;
    if tectonics.inland(point) < INLAND[1] {
        let inward = |way: DVec3| {
            f64::from(
                tectonics.inland(point + way * COAST_PROBE)
                    - tectonics.inland(point - way * COAST_PROBE),
            )
        };
        way = (x * inward(y) - y * inward(x)).normalize_or(way);
    }

    let count = (random.within(LENGTHS) / BEAD_GAP) as usize;
    let height = random.within(HEIGHTS) as f32;
    let half_width = random.within(HALF_WIDTHS) as f32;
    let mut bend = 0.0;
    let mut swelling = 1.0;
    let bead = |step: usize| {
        let up = surface.up(point);
        bend = PERSISTENCE * bend + (1.0 - PERSISTENCE) * random.within(BEND);
        swelling = PERSISTENCE * swelling + (1.0 - PERSISTENCE) * random.within(SWELLING);
        way = (way + up.cross(way) * bend).reject_from_normalized(up).normalize_or_zero();
        let size = swelling as f32 * bump(0.5, TAPER, step as f32 / count as f32).sqrt();
        let traits = [height * size, half_width * lerp(NARROWEST, 1.0, size)];
        let bead = Bead { point, normal: up.cross(way), length: BEAD_GAP, traits };
        point = tectonics.settle(point + way * BEAD_GAP);
        bead
    };
    Some(Line::new(&Vec::from_iter((0..count).map(bead))))
}
