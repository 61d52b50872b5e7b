//! What the readers of rasters share.

use hexterra_geo::Pixels;
use hexterra_stage::Mistake;

/// The most pixels that a raster may have: 23,000 x 23,000.
const MAX_PIXELS: u64 = 1 << 29;

/// Checks a header's claim before anything is allocated for it.
pub fn checked_size(width: u64, height: u64) -> Result<[usize; 2], Mistake> {
    match width.saturating_mul(height) {
        0 => Err(Mistake::damaged("it has no pixels")),
        pixels if pixels > MAX_PIXELS => Err(Mistake::new(
            format!("it claims {width} x {height} pixels, and the limit is {MAX_PIXELS}"),
            "crop it or scale it down",
        )),
        _ => Ok([width as usize, height as usize]),
    }
}

/// Of a sound file that we cannot read.
pub fn unsupported(what: impl std::fmt::Display) -> Mistake {
    let remedy = "convert it, for example with gdal_translate -co COMPRESS=DEFLATE -ot Float32";
    Mistake::new(format!("{what} is not supported"), remedy)
}

/// Collects a picture's pixels, row by row.
pub struct Painting {
    white: f32,
    values: Vec<f32>,
    colours: Vec<[u8; 3]>,
    is_grey: bool,
}

impl Painting {
    /// Each channel will run from 0 to `white`.
    pub fn new(size: [usize; 2], white: f32) -> Self {
        Self {
            white,
            values: Vec::with_capacity(size[0] * size[1]),
            colours: Vec::new(),
            is_grey: true,
        }
    }

    /// Adds a pixel. One that is more transparent than not has no data.
    #[inline]
    pub fn push(&mut self, [red, green, blue]: [f32; 3], opacity: f32) {
        let byte = |level: f32| (level / self.white * 255.0 + 0.5) as u8;
        if self.is_grey && (red != green || green != blue) && opacity >= 0.5 {
            self.is_grey = false;
            self.colours.reserve_exact(self.values.capacity());
            self.colours.extend(self.values.iter().map(|&grey| [byte(grey); 3]));
        }
        if !self.is_grey {
            self.colours.push([red, green, blue].map(byte));
        }
        // The weights of Rec. 709, in a form that keeps the value of grey exactly.
        let brightness = green + 0.2126 * (red - green) + 0.0722 * (blue - green);
        self.values.push(if opacity < 0.5 { f32::NAN } else { brightness });
    }

    pub fn finish(self) -> Pixels {
        let colours = (!self.is_grey).then_some(self.colours);
        Pixels { values: self.values, colours, white: Some(self.white), ..Pixels::default() }
    }
}
