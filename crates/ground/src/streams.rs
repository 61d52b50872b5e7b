//! The channels that a plot is handed, and their marks on its nodes.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, mask32x8};
use glam::{UVec2, Vec2};
use hexterra_grid::{lesser, simd_level};
use hexterra_kernels::shape::lerp;

use crate::channel::Channel;
use crate::character::Characters;
use crate::plot::{Field, MARGIN, Plot, SIDE, filled, update};

/// A floor wider than this many cells on each side was laid by a coarser level.
const WIDEST_FLOOR: f32 = 3.0;

/// A level stream that drains a square kilometre has this many metres of floor on each side.
const FLOOR: f32 = 22.0;
/// It has half of that on a gradient of one in so many.
const NARROWING: f32 = 25.0;
/// One level heaps a fan this many cells out, with sides this many times as steep as its stream.
const FAN_RADIUS: f32 = 3.5;
const FAN_SIDES: f32 = 1.5;
/// As rise over run: no stream's bank is steeper, even where a higher stream runs beside it.
const STEEPEST_BANK: f32 = 1.2;
/// As rise over run: about seven degrees.
const STEEPEST_FAN: f32 = 0.12;
/// Nodes of a row that are visited together.
const ABREAST: usize = 8;
/// Along a plot's side.
const SQUARES: usize = SIDE / MARGIN;

/// A channel as it lies on a plot.
pub struct Stream<'a> {
    pub channel: &'a Channel,
    from: Vec2,
    chord: Vec2,
    /// At its two ends.
    beds: [f32; 2],
    /// From its middle to its bank, in cells.
    pub water: f32,
    /// From its middle to the edge of its flood plain, in cells.
    pub floor: f32,
}

/// Some nodes of one row, beside a stream.
pub struct Beside<S: Simd> {
    /// The first of them.
    pub node: usize,
    /// Which are near enough.
    pub within: mask32x8<S>,
    /// The nearest place on the stream.
    pub foot: [f32x8<S>; 2],
    /// To there, in cells.
    pub distance: f32x8<S>,
    /// The stream's height there.
    pub bed: f32x8<S>,
}

impl<S: Simd> Beside<S> {
    /// Their values in `field`.
    #[inline(always)]
    pub fn read(&self, field: &Field) -> f32x8<S> {
        f32x8::from_slice(self.bed.simd, &field[self.node..][..ABREAST])
    }

    /// Sets those of them that are near enough, and `chosen`.
    #[inline(always)]
    pub fn set_where(&self, chosen: mask32x8<S>, field: &mut Field, values: f32x8<S>) {
        let values = (self.within & chosen).select(values, self.read(field));
        values.store_slice(&mut field[self.node..][..ABREAST]);
    }

    /// Raises those that are near enough to `values`.
    #[inline(always)]
    fn raise(&self, field: &mut Field, values: f32x8<S>) {
        self.set_where(self.within, field, values.max(self.read(field)));
    }

    #[inline(always)]
    fn lower(&self, field: &mut Field, values: f32x8<S>) {
        self.set_where(self.within, field, values.min(self.read(field)));
    }
}

impl<'a> Stream<'a> {
    /// `from` and `to` are the places of its ends.
    fn new(
        channel: &'a Channel,
        [from, to]: [Vec2; 2],
        plot: &Plot,
        characters: &Characters,
    ) -> Self {
        let chord = to - from;
        let floors = characters.near(from).floors;
        // Floors widen as the area to the power 0.375, and narrow where the stream is steep.
        let root = channel.area.sqrt();
        let room = 1.0 / (1.0 + channel.gradient() * NARROWING);
        let floor = FLOOR * floors * (root * root.sqrt()).sqrt() * room;
        Self {
            channel,
            from,
            chord,
            beds: [channel.from.bed, channel.to.bed],
            water: 0.5 * channel.width / plot.cell,
            floor: floor / plot.cell,
        }
    }

    fn first_node(&self) -> Option<usize> {
        let [x, y] = (self.from + 0.5).to_array().map(|cells| cells as usize);
        (x < SIDE && y < SIDE).then_some(y * SIDE + x)
    }

    /// Whether its water meets the square from `least` to `most`.
    pub fn touches(&self, least: f32, most: f32) -> bool {
        let to = self.from + self.chord;
        self.from.max(to).min_element() + self.water >= least
            && self.from.min(to).max_element() - self.water <= most
    }

    /// Visits the nodes within `radius` cells of it.
    #[inline(always)]
    pub fn beside<S: Simd>(&self, simd: S, radius: f32, mut visit: impl FnMut(&Beside<S>)) {
        let Self { from, chord, beds, .. } = self;
        let to = from + chord;
        let first = (from.min(to) - radius + 0.999).as_uvec2();
        let end = (from.max(to) + radius + 1.0).as_uvec2().min(UVec2::splat(SIDE as u32));
        let per_length = chord / chord.length_squared().max(1e-12);
        let along = f32x8::from_fn(simd, |lane| lane as f32);
        for start in (first.x..end.x).step_by(ABREAST) {
            let column = start.min((SIDE - ABREAST) as u32);
            let x = along + column as f32;
            for row in first.y..end.y {
                let y = row as f32;
                let share =
                    ((x - from.x) * per_length.x + (y - from.y) * per_length.y).max(0.0).min(1.0);
                let foot = [share * chord.x + from.x, share * chord.y + from.y];
                let squared = (foot[0] - x) * (foot[0] - x) + (foot[1] - y) * (foot[1] - y);
                visit(&Beside {
                    node: row as usize * SIDE + column as usize,
                    within: squared.simd_le(radius * radius) & x.simd_ge(start as f32),
                    foot,
                    distance: squared.sqrt(),
                    bed: share * (beds[1] - beds[0]) + beds[0],
                });
            }
        }
    }
}

/// Those of `channels` that touch `plot`. They come square by square, so that the nodes beside one are
/// still in the processor's cache for the next. Neighbouring plots have the same squares.
pub fn laid<'a>(channels: &'a [Channel], plot: &Plot, characters: &Characters) -> Vec<Stream<'a>> {
    let froms = plot.places(channels.iter().map(|channel| channel.from.point));
    let tos = plot.places(channels.iter().map(|channel| channel.to.point));
    let mut squares = vec![Vec::new(); SQUARES * SQUARES];
    for (index, from) in froms.iter().enumerate() {
        let [x, y] = from.to_array().map(|cells| (cells as usize / MARGIN).min(SQUARES - 1));
        squares[y * SQUARES + x].push(index);
    }
    let lay = |at: usize| Stream::new(&channels[at], [froms[at], tos[at]], plot, characters);
    let mut streams = Vec::from_iter(squares.concat().into_iter().map(lay));
    streams.retain(|stream| stream.touches(-1.0, SIDE as f32));
    streams
}

/// As [`hexterra_kernels::shape::ramp`].
#[inline(always)]
fn ramp<S: Simd>(from: f32, to: f32, x: f32x8<S>) -> f32x8<S> {
    let t = ((x - from) * (1.0 / (to - from))).max(0.0).min(1.0);
    t * t * (t * -2.0 + 3.0)
}

/// Within 0.03, from the bits of a float.
#[inline(always)]
pub fn rough_log10(value: f32) -> f32 {
    (value.to_bits() as i32 as f32 / 8_388_608.0 - 127.0) * std::f32::consts::LOG10_2
}

/// For each node, how surely it lies on a flood plain that this level is the first to show.
pub fn floors(streams: &[Stream], cell: f32) -> Field {
    let mut floors = filled(0.0);
    let mut levels = filled(f32::MAX);
    dispatch!(simd_level(), simd => {
        for stream in streams.iter().filter(|stream| (0.7..WIDEST_FLOOR).contains(&stream.floor)) {
            stream.beside(simd, stream.floor + 0.7, #[inline(always)] |near| {
                near.raise(&mut floors, ramp(0.7, -0.7, near.distance - stream.floor));
                near.lower(&mut levels, near.bed + near.distance.max(0.7) * (STEEPEST_FAN * cell));
            });
        }
        // The plain leaves a spur under a stream that lies high above it.
        for stream in streams {
            if stream.first_node().is_some_and(|node| levels[node] < stream.beds[0]) {
                stream.beside(simd, 1.2, #[inline(always)] |near| {
                    near.set_where(near.bed.simd_gt(near.read(&levels)), &mut floors, f32x8::splat(simd, 0.0));
                });
            }
        }
    });
    floors
}

/// Heaps a cone of gravel about each steep stream that crosses a plain.
pub fn spread_fans(streams: &[Stream], cell: f32, sediment: &Field, heights: &mut Field) {
    let is_on_plain =
        |stream: &&Stream| stream.first_node().is_some_and(|node| sediment[node] > 0.5);
    dispatch!(simd_level(), simd => {
        for stream in streams.iter().filter(is_on_plain) {
            let gradient = stream.channel.gradient();
            if (0.002..0.2).contains(&gradient) && stream.floor < FAN_RADIUS {
                stream.beside(simd, FAN_RADIUS, #[inline(always)] |near| {
                    let own = near.read(heights);
                    let cone = near.bed - near.distance * (FAN_SIDES * gradient * cell);
                    let fill = (cone - own).max(0.0) * near.read(sediment);
                    near.raise(heights, own + fill * ramp(FAN_RADIUS, 0.5 * FAN_RADIUS, near.distance));
                });
            }
        }
    });
}

/// Presses `streams` into `heights`, so that the ground along each is its bed, and notes their `flow`.
/// Their banks are `bank` cells wide.
pub fn imprint(
    streams: &[Stream],
    cell: f32,
    bank: f32,
    water: &Field,
    heights: &mut Field,
    flow: &mut Field,
) {
    // For each node: how far the nearest stream draws it to its bed, and that bed.
    let mut pulls = filled(0.0);
    let mut beds = filled(0.0);
    let mut highest = filled(f32::MAX);
    dispatch!(simd_level(), simd => {
        for stream in streams {
            let level = stream.water.max(stream.floor.min(0.7));
            let drained = f32x8::splat(simd, rough_log10(stream.channel.area * 1e6 + 1.0));
            stream.beside(simd, level + bank, #[inline(always)] |near| {
                // Within a wide river the nearest channel must still win.
                let pull = (near.distance - level) * (-1.0 / bank) + 1.0;
                near.set_where(pull.simd_gt(near.read(&pulls)), &mut beds, near.bed);
                near.raise(&mut pulls, pull);
                near.lower(&mut highest, near.bed + (near.distance - level).max(0.0) * (STEEPEST_BANK * cell));
                let is_along = near.distance.simd_lt(stream.water.max(0.6));
                near.raise(flow, is_along.select(drained, f32x8::splat(simd, 0.0)));
            });
        }
    });
    update(heights, |node, height| {
        let pressed = lesser(lerp(height, beds[node], pulls[node].min(1.0)), highest[node]);
        if (beds[node] < height) | (height > water[node]) { pressed } else { height }
    });
}
