//! Turns a world and a request into a file. Every format is one entry in the table in `formats.rs`.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod at;
mod batch;
mod close;
mod companions;
mod delivery;
mod export;
mod film;
mod format;
mod formats;
mod idle;
mod job;
mod last_landscape;
mod maps;
mod memory;
mod meshes;
mod month;
mod pictures;
mod pieces;
mod place;
mod rasters;
mod reading;
mod receipt;
mod request;
mod selection;
mod shapes;
mod sheets;
mod tiles;
mod window;

pub use batch::{Report, plan, run_all, write};
pub use export::Export;
pub use job::Job;
pub use last_landscape::LastLandscape;
pub use place::{cannot_write, replace_file, spare};
pub use request::{export_parameters, export_schema};
