//! The pipeline file: from the text that a user wrote to steps that are known to fit together.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! A [`Loader`] reads a file and those that it extends into a [`Draft`], which can be changed,
//! written out in full, and checked to give a [`Pipeline`]. Every change, from `--set` or from the
//! viewer, is an [`edit`] of the user's own file.

mod arrange;
mod canonical;
mod catalogue;
mod draft;
mod edit;
mod extend;
mod files;
mod grid;
mod idle;
mod key;
mod list;
mod loader;
mod node;
mod origin;
mod pipeline;
mod print;
mod schema;
mod sequel;
mod settings;
mod stamp;
mod step;
mod steps;
mod syntax;
mod wiring;

pub use arrange::Slot;
pub use catalogue::{Catalogue, Source};
pub use draft::Draft;
pub use edit::{Change, edit};
pub use files::path_from;
pub use grid::{grid_parameters, idle_grid_keys};
pub use key::Key;
pub use loader::{Loader, read_bytes};
pub use node::{Content, Node};
pub use origin::Origin;
pub use pipeline::Pipeline;
pub use schema::{schema, table_schema};
pub use sequel::outdated_by;
pub use settings::read_settings;
pub use stamp::Stamps;
pub use steps::{LayerId, Step, Steps};
pub use syntax::value_of;
