//! Where water goes: routing, depressions and accumulation, on any grid.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Water ends in the sea, which is every cell at or below 0, and at a flat map's open edges.

mod basins;
mod network;

pub use network::{Network, Steering, is_outlet};
