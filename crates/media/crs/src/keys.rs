//! Coordinate systems as GeoTIFF keys (OGC GeoTIFF 1.1).

use hexterra_geo::{Crs, GeoKeys};

/// The tag that holds the keys' real numbers.
pub const DOUBLES_TAG: u16 = 34736;
/// The tag that holds their text.
pub const TEXT_TAG: u16 = 34737;

pub const MODEL: u16 = 1024;
/// The key that says whether a pixel is an area or a point.
pub const RASTER_TYPE: u16 = 1025;
pub const GEOGRAPHIC_SYSTEM: u16 = 2048;
const PROJECTED_SYSTEM: u16 = 3072;
const CITATION: u16 = 3073;
pub const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
/// The first of the keys that concern heights.
pub const VERTICAL_SYSTEM: u16 = 4096;
pub const VERTICAL_UNIT: u16 = 4099;

pub const PROJECTED_MODEL: u16 = 1;
pub const GEOGRAPHIC_MODEL: u16 = 2;
const USER_DEFINED: u16 = 32767;
/// GDAL reads a citation that starts so as the whole coordinate system.
const ESRI_PREFIX: &str = "ESRI PE String = ";

const FOOT: f64 = 0.3048;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;
/// The vertical systems of the EPSG register that are not heights in metres, by the rise in one unit.
const VERTICAL_SYSTEMS: [(f64, &[u16]); 5] = [
    (FOOT, &[5754, 6130, 6131, 6132, 8050, 8228]),
    (SURVEY_FOOT, &[5702, 6360, 8052]),
    (-FOOT, &[5614, 8051, 8897]),
    (-SURVEY_FOOT, &[6358, 6359, 8053]),
    (
        -1.0,
        &[
            5336, 5612, 5706, 5715, 5734, 5739, 5789, 5831, 5861, 5862, 5863, 5864, 5865, 5866,
            5867, 5873, 6357, 7976, 8358, 8378, 9287, 9288, 9672,
        ],
    ),
];

/// What a GeoTIFF says of `crs`.
pub fn geo_keys(crs: &Crs) -> GeoKeys {
    const NAME: &str = "hexterra sphere|";
    let code = |id: u16, value: u16| [id, 0, 1, value];
    let double = |id: u16, index: u16| [id, DOUBLES_TAG, 1, index];
    let start = |model: u16| vec![code(MODEL, model), code(RASTER_TYPE, 1)];
    let sphere = vec![
        code(GEOGRAPHIC_SYSTEM, USER_DEFINED),
        [2049, TEXT_TAG, NAME.len() as u16, 0], // its name
        code(2050, USER_DEFINED),               // datum
        code(2054, 9102),                       // degrees
        code(2056, USER_DEFINED),               // ellipsoid
        double(2057, 0),                        // semi-major axis
        double(2058, 0),                        // semi-minor axis
        double(2061, 1),                        // prime meridian
    ];
    let (keys, doubles) = match *crs {
        Crs::Imported(ref keys) => return keys.clone(),
        Crs::Degrees => return of_code(GEOGRAPHIC_MODEL, 4326),
        Crs::Metres => return of_code(PROJECTED_MODEL, 4087),
        Crs::Sphere(radius) => ([start(GEOGRAPHIC_MODEL), sphere].concat(), vec![radius, 0.0]),
        Crs::Azimuthal { centre, radius } => {
            let projection = vec![
                code(PROJECTED_SYSTEM, USER_DEFINED),
                code(3074, USER_DEFINED), // projection
                code(3075, 12),           // azimuthal equidistant
                code(3076, 9001),         // metres
                double(3082, 1),          // false easting
                double(3083, 1),          // false northing
                double(3088, 2),          // longitude of the centre
                double(3089, 3),          // latitude of the centre
            ];
            (
                [start(PROJECTED_MODEL), sphere, projection].concat(),
                vec![radius, 0.0, centre.x, centre.y],
            )
        }
    };
    GeoKeys { text: NAME.into(), keys, doubles }
}

/// The keys of a system in the EPSG register.
pub fn of_code(model: u16, code: u16) -> GeoKeys {
    let system = if model == GEOGRAPHIC_MODEL { GEOGRAPHIC_SYSTEM } else { PROJECTED_SYSTEM };
    let keys = vec![[MODEL, 0, 1, model], [RASTER_TYPE, 0, 1, 1], [system, 0, 1, code]];
    GeoKeys { keys, ..GeoKeys::default() }
}

/// The keys that carry well-known text.
pub fn of_text(wkt: &str) -> GeoKeys {
    let ascii = wkt.replace(|c: char| !c.is_ascii() || c == '|', "?");
    let text = format!("{ESRI_PREFIX}{ascii}|");
    let keys = vec![
        [MODEL, 0, 1, USER_DEFINED],
        [RASTER_TYPE, 0, 1, 1],
        [CITATION, TEXT_TAG, text.len() as u16, 0],
    ];
    GeoKeys { keys, doubles: vec![], text }
}

/// The inverse of [`of_text`].
pub fn cited_text(keys: &GeoKeys) -> Option<&str> {
    keys.text.split('|').find_map(|citation| citation.strip_prefix(ESRI_PREFIX))
}

pub fn is_geographic(keys: &GeoKeys) -> bool {
    let names_only_degrees =
        || keys.code(GEOGRAPHIC_SYSTEM).is_some() && keys.code(PROJECTED_SYSTEM).is_none();
    keys.code(MODEL).map_or_else(names_only_degrees, |model| model == GEOGRAPHIC_MODEL)
}

/// The code of the whole horizontal system, if it has one.
pub fn epsg(keys: &GeoKeys) -> Option<u16> {
    let system = if is_geographic(keys) { GEOGRAPHIC_SYSTEM } else { PROJECTED_SYSTEM };
    keys.code(system).filter(|code| (1..USER_DEFINED).contains(code))
}

/// The metres in a unit of the map, if a key gives that.
pub fn linear_unit(keys: &GeoKeys) -> Option<f64> {
    let size = keys.double(LINEAR_UNIT_SIZE).filter(|&size| size > 0.0);
    keys.code(LINEAR_UNIT).and_then(metres_in).or(size)
}

/// The rise that one unit of height stands for, which is negative for depths.
pub fn metres_per_height(keys: &GeoKeys) -> f64 {
    let code = keys.code(VERTICAL_SYSTEM).unwrap_or(0);
    let of_system = VERTICAL_SYSTEMS.iter().find(|one| one.1.contains(&code)).map(|one| one.0);
    let of_unit = keys.code(VERTICAL_UNIT).and_then(metres_in).filter(|&metres| metres != 1.0);
    let rise = of_system.unwrap_or(1.0);
    of_unit.map_or(rise, |metres| metres.copysign(rise))
}

/// A unit of the EPSG register.
fn metres_in(unit: u16) -> Option<f64> {
    Some(match unit {
        1025 => 0.001,
        1033 => 0.01,
        9001 => 1.0,
        9002 => FOOT,
        9003 => SURVEY_FOOT,
        9014 => 6.0 * FOOT,
        9030 => 1852.0,
        9036 => 1000.0,
        9093 => 5280.0 * FOOT,
        _ => return None,
    })
}
