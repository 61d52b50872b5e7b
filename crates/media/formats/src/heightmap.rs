//! 16-bit heightmaps for game engines, and the sidecar that gives their scale.

use std::io::{self, Write};

use hexterra_geo::{Crs, Placement};
use hexterra_grid::{Bounds, DVec2};
use hexterra_stage::{Packed, Record};
use serde::Deserialize;
use serde_json::{Value, json};

const WHITE: f64 = u16::MAX as f64;
/// Unreal's landscape is at Z = 0 in this value, and spans this many metres at a Z scale of 100.
const UNREAL_ZERO: f64 = 32_768.0;
const UNREAL_SPAN: f64 = 512.0;
/// Unreal's unit is the centimetre.
const UNREAL_METRE: f64 = 100.0;
const SOUTH_FIRST: &str = "south-first";

/// Heights stretched over all 65,536 values.
pub struct Heightmap {
    size: [usize; 2],
    heights: Vec<f32>,
    lowest: f64,
    highest: f64,
    /// For each pixel, whether its height only continues those beside it. Empty if none does.
    voids: Vec<bool>,
    is_south_first: bool,
}

impl Heightmap {
    /// `heights` are in metres, in rows from north to south. Those of `range` are black and white.
    pub fn new(size: [usize; 2], heights: Vec<f32>, range: (f32, f32), voids: Vec<bool>) -> Self {
        let [lowest, highest] = <[f32; 2]>::from(range).map(f64::from);
        let highest = if highest > lowest { highest } else { lowest + 1.0 };
        Self { size, heights, lowest, highest, voids, is_south_first: false }
    }

    /// Reverses the order of its rows.
    pub fn put_south_first(&mut self) {
        self.heights.reverse();
        self.heights.chunks_mut(self.size[0]).for_each(<[f32]>::reverse);
        self.voids = self.voids.rchunks(self.size[0]).flatten().copied().collect();
        self.is_south_first = true;
    }

    /// As a grey PNG.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0] as u32, self.size[1] as u32);
        encoder.set_depth(png::BitDepth::Sixteen);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        let mut writer = encoder.write_header()?;
        let mut rows = writer.stream_writer_with_size(1 << 16)?;
        self.write_rows(&mut rows, u16::to_be_bytes)?;
        rows.finish()?;
        Ok(writer.finish()?)
    }

    /// Little-endian, with no header.
    pub fn write_raw(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_rows(out, u16::to_le_bytes)
    }

    fn write_rows(&self, out: &mut dyn Write, bytes: fn(u16) -> [u8; 2]) -> io::Result<()> {
        let span = self.highest - self.lowest;
        let value = |&height: &f32| {
            bytes(((f64::from(height) - self.lowest) / span * WHITE).round() as u16)
        };
        let mut rows = self.heights.chunks(self.size[0]);
        rows.try_for_each(|row| out.write_all(Vec::from_iter(row.iter().map(value)).as_flattened()))
    }

    /// `extent` is the ground that it covers each way, and `radius` its globe's, in metres.
    pub fn write_sidecar(
        &self,
        out: &mut dyn Write,
        placement: &Placement,
        extent: DVec2,
        radius: Option<f64>,
    ) -> io::Result<()> {
        let span = self.highest - self.lowest;
        let sea_level = -self.lowest / span * WHITE;
        let unreal_step = span * UNREAL_METRE / (2.0 * UNREAL_ZERO);
        let place: Value = placement.pack().fields().unwrap_or_default();
        let sidecar = json!({
            "width": self.size[0],
            "height": self.size[1],
            "width_m": extent.x,
            "height_m": extent.y,
            "lowest_m": self.lowest,
            "highest_m": self.highest,
            "metres_per_value": span / WHITE,
            "sea_level_value": sea_level,
            "row_order": if self.is_south_first { SOUTH_FIRST } else { "north-first" },
            "unreal_x_scale": extent.x / self.size[0] as f64 * UNREAL_METRE,
            "unreal_y_scale": extent.y / self.size[1] as f64 * UNREAL_METRE,
            "unreal_z_scale": span * 100.0 / UNREAL_SPAN,
            "unreal_z_offset": (UNREAL_ZERO - sea_level) * unreal_step,
            "crs": place["crs"],
            "bounds": place["bounds"],
            "radius_m": radius,
            "nodata_runs": self.void_runs(),
        });
        writeln!(out, "{sidecar:#}")
    }

    fn void_runs(&self) -> Vec<[usize; 2]> {
        let mut runs: Vec<[usize; 2]> = Vec::new();
        for pixel in (0..self.voids.len()).filter(|&pixel| self.voids[pixel]) {
            match runs.last_mut() {
                Some([first, length]) if *first + *length == pixel => *length += 1,
                _ => runs.push([pixel, 1]),
            }
        }
        runs
    }
}

/// What a sidecar of any release says, as `docs/gis.md` lists it.
#[derive(Deserialize)]
pub(crate) struct Sidecar {
    pub width: usize,
    pub height: usize,
    pub width_m: f64,
    pub height_m: f64,
    pub lowest_m: f64,
    pub highest_m: f64,
    row_order: Option<String>,
    crs: Option<Value>,
    bounds: Option<Value>,
    radius_m: Option<f64>,
    #[serde(default)]
    pub nodata_runs: Vec<[usize; 2]>,
}

impl Sidecar {
    pub fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    pub fn is_south_first(&self) -> bool {
        self.row_order.as_deref() == Some(SOUTH_FIRST)
    }

    /// Where it lies, and its globe's radius. The first release gave only the size.
    pub fn place(&self) -> (Placement, Option<f64>) {
        let fields = json!({ "crs": self.crs, "bounds": self.bounds });
        let centred = |crs, east: f64, north: f64| {
            Placement::new(crs, Bounds { west: -east, south: -north, east, north })
        };
        match Placement::unpack(&Packed::new(Placement::KIND, &fields, Vec::new())) {
            Some(placement) => (placement, self.radius_m),
            // A flat map's rows of hexes never come to exactly half its width.
            None if self.width_m == 2.0 * self.height_m => {
                (centred(Crs::Degrees, 180.0, 90.0), Some(self.height_m / std::f64::consts::PI))
            }
            None => (centred(Crs::Metres, self.width_m / 2.0, self.height_m / 2.0), None),
        }
    }
}

/// Whether this is the text of a heightmap's sidecar.
pub fn is_sidecar(text: &str) -> bool {
    Sidecar::parse(text).is_some()
}
