//! Well-known text as a tree. `proj4wkt` parses it, in the dialects of OGC, Esri and ISO 19162.

use std::{fmt, io};

use proj4wkt::parser::{Attribute, Processor, parse};

/// Real ones are about 8 deep, and a few thousand bytes long.
const MAX_DEPTH: usize = 24;
const MAX_BYTES: usize = 30_000;

const PROJECTED: [&str; 5] = ["PROJCS", "PROJCRS", "PROJECTEDCRS", "LOCAL_CS", "ENGCRS"];
const GEOGRAPHIC: [&str; 5] = ["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"];
const VERTICAL: [&str; 4] = ["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];
const UNITS: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];

/// `KEY[value, ..., CHILD[...], ...]`.
#[derive(Clone, Debug)]
pub struct Node {
    key: String,
    /// Names keep their quotes.
    values: Vec<String>,
    children: Vec<Node>,
}

struct Tree;

impl<'a> Processor<'a> for Tree {
    type Err = io::Error;
    type Output = Node;

    fn process<I>(&self, key: &'a str, depth: usize, attributes: I) -> io::Result<Node>
    where
        I: Iterator<Item = Attribute<'a, Node>>,
    {
        if depth > MAX_DEPTH {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut node = Node { key: key.to_uppercase(), values: Vec::new(), children: Vec::new() };
        for attribute in attributes {
            match attribute {
                Attribute::Quoted(name) => node.values.push(format!("\"{name}\"")),
                Attribute::Number(word) | Attribute::Label(word) => node.values.push(word.into()),
                Attribute::Keyword(_, child) => node.children.push(child),
            }
        }
        Ok(node)
    }
}

impl Node {
    /// One that holds all of `text`, in which Esri sets two systems side by side.
    pub fn parse(text: &str) -> Option<Self> {
        (text.len() < MAX_BYTES).then(|| parse(&format!("ALL[{}]", text.trim()), &Tree).ok())?
    }

    /// The system of the map's two axes.
    pub fn horizontal(&self) -> Option<&Self> {
        self.find(&PROJECTED).or_else(|| self.find(&GEOGRAPHIC))
    }

    pub fn is_geographic(&self) -> bool {
        GEOGRAPHIC.contains(&&*self.key)
    }

    /// The metres or radians in the unit of a system's axes.
    pub fn unit(&self) -> Option<f64> {
        let unit = self.child(&UNITS).or_else(|| self.child(&["AXIS"])?.child(&UNITS))?;
        unit.number(1).filter(|&size| size > 0.0)
    }

    /// Of the equator, in metres.
    pub fn radius(&self) -> Option<f64> {
        let ellipsoid = self.find(&["SPHEROID", "ELLIPSOID"])?;
        Some(ellipsoid.number(1)? * ellipsoid.unit().unwrap_or(1.0))
    }

    /// The rise that one unit of its vertical system stands for, which is negative for depths.
    pub fn metres_per_height(&self) -> Option<f64> {
        let vertical = self.find(&VERTICAL)?;
        let says_down = |child: &Self| match &*child.key {
            "AXIS" => child.is(1, "down"),
            "PARAMETER" => child.is(0, "direction") && child.number(1) == Some(-1.0),
            _ => false,
        };
        let sign = if vertical.children.iter().any(says_down) { -1.0 } else { 1.0 };
        Some(sign * vertical.unit().unwrap_or(1.0))
    }

    /// The code that it gives itself.
    pub fn epsg(&self) -> Option<u16> {
        let id = self.child(&["AUTHORITY", "ID"]).filter(|id| id.is(0, "epsg"))?;
        id.value(1)?.parse().ok()
    }

    /// Without quotes.
    pub fn value(&self, index: usize) -> Option<&str> {
        Some(self.values.get(index)?.trim_matches('"'))
    }

    fn is(&self, index: usize, word: &str) -> bool {
        self.value(index).is_some_and(|value| value.eq_ignore_ascii_case(word))
    }

    fn number(&self, index: usize) -> Option<f64> {
        self.value(index)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn child(&self, keys: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| keys.contains(&&*child.key))
    }

    fn find(&self, keys: &[&str]) -> Option<&Self> {
        let is_it = keys.contains(&&*self.key);
        is_it.then_some(self).or_else(|| self.children.iter().find_map(|child| child.find(keys)))
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.values.iter().cloned().chain(self.children.iter().map(Self::to_string));
        write!(f, "{}[{}]", self.key, parts.collect::<Vec<_>>().join(","))
    }
}
