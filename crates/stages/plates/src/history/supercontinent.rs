//! The supercontinent's outline, and the rifts that cut it to pieces of given sizes.

use std::mem::take;
use std::ops::Range;

use hexterra_grid::{DVec3, Grid, NONE, parallel};
use hexterra_kernels::rank::ascending;
use hexterra_kernels::regions::keep_largest_pieces;
use hexterra_kernels::sort;
use hexterra_stage::Random;

use super::block::Block;
use super::sphere::{any_way, carried, grounded, middle, veered, way_along};

/// It is a row of lobes along a spine. A short spine gives a compact mass like Rodinia, and a long
/// one that curls gives a crescent round a gulf, like Pangaea. In kilometres and radians.
const LOBES: usize = 7;
const SPINE_LENGTH: Range<f64> = 10_000.0..24_000.0;
const CURL: Range<f64> = 0.0..0.5;
const KINK: Range<f64> = -0.5..0.5;
const LOBE_SIZE: Range<f64> = 0.6..1.4;

/// A rift is part of a circle, whose middle lies so many kilometres from that of the land it cuts.
const RIFT_RADIUS: Range<f64> = 5_000.0..11_000.0;
/// Crust tears where it is narrow, but the shortest of these would only part a neck, so the next is taken.
const RIFTS_TRIED: usize = 4;
/// A side is whole if this share of it is one piece.
const WHOLE: f64 = 0.95;
/// The share of a mass that a rift aims to take away.
const TORN_SHARE: Range<f64> = 0.3..0.6;

/// One mass parting in two.
pub struct Rift {
    /// The pieces on each side, in rising order. The first side has the largest.
    pub sides: [Vec<usize>; 2],
    pub middle: DVec3,
    /// Along the ground there, from the first side to the second.
    pub across: DVec3,
    /// The rift that made the mass, which comes earlier in the list.
    pub after: Option<usize>,
}

/// A mass, cut up.
pub struct Jigsaw {
    /// Each cell's piece, or [`NONE`] at sea.
    pub pieces: Vec<u32>,
    pub rifts: Vec<Rift>,
}

/// The cells of one mass of about `size` cells.
pub fn outline(atlas: &Grid, viewpoints: &[DVec3], size: usize, random: &mut Random) -> Vec<usize> {
    let mut point = atlas.position(random.index(atlas.cells()));
    let mut way = any_way(point, random);
    let step = random.within(SPINE_LENGTH) / (LOBES - 1) as f64;
    let curl = random.within(CURL);
    let lobes: [(DVec3, f64); LOBES] = std::array::from_fn(|_| {
        let lobe = (point, random.within(LOBE_SIZE));
        point = carried(point, way * step);
        way = veered(point, way_along(point, way), curl + random.within(KINK));
        lobe
    });
    lowest(atlas, size, |cell| {
        let remoteness = |(middle, size): (DVec3, f64)| viewpoints[cell].distance(middle) / size;
        lobes.map(remoteness).into_iter().fold(f64::MAX, f64::min)
    })
}

/// The `size` cells where `field` is lowest, less any outliers and with any holes filled.
pub fn lowest(atlas: &Grid, size: usize, field: impl Fn(usize) -> f64 + Sync) -> Vec<usize> {
    let values = atlas.map(|cell| field(cell) as f32);
    let mut inside = vec![0; atlas.cells()];
    for &cell in ascending(&values).iter().take(size) {
        inside[cell as usize] = 1;
    }
    keep_largest_pieces(atlas, &mut inside);
    atlas.cells_where(|cell| inside[cell] == 1)
}

impl Jigsaw {
    /// Cuts `mass` in the proportions of `sizes`, which fall.
    pub fn cut(
        atlas: &Grid,
        viewpoints: &[DVec3],
        mass: &[usize],
        sizes: &[f64],
        random: &mut Random,
    ) -> Self {
        let mut jigsaw = Self { pieces: vec![NONE; atlas.cells()], rifts: Vec::new() };
        let mut pending = vec![(mass.to_vec(), Vec::from_iter(0..sizes.len()), None)];
        let size_of = |pieces: &[usize]| pieces.iter().map(|&piece| sizes[piece]).sum::<f64>();
        while let Some((cells, pieces, after)) = pending.pop() {
            if pieces.len() == 1 {
                cells.iter().for_each(|&cell| jigsaw.pieces[cell] = pieces[0] as u32);
                continue;
            }
            let sides =
                parted(&pieces, random.within(TORN_SHARE) * size_of(&pieces), sizes, random);
            let torn = (size_of(&sides[1]) / size_of(&pieces) * cells.len() as f64) as usize;
            let centre = middle(atlas, &cells);
            let foci: [DVec3; RIFTS_TRIED] = std::array::from_fn(|_| {
                carried(centre, any_way(centre, random) * random.within(RIFT_RADIUS))
            });
            let tears =
                parallel::map(foci, |focus| Tear::new(atlas, viewpoints, &cells, torn, focus));
            let mut by_length = Vec::from_iter(&tears);
            sort::by(&mut by_length, |tear| tear.length as f64);
            let clean = by_length.into_iter().filter(|tear| {
                let (torn, kept) = tear.cells.split_at(torn);
                parallel::join(|| is_whole(atlas, torn), || is_whole(atlas, kept)) == (true, true)
            });
            let tear = clean.take(2).last().unwrap_or(&tears[0]);
            let number = Some(jigsaw.rifts.len());
            pending.push((tear.cells[..torn].to_vec(), sides[1].clone(), number));
            pending.push((tear.cells[torn..].to_vec(), sides[0].clone(), number));
            jigsaw.rifts.push(Rift { sides, middle: tear.middle, across: tear.across, after });
        }
        keep_largest_pieces(atlas, &mut jigsaw.pieces);
        jigsaw
    }

    /// Its `count` pieces.
    pub fn blocks(&self, atlas: &Grid, count: usize) -> Vec<Block> {
        let mut cells = vec![Vec::new(); count];
        for cell in (0..atlas.cells()).filter(|&cell| self.pieces[cell] != NONE) {
            cells[self.pieces[cell] as usize].push(cell);
        }
        parallel::map(cells, |cells| Block::of(atlas, &cells))
    }
}

/// Two or more `pieces` in two groups, of which the second is about as large as `wanted`.
fn parted(pieces: &[usize], wanted: f64, sizes: &[f64], random: &mut Random) -> [Vec<usize>; 2] {
    let mut kept = pieces.to_vec();
    let mut torn = Vec::new();
    let mut size = 0.0;
    while kept.len() > 1 && (torn.is_empty() || size < wanted) {
        let piece = kept.remove(1 + random.index(kept.len() - 1));
        size += sizes[piece];
        torn.push(piece);
    }
    sort::by(&mut torn, |&piece| piece as f64);
    [kept, torn]
}

/// One way to part a mass.
struct Tear {
    /// Those that are torn away come first.
    cells: Vec<usize>,
    /// In sides of cells.
    length: usize,
    middle: DVec3,
    across: DVec3,
}

impl Tear {
    fn new(atlas: &Grid, viewpoints: &[DVec3], cells: &[usize], torn: usize, focus: DVec3) -> Self {
        let remoteness = Vec::from_iter(
            cells.iter().map(|&cell| viewpoints[cell].distance_squared(focus) as f32),
        );
        let cells =
            Vec::from_iter(ascending(&remoteness).into_iter().map(|index| cells[index as usize]));

        let mut is_kept = vec![false; atlas.cells()];
        cells[torn..].iter().for_each(|&cell| is_kept[cell] = true);
        let mut length = 0;
        let mut middle = DVec3::ZERO;
        let mut across = DVec3::ZERO;
        for &cell in &cells[..torn] {
            for other in atlas.neighbours(cell).filter(|&other| is_kept[other]) {
                length += 1;
                middle += atlas.position(cell);
                across += atlas.position(cell) - atlas.position(other);
            }
        }
        let middle = grounded(middle);
        Self { cells, length, middle, across: way_along(middle, across) }
    }
}

/// Whether `cells` are nearly all in one piece.
fn is_whole(atlas: &Grid, cells: &[usize]) -> bool {
    let mut is_left = vec![false; atlas.cells()];
    cells.iter().for_each(|&cell| is_left[cell] = true);
    let whole: f64 = cells.iter().map(|&cell| f64::from(atlas.area(cell))).sum();
    let area_of_piece = |&first: &usize| {
        let mut area = 0.0;
        let mut pending = Vec::from_iter(take(&mut is_left[first]).then_some(first));
        while let Some(cell) = pending.pop() {
            area += f64::from(atlas.area(cell));
            pending.extend(atlas.ring(cell).into_iter().filter(|&other| take(&mut is_left[other])));
        }
        area
    };
    cells.iter().map(area_of_piece).any(|area| area > WHOLE * whole)
}
