//! How a stage declares what it reads and writes.

use std::marker::PhantomData;

use crate::{Data, Form, LayerName};

/// What a layer is called and what it means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LayerInfo {
    /// Its name in pipelines and in `--layer`.
    pub name: &'static str,
    /// Empty if it has none.
    pub unit: &'static str,
    /// What it holds, for users.
    pub doc: &'static str,
    /// How it is stored.
    pub form: Form,
    /// How it is drawn.
    pub look: Look,
}

impl LayerInfo {
    /// Its name with its unit, as in `elevation_m`.
    pub fn column_name(&self) -> String {
        let unit = if self.unit.is_empty() {
            String::new()
        } else {
            format!("_{}", self.unit.to_lowercase())
        };
        format!("{}{}", self.name, unit.replace('/', "_"))
    }
}

/// The kind of picture that suits a layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    /// Heights about sea level.
    Relief,
    /// An amount from zero.
    Amount,
    /// An amount that spans many powers of ten. It is exported without interpolation.
    Flow,
    /// Arbitrary numbers that only tell areas apart.
    Ids,
    /// Ids of plates.
    Plates,
    /// Ids of neighbouring cells.
    Direction,
    /// Small whole numbers, in order.
    Rank,
    /// Named classes, numbered from 0, each with its colour as `0xRRGGBB`.
    Classes(&'static [(&'static str, u32)]),
    /// Degrees about freezing.
    Temperature,
    /// Colours as `0xRRGGBB`.
    Colours,
    /// The winds of a climate.
    Winds,
    /// Points on the map.
    Sites,
    /// The motion of plates.
    Motions,
    /// A distribution of heights.
    Curve,
}

/// A layer whose values have the type `T`.
#[derive(Debug)]
pub struct Port<T> {
    /// Its name and meaning.
    pub info: LayerInfo,
    marker: PhantomData<fn() -> T>,
}

impl<T: Data> Port<T> {
    /// Declares a layer.
    pub const fn new(
        name: &'static str,
        unit: &'static str,
        look: Look,
        doc: &'static str,
    ) -> Self {
        Self { info: LayerInfo { name, unit, doc, form: T::FORM, look }, marker: PhantomData }
    }

    /// As an input that must exist.
    pub fn required(&self) -> Input {
        self.input(Need::Always)
    }

    /// As an input that is read if an earlier step made it.
    pub fn optional(&self) -> Input {
        self.input(Need::Never)
    }

    /// As an input that must exist, unless `other` does.
    pub fn unless<U>(&self, other: &Port<U>) -> Input {
        self.input(Need::Unless(other.info.name))
    }

    /// As an output.
    pub fn output(&self) -> Output {
        Output::New(self.info)
    }

    fn input(&self, need: Need) -> Input {
        Input { name: self.info.name.into(), form: T::FORM, need }
    }
}

impl LayerName {
    /// As an input that must exist and hold numbers.
    pub fn required(&self) -> Input {
        Input { name: self.0.clone(), form: Form::Reals, need: Need::Always }
    }

    /// As an output that means what the input did.
    pub fn output(&self) -> Output {
        Output::Revised(self.0.clone())
    }
}

/// Something that a stage reads.
#[derive(Clone, Debug)]
pub struct Input {
    /// The latest layer of this name is read, unless the step's `inputs` says otherwise.
    pub name: String,
    /// What it must hold.
    pub form: Form,
    /// Whether the stage can run without it.
    pub need: Need,
}

/// When an input must exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "see `Port`")]
pub enum Need {
    Always,
    Never,
    Unless(&'static str),
}

/// Something that a stage writes.
#[derive(Clone, Debug)]
pub enum Output {
    /// A layer that the stage describes.
    New(LayerInfo),
    /// The same, written only if the stage has the input of this name.
    Following(LayerInfo, &'static str),
    /// A new version of the input of this name.
    Revised(String),
}

impl Output {
    /// The layer's name.
    pub fn name(&self) -> &str {
        match self {
            Self::New(info) | Self::Following(info, _) => info.name,
            Self::Revised(name) => name,
        }
    }
}
