//! What one cell gives up in a step. Depths are in metres.

use crate::Params;

/// The most of its fall that a cell gives up at once. More would overshoot where streams meet.
const LEVELLING: f32 = 0.3;
/// The same for the ground under a stream, which would otherwise dig a chain of pools.
const DEEPEST_WASH: f32 = 0.04;

/// The layers of one cell.
#[derive(Clone, Copy, Default)]
pub struct Column {
    pub rock: f32,
    pub dirt: f32,
    /// Above the snow line it is snow.
    pub water: f32,
}

impl Column {
    pub fn ground(&self) -> f32 {
        self.rock + self.dirt
    }

    pub fn is_frozen(&self, params: &Params) -> bool {
        self.ground() > params.snow_line.metres as f32
    }

    /// What slides off a slope that is `excess` too high. Each layer shelters the one beneath.
    pub fn slide(&self, excess: f32, params: &Params) -> Self {
        let share = |rate: hexterra_stage::Share| LEVELLING * rate.fraction as f32;
        let snow = if self.is_frozen(params) { self.water } else { 0.0 };
        let under_snow = (excess - snow).max(0.0);
        let under_dirt = (excess - snow - self.dirt).max(0.0);
        Self {
            water: share(params.snow_slide) * snow.min(excess),
            dirt: share(params.dirt_slide) * self.dirt.min(under_snow),
            rock: share(params.rock_slide) * under_dirt,
        }
    }

    /// What flows to a neighbour whose water lies `head` lower and whose ground lies `fall` lower.
    /// `repose` is the fall at which slopes slide.
    pub fn wash(&self, head: f32, fall: f32, repose: f32, params: &Params) -> Self {
        let free =
            if self.is_frozen(params) { 0.0 } else { self.water - params.saturation.metres as f32 };
        let water = (free / 2.0).min(head / 3.0).max(0.0);
        let force = water * (fall / repose).clamp(0.0, 1.0);
        let room = DEEPEST_WASH * fall.max(0.0);
        let wanted = params.dirt_wash as f32 * force;
        let dirt = wanted.min(self.dirt).min(room);
        let bare = if self.dirt > 0.0 { (1.0 - self.dirt / wanted).max(0.0) } else { 1.0 };
        Self { water, dirt, rock: (params.rock_wash as f32 * force * bare).min(room - dirt) }
    }
}
