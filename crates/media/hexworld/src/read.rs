//! Opens a saved world, whichever release wrote it.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use blake3::OUT_LEN;
use hexterra_geo::{PLACEMENT, Placement};
use hexterra_grid::{Bounds, Grid, GridSpec, NONE};
use hexterra_stage::{
    Form, Layer, LayerInfo, Layers, Look, Mistake, Outline, Packed, Provenance, Record, SavedWorld,
    Value,
};
use serde_json::{Map, Value as Json};

use crate::blocks::Blocks;
use crate::header::{
    Block, Header, LABELS, Meaning, PREAMBLE, REALS, SavedLayer, SavedPlacement, VERSION,
};
use crate::{meaning, rows};

/// Stages use the ids that they know as indices, so none may be much more than there are cells.
/// The numbers of a lattice go up to this.
const LEAST_ID_LIMIT: usize = 1_000_000;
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

/// Checks a file of `length` bytes, and says what it holds without unpacking that. `known` are the
/// layers that this release declares. The file may have others.
pub fn outline(file: &mut dyn Read, length: u64, known: &[LayerInfo]) -> Result<Outline, Mistake> {
    Ok(describe(&checked_header(file, length)?.0, known)?.0)
}

/// As [`outline`], and unpacks it.
pub fn read(bytes: &[u8], known: &[LayerInfo]) -> Result<SavedWorld, Mistake> {
    let (header, start) = checked_header(&mut &*bytes, bytes.len() as u64)?;
    let (Outline { grid, provenance, layers: infos }, factors) = describe(&header, known)?;
    let cells = grid.cells() as usize;
    let mut blocks = Blocks::new(&bytes[start..bytes.len() - OUT_LEN]);
    let mut values = Vec::new();
    for (saved, factor) in header.layers.into_iter().zip(factors) {
        values.push(match &*saved.kind {
            REALS => saved
                .block
                .and_then(|block| blocks.array(block, cells))
                .map(|reals| scaled(reals, factor)),
            LABELS => saved
                .block
                .and_then(|block| blocks.array(block, cells))
                .map(|labels| Value::Labels(labels.into())),
            kind => record(kind, saved.fields, saved.block, &mut blocks),
        });
    }
    for saved in header.tables {
        let table = blocks.bytes(saved.block).and_then(|bytes| rows::decode(&saved, &bytes));
        values.push(table.map(|table| Value::Table(table.into())));
    }
    let SavedPlacement { fields, voids } = header.placement;
    values.push(record(Placement::KIND, fields, voids, &mut blocks));

    let layer = |(info, value): (LayerInfo, Option<Value>)| {
        let is_declared = known.iter().any(|declared| declared.name == info.name);
        let value = value.filter(|value| is_in_range(value, &info.look, is_declared));
        Ok(Layer { value: value.ok_or_else(|| unsound(&info.name))?, info })
    };
    let layers = Layers(infos.into_iter().zip(values).map(layer).collect::<Result<_, Mistake>>()?);
    let placement =
        PLACEMENT.among(&layers).ok_or_else(|| Mistake::damaged("its placement is impossible"))?;
    if is_swapped(grid, placement, &layers.0) {
        return Err(Mistake::damaged("its columns and rows do not fit its contents"));
    }
    Ok(SavedWorld { grid, provenance, layers })
}

/// The outline, and for each of the header's layers what its amounts must be multiplied by.
fn describe(header: &Header, known: &[LayerInfo]) -> Result<(Outline, Vec<Option<f64>>), Mistake> {
    let grid = header.grid.spec().ok_or_else(|| Mistake::damaged("its grid is impossible"))?;
    let declared = |name: &str| known.iter().find(|info| info.name == name);
    let understand = |stated: &Meaning, classes, form| {
        meaning::understand(stated.clone(), classes, form, declared(&stated.name))
    };
    let mut described = Vec::new();
    for SavedLayer { meaning, kind, fields, .. } in &header.layers {
        described.push(match &**kind {
            REALS => understand(meaning, None, Form::Reals),
            LABELS => {
                let classes =
                    serde_json::from_value(fields.get("classes").cloned().unwrap_or_default());
                understand(meaning, classes.map_err(|_| unsound(&meaning.name))?, Form::Labels)
            }
            _ => understand(meaning, None, Form::Record),
        });
    }
    described
        .extend(header.tables.iter().map(|table| understand(&table.meaning, None, Form::Table)));
    if described.is_empty() {
        return Err(Mistake::damaged("it has no layers"));
    }
    let (mut layers, factors): (Vec<_>, _) = described.into_iter().unzip();
    layers.push(PLACEMENT.info.clone());

    let mut names = HashSet::new();
    for info in &layers {
        if !LayerInfo::is_name(&info.name) || !names.insert(&info.name) {
            let remedy = "give each layer a name of its own, in a to z, digits and _";
            return Err(Mistake::new(format!("a layer cannot be called `{}`", info.name), remedy));
        }
        if declared(&info.name).is_some_and(|declared| declared.form != info.form) {
            return Err(unsound(&info.name));
        }
    }
    let seed = header.seed.parse().map_err(Mistake::damaged)?;
    let provenance = Provenance { seed, pipeline: header.pipeline.clone() };
    Ok((Outline { grid, provenance, layers }, factors))
}

fn unsound(layer: &str) -> Mistake {
    Mistake::damaged(format!("`{layer}` does not fit its description"))
}

fn scaled(mut reals: Vec<f32>, factor: Option<f64>) -> Value {
    if let Some(factor) = factor {
        reals.iter_mut().for_each(|real| *real = (f64::from(*real) * factor) as f32);
    }
    Value::Reals(reals.into())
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

/// The header, and where the blocks start. It reads on to the end, for the checksum.
fn checked_header(file: &mut dyn Read, length: u64) -> Result<(Header, usize), Mistake> {
    let mut start = Vec::new();
    let mut seal = [0; OUT_LEN];
    let mut hasher = blake3::Hasher::new();
    let word = |start: &[u8], at: usize| Some(u32::from_le_bytes(*start.get(at..)?.first_chunk()?));
    let mut read = || -> io::Result<()> {
        let mut body = file.take(length.saturating_sub(OUT_LEN as u64));
        (&mut body).take(PREAMBLE as u64).read_to_end(&mut start)?;
        (&mut body).take(word(&start, 12).unwrap_or(0).into()).read_to_end(&mut start)?;
        hasher.update(&start).update_reader(&mut body)?;
        body.into_inner().read_exact(&mut seal)
    };
    if read().is_err() || hasher.finalize() != seal {
        return Err(Mistake::damaged("its checksum does not match"));
    }
    if word(&start, 8) != Some(VERSION) {
        return Err(Mistake::new("it was written by a newer hexterra", "upgrade hexterra"));
    }
    let header = serde_json::from_slice(start.get(PREAMBLE..).unwrap_or_default());
    Ok((header.map_err(Mistake::damaged)?, start.len()))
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
