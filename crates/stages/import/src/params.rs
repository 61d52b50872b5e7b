//! What a pipeline can set.

use hexterra_geo::{Raster, Sample};
use hexterra_stage::{Colour, File, Length, StoredWorld, choice, parameters};

choice! {
    /// What a file stands for.
    pub enum Role { Elevation = "elevation", Land = "land", Plates = "plates", Uplift = "uplift" }
}

choice! {
    /// How a picture's colours hold heights.
    pub enum Encoding { Brightness = "brightness", TerrainRgb = "terrain-rgb", Terrarium = "terrarium" }
}

choice! {
    /// What a colour of a drawn map stands for.
    pub enum Meaning { Sea = "sea", Lowland = "lowland", Hills = "hills", Mountains = "mountains" }
}

parameters! {
    /// One entry of a legend.
    pub struct Swatch {
        /// As the picture has it, or nearly.
        colour: Colour;
        /// What it stands for.
        means: Meaning;
    }
}

parameters! {
    /// See [`Import`](crate::Import).
    pub struct Params {
        /// A GeoTIFF, PNG, JPEG, WebP, SVG, ESRI ASCII grid, SRTM tile, raw heightmap, Blender `.raw` mesh, GeoJSON or `.hexworld`.
        file: File;
        /// `elevation` takes its heights. `land` takes it as a mask, whose continents the tectonics
        /// then fill in. `plates` takes a colour for a plate. `uplift` adds it to the uplift so far.
        role: Role = "elevation";
        /// The height of black, or of a DEM's lowest pixel. For a picture it is 0 m unless given.
        lowest: Option<Length>, "-100 km" ..= "100 km";
        /// The height of white, or of a DEM's highest pixel. For a picture it is 3000 m unless given.
        highest: Option<Length>, "-100 km" ..= "100 km";
        /// How a picture holds its heights: by `brightness`, or as the `terrain-rgb` or `terrarium` tiles
        /// of web maps do.
        encoding: Encoding = "brightness";
        /// `land`: whether to swap land and sea.
        invert: bool = "false";
        /// `land`: how ragged to make the coast, against Earth's. At 0 it stays as it was drawn.
        ragged: f64 = "0", "0" ..= "4";
        /// `land`: whether the tints of an atlas, if it has them, mean lowland, hills and mountains.
        tints: bool = "true";
        /// `land`: your own colours, as in `[{ colour = "#c33", means = "mountains" }]`. A pixel takes the nearest.
        legend: Vec<Swatch>;
        /// Whether the file covers a whole globe. A picture is taken to if it is twice as wide as high.
        globe: Option<bool>;
        /// A pixel's side on the ground, for a file that does not say. It is 30 m for heights, and a
        /// drawn map is 4000 km across.
        pixel: Option<Length>, "1 cm" ..= "1000 km";
        /// A raw file's width in pixels, unless it is square.
        columns: Option<u32>, "1" ..= "1000000";
        /// How a raw file stores a height. `be` means big-endian.
        sample: Option<Sample>;
    }
}

impl Params {
    pub(crate) fn raster(&self) -> Option<&Raster> {
        self.file.holding()
    }

    pub(crate) fn world(&self) -> Option<&StoredWorld> {
        self.file.holding()
    }
}
