//! Coordinate systems as GeoTIFF keys (OGC GeoTIFF 1.1), and as the text that vector files take.

use hexterra_geo::{Crs, GeoKeys};

use crate::tiff_tags::{GEO_DOUBLES as DOUBLES, GEO_TEXT as TEXT};

pub const MODEL: u16 = 1024;
pub const RASTER_TYPE: u16 = 1025;
pub const GEOGRAPHIC_SYSTEM: u16 = 2048;
pub const PROJECTED_SYSTEM: u16 = 3072;
const CITATION: u16 = 3073;
pub const GEOGRAPHIC_MODEL: u16 = 2;
const USER_DEFINED: u16 = 32767;
/// GDAL reads a citation that starts so as the whole coordinate system.
const ESRI_PREFIX: &str = "ESRI PE String = ";

pub fn geo_keys(crs: &Crs) -> GeoKeys {
    const NAME: &str = "hexterra sphere|";
    let code = |id: u16, value: u16| [id, 0, 1, value];
    let double = |id: u16, index: u16| [id, DOUBLES, 1, index];
    let start = |model: u16| vec![code(MODEL, model), code(RASTER_TYPE, 1)];
    let sphere = vec![
        code(GEOGRAPHIC_SYSTEM, USER_DEFINED),
        [2049, TEXT, NAME.len() as u16, 0], // its name
        code(2050, USER_DEFINED),           // datum
        code(2054, 9102),                   // degrees
        code(2056, USER_DEFINED),           // ellipsoid
        double(2057, 0),                    // semi-major axis
        double(2058, 0),                    // semi-minor axis
        double(2061, 1),                    // prime meridian
    ];
    let (keys, doubles) = match *crs {
        Crs::Imported(ref keys) => return keys.clone(),
        Crs::Degrees => {
            ([start(GEOGRAPHIC_MODEL), vec![code(GEOGRAPHIC_SYSTEM, 4326)]].concat(), vec![])
        }
        Crs::Metres => ([start(1), vec![code(PROJECTED_SYSTEM, 4087)]].concat(), vec![]),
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
            ([start(1), sphere, projection].concat(), vec![radius, 0.0, centre.x, centre.y])
        }
    };
    GeoKeys { text: if doubles.is_empty() { "" } else { NAME }.into(), keys, doubles }
}

/// The keys that carry the text of a `.prj` file.
pub fn from_esri_text(wkt: &str) -> Crs {
    if wkt.starts_with("GEOGCS") && wkt.contains("WGS_1984") {
        return Crs::Degrees;
    }
    let text = format!("{ESRI_PREFIX}{wkt}|");
    let keys = vec![
        [MODEL, 0, 1, USER_DEFINED],
        [RASTER_TYPE, 0, 1, 1],
        [CITATION, TEXT, text.len() as u16, 0],
    ];
    Crs::Imported(GeoKeys { keys, doubles: vec![], text })
}

/// How a vector file names a coordinate system.
pub enum Name {
    Epsg(u16),
    Wkt(String),
    Unknown,
}

pub fn name(crs: &Crs) -> Name {
    let sphere = |radius: f64| {
        format!(
            r#"GEOGCS["hexterra sphere",DATUM["unnamed",SPHEROID["unnamed",{radius},0]],PRIMEM["Reference meridian",0],UNIT["degree",0.0174532925199433]]"#
        )
    };
    match *crs {
        Crs::Sphere(radius) => Name::Wkt(sphere(radius)),
        Crs::Azimuthal { centre, radius } => Name::Wkt(format!(
            r#"PROJCS["hexterra region",{},PROJECTION["Azimuthal_Equidistant"],PARAMETER["latitude_of_center",{}],PARAMETER["longitude_of_center",{}],UNIT["metre",1]]"#,
            sphere(radius),
            centre.y,
            centre.x
        )),
        _ => {
            let keys = geo_keys(crs);
            let system = if keys.code(MODEL) == Some(GEOGRAPHIC_MODEL) {
                GEOGRAPHIC_SYSTEM
            } else {
                PROJECTED_SYSTEM
            };
            let wkt = keys.text.split('|').find_map(|citation| citation.strip_prefix(ESRI_PREFIX));
            match (keys.code(system).filter(|&code| code != USER_DEFINED), wkt) {
                (Some(code), _) => Name::Epsg(code),
                (None, Some(wkt)) => Name::Wkt(wkt.into()),
                (None, None) => Name::Unknown,
            }
        }
    }
}
