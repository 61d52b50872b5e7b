//! Samples of the fine ground in a square, and the best of them for a place or a summit.

use hexterra_grid::{DVec2, DVec3};
use hexterra_kernels::hash;
use hexterra_kernels::shape::ramp;

use crate::squares::{Lattice, Square};
use crate::{Countryside, MARGIN, Sight, Tier};

/// Along a patch's side. Nothing stands on the outer so many, so that neighbours keep apart.
pub const SAMPLES: usize = 16;
const VERGE: usize = 2;
/// In metres. Ground that is any less above the water may be under it when it is looked at more closely.
const FREEBOARD: f32 = 2.0;
/// Finer valleys may lower a site by this share of the relief round it, and so let the sea in.
const SINKING: f32 = 0.25;
/// What each adds to a site's worth.
const SHORE: f32 = 0.9;
const STREAM: f32 = 1.2;
const LUCK: f32 = 0.3;
/// The common logarithms of the square metres drained between which a stream comes to count in full.
const FLOWS: [f32; 2] = [6.5, 11.0];
/// The slope that takes 1 from a site's worth.
const STEEP: f32 = 0.08;

#[derive(Clone, Copy)]
pub struct Sample {
    pub point: DVec3,
    pub height: f32,
    pub is_dry: bool,
    flow: f32,
}

/// Row by row.
pub struct Patch(Vec<Sample>);

/// A tier, and each of its squares that is near some land.
pub type Searched = (&'static Tier, Vec<(Square, Patch)>);

impl Countryside<'_> {
    /// The ground at `points`, as fine as `pixel` metres. Nothing off the map is dry.
    pub(crate) fn read(&self, pixel: f64, points: &[DVec3]) -> Vec<Sample> {
        let survey = self.ground.survey(pixel, points.to_vec());
        let found = points.iter().zip(survey.spots()).zip(survey.lake_levels());
        let samples = found.map(|((&point, spot), lake)| Sample {
            point,
            height: spot.height,
            is_dry: spot.height > lake.unwrap_or(0.0) + FREEBOARD
                && self.grid.surface().distance_to_edge(point) > 0.0,
            flow: spot.flow,
        });
        samples.collect()
    }

    /// One of `side` metres about each of `middles`.
    pub(crate) fn patches(&self, pixel: f64, side: f64, middles: &[DVec3]) -> Vec<Patch> {
        let surface = self.grid.surface();
        let points = middles.iter().flat_map(|&middle| {
            let (east, north) = surface.compass(middle);
            (0..SAMPLES * SAMPLES).map(move |index| {
                let offset = side * offset(index);
                surface.settle(middle + east * offset.x + north * offset.y)
            })
        });
        let samples = self.read(pixel, &Vec::from_iter(points));
        samples.chunks(SAMPLES * SAMPLES).map(|samples| Patch(samples.into())).collect()
    }

    pub(crate) fn squares(&self, tier: &Tier, sight: Sight) -> Vec<(Square, Patch)> {
        let lattice = Lattice::new(self.grid.surface(), tier.side);
        let mut squares = lattice.within(sight.widened(MARGIN * tier.side));
        squares.retain(|&square| {
            self.grid
                .locate(lattice.middle(square))
                .cells
                .iter()
                .any(|&hex| self.heights[hex] > 0.0)
        });
        let middles = Vec::from_iter(squares.iter().map(|&square| lattice.middle(square)));
        squares.into_iter().zip(self.patches(tier.pixel(), tier.side, &middles)).collect()
    }
}

/// Of a sample from its patch's middle, in sides.
fn offset(index: usize) -> DVec2 {
    (DVec2::new((index % SAMPLES) as f64, (index / SAMPLES) as f64) + 0.5) / SAMPLES as f64 - 0.5
}

impl Patch {
    /// The dry ones within its verge, each with the eight round it.
    fn inner(&self) -> impl Iterator<Item = (usize, Sample, [Sample; 8])> {
        let within = VERGE..SAMPLES - VERGE;
        let indices =
            within.clone().flat_map(move |y| within.clone().map(move |x| y * SAMPLES + x));
        indices.filter(|&index| self.0[index].is_dry).map(|index| {
            let [below, above] = [index - SAMPLES, index + SAMPLES];
            let around =
                [below - 1, below, below + 1, index - 1, index + 1, above - 1, above, above + 1];
            (index, self.0[index], around.map(|other| self.0[other]))
        })
    }

    /// The best for a place, with its worth, which is from about 0 to 2. It loses `aloofness` for each side from the middle.
    pub fn site(&self, luck: u64, aloofness: f32) -> Option<(DVec3, f32)> {
        let sites = self.inner().filter_map(|(index, own, around)| {
            let wet = around.iter().filter(|other| !other.is_dry).count();
            let slope = |other: &Sample| {
                (other.height.max(0.0) - own.height).abs() / own.point.distance(other.point) as f32
            };
            let worth = SHORE * f32::from(wet > 0) + STREAM * ramp(FLOWS[0], FLOWS[1], own.flow)
                - around.iter().map(slope).sum::<f32>() / around.len() as f32 / STEEP
                + LUCK * hash::unit(luck, index as u64)
                - aloofness * offset(index).length() as f32;
            let relief = around.iter().map(|other| (other.height - own.height).abs());
            let stays_dry = own.height > FREEBOARD + SINKING * relief.fold(0.0, f32::max);
            // With water on most sides it would be an islet or a spit.
            (stays_dry && 2 * wet <= around.len()).then_some((own.point, worth))
        });
        sites.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The highest that is above all round it, and how far that is above the patch's mean.
    pub fn summit(&self) -> Option<(Sample, f32)> {
        let summits = self
            .inner()
            .filter(|(_, own, around)| around.iter().all(|other| other.height < own.height));
        let top = summits.map(|summit| summit.1).max_by(|a, b| a.height.total_cmp(&b.height))?;
        let mean =
            self.0.iter().map(|sample| sample.height.max(0.0)).sum::<f32>() / self.0.len() as f32;
        Some((top, top.height - mean))
    }
}
