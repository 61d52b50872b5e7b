//! Computes keys, runs what is missing, and says why. It names no stage, parameter or format.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod ahead;
mod cache;
mod checkpoints;
pub mod memory;
mod observer;
mod outputs;
mod plan;
mod recipe;
mod revision;
mod run;
mod sync;

pub use cache::{Cache, CacheSettings, Lookup};
pub use observer::{Camera, Observer, Outcome, Silent};
pub use run::Run;
pub use sync::lock;
