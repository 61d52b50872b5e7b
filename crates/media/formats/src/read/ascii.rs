//! ESRI ASCII grids, also as a spreadsheet saves them.

use std::collections::BTreeMap;

use hexterra_geo::{Crs, GeoKeys, Georeference, Raster};
use hexterra_grid::{Bounds, DVec2};
use hexterra_stage::Mistake;

use super::pixels::checked_size;
use crate::text::number;
use crate::{crs, text};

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

pub fn read(text: &str, projection: Option<&[u8]>) -> Result<Raster, Mistake> {
    // A comma after a key separates fields. Anywhere else it is a decimal mark.
    let commas_separate = text.to_lowercase().replace(['"', ' '], "").contains("ncols,");
    let separates =
        move |c: char| c.is_whitespace() || ";\"|".contains(c) || (commas_separate && c == ',');
    let lines = text
        .lines()
        .zip(1..)
        .map(|(line, number)| (line.split(separates).filter(|field| !field.is_empty()), number));

    let (mut header, mut values) = (BTreeMap::new(), Vec::new());
    for (fields, line) in lines {
        let mut fields = fields.peekable();
        let Some(first) =
            fields.peek().map(|first| first.to_lowercase().replace("centre", "center"))
        else {
            continue;
        };
        let read = |field: &str| {
            number(field).ok_or_else(|| {
                Mistake::new(
                    format!("line {line}: `{field}` is not a number"),
                    "correct it, or use the nodata value",
                )
            })
        };
        if let Some(key) = KEYS.iter().find(|key| **key == first) {
            header.insert(*key, read(fields.nth(1).unwrap_or(""))?);
        } else if !header.is_empty() && !first.starts_with('#') {
            fields.try_for_each(|field| read(field).map(|value| values.push(value as f32)))?;
        }
    }

    let needed = |keys: &[&str]| {
        let found =
            keys.iter().find_map(|key| header.get(key).copied()).filter(|value| value.is_finite());
        found.ok_or_else(|| {
            Mistake::new(
                format!("its header has no `{}`", keys[0]),
                "add that line above the heights",
            )
        })
    };
    let size = checked_size(needed(&["ncols"])? as u64, needed(&["nrows"])? as u64)?;
    if values.len() != size[0] * size[1] {
        return Err(Mistake::damaged(format!(
            "it has {} heights, where {} x {} needs {}",
            values.len(),
            size[0],
            size[1],
            size[0] * size[1]
        )));
    }
    let nodata = header.get("nodata_value").copied();
    values
        .iter_mut()
        .filter(|value| Some(**value) == nodata.map(|mark| mark as f32))
        .for_each(|value| *value = f32::NAN);

    let pixel = DVec2::new(needed(&["cellsize", "dx"])?, needed(&["cellsize", "dy"])?);
    if pixel.min_element() <= 0.0 {
        return Err(Mistake::damaged("its cellsize is not positive"));
    }
    let centred = DVec2::new(
        header.contains_key("xllcenter").into(),
        header.contains_key("yllcenter").into(),
    );
    let least =
        DVec2::new(needed(&["xllcorner", "xllcenter"])?, needed(&["yllcorner", "yllcenter"])?)
            - centred * pixel / 2.0;
    let most = least + pixel * DVec2::new(size[0] as f64, size[1] as f64);
    let bounds = Bounds { west: least.x, south: least.y, east: most.x, north: most.y };

    let mut assumptions = Vec::new();
    let (crs, metres_per_unit) = match projection
        .map(text::decode)
        .filter(|wkt| wkt.contains("GEOGCS") && wkt.len() < 30_000)
    {
        Some(wkt) => {
            let unit = wkt
                .rsplit("UNIT[")
                .next()
                .and_then(|unit| number(unit.split([',', ']']).nth(1)?.trim()));
            (crs::from_esri_text(wkt.trim()), wkt.contains("PROJCS").then_some(unit.unwrap_or(1.0)))
        }
        None => {
            let whole_globe = (bounds.size() - DVec2::new(360.0, 180.0)).abs().max_element() < 1e-3;
            let degrees = whole_globe
                || (pixel.x < 0.25
                    && least.abs().max(most.abs()).cmple(DVec2::new(360.0, 90.0)).all());
            let unit = if degrees { "degrees" } else { "metres" };
            assumptions.push(format!("no .prj file lies beside it, so its coordinates are taken as {unit}; `pixel` overrules its cellsize"));
            if degrees {
                (Crs::Degrees, None)
            } else {
                (Crs::Imported(GeoKeys::default()), Some(1.0))
            }
        }
    };
    Ok(Raster {
        size,
        values,
        nodata,
        assumptions,
        georeference: Some(Georeference { crs, bounds, metres_per_unit }),
        ..Raster::default()
    })
}
