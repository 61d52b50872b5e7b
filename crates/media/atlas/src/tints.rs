//! The colours of land and sea, before the light falls on them.

use hexterra_grid::Vec3;
use hexterra_kernels::shape::ramp;
use hexterra_page::channels;
use hexterra_render::tint;

const SHALLOWS: u32 = 0xdcedf5;
pub const DEEPS: u32 = 0xa3c8e2;
/// In metres: where the sea has its deepest colour.
const ABYSS: f32 = 6500.0;
/// The share of paper in the land's tint.
const PALENESS: f32 = 0.36;
/// The share of a land's tint that is its cover's, at the sea and from so many metres up.
const COVERED: [f32; 2] = [0.75, 0.35];
const ALPINE: f32 = 3000.0;
/// From space the land is too dark to write on, so each channel is raised towards this by that share.
const HAZE: (u32, f32) = (0xeef7c8, 0.4);

pub fn colour(hex: u32) -> Vec3 {
    Vec3::from_array(channels(hex).map(f32::from))
}

pub fn sea(height: f32) -> Vec3 {
    colour(SHALLOWS).lerp(colour(DEEPS), (-height / ABYSS).clamp(0.0, 1.0).sqrt())
}

/// By its height, and its `cover`'s colour from space if the world has that.
pub fn land(height: f32, cover: Option<Vec3>, paper: Vec3) -> Vec3 {
    let by_height = Vec3::from_array(tint(height).map(f32::from));
    let covered = cover.map_or(by_height, |cover| {
        let snow = ramp(200.0, 240.0, cover.min_element());
        let share = COVERED[0] + (COVERED[1] - COVERED[0]) * ramp(0.0, ALPINE, height);
        by_height.lerp(cover.lerp(colour(HAZE.0), HAZE.1), share).lerp(cover, snow)
    });
    covered.lerp(paper, PALENESS)
}
