//! ESRI ASCII grids, also as a spreadsheet saves them.

use hexterra_geo::Pixels;
use hexterra_grid::DVec2;
use hexterra_stage::Mistake;

use super::affine::Affine;
use super::claims::Claims;
use super::image::Image;
use super::pixels::checked_size;
use super::source::Source;
use crate::text::{self, number};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
/// Esri's, for a header that gives none.
const USUAL_NODATA: f64 = -9999.0;
/// A spreadsheet pads each line of the header to the grid's width.
const HEADER_BYTES: u64 = 1 << 20;

#[derive(Clone)]
struct Header {
    values: [Option<f64>; KEYS.len()],
    /// A comma after a key separates fields. Anywhere else it is a decimal mark.
    commas_separate: bool,
    /// The lines before the heights.
    lines: usize,
}

pub fn open(source: &Source) -> Result<Image, Mistake> {
    let header = Header::read(&text::decode(&source.part(0, HEADER_BYTES)?))?;
    let size = checked_size(header.need(&["ncols"])? as u64, header.need(&["nrows"])? as u64)?;
    if (size[0] * size[1]) as u64 > source.blob.size {
        return Err(Mistake::damaged("it is too short for the size that it claims"));
    }
    let pixel = DVec2::new(header.need(&["cellsize", "dx"])?, header.need(&["cellsize", "dy"])?);
    if pixel.min_element() <= 0.0 {
        return Err(Mistake::damaged("its cellsize is not positive"));
    }
    let edge = |keys: [&str; 2], pixel: f64| {
        let shift = if header.get(keys[0]).is_some() { 0.0 } else { pixel / 2.0 };
        header.need(&keys).map(|place| place - shift)
    };
    let west = edge(["xllcorner", "xllcenter"], pixel.x)?;
    let north = edge(["yllcorner", "yllcenter"], pixel.y)? + pixel.y * size[1] as f64;
    let affine = Affine {
        corner: (west, north).into(),
        across: pixel.with_y(0.0),
        down: -pixel.with_x(0.0),
    };
    let nodata = header.get("nodata_value").or(Some(USUAL_NODATA));
    Ok(Image {
        size,
        claims: Claims { affine: Some(affine), nodata, ..Claims::default() },
        has_colours: false,
        memory: 2 * source.blob.size,
        decode: Box::new(move |source, _| header.heights(&text::decode(&source.bytes()?), size)),
    })
}

impl Header {
    fn read(text: &str) -> Result<Self, Mistake> {
        let commas_separate = text.to_lowercase().replace(['"', ' '], "").contains("ncols,");
        let mut header = Self { values: [None; KEYS.len()], commas_separate, lines: 0 };
        for line in text.lines() {
            let mut fields = fields(line, commas_separate);
            let first = fields.next().unwrap_or("#").to_lowercase().replace("centre", "center");
            match KEYS.iter().position(|key| *key == first) {
                Some(key) => {
                    header.values[key] = Some(value(fields.next().unwrap_or(""), header.lines)?)
                }
                None if first.starts_with('#') || header.values.iter().all(Option::is_none) => {}
                None => break,
            }
            header.lines += 1;
        }
        Ok(header)
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.values[KEYS.iter().position(|known| *known == key)?]
    }

    fn need(&self, keys: &[&str]) -> Result<f64, Mistake> {
        let found = keys.iter().find_map(|key| self.get(key)).filter(|value| value.is_finite());
        let remedy = "add that line above the heights";
        found.ok_or_else(|| Mistake::new(format!("its header has no `{}`", keys[0]), remedy))
    }

    fn heights(&self, text: &str, [width, height]: [usize; 2]) -> Result<Pixels, Mistake> {
        let mut values = Vec::with_capacity(width * height);
        for (index, line) in text.lines().enumerate().skip(self.lines) {
            for field in
                fields(line, self.commas_separate).take_while(|field| !field.starts_with('#'))
            {
                values.push(value(field, index)? as f32);
            }
        }
        if values.len() != width * height {
            let [found, needed] = [values.len(), width * height];
            let detail = format!("it has {found} heights, where {width} x {height} needs {needed}");
            return Err(Mistake::damaged(detail));
        }
        Ok(Pixels { values, ..Pixels::default() })
    }
}

fn fields(line: &str, commas_separate: bool) -> impl Iterator<Item = &str> {
    let separates = move |c: char| {
        c.is_whitespace() || matches!(c, ';' | '"' | '|') || (commas_separate && c == ',')
    };
    line.split(separates).filter(|field| !field.is_empty())
}

/// `line` counts from 0.
fn value(field: &str, line: usize) -> Result<f64, Mistake> {
    number(field).or((field == "null").then_some(f64::NAN)).ok_or_else(|| {
        let problem = format!("line {}: `{field}` is not a number", line + 1);
        Mistake::new(problem, "correct it, or use the nodata value")
    })
}
