//! What passes between stages: cells, tables and records, each under a name that says what it means.

use std::borrow::Cow;
use std::sync::Arc;

use hexterra_grid::{NONE, parallel};

use crate::{Column, Field, FieldKind, Look, Packed, Record, Table};

/// How a layer is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An `f32` for each cell.
    Reals,
    /// A `u32` for each cell, or [`NONE`].
    Labels,
    /// A [`Table`].
    Table,
    /// A [`Record`].
    Record,
}

impl Form {
    /// Whether it has a value for each cell.
    pub fn has_cells(self) -> bool {
        matches!(self, Self::Reals | Self::Labels)
    }
}

/// The contents of a layer. Clones share them.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "see `Form`")]
pub enum Value {
    Reals(Arc<Vec<f32>>),
    Labels(Arc<Vec<u32>>),
    Table(Arc<Table>),
    Record(Arc<Packed>),
}

impl Value {
    /// How it is stored.
    pub fn form(&self) -> Form {
        match self {
            Self::Reals(_) => Form::Reals,
            Self::Labels(_) => Form::Labels,
            Self::Table(_) => Form::Table,
            Self::Record(_) => Form::Record,
        }
    }

    /// Whether no cell is infinite or NaN.
    pub fn is_finite(&self) -> bool {
        const PART: usize = 1 << 16;
        // Without an early exit, this runs on vectors.
        let all_finite =
            |reals: &[f32]| reals.iter().fold(true, |all, real| all & real.is_finite());
        !matches!(self, Self::Reals(reals) if parallel::map(reals.chunks(PART), all_finite).contains(&false))
    }

    /// Whether each of its labels is under `limit`, or is [`NONE`].
    pub fn labels_are_below(&self, limit: usize) -> bool {
        let is_below = |&label: &u32| label == NONE || (label as usize) < limit;
        !matches!(self, Self::Labels(labels) if !labels.iter().all(is_below))
    }

    /// How many cells it has a value for, if it has cells.
    pub fn cells(&self) -> Option<usize> {
        match self {
            Self::Reals(reals) => Some(reals.len()),
            Self::Labels(labels) => Some(labels.len()),
            Self::Table(_) | Self::Record(_) => None,
        }
    }
}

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
    ($($type:ty: $form:ident;)*) => {$(
        impl Data for $type {
            const FORM: Form = Form::$form;
            fn into_value(self) -> Value {
                Value::$form(Arc::new(self))
            }
            fn view(value: &Value) -> Option<&Self> {
                if let Value::$form(data) = value { Some(data) } else { None }
            }
        }
    )*};
}

data! {
    Vec<f32>: Reals;
    Vec<u32>: Labels;
    Table: Table;
}

impl<T: Record> Data for T {
    const FORM: Form = Form::Record;
    fn into_value(self) -> Value {
        Value::Record(Arc::new(self.pack()))
    }
    fn view(value: &Value) -> Option<&Self> {
        if let Value::Record(packed) = value { packed.unpack() } else { None }
    }
}

/// What a layer is called and what it means, as a stage declares it or a saved world states it.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerInfo {
    /// Its name in pipelines and in `--layer`.
    pub name: Cow<'static, str>,
    /// Empty if it has none.
    pub unit: Cow<'static, str>,
    /// What it holds, for users.
    pub doc: Cow<'static, str>,
    /// How it is stored.
    pub form: Form,
    /// How it is drawn.
    pub look: Look,
}

impl LayerInfo {
    /// Whether `name` can be a layer's. It is then safe in a key, a heading and a file's name.
    pub fn is_name(name: &str) -> bool {
        let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        !name.is_empty() && name.chars().all(allowed)
    }

    /// The column that its cells make.
    pub fn column(&self) -> Column {
        let kind = match (self.form, &self.look) {
            (Form::Reals, _) => FieldKind::Real,
            (_, Look::Classes(_)) => FieldKind::Text,
            _ => FieldKind::Whole,
        };
        Column { name: self.name.to_string(), unit: self.unit.to_string(), kind }
    }
}

/// A value with its meaning.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "see the types")]
pub struct Layer {
    pub info: LayerInfo,
    pub value: Value,
}

impl Layer {
    /// Its contents, if they are a `T`.
    pub fn holding<T: Data>(&self) -> Option<&T> {
        T::view(&self.value)
    }

    /// One cell's entry in its [column](LayerInfo::column).
    pub fn field(&self, cell: usize) -> Field {
        match (&self.value, &self.info.look) {
            (Value::Reals(reals), _) => reals[cell].into(),
            (Value::Labels(labels), look @ Look::Classes(_)) => {
                look.class_name(labels[cell]).into()
            }
            (Value::Labels(labels), _) if labels[cell] != NONE => labels[cell].into(),
            _ => Field::Empty,
        }
    }
}

/// Some layers of one grid.
#[derive(Clone, Debug, Default)]
pub struct Layers(pub Vec<Layer>);

impl Layers {
    /// The one called `name`.
    pub fn named(&self, name: &str) -> Option<&Layer> {
        self.0.iter().find(|layer| layer.info.name == name)
    }
}
