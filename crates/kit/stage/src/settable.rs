//! The types that parameters have in a stage's code, and the macros that declare them.

use hexterra_grid::DVec2;

use crate::{Dimension, File, Kind, Parameter, Setting, Settings};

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

/// The value of a parameter that gives places on a map. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Points(pub Vec<DVec2>);

/// The value of a parameter that gives red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

/// The value of a parameter that is a name: one line, as the user wrote it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text(pub String);

/// The value of a parameter that is a list of names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Words(pub Vec<String>);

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
    Text, Kind::Text, Setting::Text(text) => Text(text.clone());
    Words, Kind::Words, Setting::Text(text) => Words(text.split(", ").map(String::from).collect());
    Points, Kind::Points, Setting::Points(points) => Points(points.clone());
    Colour, Kind::Colour, Setting::Colour(colour) => Colour(*colour);
    File, Kind::File(&[]), Setting::File(file) => file.clone();
}

macro_rules! quantity {
    ($(#[doc = $doc:literal] $name:ident { $unit:ident })*) => {$(
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
        pub struct $name {
            /// The amount, in the unit that it is named for.
            pub $unit: f64,
        }

        impl Settable for $name {
            const KIND: Kind = Kind::Quantity(Dimension::$name);
            fn from_setting(setting: Option<&Setting>) -> Option<Self> {
                f64::from_setting(setting).map(|$unit| Self { $unit })
            }
        }
    )*};
}

quantity! {
    /// A part of a whole.
    Share { fraction }
    /// A distance or a height.
    Length { metres }
    /// An extent of ground.
    Area { square_metres }
    /// A slope or a bearing.
    Angle { degrees }
    /// The pace of a plate, or of rising ground.
    Speed { metres_per_year }
    /// Geological time.
    Duration { years }
}

impl Angle {
    /// Rise over run.
    pub fn slope(self) -> f64 {
        libm::tan(self.degrees.to_radians())
    }
}

/// The value of a parameter that is one of some words, or else names a file.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "see the type")]
pub enum WordOrFile<T> {
    Word(T),
    File(File),
}

impl<T: Settable> Settable for WordOrFile<T> {
    const KIND: Kind =
        if let Kind::Choice(words) = T::KIND { Kind::File(words) } else { File::KIND };
    fn from_setting(setting: Option<&Setting>) -> Option<Self> {
        T::from_setting(setting)
            .map(Self::Word)
            .or_else(|| File::from_setting(setting).map(Self::File))
    }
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

        impl ::std::fmt::Display for $enum {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.write_str(match self {$(Self::$variant => $word,)+})
            }
        }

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
