//! The ground between the hexes, as a pyramid of tiles fixed to the planet.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod character;
mod chart;
mod controls;
mod country;
mod faces;
mod ground;
mod hexes;
mod lakes;
mod parent;
mod plot;
mod pyramid;
mod reach;
mod refine;
mod slopes;
mod streams;
mod tile;
mod trunks;
mod valleys;

pub use chart::Chart;
pub use controls::Controls;
pub use ground::{Ground, Survey};
pub use hexes::USUAL_RUNOFF;
pub use parent::{DETAIL, LAYERS, PARENT_GROUND, Parent, digest};
pub use pyramid::KEPT_BYTES;
pub use reach::{End, Reach};
pub use tile::Spot;

#[inline(never)]
fn tune(name: &'static str, usual: f32) -> f32 {
    static SET: std::sync::LazyLock<Vec<(String, f32)>> = std::sync::LazyLock::new(|| {
        std::env::vars()
            .filter(|v| v.0.len() == 2)
            .filter_map(|(k, v)| Some((k, v.parse().ok()?)))
            .collect()
    });
    SET.iter().find(|v| v.0 == name).map_or(usual, |v| v.1)
}
