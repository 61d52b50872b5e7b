//! A gazetteer as Markdown: a table for each kind, in which names stay text.

use std::collections::BTreeMap;
use std::io::{self, Write};

use hexterra_stage::{Field, Geometry};
use hexterra_vectors::Collection;

/// Each kind has the columns that it uses, and then its place along the two `axes`.
pub fn write(
    out: &mut dyn Write,
    title: &str,
    collection: Collection<'_>,
    axes: [&str; 2],
) -> io::Result<()> {
    let headings = collection.columns.iter().map(|column| match &*column.unit {
        "" => column.name.clone(),
        unit => format!("{} ({unit})", column.name),
    });
    let headings = Vec::from_iter(headings.chain(axes.map(String::from)));
    let kind = headings.iter().position(|heading| heading == "kind").unwrap_or(0);
    let mut kinds: BTreeMap<String, Vec<Vec<String>>> = BTreeMap::new();
    for row in collection.rows {
        let place = match row.geometry {
            Some(Geometry::Point(place)) => place.to_array().map(|part| format!("{part:.2}")),
            _ => Default::default(),
        };
        let cells = Vec::from_iter(row.fields.iter().map(cell_of).chain(place));
        kinds.entry(cells[kind].clone()).or_default().push(cells);
    }
    writeln!(out, "# {}", escape(title))?;
    for (name, rows) in kinds {
        let is_used = |&column: &usize| {
            column != kind
                && headings[column] != "id"
                && rows.iter().any(|row| !row[column].is_empty())
        };
        let used = Vec::from_iter((0..headings.len()).filter(is_used));
        let line = |cells: &[String]| {
            String::from_iter(used.iter().map(|&column| format!("| {} ", cells[column])))
        };
        writeln!(out, "\n## {name}\n\n{}|\n{}|", line(&headings), "|---".repeat(used.len()))?;
        rows.iter().try_for_each(|row| writeln!(out, "{}|", line(row)))?;
    }
    Ok(())
}

fn cell_of(field: &Field) -> String {
    match field {
        Field::Empty => String::new(),
        Field::Whole(whole) => whole.to_string(),
        Field::Real(real) if real.abs() < 10.0 => format!("{real:.1}"),
        Field::Real(real) => format!("{real:.0}"),
        Field::Text(text) => escape(text),
    }
}

/// CommonMark takes any ASCII punctuation after a backslash as itself.
fn escape(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        _ if letter.is_control() => " ".into(),
        _ if letter.is_ascii_punctuation() => format!("\\{letter}"),
        _ => letter.to_string(),
    });
    escaped.collect()
}
