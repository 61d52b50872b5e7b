//! The reaches that a plot is handed, and their marks on its nodes.

use glam::Vec2;
use hexterra_kernels::shape::{lerp, ramp};

use crate::character::Characters;
use crate::plot::{Field, Plot, SIDE, filled};
use crate::reach::Reach;
use crate::slopes::{greater, lesser};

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

/// A reach as it lies on a plot.
pub struct Stream {
    pub reach: Reach,
    from: Vec2,
    chord: Vec2,
    /// From its middle to its bank, in cells.
    pub water: f32,
    /// From its middle to the edge of its flood plain, in cells.
    pub floor: f32,
}

/// A node beside a stream.
pub struct Beside {
    pub node: usize,
    /// The nearest place on the stream.
    pub foot: Vec2,
    /// To there, in cells.
    pub distance: f32,
    /// The stream's height there.
    pub bed: f32,
}

impl Stream {
    pub fn new(reach: Reach, plot: &Plot, characters: &Characters) -> Self {
        let from = plot.place(reach.from.point);
        let chord = plot.place(reach.to.point) - from;
        let floors = characters.near(from).floors;
        // Floors widen as the area to the power 0.375, and narrow where the stream is steep.
        let root = reach.area.sqrt();
        let room = 1.0 / (1.0 + reach.gradient() * NARROWING);
        let floor = FLOOR * floors * (root * root.sqrt()).sqrt() * room;
        Self {
            reach,
            from,
            chord,
            water: 0.5 * reach.width() / plot.cell,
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
    pub fn beside(&self, radius: f32, mut visit: impl FnMut(Beside)) {
        let to = self.from + self.chord;
        let first = self.from.min(to) - radius + 0.999;
        let last = self.from.max(to) + radius + 1.0;
        let per_length = self.chord / self.chord.length_squared().max(1e-12);
        for row in first.y as usize..(last.y as usize).min(SIDE) {
            for column in first.x as usize..(last.x as usize).min(SIDE) {
                let place = Vec2::new(column as f32, row as f32);
                let share = (place - self.from).dot(per_length).clamp(0.0, 1.0);
                let foot = self.from + self.chord * share;
                let squared = foot.distance_squared(place);
                if squared <= radius * radius {
                    let bed = lerp(self.reach.from.bed, self.reach.to.bed, share);
                    visit(Beside {
                        node: row * SIDE + column,
                        foot,
                        distance: squared.sqrt(),
                        bed,
                    });
                }
            }
        }
    }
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
    for stream in streams.iter().filter(|stream| (0.7..WIDEST_FLOOR).contains(&stream.floor)) {
        stream.beside(stream.floor + 0.7, |Beside { node, distance, bed, .. }| {
            floors[node] = floors[node].max(ramp(0.7, -0.7, distance - stream.floor));
            levels[node] = levels[node].min(bed + STEEPEST_FAN * cell * distance.max(0.7));
        });
    }
    // The plain leaves a spur under a stream that lies high above it.
    for stream in streams.iter().filter(|stream| {
        stream.first_node().is_some_and(|node| levels[node] < stream.reach.from.bed)
    }) {
        stream.beside(1.2, |Beside { node, bed, .. }| {
            floors[node] = if bed > levels[node] { 0.0 } else { floors[node] };
        });
    }
    floors
}

/// Heaps a cone of gravel about each steep stream that crosses a plain.
pub fn spread_fans(streams: &[Stream], cell: f32, sediment: &Field, heights: &mut Field) {
    for stream in streams {
        let gradient = stream.reach.gradient();
        let is_on_plain = stream.first_node().is_some_and(|node| sediment[node] > 0.5);
        if is_on_plain && (0.002..0.2).contains(&gradient) && stream.floor < FAN_RADIUS {
            stream.beside(FAN_RADIUS, |Beside { node, distance, bed, .. }| {
                let cone = bed - FAN_SIDES * gradient * cell * distance;
                let fill = (cone - heights[node]).max(0.0) * sediment[node];
                heights[node] += fill * ramp(FAN_RADIUS, 0.5 * FAN_RADIUS, distance);
            });
        }
    }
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
    for stream in streams {
        let level = stream.water.max(stream.floor.min(0.7));
        let drained = rough_log10(stream.reach.area * 1e6 + 1.0);
        stream.beside(level + bank, |Beside { node, distance, bed, .. }| {
            // Within a wide river the nearest reach must still win.
            let pull = 1.0 - (distance - level) / bank;
            beds[node] = if pull > pulls[node] { bed } else { beds[node] };
            pulls[node] = greater(pulls[node], pull);
            highest[node] =
                lesser(highest[node], bed + STEEPEST_BANK * cell * greater(distance - level, 0.0));
            let along = if distance < stream.water.max(0.6) { drained } else { 0.0 };
            flow[node] = greater(flow[node], along);
        });
    }
    for (node, height) in heights.iter_mut().enumerate() {
        if beds[node] < *height || *height > water[node] {
            *height = lerp(*height, beds[node], pulls[node].min(1.0)).min(highest[node]);
        }
    }
}
