//! Saves a world.

use std::io::{self, Write};

use hexterra_geo::{PLACEMENT, Placement};
use hexterra_grid::parallel;
use hexterra_stage::{Layer, Look, Record, SavedGrid, SavedWorld, Value};
use serde_json::{Map, json};

use crate::blocks::{append, deflate};
use crate::header::{Header, LABELS, MAGIC, REALS, SavedLayer, SavedPlacement, VERSION};
use crate::{meaning, rows};

/// Writes `world`.
pub fn write(out: &mut dyn Write, world: &SavedWorld) -> io::Result<()> {
    let (header, data) = lay_out(world)?;
    let header = serde_json::to_vec(&header)?;
    let length = u32::try_from(header.len()).map_err(io::Error::other)?;
    let mut hasher = blake3::Hasher::new();
    for part in [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &header, &data] {
        hasher.update(part);
        out.write_all(part)?;
    }
    out.write_all(hasher.finalize().as_bytes())
}

fn lay_out(world: &SavedWorld) -> io::Result<(Header, Vec<u8>)> {
    let usual = Placement::usual(&world.grid.surface());
    let placement = PLACEMENT.among(&world.layers).unwrap_or(&usual).pack();
    let others = world.layers.0.iter().filter(|layer| layer.info.name != PLACEMENT.name());
    let streams = parallel::map(others, |layer| (layer, stream_of(&layer.value)));

    let mut data = Vec::new();
    let mut header = Header {
        grid: SavedGrid::of(world.grid),
        placement: SavedPlacement {
            fields: placement.fields().unwrap_or_default(),
            voids: deflate(&placement.block).map(|stream| append(&mut data, &stream)),
        },
        seed: world.provenance.seed.to_string(),
        pipeline: world.provenance.pipeline.clone(),
        layers: Vec::new(),
        tables: Vec::new(),
    };
    for (Layer { info, value }, stream) in streams {
        let meaning = meaning::state(info);
        let block = stream.map(|stream| append(&mut data, &stream));
        let (kind, fields) = match value {
            Value::Reals(_) => (REALS, Map::new()),
            Value::Labels(_) => (LABELS, Map::from_iter([("classes".into(), classes(&info.look))])),
            Value::Record(record) => (&*record.kind, record.fields().unwrap_or_default()),
            Value::Table(table) => {
                header.tables.push(rows::describe(table, meaning, block.expect("JSON has bytes")));
                continue;
            }
        };
        header.layers.push(SavedLayer { meaning, kind: kind.into(), block, fields });
    }
    Ok((header, data))
}

fn stream_of(value: &Value) -> Option<Vec<u8>> {
    match value {
        Value::Reals(reals) => deflate(bytemuck::cast_slice(reals)),
        Value::Labels(labels) => deflate(bytemuck::cast_slice(labels)),
        Value::Table(table) => deflate(&rows::encode(table)),
        Value::Record(record) => deflate(&record.block),
    }
}

fn classes(look: &Look) -> serde_json::Value {
    match look {
        Look::Classes(classes) => classes.iter().map(|class| class.0).collect(),
        _ => json!(null),
    }
}
