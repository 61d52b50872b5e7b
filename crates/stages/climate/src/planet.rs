//! What the parameters mean for the air and the sea.

use crate::{Params, Spin};

const EARTH_DAY: f64 = 24.0;
/// In hours. A locked planet turns once in its year, and none that is warm does so more quickly.
const SHORTEST_LOCKED_DAY: f64 = 240.0;
/// The belts widen, and the poles warm, as these powers of the day's length (Kaspi and Showman 2015).
const BELTS_BY_DAY: f64 = 0.5;
const CONTRAST_BY_DAY: f64 = -0.15;
/// With Earth's air and mean, a night side is near -30 degrees (after Yang, Cowan and Abbot 2013).
const LOCKED_CONTRAST: f32 = 1.3;
/// Twice Earth's rate of turning, in radians in 100,000 seconds.
const CORIOLIS: f32 = 14.58;

#[derive(Clone, Copy)]
pub struct Planet {
    /// 1 if the ground turns east, and otherwise -1.
    pub spin: f32,
    /// Against Earth's: the width of the wind belts, and the fall in temperature from the sunniest place to the darkest.
    pub belts: f32,
    pub contrast: f32,
    pub is_locked: bool,
    pub mean_temperature: f32,
    turning: f32,
}

impl Planet {
    pub fn new(params: &Params) -> Self {
        let days = params.day_length.max(if params.locked { SHORTEST_LOCKED_DAY } else { 0.0 })
            / EARTH_DAY;
        let spin = if params.spin == Spin::East { 1.0 } else { -1.0 };
        Self {
            spin,
            belts: libm::pow(days, BELTS_BY_DAY) as f32,
            contrast: if params.locked {
                LOCKED_CONTRAST
            } else {
                libm::pow(days, CONTRAST_BY_DAY) as f32
            },
            is_locked: params.locked,
            mean_temperature: params.mean_temperature as f32,
            turning: spin * CORIOLIS / days as f32,
        }
    }

    /// The Coriolis parameter, in radians in 100,000 seconds.
    pub fn coriolis(&self, latitude: f32) -> f32 {
        self.turning * libm::sinf(latitude.to_radians())
    }
}
