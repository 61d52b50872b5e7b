//! The ground of one zone, while its stroke works on it.

use hexterra_kernels::shape::{lerp, ramp};

use crate::zone::Zone;

/// Stands for the surface of a lake where there is none.
pub const DRY: f32 = f32::MIN;
/// The lowest land and the shallowest sea, in metres.
pub const SHORE: f32 = 0.25;
/// From this share of its reach, a stroke fades out.
const FADING: f32 = 0.8;
/// A shore strays by about this many half-widths, and never comes within the second of the line.
const RAGGED: f32 = 0.38;
const CORE: f32 = 0.4;
/// Of each of a shore's waves against one twice as long, where it is smoothest and where it is rockiest.
const COASTS: [f32; 2] = [0.52, 0.7];

/// Each vector has a value for each of the zone's places. Heights are in metres.
pub struct Site<'a> {
    pub zone: &'a Zone,
    pub before: Vec<f32>,
    pub heights: Vec<f32>,
    /// The surface of a lake, or [`DRY`].
    pub lakes: Vec<f32>,
    /// No channel is cut below this.
    pub banks: Vec<f32>,
    /// Whether water leaves the zone there.
    pub outlets: Vec<bool>,
    pub ruggedness: Vec<f32>,
    /// In kilometres.
    pub fault_distance: Vec<f32>,
}

impl Site<'_> {
    /// A value for each cell that may change.
    pub fn each(&self, value: impl Fn(usize) -> f32) -> Vec<f32> {
        (0..self.zone.inside).map(value).collect()
    }

    /// The same, from [`Zone::noise`].
    pub fn noise(&self, purpose: &str, longest: f32, gain: f32) -> Vec<f32> {
        let noise = self.zone.noise(purpose, longest, gain);
        self.each(|index| noise.at(self.zone.places[index].point))
    }

    /// In half-widths from the line.
    pub fn away(&self, index: usize) -> f32 {
        self.zone.places[index].away / self.zone.half
    }

    /// Gives the cells that may change these heights, but less so towards the rim.
    pub fn shape(&mut self, heights: Vec<f32>) {
        let Zone { places, reach, half, .. } = self.zone;
        let whole = (FADING * reach).max(half.min(0.99 * reach));
        for (index, height) in heights.into_iter().enumerate() {
            let share = ramp(*reach, whole, places[index].away);
            self.heights[index] =
                if share < 1.0 { lerp(self.heights[index], height, share) } else { height };
        }
    }

    /// Makes the rock `rugged` by each cell's share.
    pub fn roughen(&mut self, rugged: f32, shares: &[f32]) {
        for (own, &share) in self.ruggedness.iter_mut().zip(shares) {
            *own = lerp(*own, rugged, share);
        }
    }

    /// How far each cell is within a ragged outline of the stroke, in half-widths. `bias` moves that out.
    pub fn outline(&self, bias: impl Fn(usize) -> f32) -> Vec<f32> {
        self.distances(&self.levels(bias))
    }

    /// The same, but with no holes under the stroke itself.
    pub fn solid_outline(&self, bias: impl Fn(usize) -> f32) -> Vec<f32> {
        let levels = self.levels(bias);
        let mut is_outside = vec![false; levels.len()];
        let mut unseen = Vec::from_iter((0..levels.len()).filter(|&index| self.away(index) > 1.0));
        while let Some(index) = unseen.pop() {
            if levels.get(index).is_some_and(|&level| level <= 0.0) && !is_outside[index] {
                is_outside[index] = true;
                unseen.extend(self.zone.neighbours(index));
            }
        }
        self.distances(
            &self.each(|index| if is_outside[index] { levels[index] } else { levels[index].abs() }),
        )
    }

    /// Above 0 within the outline.
    fn levels(&self, bias: impl Fn(usize) -> f32) -> Vec<f32> {
        let [smooth, rocky] = COASTS.map(|gain| self.noise("outline", 2.5, gain));
        let rockiness = self.noise("rockiness", 3.0, 0.3);
        // Whatever is read between the hexes along the line must be within it too.
        let core = CORE.max((self.zone.spacing / self.zone.half).min(1.0));
        let rough = (0.7 * self.zone.play / (RAGGED * self.zone.half)).max(1.0);
        self.each(|index| {
            let away = self.away(index);
            let noise = lerp(smooth[index], rocky[index], ramp(-1.0, 1.0, rockiness[index]));
            (1.0 - away + rough * (RAGGED * noise + bias(index)).min(0.75)).max(core - away)
        })
    }

    /// From where `levels` are 0.
    fn distances(&self, levels: &[f32]) -> Vec<f32> {
        let Zone { spacing, half, .. } = *self.zone;
        let across = self.zone.across(&Vec::from_iter(levels.iter().map(|&level| level > 0.0)));
        self.each(|index| {
            let shore = levels[index].abs().min(0.5 * spacing / half);
            let distance = (across[index] - spacing).max(0.0) / half + shore;
            if levels[index] > 0.0 { distance } else { -distance }
        })
    }

    /// What water runs down to: the ground, or the lake or sea over it.
    pub fn surface(&self, index: usize) -> f32 {
        self.heights[index].max(self.lakes[index]).max(0.0)
    }

    /// Whether it is land that no lake covers.
    pub fn is_dry(&self, index: usize) -> bool {
        self.heights[index] > self.lakes[index].max(0.0)
    }
}

/// The middle one of `values`, if there are any.
pub fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let mut values = Vec::from_iter(values);
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f32::total_cmp).1)
}
