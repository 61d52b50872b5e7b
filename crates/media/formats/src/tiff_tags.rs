//! The numbers of tags, from GeoTIFF 1.1 and GDAL.

pub const PIXEL_SCALE: u16 = 33550;
pub const TIE_POINT: u16 = 33922;
pub const TRANSFORMATION: u16 = 34264;
pub const GEO_KEYS: u16 = 34735;
pub const GEO_DOUBLES: u16 = hexterra_crs::DOUBLES_TAG;
pub const GEO_TEXT: u16 = hexterra_crs::TEXT_TAG;
pub const METADATA: u16 = 42112;
pub const NODATA: u16 = 42113;
