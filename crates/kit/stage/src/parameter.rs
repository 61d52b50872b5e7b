//! A stage's parameters, declared once. Validation, keys, help and the reference all read this.

use std::fmt;

use crate::{Complaint, Dimension};

/// The declaration of one parameter.
#[derive(Debug)]
pub struct Parameter {
    /// Its key in a pipeline.
    pub name: &'static str,
    /// What it does, for users.
    pub doc: &'static str,
    /// What it accepts.
    pub kind: Kind,
    /// As a user would write it.
    pub default: Option<&'static str>,
    /// Whether it may go without a value.
    pub optional: bool,
    /// The least and the most, as a user would write them.
    pub range: Option<(&'static str, &'static str)>,
}

/// What a parameter accepts.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A number, with a unit if it has a dimension.
    Quantity(Dimension),
    /// A whole number from 0.
    Count,
    /// `true` or `false`.
    Flag,
    /// One of some words.
    Choice(&'static [&'static str]),
    /// The name of a layer.
    Layer,
    /// One of these words, or else the path of a file. The engine reads it, guided by the
    /// parameters `columns` and `sample` if the stage has them.
    File(&'static [&'static str]),
    /// Tables that each have these keys.
    List(&'static [Parameter]),
}

/// A parameter's value, in canonical form. It displays as TOML.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "see `Kind`")]
pub enum Setting {
    Quantity(Dimension, f64),
    Count(u32),
    Flag(bool),
    Word(String),
    File(crate::File),
    List(Vec<Settings>),
}

/// The parameters that have a value, defaults included, in the order of their declaration.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(pub Vec<(&'static str, Setting)>);

impl Settings {
    /// The valid values among `changes` and the defaults, with a hex of one metre and empty files.
    pub(crate) fn usual(declared: &'static [Parameter], changes: &[(&str, &str)]) -> Self {
        let setting = |parameter: &'static Parameter| {
            if matches!(parameter.kind, Kind::File([])) {
                let source = crate::Source::Raster(crate::Raster::default()).into();
                return Some((
                    parameter.name,
                    Setting::File(crate::File { hash: blake3::hash(&[]), source }),
                ));
            }
            let changed =
                changes.iter().find(|change| change.0 == parameter.name).map(|change| change.1);
            Some((parameter.name, parameter.read(changed.or(parameter.default)?, Some(1.0)).ok()?))
        };
        Self(declared.iter().filter_map(setting).collect())
    }

    /// The value of the parameter called `name`.
    pub fn get(&self, name: &str) -> Option<&Setting> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Quantity(Dimension::Number, amount) => {
                f.write_str(&Dimension::Number.show(*amount))
            }
            Self::Quantity(dimension, amount) => write!(f, "\"{}\"", dimension.show(*amount)),
            Self::Count(count) => write!(f, "{count}"),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Word(word) => write!(f, "\"{word}\""),
            Self::File(file) => write!(f, "\"{file:?}\""),
            Self::List(tables) => {
                let inline = |table: &Settings| {
                    let pairs: Vec<_> = table.0.iter().map(|(k, v)| format!("{k} = {v}")).collect();
                    format!("{{ {} }}", pairs.join(", "))
                };
                write!(f, "[{}]", tables.iter().map(inline).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl Setting {
    /// The number, if it is one, in the first unit of its dimension.
    pub fn amount(&self) -> Option<f64> {
        match *self {
            Self::Quantity(_, amount) => Some(amount),
            Self::Count(count) => Some(count.into()),
            _ => None,
        }
    }
}

impl Parameter {
    /// The doc on one line.
    pub fn help(&self) -> String {
        self.doc.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// What it accepts, in a few words.
    pub fn accepts(&self) -> String {
        match (self.kind, self.range) {
            (_, Some((least, most))) => format!("{least} to {most}"),
            (Kind::Quantity(dimension), _) => format!("any {}", dimension.name()),
            (Kind::Count, _) => "a whole number".into(),
            (Kind::Flag, _) => "true or false".into(),
            (Kind::Choice(words), _) => format!("one of {}", words.join(", ")),
            (Kind::File([]), _) => "a file's path".into(),
            (Kind::File(words), _) => format!("{}, or a file's path", words.join(", ")),
            (Kind::Layer, _) => "a layer's name".into(),
            (Kind::List(keys), _) => {
                let keys: Vec<_> = keys.iter().map(|key| key.name).collect();
                format!("a list of tables with the keys {}", keys.join(", "))
            }
        }
    }

    /// The ends of its range, as [amounts](Setting::amount).
    pub fn bounds(&self) -> Option<[f64; 2]> {
        let ((least, most), amount) = (self.range?, |text| self.parse(text, None).ok()?.amount());
        Some([amount(least)?, amount(most)?])
    }

    /// Reads a single value and checks its range. `hex` is as for [`Dimension::parse`].
    pub fn read(&self, text: &str, hex: Option<f64>) -> Result<Setting, Complaint> {
        let setting = self.parse(text, hex)?;
        if let (Some([least, most]), Some(amount)) = (self.bounds(), setting.amount())
            && !(least..=most).contains(&amount)
        {
            return Err(self.refuse(format!("`{text}` is out of range")));
        }
        Ok(setting)
    }

    /// A complaint whose remedy is what this parameter accepts.
    pub fn refuse(&self, problem: String) -> Complaint {
        Complaint::new(problem, format!("`{}` accepts {}", self.name, self.accepts()))
    }

    fn parse(&self, text: &str, hex: Option<f64>) -> Result<Setting, Complaint> {
        let word = text.trim().to_lowercase();
        let refuse = |what: &str| Err(self.refuse(format!("`{text}` is {what}")));
        match self.kind {
            Kind::Quantity(dimension) => {
                Ok(Setting::Quantity(dimension, dimension.parse(text, hex)?))
            }
            Kind::Count => match Dimension::Number.parse(text, None) {
                Ok(number) if !(0.0..=u32::MAX.into()).contains(&number) => refuse("out of range"),
                Ok(number) if number.fract() == 0.0 => Ok(Setting::Count(number as u32)),
                _ => refuse("not a whole number"),
            },
            Kind::Flag => match word.as_str() {
                "true" | "yes" | "on" => Ok(Setting::Flag(true)),
                "false" | "no" | "off" => Ok(Setting::Flag(false)),
                _ => refuse("neither true nor false"),
            },
            Kind::Choice(words) | Kind::File(words) if words.contains(&word.as_str()) => {
                Ok(Setting::Word(word))
            }
            Kind::Choice(_) | Kind::File(_) => refuse("not a choice"),
            Kind::Layer if word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => {
                Ok(Setting::Word(word))
            }
            Kind::Layer => Err(Complaint::new(
                format!("`{text}` is not a plain layer name"),
                "name the layer alone; `inputs = { NAME = \"STEP.NAME\" }` chooses its step",
            )),
            Kind::List(_) => refuse("not a list"),
        }
    }
}

/// A type that a parameter can have.
pub trait Settable: Sized {
    /// What it accepts.
    const KIND: Kind;
    /// Whether it may go without a value.
    const OPTIONAL: bool = false;
    /// `None` if `setting` is missing or of another kind.
    fn from_setting(setting: Option<&Setting>) -> Option<Self>;
}

/// A struct of parameters, made by [`parameters!`](crate::parameters).
pub trait Parameters: Sized {
    /// Its fields.
    const DECLARED: &'static [Parameter];
    /// `None` if `settings` were not read by [`Self::DECLARED`].
    fn from_settings(settings: &Settings) -> Option<Self>;

    /// The defaults, except for the first value that `changes` gives a name. It is for tests.
    ///
    /// # Panics
    /// If that leaves a parameter without a valid value.
    fn with(changes: &[(&str, &str)]) -> Self {
        Self::from_settings(&Settings::usual(Self::DECLARED, changes))
            .expect("the values are valid")
    }
}

/// The value of a parameter that names a layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayerName(pub String);

macro_rules! settable {
    ($($type:ty, $kind:expr, $pattern:pat => $value:expr;)*) => {$(
        impl Settable for $type {
            const KIND: Kind = $kind;
            fn from_setting(setting: Option<&Setting>) -> Option<Self> {
                if let $pattern = setting? { Some($value) } else { None }
            }
        }
    )*};
}

settable! {
    f64, Kind::Quantity(Dimension::Number), Setting::Quantity(_, amount) => *amount;
    u32, Kind::Count, Setting::Count(count) => *count;
    bool, Kind::Flag, Setting::Flag(flag) => *flag;
    LayerName, Kind::Layer, Setting::Word(word) => LayerName(word.clone());
}

impl<T: Settable> Settable for Option<T> {
    const KIND: Kind = T::KIND;
    const OPTIONAL: bool = true;
    fn from_setting(setting: Option<&Setting>) -> Option<Self> {
        Some(T::from_setting(setting))
    }
}

impl<T: Parameters> Settable for Vec<T> {
    const KIND: Kind = Kind::List(T::DECLARED);
    const OPTIONAL: bool = true;
    fn from_setting(setting: Option<&Setting>) -> Option<Self> {
        match setting {
            Some(Setting::List(tables)) => tables.iter().map(T::from_settings).collect(),
            _ => Some(Vec::new()),
        }
    }
}

/// Declares a struct of parameters. Each field is `name: Type = "default", "least" ..= "most";`
/// under its doc, and may leave out the default or the range.
#[macro_export]
macro_rules! parameters {
    (@some) => { None };
    (@some $value:expr) => { Some($value) };
    ($(#[$meta:meta])* $visibility:vis struct $struct:ident {$(
        $(#[doc = $doc:literal])+
        $name:ident: $type:ty $(= $default:literal)? $(, $least:literal ..= $most:literal)?;
    )*}) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        $visibility struct $struct {$(
            $(#[doc = $doc])+
            pub $name: $type,
        )*}

        impl $crate::Parameters for $struct {
            const DECLARED: &'static [$crate::Parameter] = &[$($crate::Parameter {
                name: stringify!($name),
                doc: concat!($($doc),+),
                kind: <$type as $crate::Settable>::KIND,
                default: $crate::parameters!(@some $($default)?),
                optional: <$type as $crate::Settable>::OPTIONAL,
                range: $crate::parameters!(@some $(($least, $most))?),
            }),*];

            fn from_settings(_settings: &$crate::Settings) -> Option<Self> {
                Some(Self {$(
                    $name: $crate::Settable::from_setting(_settings.get(stringify!($name)))?,
                )*})
            }
        }
    };
}

/// Declares an enum that a parameter chooses by a word.
#[macro_export]
macro_rules! choice {
    ($(#[$meta:meta])* $visibility:vis enum $enum:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $enum {$(
            #[doc = concat!("`", $word, "`")]
            $variant,
        )+}

        impl $crate::Settable for $enum {
            const KIND: $crate::Kind = $crate::Kind::Choice(&[$($word),+]);
            fn from_setting(setting: Option<&$crate::Setting>) -> Option<Self> {
                match setting? {
                    $($crate::Setting::Word(word) if word == $word => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}
