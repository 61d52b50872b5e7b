//! Colours, and ramps of them.

use hexterra_grid::Vec3;
use hexterra_kernels::hash;
use hexterra_water::OPEN_WATER;

/// Red, green and blue, each from 0 to 255.
pub type Colour = Vec3;

pub const fn rgb(hex: u32) -> Colour {
    Vec3::new((hex >> 16) as f32, (hex >> 8 & 0xff) as f32, (hex & 0xff) as f32)
}

pub const INK: Colour = rgb(0x22262b);
pub const PAPER: Colour = rgb(0xfbfaf6);
/// Where a layer has no value.
pub const NOTHING: Colour = rgb(0xd9e2e8);
pub const FRESH_WATER: Colour = rgb(OPEN_WATER.colour);

/// Colours at rising values, blended between.
#[derive(Clone, Copy)]
pub struct Ramp<'a>(pub &'a [(f32, u32)]);

/// 10,000 ft: above it the land turns grey, and then white.
const BARE_ROCK: f32 = 3048.0;

pub const LAND: Ramp = Ramp(&[
    (0.0, 0x6f9e66),
    (150.0, 0x8bb072),
    (400.0, 0xb4c386),
    (800.0, 0xd6cd96),
    (1400.0, 0xcfb07d),
    (2200.0, 0xb48c66),
    (BARE_ROCK - 200.0, 0x9b7f6c),
    (BARE_ROCK, 0x9c9794),
    (4200.0, 0xc4c2c2),
    (5600.0, 0xffffff),
]);

pub const SEA: Ramp = Ramp(&[
    (-9000.0, 0x0d2148),
    (-6000.0, 0x1d4479),
    (-4500.0, 0x2f6199),
    (-3000.0, 0x4a84b7),
    (-1000.0, 0x6ea6cf),
    (-200.0, 0x92c3df),
    (0.0, 0xb3dae9),
]);

/// From 0 to 1, darkening evenly, so that it survives printing in grey.
pub const AMOUNT: Ramp =
    Ramp(&[(0.0, 0xf7f4dc), (0.25, 0xb5dbb0), (0.5, 0x55b0b5), (0.75, 0x2b6cac), (1.0, 0x1b2160)]);

/// A [`Ramp`] at many even steps, which is quicker to read.
pub struct Tints {
    colours: Vec<Colour>,
    first: f32,
    per_unit: f32,
}

impl Tints {
    #[inline(always)]
    pub fn at(&self, value: f32) -> Colour {
        let step = ((value - self.first) * self.per_unit + 0.5) as u32 as usize;
        self.colours[step.min(self.colours.len() - 1)]
    }
}

impl Ramp<'_> {
    pub fn tabulated(&self) -> Tints {
        const STEPS: usize = 2048;
        let (first, last) = (self.0[0].0, self.0[self.0.len() - 1].0);
        let per_unit = STEPS as f32 / (last - first);
        Tints {
            colours: (0..=STEPS).map(|step| self.at(first + step as f32 / per_unit)).collect(),
            first,
            per_unit,
        }
    }

    pub fn at(&self, value: f32) -> Colour {
        let after = self.0.partition_point(|stop| stop.0 < value);
        match (self.0[after.saturating_sub(1)], self.0.get(after)) {
            ((from, a), Some(&(to, b))) if to > from => {
                rgb(a).lerp(rgb(b), (value - from) / (to - from))
            }
            ((_, colour), _) => rgb(colour),
        }
    }
}

/// The tint of a height in metres.
pub fn hypsometric(height: f32) -> Colour {
    if height > 0.0 { LAND.at(height) } else { SEA.at(height) }
}

/// A soft colour, `turn` of the way round the colour wheel.
pub fn hue(turn: f32) -> Colour {
    let wave = |phase: f32| libm::cosf((turn - phase) * std::f32::consts::TAU);
    Vec3::new(wave(0.0), wave(1.0 / 3.0), wave(2.0 / 3.0)) * 62.0 + 165.0
}

/// A colour that tells `id` from the ids next to it.
pub fn distinct(id: u32) -> Colour {
    const GOLDEN: f64 = 0.618_033_988_75;
    hue((f64::from(id) * GOLDEN).fract() as f32) * (0.8 + 0.3 * hash::unit(0, id.into()))
}

/// The tint of a height in metres, as red, green and blue.
pub fn tint(height: f32) -> [u8; 3] {
    hypsometric(height).to_array().map(|channel| (channel + 0.5) as u8)
}

/// The heights between which [`tint`] blends, each with its colour as `0xRRGGBB`.
pub fn height_tints() -> Vec<(f32, u32)> {
    let just_ashore = |&(height, colour): &(f32, u32)| (height.max(0.01), colour);
    SEA.0.iter().copied().chain(LAND.0.iter().map(just_ashore)).collect()
}
