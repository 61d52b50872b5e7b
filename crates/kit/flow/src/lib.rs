//! Where water goes: routing, depressions, accumulation and incision, on any grid.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Water ends in the sea, which is every cell at or below 0, and at a flat map's open edges.

mod basins;
mod edges;
mod incise;
mod landslide;
mod live;
mod network;
mod order;
mod spread;
mod tree;
mod unblock;

pub use edges::lower_edges;
pub use incise::Law;
pub use live::LiveFlow;
pub use network::{Network, Steering, is_outlet};
pub use unblock::unblock;
