//! The numbers of tags, from TIFF 6.0, GeoTIFF 1.1 and GDAL.

pub const SUBFILE_TYPE: u16 = 254;
pub const WIDTH: u16 = 256;
pub const HEIGHT: u16 = 257;
pub const BITS_PER_SAMPLE: u16 = 258;
pub const COMPRESSION: u16 = 259;
pub const PHOTOMETRIC: u16 = 262;
pub const SAMPLES_PER_PIXEL: u16 = 277;
pub const PLANAR: u16 = 284;
pub const PREDICTOR: u16 = 317;
pub const TILE_WIDTH: u16 = 322;
pub const TILE_HEIGHT: u16 = 323;
pub const TILE_OFFSETS: u16 = 324;
pub const TILE_LENGTHS: u16 = 325;
pub const SAMPLE_FORMAT: u16 = 339;
pub const PIXEL_SCALE: u16 = 33550;
pub const TIE_POINT: u16 = 33922;
pub const TRANSFORMATION: u16 = 34264;
pub const GEO_KEYS: u16 = 34735;
pub const GEO_DOUBLES: u16 = 34736;
pub const GEO_TEXT: u16 = 34737;
pub const METADATA: u16 = 42112;
pub const NODATA: u16 = 42113;
