//! How a stage declares what it reads and writes, and how it is held to that.

use std::borrow::Cow;
use std::marker::PhantomData;

use crate::{Data, Error, Form, Layer, LayerInfo, LayerName, Layers, Look, Mistake, Result, Value};

/// The declaration of a layer whose values have the type `T`.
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
        let info = LayerInfo {
            name: Cow::Borrowed(name),
            unit: Cow::Borrowed(unit),
            doc: Cow::Borrowed(doc),
            form: T::FORM,
            look,
        };
        Self { info, marker: PhantomData }
    }

    /// Its name in pipelines and in `--layer`.
    pub fn name(&self) -> &str {
        &self.info.name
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
    pub fn unless<U: Data>(&self, other: &'static Port<U>) -> Input {
        self.input(Need::Unless(other.name()))
    }

    /// As an output.
    pub fn output(&self) -> Output {
        Output::New(self.info.clone())
    }

    /// As an output that is written only if the stage has the input `other`.
    pub fn following<U: Data>(&self, other: &'static Port<U>) -> Output {
        Output::Following(self.info.clone(), other.name())
    }

    /// Its contents, if it is among `layers`.
    pub fn among<'a>(&self, layers: &'a Layers) -> Option<&'a T> {
        layers.named(self.name())?.holding()
    }

    fn input(&self, need: Need) -> Input {
        Input { name: self.name().into(), unit: Some(self.info.unit.clone()), form: T::FORM, need }
    }
}

/// Declares the layers of a model, and `LAYERS`, which lists them. Each is
/// `CONSTANT: Type = "name", "unit", look;` under one line of doc.
#[macro_export]
macro_rules! layers {
    ($(#[doc = $doc:literal] $constant:ident: $type:ty = $name:literal, $unit:literal, $look:expr;)*) => {$(
        #[doc = $doc]
        pub static $constant: $crate::Port<$type> =
            $crate::Port::new($name, $unit, $look, $doc.trim_ascii());
    )*
        /// Every layer that this model declares.
        pub static LAYERS: &[&$crate::LayerInfo] = &[$(&$constant.info),*];
    };
}

impl LayerName {
    /// As an input that must exist and hold numbers.
    pub fn required(&self) -> Input {
        Input { name: self.0.clone(), unit: None, form: Form::Reals, need: Need::Always }
    }

    /// As an output that means what the input did.
    pub fn output(&self) -> Output {
        Output::Revised(self.0.clone())
    }
}

/// What a stage reads and writes.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "see the types")]
pub struct Ports {
    pub reads: Vec<Input>,
    pub writes: Vec<Output>,
}

/// Something that a stage reads.
#[derive(Clone, Debug)]
pub struct Input {
    /// The latest layer of this name is read, unless the step's `inputs` says otherwise.
    pub name: String,
    /// The unit that the stage takes it to be in, unless any will do.
    pub unit: Option<Cow<'static, str>>,
    /// What it must hold.
    pub form: Form,
    /// Whether the stage can run without it.
    pub need: Need,
}

impl Input {
    /// What starts the name of one that is [`Self::of_world`].
    pub const OF_WORLD: &str = "world.";

    /// The same of the pipeline's first grid, for a step in a window of that.
    pub fn of_world(self) -> Self {
        Self { name: [Self::OF_WORLD, &self.name].concat(), ..self }
    }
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
            Self::New(info) | Self::Following(info, _) => &info.name,
            Self::Revised(name) => name,
        }
    }
}

/// Each layer that a stage declared, with its value if an earlier step made one. To read any other
/// is a failure, since it would be in no key.
#[derive(Clone, Debug, Default)]
pub struct Inputs(pub Vec<(String, Option<Value>)>);

impl Inputs {
    /// A required input.
    pub fn get<T: Data>(&self, port: &Port<T>) -> Result<&T> {
        self.require(port.name())
    }

    /// An input that may be missing.
    pub fn optional<T: Data>(&self, port: &Port<T>) -> Result<Option<&T>> {
        self.find(port.name())
    }

    /// Those that are [`Input::of_world`], by their own names.
    pub fn of_world(&self) -> Self {
        let own = |(name, value): &(String, Option<Value>)| {
            Some((name.strip_prefix(Input::OF_WORLD)?.into(), value.clone()))
        };
        Self(self.0.iter().filter_map(own).collect())
    }

    /// Those of `known` that it has.
    pub fn layers<'a>(&self, known: impl IntoIterator<Item = &'a LayerInfo>) -> Layers {
        let given = |info: &LayerInfo| {
            let value = self.0.iter().find(|input| input.0 == info.name)?.1.clone()?;
            Some(Layer { info: info.clone(), value })
        };
        Layers(known.into_iter().filter_map(given).collect())
    }

    /// The input that a parameter names.
    pub fn named(&self, layer: &LayerName) -> Result<&Vec<f32>> {
        self.require(&layer.0)
    }

    fn require<T: Data>(&self, name: &str) -> Result<&T> {
        let optional = || Error::Failure(format!("it needs `{name}`, which it declares optional"));
        self.find(name)?.ok_or_else(optional)
    }

    fn find<T: Data>(&self, name: &str) -> Result<Option<&T>> {
        let Some((_, value)) = self.0.iter().find(|input| input.0 == name) else {
            return Err(Error::Failure(format!("it reads `{name}`, which it does not declare")));
        };
        let unsound =
            || Mistake::new(format!("`{name}` is damaged"), "save the world again").into();
        value.as_ref().map(|value| T::view(value).ok_or_else(unsound)).transpose()
    }
}

/// What a stage made.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// By name.
    pub layers: Vec<(String, Value)>,
    /// What it chose, for the user to hear whenever the step is run or found in the cache.
    pub notes: Vec<String>,
}

impl Outputs {
    /// One layer.
    pub fn of<T: Data>(port: &Port<T>, data: T) -> Self {
        Self::default().and(port, data)
    }

    /// A new version of the layer that a parameter names.
    pub fn revised(layer: &LayerName, data: Vec<f32>) -> Self {
        Self { layers: vec![(layer.0.clone(), data.into_value())], notes: Vec::new() }
    }

    /// Adds a layer.
    pub fn and<T: Data>(mut self, port: &Port<T>, data: T) -> Self {
        self.layers.push((port.name().into(), data.into_value()));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static DEPTH: Port<Vec<f32>> = Port::new("depth", "m", Look::Plain, "");

    #[test]
    fn an_optional_read_must_be_declared_too() {
        let missing = Inputs(vec![("depth".into(), None)]);
        assert!(matches!(missing.optional(&DEPTH), Ok(None)));
        let refusal = Inputs::default().optional(&DEPTH).unwrap_err();
        assert_eq!(refusal.to_string(), "it reads `depth`, which it does not declare");
    }
}
