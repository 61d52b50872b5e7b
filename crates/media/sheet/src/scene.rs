//! The map as a picture for Foundry Virtual Tabletop, and the scene whose grid lies on it.
//!
//! Without padding, Foundry's "even" grids have a whole hex in the top left corner, as the board does.

use std::io::{self, Write};

use serde_json::json;

use crate::Tops;
use crate::legend::{METRES_PER_MILE, round};
use crate::sheet::{HEX, Sheet};

/// In pixels from flat to flat: the least that every version takes, and the usual.
const GRID_SIZES: [f64; 2] = [50.0, 100.0];
/// In pixels: the largest texture that most graphics cards hold.
const LONGEST_SIDE: f64 = 16_384.0;
/// Its `GRID_TYPES`: `HEXEVENR` and `HEXEVENQ`.
const EVEN_ROWS: u8 = 3;
const EVEN_COLUMNS: u8 = 5;

/// Writes the picture, and returns the scene, which looks for it at `file`.
pub fn write_scene(
    out: &mut dyn Write,
    sheet: &Sheet<'_>,
    file: &str,
    title: Option<&str>,
) -> io::Result<Vec<u8>> {
    let size = (LONGEST_SIDE / sheet.board.extent().max_element()).floor().min(GRID_SIZES[1]);
    if size < GRID_SIZES[0] {
        let most = (LONGEST_SIDE / GRID_SIZES[0]).floor();
        return Err(io::Error::other(format!("a scene has at most {most} hexes along a side")));
    }
    let page = sheet.map();
    page.write_png(out, size / HEX)?;
    let [width, height] = page.pixels(size / HEX);
    let miles = round(sheet.world.spacing() / METRES_PER_MILE);
    let (distance, units) = if miles.fract() == 0.0 {
        (miles, "mi")
    } else {
        (round(sheet.world.spacing() / 1e3), "km")
    };
    let kind = if sheet.board.tops == Tops::Flat { EVEN_COLUMNS } else { EVEN_ROWS };
    let scene = json!({
        "name": title.unwrap_or(file.rsplit_once('.').map_or(file, |parts| parts.0)),
        "width": width,
        "height": height,
        "padding": 0,
        "background": { "src": file },
        "grid": { "type": kind, "size": size as u32, "distance": distance, "units": units, "alpha": 0.2 },
        "tokenVision": false,
    });
    Ok(format!("{scene:#}\n").into())
}
