//! Reads back a GeoTIFF of amounts.

use std::io::Cursor;

use tiff::decoder::{Decoder, DecodingResult};

use crate::sandbox::Sandbox;

pub struct Raster {
    pub size: [usize; 2],
    pub values: Vec<f32>,
}

impl Sandbox {
    pub fn raster(&self, name: &str) -> Raster {
        let mut decoder = Decoder::new(Cursor::new(self.read(name))).unwrap();
        let size = <[u32; 2]>::from(decoder.dimensions().unwrap()).map(|side| side as usize);
        let DecodingResult::F32(values) = decoder.read_image().unwrap() else {
            panic!("{name} holds no floats")
        };
        Raster { size, values }
    }

    /// Exports `source` with `options`, and reads that.
    pub fn window(&self, source: &str, options: &str) -> Raster {
        self.hexterra(&format!("export {source} window.tif {options}"));
        self.raster("window.tif")
    }
}

impl Raster {
    pub fn at(&self, x: usize, y: usize) -> f32 {
        self.values[y * self.size[0] + x]
    }

    /// The greatest difference from `part`, laid with its corner at this pixel.
    pub fn differs_from(&self, part: &Self, [left, top]: [usize; 2]) -> f32 {
        let difference = |(index, value): (usize, &f32)| {
            (value - self.at(left + index % part.size[0], top + index / part.size[0])).abs()
        };
        part.values.iter().enumerate().map(difference).fold(0.0, f32::max)
    }

    /// The means of squares of `side` pixels.
    pub fn averaged(&self, side: usize) -> Self {
        let size = self.size.map(|pixels| pixels / side);
        let mean = |index: usize| {
            let [left, top] = [index % size[0], index / size[0]].map(|square| square * side);
            (0..side * side)
                .map(|within| self.at(left + within % side, top + within / side))
                .sum::<f32>()
                / (side * side) as f32
        };
        Self { size, values: (0..size[0] * size[1]).map(mean).collect() }
    }

    /// From its lowest value to its highest.
    pub fn relief(&self) -> f32 {
        let (least, most) = hexterra_grid::range(&self.values);
        most - least
    }
}

pub fn root_mean_square(differences: impl IntoIterator<Item = f32>) -> f32 {
    let squares = Vec::from_iter(differences.into_iter().map(|difference| difference * difference));
    (squares.iter().sum::<f32>() / squares.len() as f32).sqrt()
}
