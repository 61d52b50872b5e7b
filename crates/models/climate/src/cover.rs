//! What covers a cell: its biome (after Whittaker 1975), its terrain, and its colour from space.
//!
//! A saved world holds indices into these lists, so a new class goes at the end of its own.

use hexterra_grid::{NONE, Vec3};
use hexterra_kernels::shape::{lerp, ramp};

use crate::snow::too_warm_for_ice;

macro_rules! classes {
    ($list:ident, $enum:ident { $($variant:ident = $name:literal, $colour:literal;)* }) => {
        pub const $list: &[(&str, u32)] = &[$(($name, $colour)),*];

        #[derive(Clone, Copy, PartialEq, Eq)]
        enum $enum { $($variant),* }
    };
}

classes!(BIOMES, Biome {
    Ocean = "ocean", 0x9cc3e0;
    Lake = "lake", 0x5b9bd0;
    Ice = "ice", 0xffffff;
    Tundra = "tundra", 0xc1e1dd;
    Boreal = "boreal forest", 0xa5c790;
    Grassland = "temperate grassland", 0xfcd57a;
    Woodland = "woodland and shrubland", 0xd16e3f;
    TemperateForest = "temperate seasonal forest", 0x97b669;
    TemperateRainForest = "temperate rain forest", 0x75a95e;
    Desert = "desert", 0xdcbb50;
    Savanna = "savanna and seasonal forest", 0xa09700;
    RainForest = "tropical rain forest", 0x317a22;
});

classes!(TERRAINS, Terrain {
    Sea = "sea", 0xb5d6ea;
    Lake = "lake", 0x9cc7e6;
    Glacier = "glacier", 0xf7fafc;
    Mountains = "mountains", 0xbfb2a6;
    Hills = "hills", 0xdcc79a;
    WoodedHills = "wooded hills", 0xa9bd85;
    Forest = "forest", 0x9fc48a;
    Jungle = "jungle", 0x74b07c;
    Marsh = "marsh", 0xa9ccba;
    Plains = "plains", 0xdde6ae;
    Scrub = "scrub", 0xd9d79c;
    Desert = "desert", 0xf3e3b0;
    Tundra = "tundra", 0xd6dfd8;
    SaltFlat = "salt flat", 0xf6f1e7;
    Moor = "moor", 0xcbbfc4;
    Clearing = "clearing", 0xc8dca4;
    Farmland = "farmland", 0xeee2a4;
});

pub const ICE_KINDS: &[(&str, u32)] =
    &[("sea ice", 0xb9dcf2), ("ice sheet", 0xffffff), ("glacier", 0xd8ecf8)];

/// From space. A pair is for a cold land and a hot one.
const SHALLOWS: u32 = 0x2b6f8f;
const DEEP_SEA: u32 = 0x0e2a55;
const LAKE: u32 = 0x1f4f75;
const TUNDRA: u32 = 0x85806b;
const SALT: u32 = 0xece4d4;
const SNOW: u32 = 0xf4f7fa;
const BARE: [u32; 2] = [0xa8977a, 0xe3c592];
const GRASS: [u32; 2] = [0x85855a, 0x9a9150];
const FOREST: [u32; 2] = [0x3c5835, 0x2c5a22];

/// The colours between which `natural_colour` shades.
pub const NATURAL_COLOURS: [(&str, u32); 9] = [
    ("deep sea", DEEP_SEA),
    ("shallow sea", SHALLOWS),
    ("lake", LAKE),
    ("forest", FOREST[1]),
    ("grass", GRASS[1]),
    ("hot desert", BARE[1]),
    ("cold desert", BARE[0]),
    ("tundra", TUNDRA),
    ("snow and ice", SNOW),
];

/// Steepness, as the rise over run of the hillsides within a hex, from which ground is each of these.
const MOUNTAINOUS: f32 = 0.19;
const HILLY: f32 = 0.07;
const WATERLOGGED: f32 = 0.004;
/// Beside a river or a shore, ground is marsh until it is this steep.
const FLOODED: f32 = 0.012;
/// Wind and peat keep trees off wet ground above so many metres, if its warmest month has fewer degrees than that.
const MOORLAND: (f32, f32) = (200.0, 15.0);
/// The share of a hex that is open in a clearing, and in farmland.
const CLEARED: [f32; 2] = [0.25, 0.6];
/// With less than this share open, woods stand on land that is too dry for forest.
const COPSES: f32 = 0.2;

/// Of the rain against what could evaporate: with less, not even tundra grows.
const POLAR_DESERT: f32 = 0.1;

/// Below this yearly mean in degrees, more of the sea freezes in winter than thaws in summer.
const PACK_ICE: f32 = -7.0;

/// Heights are in metres, temperatures in degrees Celsius, and water in millimetres a year.
#[expect(missing_docs, reason = "see above")]
#[derive(Default)]
pub struct Site {
    pub height: f32,
    pub lake: bool,
    /// Whether it is the dry bed of a closed lake.
    pub salt_flat: bool,
    pub steepness: f32,
    /// Whether a river crosses it, or the sea lies beside it.
    pub is_waterside: bool,
    /// The share of it that is fields or glades, if that is known.
    pub cleared: Option<f32>,
    pub temperature: f32,
    /// Of the warmest month.
    pub warmest: f32,
    pub precipitation: f32,
    /// Potential.
    pub evaporation: f32,
}

impl Site {
    /// Nothing else matters there.
    #[inline]
    pub fn at_sea(height: f32, temperature: f32) -> Self {
        Self { height, temperature, ..Self::default() }
    }

    /// Its value in the layer `ice`.
    #[inline]
    pub fn ice(&self) -> u32 {
        match self.height > 0.0 {
            false if self.temperature < PACK_ICE => 0,
            true if too_warm_for_ice(self.warmest, self.precipitation) < 0.0 => {
                if self.steepness < HILLY { 1 } else { 2 }
            }
            _ => NONE,
        }
    }

    /// Rain against what could evaporate.
    fn moisture(&self) -> f32 {
        self.precipitation / self.evaporation.max(100.0)
    }

    /// Its value in the layer `biome`.
    #[inline]
    pub fn biome(&self) -> u32 {
        self.cover() as u32
    }

    /// Its value in the layer `terrain`.
    #[inline]
    pub fn terrain(&self) -> u32 {
        self.word() as u32
    }

    #[inline]
    fn cover(&self) -> Biome {
        let warmth = self.temperature;
        let moisture = self.moisture();
        match () {
            () if self.ice() != NONE => Biome::Ice,
            () if self.height <= 0.0 => Biome::Ocean,
            () if self.lake => Biome::Lake,
            () if self.warmest < 10.0 && moisture >= POLAR_DESERT => Biome::Tundra,
            () if moisture < 0.27 => Biome::Desert,
            () if warmth >= 20.0 && self.precipitation >= 1900.0 => Biome::RainForest,
            () if warmth >= 20.0 => Biome::Savanna,
            () if moisture < 0.6 => Biome::Grassland,
            () if warmth < 3.0 => Biome::Boreal,
            () if moisture < 0.95 => Biome::Woodland,
            () if self.precipitation >= 1700.0 => Biome::TemperateRainForest,
            () => Biome::TemperateForest,
        }
    }

    #[inline]
    fn word(&self) -> Terrain {
        let biome = self.cover();
        let cleared = self.cleared.unwrap_or(COPSES);
        let wooded = self.moisture() >= lerp(0.6, 0.95, ramp(0.0, COPSES, cleared))
            && biome != Biome::Tundra;
        let is_open = cleared >= CLEARED[0];
        let is_flooded = self.is_waterside && self.steepness < FLOODED && self.moisture() >= 0.6;
        match biome {
            _ if self.height <= 0.0 => Terrain::Sea,
            Biome::Lake => Terrain::Lake,
            Biome::Ice => Terrain::Glacier,
            _ if self.salt_flat => Terrain::SaltFlat,
            _ if self.steepness * (1.0 + self.height / 4000.0) >= MOUNTAINOUS => Terrain::Mountains,
            _ if cleared >= CLEARED[1] && biome != Biome::Tundra => Terrain::Farmland,
            _ if wooded && self.height > MOORLAND.0 && self.warmest < MOORLAND.1 => Terrain::Moor,
            _ if self.steepness >= HILLY && wooded && !is_open => Terrain::WoodedHills,
            _ if self.steepness >= HILLY => Terrain::Hills,
            Biome::Tundra => Terrain::Tundra,
            Biome::Desert => Terrain::Desert,
            _ if is_flooded || (wooded && self.steepness < WATERLOGGED) => Terrain::Marsh,
            _ if wooded && is_open => Terrain::Clearing,
            Biome::RainForest => Terrain::Jungle,
            _ if wooded => Terrain::Forest,
            _ if self.moisture() < 0.45 => Terrain::Scrub,
            _ => Terrain::Plains,
        }
    }

    /// The share of it that snow or sea ice covers through the summer.
    #[inline]
    pub fn snow(&self) -> f32 {
        if self.height > 0.0 {
            ramp(3.0, -1.0, too_warm_for_ice(self.warmest, self.precipitation).min(100.0))
        } else {
            ramp(PACK_ICE + 0.7, PACK_ICE - 0.7, self.temperature)
        }
    }

    /// As `0xRRGGBB`. It shades from one cover into the next, as real ones do.
    #[inline]
    pub fn colour(&self) -> u32 {
        let rgb = |hex: u32| Vec3::from_array([16, 8, 0].map(|shift| (hex >> shift & 0xff) as f32));
        let tropical = ramp(2.0, 22.0, self.temperature);
        let moisture = self.moisture();
        let ground = if self.height <= 0.0 {
            rgb(SHALLOWS).lerp(rgb(DEEP_SEA), ramp(0.0, -1200.0, self.height))
        } else if self.lake {
            rgb(LAKE)
        } else if self.salt_flat {
            rgb(SALT)
        } else {
            let bare = rgb(BARE[0]).lerp(rgb(BARE[1]), tropical);
            let grass = rgb(GRASS[0]).lerp(rgb(GRASS[1]), tropical);
            let forest = rgb(FOREST[0]).lerp(rgb(FOREST[1]), tropical);
            let green = bare
                .lerp(grass, ramp(0.1, 0.55, moisture))
                .lerp(forest, ramp(0.45, 1.35, moisture));
            green.lerp(
                rgb(TUNDRA),
                ramp(13.0, 6.0, self.warmest) * ramp(0.0, POLAR_DESERT, moisture),
            )
        };
        let [red, green, blue] =
            ground.lerp(rgb(SNOW), self.snow()).to_array().map(|level| (level + 0.5) as u32);
        red << 16 | green << 8 | blue
    }
}
