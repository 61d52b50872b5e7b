//! A raster in any format, as its header gives it.

use hexterra_geo::{Pixels, Raster};
use hexterra_stage::Mistake;

use super::affine::Upright;
use super::claims::Claims;
use super::sidecars::Sidecars;
use super::source::Source;

const BYTES_PER_PIXEL: u64 = 4;
const BYTES_PER_COLOUR: u64 = 3;

type Decoder = Box<dyn Fn(&Source, &Claims) -> Result<Pixels, Mistake> + Send + Sync>;

pub struct Image {
    pub size: [usize; 2],
    pub claims: Claims,
    pub has_colours: bool,
    /// What decoding takes beside the pixels that it gives, in bytes.
    pub memory: u64,
    /// Gives the values as they are stored.
    pub decode: Decoder,
}

impl Image {
    /// The same, with `finish` applied to the values as they are stored.
    pub fn and_then(
        self,
        finish: impl Fn(&mut Pixels) -> Result<(), Mistake> + Send + Sync + 'static,
    ) -> Self {
        let first = self.decode;
        let decode = Box::new(move |source: &Source, claims: &Claims| {
            let mut pixels = first(source, claims)?;
            finish(&mut pixels).map(|()| pixels)
        });
        Self { decode, ..self }
    }

    /// The raster that it and its `sidecars` make, and the bytes that its pixels will take.
    pub fn raster(self, source: &Source, sidecars: &Sidecars) -> Result<(Raster, u64), Mistake> {
        let Self { size: own_size, mut claims, decode, .. } = self;
        sidecars.amend(own_size, &mut claims)?;
        let upright = claims.affine.map(|affine| Upright::new(affine, own_size)).transpose()?;
        let size = upright.map_or(own_size, |upright| upright.size);
        let georeference = upright.map(|upright| claims.georeference(upright.bounds, size));
        let mut assumptions = std::mem::take(&mut claims.assumptions);
        if upright.is_some_and(|upright| upright.is_turned) {
            assumptions.push(
                "it is rotated against its coordinate system, so it is resampled north up".into(),
            );
        }

        let moved = upright.filter(Upright::rearranges).map_or(0, |_| size[0] * size[1]);
        let bytes = BYTES_PER_PIXEL + if self.has_colours { BYTES_PER_COLOUR } else { 0 };
        let memory = self.memory + bytes * (own_size[0] * own_size[1] + moved) as u64;
        let is_mask = claims.is_mask;
        let pixels = source.defer(move |source| {
            let mut pixels = decode(source, &claims)?;
            claims.apply(&mut pixels);
            upright.inspect(|upright| upright.apply(&mut pixels));
            Ok(pixels)
        });
        Ok((Raster { size, georeference, is_mask, assumptions, pixels }, memory))
    }
}
