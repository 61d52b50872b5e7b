//! What kind of country each part of a plot is: young range or old shield, desert or wet coast.
//!
//! It changes slowly, so it is worked out only at posts some nodes apart.

use glam::Vec2;
use hexterra_grid::{Triangle, widest};
use hexterra_kernels::noise::Noise;
use hexterra_kernels::shape::{lerp, ramp};

use crate::country::Country;
use crate::plot::{Field, Plot, SIDE, filled};

/// The nodes from post to post: the first of these that is at most so many metres, or else the last.
const STRIDES: [usize; 3] = [16, 8, 4];
const LONGEST_STRIDE: f32 = 650.0;
/// In a row, with one beyond the last and room to fill a vector.
const MOST_POSTS: usize = 48;

/// [`Character::maturity`], from the rounded Scottish Borders to the crests of the Alps.
const MATURITY: [f32; 2] = [0.8, 3.0];
/// [`Character::dissection`], from a fresh slope to one as gullied as the Appalachians.
const DISSECTION: [f32; 2] = [1.1, 3.6];
/// [`Character::repose`], from soil at 31 degrees to a young range's rock at 45.
const REPOSE: [f32; 2] = [0.6, 1.0];
/// In metres. Gullies fade out at finer cells than this, from soft shale to granite.
const GULLY_CELL: [f32; 2] = [100.0, 660.0];
/// In metres. Between these, valleys give way to the ranges and basins that the hexes already have.
const BASIN_CELL: [f32; 2] = [3e3, 12e3];
/// In metres. Folds show as ridges from the first of these, and fully from the second.
const FOLD_CELL: [f32; 2] = [300.0, 2e3];
/// The metres by which folds stray from the line of their fault, and by which level beds are warped.
const FOLD_WANDER: f32 = 9e3;
const DIP: f32 = 150.0;
/// Bumps as wide as a hex, and a table's height over the mean, as shares of the valleys' depth.
const BUMPS: f32 = 0.1;
const TABLE: f32 = 0.3;
/// In metres. The flattest plain is taken to have valleys so deep.
const LEAST_DEPTH: f32 = 8.0;
/// Abyssal hills deviate by this many metres at cells of the second size, as in the Pacific.
const ABYSSAL_HILLS: f32 = 70.0;
const ABYSSAL_CELL: f32 = 5e3;
/// [`Character::drowned`], from a beach to the rias that the last ice age left.
const DROWNED: [f32; 2] = [4.0, 90.0];
/// [`Character::floors`], from rising land to a desert's sinking basins.
const BASINS: [f32; 2] = [1.0, 3.5];

/// What ice does. The sea enters its valleys to this depth, as Norway's.
const FJORDS: f32 = 350.0;
/// Its troughs have floors so many times as wide as a river's, and walls so many times as steep.
const TROUGH_FLOORS: f32 = 2.6;
const TROUGH_WALLS: f32 = 1.25;
/// It wipes out all but this share of the gullies, at cells between these sizes and below, and leaves knobs so many times as high.
const GULLIES_LEFT: f32 = 0.3;
const SCOURED_CELL: [f32; 2] = [2500.0, 500.0];
const KNOBS: f32 = 2.4;

/// At one point, and one level.
#[derive(Clone, Copy, Default)]
pub struct Character {
    /// The cells over which a hillside forgets the coarser level. Few leave rounded tops, and many sharp crests.
    pub maturity: f32,
    /// How much gentler a stream is than the hillside beside it. At 0 there are no new valleys.
    pub dissection: f32,
    /// The slope that hillsides do not exceed, as rise over run.
    pub repose: f32,
    /// The height of bumps that owe nothing to water, in metres.
    pub bumps: f32,
    /// The depth of water under which valleys are still cut. Deep, it leaves rias and islets; shallow, a smooth shore.
    pub drowned: f32,
    /// How strongly hard and soft beds stand out as ridges and vales.
    pub grain: f32,
    /// Metres across those beds.
    pub across_grain: f32,
    /// How strongly level beds stand out as scarps and benches.
    pub strata: f32,
    /// The height of the old surface into which the valleys are cut. Where none is left, it is far overhead.
    pub table: f32,
    /// Metres by which those beds are warped.
    pub dip: f32,
    /// How widely rivers spread their floors, against the usual.
    pub floors: f32,
    /// The nearest.
    pub hex: u32,
    /// How deep the hexes' valleys are, in metres.
    pub depth: f32,
    /// The squares of a step along a row and along a column, and their product, in cells.
    pub metric: [f32; 3],
}

/// The noises that make one rock differ from the next.
pub struct Geology {
    hardness: Noise,
    age: Noise,
    folds: Noise,
    beds: Noise,
}

impl Geology {
    pub fn new(country: &Country) -> Self {
        let noise = |purpose, longest, shortest, gain| {
            Noise::new(country.controls.key(purpose), longest, shortest, gain)
        };
        Self {
            hardness: noise("hardness", 90e3, 3e3, 0.75),
            age: noise("age", 400e3, 20e3, 0.7),
            folds: noise("folds", 160e3, 8e3, 0.42),
            beds: noise("beds", 500e3, 20e3, 0.6),
        }
    }
}

pub struct Characters {
    pub posts: Vec<Character>,
    stride: usize,
    /// The posts in a row.
    count: usize,
}

impl Characters {
    pub fn over(plot: &Plot, country: &Country, geology: &Geology) -> Self {
        let is_short = |&stride: &usize| stride as f32 * plot.cell <= LONGEST_STRIDE;
        let stride = STRIDES.into_iter().find(is_short).unwrap_or(STRIDES[2]);
        let count = SIDE / stride + 1;
        let lattice = plot.lattice(stride, count + 1);
        let rows = lattice.chunks(count + 1);
        let smooth = country.smooth();
        let mut posts = Vec::with_capacity(count * count);
        for (points, below) in rows.clone().zip(rows.skip(1)) {
            let axes: [[f32; MOST_POSTS]; 3] = [0, 1, 2]
                .map(|axis| std::array::from_fn(|column| points[column.min(count)][axis] as f32));
            let noises = [&geology.hardness, &geology.age, &geology.folds, &geology.beds]
                .map(|noise| noise.at_each(&axes, count));
            let post = |column: usize, hexes: &Triangle| {
                let [along, down] = [points[column + 1], below[column]]
                    .map(|next| (next - points[column]).as_vec3() / (stride as f32 * plot.cell));
                let metric = [along.length_squared(), down.length_squared(), along.dot(down)];
                let noises = noises.each_ref().map(|row| row[column]);
                let own = Character::at(country, hexes, smooth.within(hexes), plot.cell, noises);
                posts.push(Character { metric, ..own });
            };
            country.grid.locate_each(&mut vec![(); count], |column| points[column], post);
        }
        Self { posts, stride, count }
    }

    /// That of the post nearest to `place`.
    pub fn near(&self, place: Vec2) -> &Character {
        let post = |cells: f32| ((cells / self.stride as f32 + 0.5) as usize).min(self.count - 1);
        &self.posts[post(place.y) * self.count + post(place.x)]
    }

    /// One trait, for every node.
    pub fn spread(&self, of: impl Fn(&Character) -> f32) -> Field {
        let posts = Vec::from_iter(self.posts.iter().map(of));
        match self.stride {
            4 => between_posts::<4>(&posts),
            8 => between_posts::<8>(&posts),
            _ => between_posts::<16>(&posts),
        }
    }
}

/// With the stride known, its loops are unrolled onto vectors.
fn between_posts<const STRIDE: usize>(posts: &[f32]) -> Field {
    let shares: [f32; STRIDE] = std::array::from_fn(|node| node as f32 / STRIDE as f32);
    let mut values = filled(0.0);
    let mut rows = values.as_chunks_mut::<SIDE>().0.iter_mut();
    widest(
        #[inline(always)]
        || {
            let mut above = [0.0; SIDE];
            for (row, posts) in posts.chunks(SIDE / STRIDE + 1).enumerate() {
                let mut below = [0.0; SIDE];
                for (out, ends) in
                    below.as_chunks_mut::<STRIDE>().0.iter_mut().zip(posts.windows(2))
                {
                    for node in 0..STRIDE {
                        out[node] = lerp(ends[0], ends[1], shares[node]);
                    }
                }
                for (&share, out) in shares.iter().filter(|_| row > 0).zip(&mut rows) {
                    for x in 0..SIDE {
                        out[x] = lerp(above[x], below[x], share);
                    }
                }
                above = below;
            }
        },
    );
    values
}

impl Character {
    /// All of it, as bits.
    pub fn words(&self) -> [u32; size_of::<Self>() / size_of::<u32>()] {
        let numbers = [
            [self.maturity, self.dissection, self.repose, self.bumps],
            [self.drowned, self.grain, self.across_grain, self.strata],
            [self.table, self.dip, self.floors, self.depth],
            [self.metric[0], self.metric[1], self.metric[2], f32::from_bits(self.hex)],
        ];
        bytemuck::cast::<_, [u32; 16]>(numbers)
    }

    /// Among `hexes` whose smooth `surface` is so high, for cells of `cell` metres.
    fn at(
        country: &Country,
        hexes: &Triangle,
        surface: f32,
        cell: f32,
        [hardness, age, folds, beds]: [f32; 4],
    ) -> Self {
        let controls = &country.controls;
        let hex = country.grid.spacing() as f32;
        let rugged = hexes.blend(&country.ruggedness);
        let depth = hexes.blend(&country.depths);

        // Each of these runs from 0 to 1.
        let iced = hexes.blend(&country.glaciation);
        let scoured = iced * ramp(SCOURED_CELL[0], SCOURED_CELL[1], cell);
        let wet = hexes.blend(&country.rain.wetness);
        let young = ramp(0.05, 0.6, rugged + 0.12 * age);
        let hard = ramp(-1.6, 1.6, hardness);
        let worn = ramp(-1.3, 0.7, age - 0.5 * hardness + 0.3);
        let folded = ramp(0.15, 0.5, rugged) * ramp(-1.5, 0.5, beds);
        let sinking = ramp(0.3, 1.5, beds + 0.8 * (1.0 - wet) - 0.4);
        let level = (1.0 - 0.8 * young.max(iced)) * ramp(-0.5, 0.8, 0.7 * (1.0 - wet) - beds);
        // The coarsest levels make the hills that the finer ones plane off.
        let tabular =
            ramp(0.25, 0.75, level) * ramp(0.45, 0.2, rugged) * ramp(0.3, 0.15, cell / hex);

        let between = |[least, most]: [f32; 2], share: f32| lerp(least, most, share);
        let gullies = between(GULLY_CELL, hard) * lerp(0.7, 1.5, young);
        let suits = lerp(0.08, 1.0, ramp(0.0, 0.8, cell / (cell + gullies)))
            * lerp(0.35, 1.0, ramp(BASIN_CELL[1], BASIN_CELL[0], cell));
        let abyssal_hills = ABYSSAL_HILLS
            * ramp(-800.0, -3500.0, surface)
            * hard
            * three_quarters(cell / ABYSSAL_CELL).min(1.0);
        let across_faults = country.across_grain.as_ref().map_or(0.0, |metres| hexes.blend(metres));
        Self {
            maturity: between(MATURITY, young) * lerp(1.4, 0.6, hard),
            dissection: controls.gullies
                * between(DISSECTION, worn)
                * suits
                * lerp(1.0, GULLIES_LEFT, scoured),
            repose: between(REPOSE, young) * lerp(0.8, 1.3, hard) * lerp(1.0, TROUGH_WALLS, iced),
            bumps: controls.relief
                * (BUMPS
                    * (depth + LEAST_DEPTH)
                    * three_quarters(cell / hex)
                    * country.room
                    * lerp(1.0, KNOBS, iced * (1.0 - young))
                    + abyssal_hills),
            drowned: between(DROWNED, ramp(0.2, 1.0, hard * (0.5 + wet)))
                .max(iced * FJORDS.min(depth)),
            grain: 1.3 * folded * ramp(FOLD_CELL[0], FOLD_CELL[1], cell),
            across_grain: across_faults + FOLD_WANDER * folds,
            strata: 0.8 * level,
            table: surface.max(0.0)
                + (depth + LEAST_DEPTH) * (TABLE + 0.1 * folds.abs()) / (0.02 + tabular),
            dip: DIP * (age + 0.4 * folds),
            floors: controls.floors
                * lerp(1.7, 0.4, hard)
                * between(BASINS, sinking).max(iced * young * TROUGH_FLOORS),
            hex: hexes.nearest() as u32,
            depth,
            metric: [1.0, 1.0, 0.0],
        }
    }
}

fn three_quarters(base: f32) -> f32 {
    (base * base.sqrt()).sqrt()
}
