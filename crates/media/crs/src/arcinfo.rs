//! The `.prj` of ArcInfo, with a keyword a line, which many ASCII grids still come with.

use hexterra_geo::{Crs, GeoKeys};

use crate::keys::{GEOGRAPHIC_MODEL, LINEAR_UNIT, MODEL, PROJECTED_MODEL, VERTICAL_UNIT, of_code};

const METRE: u16 = 9001;
const SURVEY_FOOT: u16 = 9003;

/// Of the projections it knows only UTM. Any other keeps its unit.
pub fn crs(text: &str) -> Option<Crs> {
    let text = text.to_lowercase();
    let value = |key: &str| {
        let mut lines = text.lines().map(str::split_whitespace);
        lines.find_map(|mut words| (words.next() == Some(key)).then(|| words.next())?)
    };
    let unit = |key: &str| if value(key) == Some("feet") { SURVEY_FOOT } else { METRE };
    let zone = value("zone").and_then(|zone| zone.parse::<i32>().ok());
    let is_south = zone.is_some_and(|zone| zone < 0)
        || value("yshift").is_some_and(|shift| shift.starts_with('1'));
    let zone = zone.map(i32::unsigned_abs).filter(|zone| (1..=60).contains(zone));
    let mut keys = match (value("projection")?, value("datum"), zone.map(|zone| zone as u16)) {
        ("geographic", Some("nad83"), _) => of_code(GEOGRAPHIC_MODEL, 4269),
        ("geographic", Some("nad27"), _) => of_code(GEOGRAPHIC_MODEL, 4267),
        ("geographic", ..) => of_code(GEOGRAPHIC_MODEL, 4326),
        ("utm", Some("nad83"), Some(zone @ ..=23)) => of_code(PROJECTED_MODEL, 26_900 + zone),
        ("utm", Some("nad27"), Some(zone @ ..=22)) => of_code(PROJECTED_MODEL, 26_700 + zone),
        ("utm", Some("wgs84"), Some(zone)) => {
            of_code(PROJECTED_MODEL, zone + if is_south { 32_700 } else { 32_600 })
        }
        _ => GeoKeys { keys: vec![[MODEL, 0, 1, PROJECTED_MODEL]], ..GeoKeys::default() },
    };
    if keys.code(MODEL) == Some(PROJECTED_MODEL) {
        keys.keys.push([LINEAR_UNIT, 0, 1, unit("units")]);
    }
    keys.keys.push([VERTICAL_UNIT, 0, 1, unit("zunits")]);
    Some(Crs::Imported(keys))
}
