//! A stage's parameters, declared once. Validation, keys, help and the reference all read this.

use std::fmt;
use std::sync::Arc;

use hexterra_grid::DVec2;

use crate::{Dimension, File, LayerInfo, Mistake};

/// In letters.
const LONGEST_NAME: usize = 200;
/// What may stand between the names of a list. With none of them, spaces do.
const SEPARATORS: [char; 4] = [',', ';', '\n', '\t'];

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
    /// Any name.
    Text,
    /// Names, as a list or with commas or lines between.
    Words,
    /// One place on a map or several, each as `[x, y]`.
    Points,
    /// Red, green and blue.
    Colour,
    /// One of these words, or else the path of a file.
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
    Text(String),
    Points(Vec<DVec2>),
    Colour([u8; 3]),
    File(File),
    List(Vec<Settings>),
}

/// The parameters that have a value, defaults included, in the order of their declaration.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(pub Vec<(&'static str, Setting)>);

impl Settings {
    /// The valid values among `changes` and the defaults, with a hex of one metre and empty files.
    pub(crate) fn usual(declared: &'static [Parameter], changes: &[(&str, &str)]) -> Self {
        let setting = |parameter: &'static Parameter| {
            if matches!(parameter.kind, Kind::File([])) && !parameter.optional {
                let empty = File {
                    hash: blake3::hash(&[]),
                    name: String::new(),
                    contents: Arc::new(()),
                    memory: 0,
                };
                return Some((parameter.name, Setting::File(empty)));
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
            // JSON's escapes are TOML's too.
            Self::Text(text) => write!(f, "{}", serde_json::Value::from(text.as_str())),
            Self::Points(points) => {
                let pairs = points.iter().map(|point| format!("[{:?}, {:?}]", point.x, point.y));
                write!(f, "[{}]", Vec::from_iter(pairs).join(", "))
            }
            Self::Colour([red, green, blue]) => write!(f, "\"#{red:02x}{green:02x}{blue:02x}\""),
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
            (Kind::Points, _) => "one or more places, as in [[-20, 35], [-12, 41]]".into(),
            (Kind::Colour, _) => "a colour, as in #a0522d".into(),
            (Kind::Text, _) => format!("a name of up to {LONGEST_NAME} letters, on one line"),
            (Kind::Words, _) => "names, as a list or with commas between".into(),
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
    pub fn read(&self, text: &str, hex: Option<f64>) -> Result<Setting, Mistake> {
        let setting = self.parse(text, hex)?;
        if let (Some([least, most]), Some(amount)) = (self.bounds(), setting.amount())
            && !(least..=most).contains(&amount)
        {
            return Err(self.refuse(format!("`{text}` is out of range")));
        }
        Ok(setting)
    }

    /// A mistake whose remedy is what this parameter accepts.
    pub fn refuse(&self, problem: String) -> Mistake {
        Mistake::new(problem, format!("`{}` accepts {}", self.name, self.accepts()))
    }

    fn parse(&self, text: &str, hex: Option<f64>) -> Result<Setting, Mistake> {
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
            Kind::Layer if LayerInfo::is_name(&word) => Ok(Setting::Word(word)),
            Kind::Layer => Err(Mistake::new(
                format!("`{text}` is not a plain layer name"),
                "name the layer alone; `inputs = { NAME = \"STEP.NAME\" }` chooses its step",
            )),
            Kind::Text => {
                name(text).map_or_else(|| refuse("no name"), |it| Ok(Setting::Text(it.into())))
            }
            Kind::Words => {
                let is_parted = text.contains(SEPARATORS);
                let parts = text.split(|letter: char| {
                    if is_parted { SEPARATORS.contains(&letter) } else { letter == ' ' }
                });
                let names: Option<Vec<_>> =
                    parts.filter(|part| !part.trim().is_empty()).map(name).collect();
                let problem = || {
                    self.refuse(format!("one of these is over {LONGEST_NAME} letters, or not text"))
                };
                Ok(Setting::Text(names.ok_or_else(problem)?.join(", ")))
            }
            Kind::Colour => {
                colour(&word).map_or_else(|| refuse("not a colour"), |it| Ok(Setting::Colour(it)))
            }
            Kind::List(_) | Kind::Points => refuse("not a list"),
        }
    }
}

fn name(text: &str) -> Option<&str> {
    let name = text.trim();
    let fits = (1..=LONGEST_NAME).contains(&name.chars().count());
    (fits && !name.contains(char::is_control)).then_some(name)
}

/// From three or six hexadecimal digits.
fn colour(text: &str) -> Option<[u8; 3]> {
    let digits = text.trim_start_matches('#').chars().map(|digit| Some(digit.to_digit(16)? as u8));
    match digits.collect::<Option<Vec<u8>>>()?[..] {
        [red, green, blue] => Some([red, green, blue].map(|digit| 17 * digit)),
        [a, b, c, d, e, f] => Some([16 * a + b, 16 * c + d, 16 * e + f]),
        _ => None,
    }
}
