//! 16-bit heightmaps for game engines, and the sidecar that gives their scale.

use std::io::{self, Write};

use hexterra_grid::range;
use serde_json::json;

const WHITE: f64 = u16::MAX as f64;
/// Unreal's landscape is at Z = 0 in this value, and spans this many metres at a Z scale of 100.
const UNREAL_ZERO: f64 = 32_768.0;
const UNREAL_SPAN: f64 = 512.0;
/// Unreal's unit is the centimetre.
const UNREAL_METRE: f64 = 100.0;

/// Heights stretched over all 65,536 values.
pub struct Heightmap {
    size: [usize; 2],
    values: Vec<u16>,
    lowest: f64,
    highest: f64,
    is_south_first: bool,
}

impl Heightmap {
    /// `heights` are in metres, in rows from north to south.
    pub fn new(size: [usize; 2], heights: &[f32]) -> Self {
        let [lowest, highest] = <[f32; 2]>::from(range(heights)).map(f64::from);
        let highest = if highest > lowest { highest } else { lowest + 1.0 };
        let value = |&height: &f32| {
            ((f64::from(height) - lowest) / (highest - lowest) * WHITE).round() as u16
        };
        Self {
            size,
            values: heights.iter().map(value).collect(),
            lowest,
            highest,
            is_south_first: false,
        }
    }

    /// Reverses the order of its rows.
    pub fn put_south_first(&mut self) {
        self.values = self.values.rchunks(self.size[0]).flatten().copied().collect();
        self.is_south_first = true;
    }

    /// As a grey PNG.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0] as u32, self.size[1] as u32);
        encoder.set_depth(png::BitDepth::Sixteen);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(
            &self.values.iter().flat_map(|value| value.to_be_bytes()).collect::<Vec<_>>(),
        )?;
        Ok(writer.finish()?)
    }

    /// Little-endian, with no header.
    pub fn write_raw(&self, out: &mut dyn Write) -> io::Result<()> {
        self.values.iter().try_for_each(|value| out.write_all(&value.to_le_bytes()))
    }

    /// `extent` is the ground that it covers each way, in metres.
    pub fn write_sidecar(&self, out: &mut dyn Write, extent: [f64; 2]) -> io::Result<()> {
        let span = self.highest - self.lowest;
        let sea_level = -self.lowest / span * WHITE;
        let unreal_step = span * UNREAL_METRE / (2.0 * UNREAL_ZERO);
        let sidecar = json!({
            "width": self.size[0],
            "height": self.size[1],
            "width_m": extent[0],
            "height_m": extent[1],
            "lowest_m": self.lowest,
            "highest_m": self.highest,
            "metres_per_value": span / WHITE,
            "sea_level_value": sea_level,
            "row_order": if self.is_south_first { "south-first" } else { "north-first" },
            "unreal_x_scale": extent[0] / self.size[0] as f64 * UNREAL_METRE,
            "unreal_y_scale": extent[1] / self.size[1] as f64 * UNREAL_METRE,
            "unreal_z_scale": span * 100.0 / UNREAL_SPAN,
            "unreal_z_offset": (UNREAL_ZERO - sea_level) * unreal_step,
        });
        writeln!(out, "{sidecar:#}")
    }
}

/// Whether these are the bytes of a heightmap's sidecar, of any release.
pub fn is_sidecar(bytes: &[u8]) -> bool {
    let json = serde_json::from_slice::<serde_json::Value>(bytes);
    json.is_ok_and(|json| json.get("metres_per_value").and(json.get("unreal_z_scale")).is_some())
}
