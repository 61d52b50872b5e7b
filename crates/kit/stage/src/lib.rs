//! What a stage is: a pure function from parameters and layers to layers.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! An edit here reruns every stage, so it declares no layer and knows no model.

mod checkpoint;
mod context;
mod error;
mod file;
mod layer;
mod look;
mod parameter;
mod parts;
mod port;
mod record;
mod saved;
mod seed;
mod settable;
mod stage;
mod table;
mod units;

pub use checkpoint::{Checkpoint, Checkpoints, Turn};
pub use context::{Context, Cover, Monitor, Scene};
pub use error::{Error, Mistake, Result, did_you_mean};
pub use file::{Deferred, File};
pub use layer::{Data, Form, Layer, LayerInfo, Layers, Value};
pub use look::{Classes, Look};
pub use parameter::{Kind, Parameter, Setting, Settings};
pub use parts::{Part, Parts};
pub use port::{Input, Inputs, Need, Output, Outputs, Port, Ports};
pub use record::{Packed, Record};
pub use saved::{Outline, Provenance, SavedGrid, SavedWorld, StoredWorld};
pub use seed::{Random, Seed};
pub use settable::{
    Angle, Area, Colour, Duration, LayerName, Length, Parameters, Points, Settable, Share, Speed,
    Text, WordOrFile, Words,
};
pub use stage::{Definition, Idle, Stage};
pub use table::{Column, Field, FieldKind, Geometry, Polygon, Row, Shape, Table};
pub use units::Dimension;
