//! What is to be written, and the tags of TIFF 6.0 that say how it is stored.

use std::ops::Range;

use super::Field;

/// The side of a tile.
pub const TILE: usize = 256;

const SUBFILE_TYPE: u16 = 254;
const WIDTH: u16 = 256;
const HEIGHT: u16 = 257;
const BITS_PER_SAMPLE: u16 = 258;
const COMPRESSION: u16 = 259;
const PHOTOMETRIC: u16 = 262;
const SAMPLES_PER_PIXEL: u16 = 277;
const PLANAR: u16 = 284;
const PREDICTOR: u16 = 317;
const TILE_WIDTH: u16 = 322;
const TILE_HEIGHT: u16 = 323;
const EXTRA_SAMPLES: u16 = 338;
const SAMPLE_FORMAT: u16 = 339;

const DEFLATE: u16 = 8;
const BLACK_IS_ZERO: u16 = 1;
const RGB: u16 = 2;
const UNSPECIFIED: u16 = 0;
/// A sample format, and the predictor that suits it.
const UNSIGNED: [u16; 2] = [1, 2];
const FLOAT: [u16; 2] = [3, 3];

/// Gives any run of rows, from north to south. A large image is never whole in memory.
pub type Rows<'a, T> = &'a dyn Fn(Range<usize>) -> Vec<T>;

/// An image's values.
#[derive(Clone, Copy)]
pub enum Pixels<'a> {
    /// Stored as float32, with this number for NaN. Overviews average.
    Reals(Rows<'a, f32>, f32),
    /// The same, in twelve bands.
    Twelve(Rows<'a, [f32; 12]>, f32),
    /// Stored as uint32. Overviews pick.
    Labels(Rows<'a, u32>),
    /// Stored as three bands of bytes. Overviews average.
    Colours(Rows<'a, [u8; 3]>),
}

impl Pixels<'_> {
    pub(crate) fn fields(&self, size: [usize; 2], is_overview: bool) -> Vec<Field> {
        let (samples, bits, photometric, [format, predictor]) = match self {
            Self::Reals(..) => (1, 32, BLACK_IS_ZERO, FLOAT),
            Self::Twelve(..) => (12, 32, BLACK_IS_ZERO, FLOAT),
            Self::Labels(_) => (1, 32, BLACK_IS_ZERO, UNSIGNED),
            Self::Colours(_) => (3, 8, RGB, UNSIGNED),
        };
        let mut fields = vec![
            Field::long(SUBFILE_TYPE, &[is_overview.into()]),
            Field::long(WIDTH, &[size[0] as u32]),
            Field::long(HEIGHT, &[size[1] as u32]),
            Field::short(BITS_PER_SAMPLE, &vec![bits; samples]),
            Field::short(COMPRESSION, &[DEFLATE]),
            Field::short(PHOTOMETRIC, &[photometric]),
            Field::short(SAMPLES_PER_PIXEL, &[samples as u16]),
            Field::short(PLANAR, &[1]),
            Field::short(PREDICTOR, &[predictor]),
            Field::short(TILE_WIDTH, &[TILE as u16]),
            Field::short(TILE_HEIGHT, &[TILE as u16]),
            Field::short(SAMPLE_FORMAT, &vec![format; samples]),
        ];
        if photometric == BLACK_IS_ZERO && samples > 1 {
            fields.push(Field::short(EXTRA_SAMPLES, &vec![UNSPECIFIED; samples - 1]));
        }
        fields
    }
}
