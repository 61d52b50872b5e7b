//! Numerics that several stages share: noise, blur, distance, regions and rank remapping.
//!
//! Internal to hexterra: use the `hexterra` crate.

pub mod bilinear;
pub mod blur;
pub mod distance;
pub mod earth;
pub mod exponential;
pub mod hash;
mod mesh;
pub mod noise;
pub mod rank;
pub mod regions;
pub mod sample;
pub mod shape;
mod simplex;
pub mod slope;
pub mod sort;
pub mod waves;

pub use mesh::Mesh;
