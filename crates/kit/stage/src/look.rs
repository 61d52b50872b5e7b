//! How a layer's values become colours. Colours are `0xRRGGBB`.

use std::borrow::Cow;
use std::sync::Arc;

/// A kind of scale, with whatever the layer's declaration fills in.
#[derive(Clone, Debug, PartialEq)]
pub enum Look {
    /// What suits the layer's form: amounts from zero, a colour for each id, or marks in ink.
    Plain,
    /// Heights about sea level.
    Relief,
    /// Amounts that span many powers of ten. They are exported without interpolation.
    Logarithmic,
    /// Colours at two or more rising amounts, blended between.
    Ramp(Cow<'static, [(f32, u32)]>),
    /// As [`Self::Ramp`], for amounts that only some cells have. The others hold 0, which exports leave empty.
    Patchy(Cow<'static, [(f32, u32)]>),
    /// Ids of neighbouring cells.
    Direction,
    /// Small whole numbers, in order.
    Rank,
    /// Named classes.
    Classes(Classes),
    /// The values are colours themselves.
    Colours,
    /// A table's shapes, in this colour.
    Marks(u32),
}

impl Look {
    /// See [`Self::Ramp`].
    pub const fn ramp(stops: &'static [(f32, u32)]) -> Self {
        Self::Ramp(Cow::Borrowed(stops))
    }

    /// See [`Self::Patchy`].
    pub const fn patchy(stops: &'static [(f32, u32)]) -> Self {
        Self::Patchy(Cow::Borrowed(stops))
    }

    /// Whether an amount between two cells may be a blend of theirs.
    pub fn is_interpolated(&self) -> bool {
        !matches!(self, Self::Logarithmic | Self::Patchy(_))
    }

    /// Whether `amount` stands for none at all.
    pub fn is_empty(&self, amount: f32) -> bool {
        matches!(self, Self::Patchy(_)) && amount == 0.0
    }

    /// Each class has a name and a colour, and they are numbered from 0.
    pub const fn classes(classes: &'static [(&'static str, u32)]) -> Self {
        Self::Classes(Classes::Declared(classes))
    }

    /// The name of class `label`, if this has one.
    pub fn class_name(&self, label: u32) -> Option<&str> {
        let Self::Classes(classes) = self else { return None };
        classes.get(label).map(|class| class.0)
    }
}

/// Names and colours, numbered from 0.
#[derive(Clone, Debug)]
pub enum Classes {
    /// By a stage or a model.
    Declared(&'static [(&'static str, u32)]),
    /// By a saved world.
    Stated(Arc<[(String, u32)]>),
}

impl Classes {
    /// The name and the colour of class `label`.
    pub fn get(&self, label: u32) -> Option<(&str, u32)> {
        match self {
            Self::Declared(classes) => classes.get(label as usize).copied(),
            Self::Stated(classes) => classes.get(label as usize).map(|class| (&*class.0, class.1)),
        }
    }

    /// In order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        (0..).map_while(|label| self.get(label))
    }
}

impl PartialEq for Classes {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
