//! Typed columns, with a point, a line or polygons for each row if the table has a shape.

use hexterra_grid::DVec2;
use serde::{Deserialize, Serialize};

/// A shell, which runs anticlockwise, and then its holes, which run clockwise. A ring ends where it starts.
pub type Polygon = Vec<Vec<DVec2>>;

/// In map coordinates: longitude and latitude on a globe, or else metres. Exports cut it at 180 degrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Geometry {
    /// One place.
    Point(DVec2),
    /// At least two points.
    Line(Vec<DVec2>),
    /// At least one.
    Polygons(Vec<Polygon>),
}

/// A kind of [`Geometry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "see `Geometry`")]
pub enum Shape {
    Point,
    Line,
    Polygons,
    /// Each row has any of those.
    Mixed,
}

/// One value of one row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "by type")]
pub enum Field {
    /// Any column may lack a value.
    Empty,
    Whole(u32),
    Real(f32),
    Text(String),
}

impl Field {
    /// As JSON has it.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Empty => serde_json::Value::Null,
            Self::Whole(whole) => (*whole).into(),
            // Through its shortest decimal form, or 0.1 would gain a tail of digits.
            Self::Real(real) => real.to_string().parse::<f64>().ok().into(),
            Self::Text(text) => text.to_string().into(),
        }
    }
}

/// A kind of [`Field`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "see `Field`")]
pub enum FieldKind {
    Whole,
    Real,
    Text,
}

/// What one field of every row means.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Unique in its table.
    pub name: String,
    /// Empty if it has none.
    pub unit: String,
    /// What it holds.
    pub kind: FieldKind,
}

/// One thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Of the table's shape.
    pub geometry: Option<Geometry>,
    /// In the order of the table's columns.
    pub fields: Vec<Field>,
}

/// Things of one kind, such as peaks or roads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Of every row's geometry. Without one, no row has any.
    pub shape: Option<Shape>,
    /// In order.
    pub columns: Vec<Column>,
    /// A row's id is its index.
    pub rows: Vec<Row>,
}

impl Table {
    /// With no rows yet.
    pub fn new(shape: impl Into<Option<Shape>>, columns: impl Into<Vec<Column>>) -> Self {
        Self { shape: shape.into(), columns: columns.into(), rows: Vec::new() }
    }

    /// Adds a row.
    pub fn push(&mut self, geometry: impl Into<Option<Geometry>>, fields: impl Into<Vec<Field>>) {
        self.rows.push(Row { geometry: geometry.into(), fields: fields.into() });
    }

    /// The index of the column called `name`.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    fn field(&self, id: usize, column: &str) -> Option<&Field> {
        self.rows.get(id)?.fields.get(self.column(column)?)
    }

    /// Changes what a row has in a column, if it has both.
    pub fn set(&mut self, id: usize, column: &str, field: impl Into<Field>) {
        if let Some((column, row)) = self.column(column).zip(self.rows.get_mut(id)) {
            row.fields[column] = field.into();
        }
    }

    /// The words that a row has in a column, if it has both.
    pub fn text(&self, id: usize, column: &str) -> Option<&str> {
        if let Field::Text(text) = self.field(id, column)? { Some(text) } else { None }
    }

    /// As [`Self::text`].
    pub fn whole(&self, id: usize, column: &str) -> Option<u32> {
        if let Field::Whole(whole) = self.field(id, column)? { Some(*whole) } else { None }
    }

    /// As [`Self::text`].
    pub fn real(&self, id: usize, column: &str) -> Option<f32> {
        if let Field::Real(real) = self.field(id, column)? { Some(*real) } else { None }
    }

    /// Whether every row has the table's shape and its columns, and only finite numbers.
    pub fn is_sound(&self) -> bool {
        let fits = |(field, column): (&Field, &Column)| match field {
            Field::Empty => true,
            Field::Whole(_) => column.kind == FieldKind::Whole,
            Field::Real(real) => column.kind == FieldKind::Real && real.is_finite(),
            Field::Text(_) => column.kind == FieldKind::Text,
        };
        let mixed = self.shape.filter(|&shape| shape == Shape::Mixed);
        self.rows.iter().all(|row| {
            row.geometry.as_ref().map(|geometry| mixed.unwrap_or(geometry.shape())) == self.shape
                && row.geometry.iter().all(Geometry::is_sound)
                && row.fields.len() == self.columns.len()
                && row.fields.iter().zip(&self.columns).all(fits)
        })
    }
}

impl Column {
    /// Of counts or ids.
    pub fn whole(name: &str) -> Self {
        Self { name: name.into(), unit: String::new(), kind: FieldKind::Whole }
    }

    /// Of amounts.
    pub fn real(name: &str, unit: &str) -> Self {
        Self { name: name.into(), unit: unit.into(), kind: FieldKind::Real }
    }

    /// Of words.
    pub fn text(name: &str) -> Self {
        Self { name: name.into(), unit: String::new(), kind: FieldKind::Text }
    }

    /// Its name with its unit, as in `discharge_m3_s`.
    pub fn heading(&self) -> String {
        match self.unit.as_str() {
            "" => self.name.clone(),
            unit => format!("{}_{}", self.name, unit.to_lowercase().replace('/', "_")),
        }
    }
}

impl Geometry {
    /// Its kind.
    pub fn shape(&self) -> Shape {
        match self {
            Self::Point(_) => Shape::Point,
            Self::Line(_) => Shape::Line,
            Self::Polygons(_) => Shape::Polygons,
        }
    }

    /// Its point, its line, or each of its rings.
    pub fn paths(&self) -> Vec<&[DVec2]> {
        match self {
            Self::Point(point) => vec![std::slice::from_ref(point)],
            Self::Line(line) => vec![line],
            Self::Polygons(polygons) => polygons.iter().flatten().map(Vec::as_slice).collect(),
        }
    }

    /// Moves every point.
    pub fn transform(&mut self, change: impl Fn(DVec2) -> DVec2) {
        let shift = |point: &mut DVec2| *point = change(*point);
        match self {
            Self::Point(point) => shift(point),
            Self::Line(line) => line.iter_mut().for_each(shift),
            Self::Polygons(polygons) => polygons.iter_mut().flatten().flatten().for_each(shift),
        }
    }

    fn is_sound(&self) -> bool {
        let is_ring = |ring: &Vec<DVec2>| ring.len() >= 4 && ring.first() == ring.last();
        let is_polygon = |rings: &Polygon| !rings.is_empty() && rings.iter().all(is_ring);
        let is_whole = match self {
            Self::Point(_) => true,
            Self::Line(line) => line.len() >= 2,
            Self::Polygons(polygons) => !polygons.is_empty() && polygons.iter().all(is_polygon),
        };
        is_whole && self.paths().into_iter().flatten().all(|point| point.is_finite())
    }
}

impl From<u32> for Field {
    fn from(whole: u32) -> Self {
        Self::Whole(whole)
    }
}

impl From<f32> for Field {
    fn from(real: f32) -> Self {
        Self::Real(real)
    }
}

impl From<&str> for Field {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Field>> From<Option<T>> for Field {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}
