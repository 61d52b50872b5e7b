//! The ground between the hexes, as a pyramid of tiles fixed to the planet.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! The coarsest level starts from the hexes' heights and rivers. Each finer one halves the channels that it
//! is handed, grows hillsides up from them, and hands its new valleys on as channels too. A tile is a pure
//! function of the world and its address, so no window can change it, and a changed world keeps those whose
//! makings are the same. `docs/detail.md` has the method.

mod anchor;
mod channel;
mod character;
mod chart;
mod controls;
mod country;
mod faces;
mod ground;
mod hexes;
mod imported;
mod lakes;
mod makings;
mod nodes;
mod parent;
mod plot;
mod pyramid;
mod rain;
mod reach;
mod refine;
mod rocks;
mod site;
mod slopes;
mod streams;
mod tile;
mod tributaries;
mod trunks;
mod valleys;

pub use channel::End;
pub use chart::Chart;
pub use controls::Controls;
pub use ground::{COARSEST_PIXEL, Ground, Survey};
pub use hexes::USUAL_RUNOFF;
pub use parent::{DETAIL, LAYERS, PARENT_GROUND, Parent, digest};
pub use pyramid::{KEPT_BYTES, Tiles};
pub use reach::{Least, Reach};
pub use tile::Spot;
