//! Where water goes: routing, depressions, accumulation and incision, on any grid.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Water ends at the [`Outlets`] that the caller gives. A [`Network`] carries them to whatever erodes it.

mod basins;
mod budget;
mod edges;
mod incise;
mod landslide;
mod live;
mod network;
mod order;
mod outlets;
mod spread;
mod tree;
mod unblock;

pub use budget::{Budget, Depths, Volumes};
pub use edges::lower_edges;
pub use incise::Law;
pub use live::LiveFlow;
pub use network::{Network, Steering};
pub use outlets::Outlets;
pub use unblock::unblock;
