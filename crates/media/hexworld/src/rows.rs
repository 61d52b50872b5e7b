//! A table's block: a JSON array of rows, each an array of its coordinates and then its fields.

use hexterra_stage::{Column, Field, FieldKind, Geometry, Row, Shape, Table};
use serde_json::{Value, from_value, json};

use crate::header::{Block, Meaning, SavedColumn, SavedKind, SavedShape, SavedTable};

pub fn encode(table: &Table) -> Vec<u8> {
    let row = |row: &Row| {
        let coordinates = match &row.geometry {
            None => Value::Null,
            Some(Geometry::Point(point)) => json!(point),
            Some(Geometry::Line(line)) => json!(line),
            Some(Geometry::Polygons(polygons)) => json!(polygons),
        };
        Value::from_iter([coordinates].into_iter().chain(row.fields.iter().map(Field::to_json)))
    };
    Value::from_iter(table.rows.iter().map(row)).to_string().into()
}

pub fn describe(table: &Table, meaning: Meaning, block: Block) -> SavedTable {
    let shape = table.shape.map(|shape| match shape {
        Shape::Point => SavedShape::Point,
        Shape::Line => SavedShape::Line,
        Shape::Polygons => SavedShape::Polygons,
        Shape::Mixed => SavedShape::Mixed,
    });
    let column = |column: &Column| SavedColumn {
        name: column.name.clone(),
        unit: column.unit.clone(),
        kind: match column.kind {
            FieldKind::Whole => SavedKind::U32,
            FieldKind::Real => SavedKind::F32,
            FieldKind::Text => SavedKind::Text,
        },
    };
    SavedTable { meaning, shape, columns: table.columns.iter().map(column).collect(), block }
}

/// `None` unless `bytes` are a sound table of that shape and those columns.
pub fn decode(saved: &SavedTable, bytes: &[u8]) -> Option<Table> {
    let shape = saved.shape.map(|shape| match shape {
        SavedShape::Point => Shape::Point,
        SavedShape::Line => Shape::Line,
        SavedShape::Polygons => Shape::Polygons,
        SavedShape::Mixed => Shape::Mixed,
    });
    let column = |column: &SavedColumn| Column {
        name: column.name.clone(),
        unit: column.unit.clone(),
        kind: match column.kind {
            SavedKind::U32 => FieldKind::Whole,
            SavedKind::F32 => FieldKind::Real,
            SavedKind::Text => FieldKind::Text,
        },
    };
    let mut table = Table::new(shape, Vec::from_iter(saved.columns.iter().map(column)));
    for row in serde_json::from_slice::<Vec<Vec<Value>>>(bytes).ok()? {
        let mut values = (row.len() == 1 + table.columns.len()).then(|| row.into_iter())?;
        let coordinates = values.next()?;
        let geometry = shape.map(|shape| match shape {
            Shape::Point => from_value(coordinates).map(Geometry::Point),
            Shape::Line => from_value(coordinates).map(Geometry::Line),
            Shape::Polygons => from_value(coordinates).map(Geometry::Polygons),
            Shape::Mixed if coordinates[0].is_number() => {
                from_value(coordinates).map(Geometry::Point)
            }
            Shape::Mixed if coordinates[0][0].is_number() => {
                from_value(coordinates).map(Geometry::Line)
            }
            Shape::Mixed => from_value(coordinates).map(Geometry::Polygons),
        });
        let fields = values.zip(&table.columns).map(|(value, column)| field(value, column.kind));
        let fields: Vec<Field> = fields.collect::<Result<_, _>>().ok()?;
        table.push(geometry.transpose().ok()?, fields);
    }
    table.is_sound().then_some(table)
}

fn field(value: Value, kind: FieldKind) -> serde_json::Result<Field> {
    match kind {
        _ if value.is_null() => Ok(Field::Empty),
        FieldKind::Whole => from_value(value).map(Field::Whole),
        FieldKind::Real => from_value(value).map(Field::Real),
        FieldKind::Text => from_value(value).map(Field::Text),
    }
}
