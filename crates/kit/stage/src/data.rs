//! The values that pass between stages.

use std::sync::Arc;

use hexterra_grid::DVec3;
use hexterra_kernels::rank::Target;
use serde::{Deserialize, Serialize};

use crate::{Climate, Error, LayerName, PlateTable, Port, Result};

/// How a layer is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An `f32` for each cell.
    Reals,
    /// A `u32` for each cell, or [`hexterra_grid::NONE`].
    Labels,
    /// One small [`Record`].
    Record,
}

/// The contents of a layer. Clones share them.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "see `Form`")]
pub enum Value {
    Reals(Arc<Vec<f32>>),
    Labels(Arc<Vec<u32>>),
    Record(Arc<Record>),
}

impl Value {
    /// How it is stored.
    pub fn form(&self) -> Form {
        match self {
            Self::Reals(_) => Form::Reals,
            Self::Labels(_) => Form::Labels,
            Self::Record(_) => Form::Record,
        }
    }

    /// How many cells it has a value for. A record has none.
    pub fn cells(&self) -> Option<usize> {
        match self {
            Self::Reals(reals) => Some(reals.len()),
            Self::Labels(labels) => Some(labels.len()),
            Self::Record(_) => None,
        }
    }
}

/// An output that does not have a value for each cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "see the types")]
pub enum Record {
    Sites(Sites),
    Plates(PlateTable),
    Target(Target),
    Climate(Climate),
}

/// Points on the ground. There is at least one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sites(pub Vec<DVec3>);

/// A type that a [`Value`] can hold.
pub trait Data: Sized {
    /// How it is stored.
    const FORM: Form;
    /// Wraps it.
    fn into_value(self) -> Value;
    /// `None` if `value` holds something else.
    fn view(value: &Value) -> Option<&Self>;
}

macro_rules! data {
    ($($type:ty: $form:ident $(($record:ident))?;)*) => {$(
        impl Data for $type {
            const FORM: Form = Form::$form;
            fn into_value(self) -> Value {
                Value::$form(Arc::new($(Record::$record)?(self)))
            }
            fn view(value: &Value) -> Option<&Self> {
                let Value::$form(shared) = value else { return None };
                let data = &**shared;
                $(let Record::$record(data) = data else { return None };)?
                Some(data)
            }
        }
    )*};
}

data! {
    Vec<f32>: Reals;
    Vec<u32>: Labels;
    Sites: Record(Sites);
    PlateTable: Record(Plates);
    Target: Record(Target);
    Climate: Record(Climate);
}

/// The layers that a stage declared, and nothing else.
#[derive(Clone, Debug, Default)]
pub struct Inputs(pub Vec<(String, Value)>);

impl Inputs {
    /// A required input.
    pub fn get<T: Data>(&self, port: &Port<T>) -> Result<&T> {
        self.find(port.info.name)
    }

    /// An input that may be missing.
    pub fn optional<T: Data>(&self, port: &Port<T>) -> Option<&T> {
        self.get(port).ok()
    }

    /// The input that a parameter names.
    pub fn named(&self, layer: &LayerName) -> Result<&Vec<f32>> {
        self.find(&layer.0)
    }

    fn find<T: Data>(&self, name: &str) -> Result<&T> {
        let found = self.0.iter().find(|input| input.0 == name);
        found.and_then(|input| T::view(&input.1)).ok_or_else(|| Error::Undeclared(name.into()))
    }
}

/// The layers that a stage made.
#[derive(Clone, Debug, Default)]
pub struct Outputs(pub Vec<(String, Value)>);

impl Outputs {
    /// One layer.
    pub fn of<T: Data>(port: &Port<T>, data: T) -> Self {
        Self::default().and(port, data)
    }

    /// A new version of the layer that a parameter names.
    pub fn revised(layer: &LayerName, data: Vec<f32>) -> Self {
        Self(vec![(layer.0.clone(), data.into_value())])
    }

    /// Adds a layer.
    pub fn and<T: Data>(mut self, port: &Port<T>, data: T) -> Self {
        self.0.push((port.info.name.into(), data.into_value()));
        self
    }
}
