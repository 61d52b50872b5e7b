//! Grows a planet on a hex grid from plate tectonics, erosion and water, stage by stage.
//!
//! ```
//! # fn main() -> Result<(), hexterra::Error> {
//! let mut world = hexterra::Pipeline::open("earthlike")?
//!     .seed(7)
//!     .set("grid.spacing", "300 km")?
//!     .run()?;
//!
//! let elevation = world.layer("elevation")?;
//! let metres = elevation.amounts().expect("elevation is an amount");
//! let peak = (0..metres.len()).max_by(|&a, &b| metres[a].total_cmp(&metres[b])).expect("a cell");
//! let [lon, lat] = elevation.position(peak);
//! println!("the peak is {:.0} m high, at {lon:.1}, {lat:.1}", metres[peak]);
//! # assert_eq!(metres[peak].round(), 7803.0);
//! # Ok(())
//! # }
//! ```
//!
//! Work runs on the caller and the current `rayon` pool, and warnings go to `tracing`. The terrain that a
//! seed gives may improve between releases.

mod catalogue;
mod error;
mod layer;
mod pipeline;

pub use error::Error;
pub use layer::Layer;
pub use pipeline::{Pipeline, World};

/// For hexterra's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::catalogue::{CATALOGUE, STATS_FINGERPRINT};
}
