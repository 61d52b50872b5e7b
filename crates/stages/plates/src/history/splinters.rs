//! Slivers that begin to rift from a margin and are stranded: islands such as Madagascar and Japan,
//! and peninsulas such as Baja California, which swing out about one end.

use std::ops::Range;

use hexterra_grid::{DQuat, DVec3, parallel};
use hexterra_stage::Random;

use super::block::Block;
use super::course::{PRIME, Tick};
use super::drift::Fleet;
use super::sphere::{carrying, middle, uphill, way_along};

/// A splinter's length over its width.
const ELONGATION: Range<f64> = 1.5..5.0;
/// In kilometres: the sea that opens behind it.
const STRAIT: Range<f64> = 480.0..950.0;
const PENINSULAS: f64 = 0.3;
/// The tick at which it sets out, and for how many it moves.
const DEPARTURE: Range<f64> = 90.0..130.0;
const JOURNEY: Tick = 25;
const PLACES_TRIED: usize = 12;

/// How one moves against the block that it came from.
pub struct Splinter {
    pub host: usize,
    departure: Tick,
    /// The whole of its journey, as an Euler vector in the host's frame.
    journey: DVec3,
}

impl Splinter {
    /// From its own frame to its host's.
    pub fn turn_at(&self, tick: Tick) -> DQuat {
        let done = f64::from((tick - self.departure).clamp(0, JOURNEY)) / f64::from(JOURNEY);
        DQuat::from_scaled_axis(self.journey * done)
    }
}

/// Cuts splinters of these `sizes`, in cells, from the margins of the first `hosts` blocks of `fleet`.
pub fn strand(
    fleet: &mut Fleet<'_>,
    hosts: usize,
    sizes: &[f64],
    random: &mut Random,
) -> Vec<(Splinter, Block)> {
    let atlas = fleet.atlas;
    let margins: Vec<(usize, usize)> = (fleet.blocks[..hosts].iter().enumerate())
        .flat_map(|(host, block)| block.outline.iter().map(move |&cell| (host, cell)))
        .collect();
    if margins.is_empty() {
        return Vec::new();
    }
    let placed = fleet.all_placed(PRIME);
    let mut taken: Vec<DVec3> = Vec::new();
    let mut cuts = Vec::new();
    for &size in sizes {
        let width = (size / random.within(ELONGATION)).sqrt() * atlas.spacing();
        let length = size * atlas.spacing() * atlas.spacing() / width;
        let strait = random.within(STRAIT);
        let outward = |(host, cell): (usize, usize)| {
            let inland = &fleet.blocks[host].inland;
            // Over some cells, since the outline itself is rough.
            -atlas.neighbours(cell).map(|near| uphill(atlas, near, |at| inland[at])).sum::<DVec3>()
        };
        let berth = |place: (usize, usize)| {
            let point = atlas.position(place.1);
            placed[place.0].turn * (point + way_along(point, outward(place)) * (strait + width))
        };
        let sea_room = |&place: &(usize, usize)| {
            let point = berth(place);
            let from_blocks = placed.iter().map(|block| -f64::from(block.inland(atlas, point)));
            let from_splinters = taken.iter().map(|other| other.distance(point) - length);
            from_blocks.chain(from_splinters).fold(strait + width, f64::min)
        };
        let places: [_; PLACES_TRIED] =
            std::array::from_fn(|_| margins[random.index(margins.len())]);
        let place = places.into_iter().max_by(|a, b| sea_room(a).total_cmp(&sea_room(b)));
        let (host, cell) = place.expect("some were tried");
        taken.push(berth((host, cell)));

        let point = atlas.position(cell);
        let out = way_along(point, outward((host, cell)));
        let inland = &fleet.blocks[host].inland;
        let cells = Vec::from_iter((0..atlas.cells()).filter(|&cell| {
            let along = 1.6 * atlas.position(cell).distance(point) / length;
            along < 1.0
                && (0.0..1.25 * width * (1.0 - along * along)).contains(&inland[cell].into())
        }));
        let centre = middle(atlas, &cells);
        let journey = if random.unit() < PENINSULAS {
            let side = random.within(-1.0..1.0).signum();
            let hinge = (centre + point.normalize().cross(out) * side * 0.55 * length).normalize();
            hinge * side * (1.3 * strait / length).min(0.9)
        } else {
            carrying(centre, out * strait)
        };
        let departure = random.within(DEPARTURE) as Tick;
        cuts.extend((!cells.is_empty()).then_some((Splinter { host, departure, journey }, cells)));
    }
    let splinters = parallel::map(cuts, |(splinter, cells)| (splinter, Block::of(atlas, &cells)));
    for (splinter, block) in &splinters {
        fleet.blocks[splinter.host].cede(block);
    }
    splinters
}
