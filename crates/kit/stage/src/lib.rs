//! What a stage is: a pure function from parameters and layers to layers.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod climate;
mod context;
mod data;
pub mod layers;
mod parameter;
mod placement;
mod plates;
mod port;
mod seed;
mod source;
mod stage;
mod units;

pub use climate::{Climate, MONTHS, Weather, Year};
pub use context::{Context, Monitor, Scene};
pub use data::{Data, Form, Inputs, Outputs, Record, Sites, Value};
pub use parameter::{Kind, LayerName, Parameter, Parameters, Settable, Setting, Settings};
pub use placement::{Crs, GeoKeys, Placement};
pub use plates::{Motion, Plate, PlateTable, crust_at, inland_at, landform_scale};
pub use port::{Input, LayerInfo, Look, Need, Output, Port};
pub use seed::{Random, Seed};
pub use source::{File, Georeference, HeightCurve, Raster, SavedWorld, Source, WordOrFile};
pub use stage::{Definition, Error, Ground, Objection, Ports, Result, Stage};
pub use units::{Angle, Area, Complaint, Dimension, Duration, Length, Share, Speed};
