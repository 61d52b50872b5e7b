//! Opens a saved world, whichever release wrote it.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use hexterra_geo::{PLACEMENT, Placement};
use hexterra_grid::{Bounds, Grid, GridSpec, NONE};
use hexterra_stage::{
    Layer, LayerInfo, Layers, Look, Mistake, Packed, Provenance, Record, SavedWorld, Value,
};
use serde_json::{Map, Value as Json};

use crate::blocks::Blocks;
use crate::header::{Block, Header, LABELS, PREAMBLE, REALS, SavedLayer, VERSION};
use crate::{meaning, rows};

/// Stages use the ids that they know as indices, so none may be much more than there are cells.
const LEAST_ID_LIMIT: usize = 1 << 16;
const SAMPLED_DIRECTIONS: usize = 2000;

/// The seed that a saved world grew from, by its header alone. Reading it says what is wrong if there is none.
pub fn seed_of(path: &Path) -> Option<u64> {
    let mut file = File::open(path).ok()?;
    let mut preamble = [0; PREAMBLE];
    file.read_exact(&mut preamble).ok()?;
    let length = u32::from_le_bytes(*preamble.last_chunk()?);
    let mut header = Vec::new();
    file.take(length.into()).read_to_end(&mut header).ok()?;
    serde_json::from_slice::<Header>(&header).ok()?.seed.parse().ok()
}

/// `known` are the layers that this release declares. The file may have others.
pub fn read(bytes: &[u8], known: &[LayerInfo]) -> Result<SavedWorld, Mistake> {
    let (header, data) = split(bytes)?;
    let grid = header.grid.spec().ok_or_else(|| Mistake::damaged("its grid is impossible"))?;
    let cells = grid.cells() as usize;
    let mut blocks = Blocks::new(data);
    let declared = |name: &str| known.iter().find(|info| info.name == name);
    let unsound = |name: &str| Mistake::damaged(format!("`{name}` does not fit its description"));

    let mut layers = Vec::new();
    for saved in header.layers {
        let name = saved.meaning.name.clone();
        let layer = layer(saved, &mut blocks, cells, declared(&name));
        layers.push(layer.ok_or_else(|| unsound(&name))?);
    }
    for saved in header.tables {
        let name = saved.meaning.name.clone();
        let table = blocks.bytes(saved.block).and_then(|bytes| rows::decode(&saved, &bytes));
        let table = Value::Table(table.ok_or_else(|| unsound(&name))?.into());
        layers.push(meaning::understand(saved.meaning, None, table, declared(&name)));
    }
    if layers.is_empty() {
        return Err(Mistake::damaged("it has no layers"));
    }
    let placement =
        record(Placement::KIND, header.placement.fields, header.placement.voids, &mut blocks)
            .map(|value| Layer { info: PLACEMENT.info.clone(), value })
            .filter(|layer| layer.holding::<Placement>().is_some());
    let placement = placement.ok_or_else(|| Mistake::damaged("its placement is impossible"))?;
    if placement.holding().is_some_and(|placement| is_swapped(grid, placement, &layers)) {
        return Err(Mistake::damaged("its columns and rows do not fit its contents"));
    }
    layers.push(placement);

    let mut names = HashSet::new();
    for Layer { info, value } in &layers {
        if !LayerInfo::is_name(&info.name) || !names.insert(&info.name) {
            let remedy = "give each layer a name of its own, in a to z, digits and _";
            return Err(Mistake::new(format!("a layer cannot be called `{}`", info.name), remedy));
        }
        if declared(&info.name).is_some_and(|declared| declared.form != info.form)
            || !is_in_range(value, &info.look, declared(&info.name).is_some())
        {
            return Err(unsound(&info.name));
        }
    }
    let seed = header.seed.parse().map_err(Mistake::damaged)?;
    let provenance = Provenance { seed, pipeline: header.pipeline };
    Ok(SavedWorld { grid, provenance, layers: Layers(layers) })
}

/// Whether a flat grid's sides are each other's. It has as many cells, so no layer's size shows that.
fn is_swapped(grid: GridSpec, placement: &Placement, layers: &[Layer]) -> bool {
    let GridSpec::Flat { columns, rows, spacing, .. } = grid else { return false };
    let shape = |bounds: Bounds| bounds.size().x / bounds.size().y;
    let swapped = GridSpec::flat(rows, columns, spacing).surface().bounds();
    if columns != rows && (shape(placement.bounds) / shape(swapped) - 1.0).abs() < 1e-9 {
        return true;
    }
    // An imported map has any shape, but its water flows between neighbours.
    let mut directions = layers.iter().filter(|layer| layer.info.look == Look::Direction);
    directions.any(|layer| {
        let grid = Grid::new(grid);
        let targets = layer.holding::<Vec<u32>>().into_iter().flatten().enumerate();
        let mut samples = targets.filter(|(_, to)| **to != NONE).take(SAMPLED_DIRECTIONS);
        samples.any(|(cell, &to)| !grid.ring(cell).contains(&(to as usize)))
    })
}

/// The header, and the blocks after it.
fn split(bytes: &[u8]) -> Result<(Header, &[u8]), Mistake> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let sealed = bytes.split_last_chunk().filter(|(body, seal)| blake3::hash(body) == **seal);
    let (body, _) = sealed.ok_or_else(|| Mistake::damaged("its checksum does not match"))?;
    if word(8) != Some(VERSION) {
        return Err(Mistake::new("it was written by a newer hexterra", "upgrade hexterra"));
    }
    let parts = word(12).and_then(|length| body.get(PREAMBLE..)?.split_at_checked(length as usize));
    let (header, data) = parts.ok_or_else(|| Mistake::damaged("its header is cut short"))?;
    Ok((serde_json::from_slice(header).map_err(Mistake::damaged)?, data))
}

fn layer(
    mut saved: SavedLayer,
    blocks: &mut Blocks<'_>,
    cells: usize,
    declared: Option<&LayerInfo>,
) -> Option<Layer> {
    let mut classes = None;
    let value = match &*saved.kind {
        REALS => Value::Reals(blocks.array(saved.block?, cells)?.into()),
        LABELS => {
            let stated = saved.fields.remove("classes").unwrap_or_default();
            classes = serde_json::from_value(stated).ok()?;
            Value::Labels(blocks.array(saved.block?, cells)?.into())
        }
        kind => record(kind, saved.fields, saved.block, blocks)?,
    };
    Some(meaning::understand(saved.meaning, classes, value, declared))
}

fn record(
    kind: &str,
    fields: Map<String, Json>,
    block: Option<Block>,
    blocks: &mut Blocks<'_>,
) -> Option<Value> {
    let block = block.map_or(Some(Vec::new()), |block| blocks.bytes(block))?;
    Some(Value::Record(Packed::new(kind, &fields, block).into()))
}

fn is_in_range(value: &Value, look: &Look, is_declared: bool) -> bool {
    let cells = value.cells().unwrap_or(0);
    let limit = match look {
        Look::Classes(classes) => classes.iter().count(),
        Look::Colours => 1 << 24,
        Look::Direction => cells,
        _ if is_declared => cells.max(LEAST_ID_LIMIT),
        _ => usize::MAX,
    };
    value.is_finite() && value.labels_are_below(limit)
}
