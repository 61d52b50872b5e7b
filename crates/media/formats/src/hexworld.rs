//! The `.hexworld` file, as `docs/hexworld.md` specifies it.
//!
//! A file from any release must open in every later one. So the types here are the format, and are
//! kept apart from those that the rest of the code is free to change.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use hexterra_grid::{Bounds, DVec2, DVec3, GridSpec, MAX_CELLS, NONE, Rotation};
use hexterra_kernels::rank::Target;
use hexterra_stage::{
    Climate, Complaint, Crs, GeoKeys, LayerInfo, Look, MONTHS, Motion, Placement, Plate,
    PlateTable, Record, SavedWorld, Sites, Value, Weather,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::read::damaged;

pub(crate) const MAGIC: &[u8; 8] = b"HEXWORLD";
const VERSION: u32 = 1;
/// Deflate shrinks nothing by more than this.
pub(crate) const MAX_RATIO: usize = 1040;

#[derive(Serialize, Deserialize)]
struct Header {
    grid: SavedGrid,
    placement: SavedPlacement,
    /// As text, since JSON's readers round large numbers.
    seed: String,
    pipeline: String,
    layers: Vec<SavedLayer>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
enum SavedGrid {
    Globe { radius_m: f64, divisions: u32, rotation_deg: [f64; 3] },
    Flat { columns: u32, rows: u32, spacing_m: f64, wrap: bool },
}

#[derive(Serialize, Deserialize)]
struct SavedPlacement {
    crs: SavedCrs,
    bounds: [f64; 4],
    pixels: Option<[u32; 2]>,
    /// As text, since it may be NaN.
    nodata: Option<String>,
    voids: Option<Block>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum SavedCrs {
    Epsg4326,
    Epsg4087,
    Sphere { radius_m: f64 },
    Azimuthal { lon: f64, lat: f64, radius_m: f64 },
    Geokeys { keys: Vec<[u16; 4]>, doubles: Vec<f64>, text: String },
}

#[derive(Serialize, Deserialize)]
struct SavedLayer {
    name: String,
    unit: String,
    #[serde(flatten)]
    contents: Contents,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Contents {
    F32 { block: Block },
    U32 { block: Block, classes: Option<Vec<String>> },
    Climate { grid: SavedGrid, block: Block },
    Sites { points: Vec<[f64; 3]> },
    Plates { plates: Vec<SavedPlate> },
    Target { land: f64, heights: Vec<(f64, f64)>, depths: Vec<(f64, f64)> },
}

#[derive(Serialize, Deserialize)]
struct SavedPlate {
    centre: [f64; 3],
    velocity: [f64; 3],
    rotation: [f64; 3],
    buoyancy: f32,
}

/// A zlib stream, by its place after the header.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Block {
    offset: usize,
    length: usize,
}

impl SavedGrid {
    fn of(grid: GridSpec) -> Self {
        match grid {
            GridSpec::Globe {
                radius,
                divisions,
                rotation: Rotation { east, north, clockwise },
            } => SavedGrid::Globe {
                radius_m: radius,
                divisions,
                rotation_deg: [east, north, clockwise],
            },
            GridSpec::Flat { columns, rows, spacing, wrap } => {
                SavedGrid::Flat { columns, rows, spacing_m: spacing, wrap }
            }
        }
    }

    /// `None` if no such grid can be built.
    fn spec(self) -> Option<GridSpec> {
        let (grid, shortest_side, length) = match self {
            SavedGrid::Globe {
                radius_m: radius,
                divisions,
                rotation_deg: [east, north, clockwise],
            } => (
                GridSpec::Globe {
                    radius,
                    divisions,
                    rotation: Rotation { east, north, clockwise },
                },
                divisions,
                radius,
            ),
            SavedGrid::Flat { columns, rows, spacing_m: spacing, wrap } => {
                (GridSpec::Flat { columns, rows, spacing, wrap }, columns.min(rows), spacing)
            }
        };
        (shortest_side >= GridSpec::MIN_SIDE
            && grid.cells() <= MAX_CELLS
            && (1e-3..=1e9).contains(&length))
        .then_some(grid)
    }
}

/// Writes `world`.
pub fn write(mut out: impl Write, world: &SavedWorld) -> io::Result<()> {
    let compress = |bytes: &[u8]| {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(3));
        encoder.write_all(bytes).and_then(|()| encoder.finish())
    };
    let streams = world.layers.par_iter().map(|(_, value)| match value {
        Value::Reals(reals) => compress(bytemuck::cast_slice(reals)),
        Value::Labels(labels) => compress(bytemuck::cast_slice(labels)),
        Value::Record(record) if let Record::Climate(climate) = &**record => {
            let floats = climate
                .years
                .as_flattened()
                .iter()
                .flat_map(|m| [m.temperature, m.precipitation, m.wind[0], m.wind[1]]);
            compress(bytemuck::cast_slice(&floats.collect::<Vec<_>>()))
        }
        Value::Record(_) => Ok(Vec::new()),
    });
    let (streams, mut data) = (streams.collect::<io::Result<Vec<_>>>()?, Vec::new());
    let mut append = |stream: Vec<u8>| {
        data.extend(&stream);
        Block { offset: data.len() - stream.len(), length: stream.len() }
    };
    let layers = world.layers.iter().zip(streams).map(|((info, value), stream)| SavedLayer {
        name: info.name.into(),
        unit: info.unit.into(),
        contents: contents(info, value, append(stream)),
    });
    let (layers, Placement { crs, bounds, pixels, nodata, voids }) =
        (layers.collect(), &world.placement);
    let voids = (!voids.is_empty())
        .then(|| compress(bytemuck::cast_slice(voids)).map(append))
        .transpose()?;
    let header = serde_json::to_vec(&Header {
        grid: SavedGrid::of(world.grid),
        placement: SavedPlacement {
            crs: match crs.clone() {
                Crs::Degrees => SavedCrs::Epsg4326,
                Crs::Metres => SavedCrs::Epsg4087,
                Crs::Sphere(radius_m) => SavedCrs::Sphere { radius_m },
                Crs::Azimuthal { centre, radius } => {
                    SavedCrs::Azimuthal { lon: centre.x, lat: centre.y, radius_m: radius }
                }
                Crs::Imported(GeoKeys { keys, doubles, text }) => {
                    SavedCrs::Geokeys { keys, doubles, text }
                }
            },
            bounds: [bounds.west, bounds.south, bounds.east, bounds.north],
            pixels: pixels.map(|size| size.map(|side| side as u32)),
            nodata: nodata.map(|value| format!("{value:?}")),
            voids,
        },
        seed: world.seed.to_string(),
        pipeline: world.pipeline.clone(),
        layers,
    })?;
    let mut hasher = blake3::Hasher::new();
    for part in
        [&MAGIC[..], &VERSION.to_le_bytes(), &(header.len() as u32).to_le_bytes(), &header, &data]
    {
        hasher.update(part);
        out.write_all(part)?;
    }
    out.write_all(hasher.finalize().as_bytes())
}

fn contents(info: &LayerInfo, value: &Value, block: Block) -> Contents {
    let plate = |plate: &Plate| {
        let [centre, velocity, rotation] = plate.motion.parts().map(|vector| vector.to_array());
        SavedPlate { centre, velocity, rotation, buoyancy: plate.buoyancy }
    };
    match (value, info.look) {
        (Value::Reals(_), _) => Contents::F32 { block },
        (Value::Labels(_), Look::Classes(classes)) => {
            Contents::U32 { block, classes: Some(classes.iter().map(|c| c.0.into()).collect()) }
        }
        (Value::Labels(_), _) => Contents::U32 { block, classes: None },
        (Value::Record(record), _) => match Record::clone(record) {
            Record::Climate(climate) => {
                Contents::Climate { grid: SavedGrid::of(climate.grid), block }
            }
            Record::Sites(sites) => {
                Contents::Sites { points: sites.0.iter().map(DVec3::to_array).collect() }
            }
            Record::Plates(table) => {
                Contents::Plates { plates: table.0.iter().map(plate).collect() }
            }
            Record::Target(Target { land, heights, depths }) => {
                Contents::Target { land, heights, depths }
            }
        },
    }
}

/// `known` describes the layers that this release has.
pub(crate) fn read(bytes: &[u8], known: &[LayerInfo]) -> Result<SavedWorld, Complaint> {
    let word = |at: usize| {
        bytes.get(at..).and_then(<[u8]>::first_chunk).map(|four| u32::from_le_bytes(*four))
    };
    let Some((body, _)) =
        bytes.split_last_chunk().filter(|(body, checksum)| blake3::hash(body) == **checksum)
    else {
        return Err(damaged("its checksum does not match"));
    };
    if word(8) != Some(VERSION) {
        return Err(Complaint::new("it was written by a newer hexterra", "upgrade hexterra"));
    }
    let parts = word(12).and_then(|length| body.get(16..)?.split_at_checked(length as usize));
    let (header, data) = parts.ok_or_else(|| damaged("its header is cut short"))?;
    let header: Header = serde_json::from_slice(header).map_err(damaged)?;

    let grid = header.grid.spec().ok_or_else(|| damaged("its grid is impossible"))?;
    let layer = |saved: SavedLayer| {
        let value = value(saved.contents, data, grid.cells() as usize)?;
        let info =
            known.iter().find(|info| info.name == saved.name && info.form == value.form())?;
        let limit = match info.look {
            Look::Classes(classes) => classes.len() as u64,
            Look::Colours => 1 << 24,
            Look::Direction => grid.cells(),
            _ => grid.cells().max(1 << 16),
        };
        let in_range =
            |labels: &[u32]| labels.iter().all(|&label| label == NONE || u64::from(label) < limit);
        (!matches!(&value, Value::Labels(labels) if !in_range(labels))).then_some((*info, value))
    };
    if let Some(saved) =
        header.layers.iter().find(|saved| known.iter().all(|info| info.name != saved.name))
    {
        return Err(Complaint::new(
            format!("this hexterra has no layer `{}`", saved.name),
            "upgrade hexterra",
        ));
    }
    let layers = header
        .layers
        .into_iter()
        .map(layer)
        .collect::<Option<Vec<_>>>()
        .filter(|layers| !layers.is_empty());
    Ok(SavedWorld {
        grid,
        placement: placement(header.placement, data)
            .ok_or_else(|| damaged("its placement is impossible"))?,
        seed: header.seed.parse().map_err(damaged)?,
        pipeline: header.pipeline,
        layers: layers.ok_or_else(|| damaged("a layer does not fit its grid"))?,
    })
}

fn inflate(data: &[u8], block: Block, size: usize) -> Option<Vec<u8>> {
    let stream = data
        .get(block.offset..)?
        .get(..block.length)
        .filter(|stream| size / MAX_RATIO <= stream.len())?;
    let mut bytes = vec![0; size];
    ZlibDecoder::new(stream).read_exact(&mut bytes).ok().map(|()| bytes)
}

fn value(contents: Contents, data: &[u8], cells: usize) -> Option<Value> {
    let plate = |saved: &SavedPlate| Plate {
        motion: Motion::from_parts(
            [saved.centre, saved.velocity, saved.rotation].map(DVec3::from_array),
        ),
        buoyancy: saved.buoyancy,
    };
    let record = match contents {
        Contents::F32 { block } => {
            let reals: Vec<f32> = bytemuck::pod_collect_to_vec(&inflate(data, block, 4 * cells)?);
            return reals.iter().all(|real| real.is_finite()).then(|| Value::Reals(reals.into()));
        }
        Contents::U32 { block, .. } => {
            return Some(Value::Labels(
                bytemuck::pod_collect_to_vec(&inflate(data, block, 4 * cells)?).into(),
            ));
        }
        Contents::Climate { grid, block } => {
            let grid = grid.spec()?;
            let floats: Vec<[[f32; 4]; MONTHS]> = bytemuck::pod_collect_to_vec(&inflate(
                data,
                block,
                16 * MONTHS * grid.cells() as usize,
            )?);
            let month = |[temperature, precipitation, east, north]: [f32; 4]| Weather {
                temperature,
                precipitation,
                wind: [east, north],
            };
            Record::Climate(Climate {
                grid,
                years: floats.into_iter().map(|year| year.map(month)).collect(),
            })
        }
        Contents::Sites { points } if !points.is_empty() => {
            Record::Sites(Sites(points.into_iter().map(DVec3::from_array).collect()))
        }
        Contents::Plates { plates } => {
            Record::Plates(PlateTable(plates.iter().map(plate).collect()))
        }
        Contents::Target { land, heights, depths } if !heights.is_empty() && !depths.is_empty() => {
            Record::Target(Target { land, heights, depths })
        }
        _ => return None,
    };
    Some(Value::Record(record.into()))
}

fn placement(saved: SavedPlacement, data: &[u8]) -> Option<Placement> {
    let ([west, south, east, north], pixels) =
        (saved.bounds, saved.pixels.map(|size| size.map(|side| side.max(1) as usize)));
    let voids = match (saved.voids, pixels) {
        (Some(block), Some([width, height])) => inflate(data, block, width.checked_mul(height)?)?
            .into_iter()
            .map(|void| void != 0)
            .collect(),
        _ => Vec::new(),
    };
    let crs = match saved.crs {
        SavedCrs::Epsg4326 => Crs::Degrees,
        SavedCrs::Epsg4087 => Crs::Metres,
        SavedCrs::Sphere { radius_m } => Crs::Sphere(radius_m),
        SavedCrs::Azimuthal { lon, lat, radius_m } => {
            Crs::Azimuthal { centre: DVec2::new(lon, lat), radius: radius_m }
        }
        SavedCrs::Geokeys { keys, doubles, text } => Crs::Imported(GeoKeys { keys, doubles, text }),
    };
    let nodata = saved.nodata.map(|text| text.parse()).transpose().ok()?;
    (west < east && south < north).then_some(Placement {
        crs,
        bounds: Bounds { west, south, east, north },
        pixels,
        nodata,
        voids,
    })
}
