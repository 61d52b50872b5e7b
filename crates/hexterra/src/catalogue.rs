//! The stages, the models and the built-in pipelines.

use hexterra_pipeline::Catalogue;
use hexterra_stage::Definition;

macro_rules! builtins {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../pipelines/", $name, ".toml")))),*]
    };
}

/// All that pipelines can name.
pub static CATALOGUE: Catalogue = Catalogue {
    // The build script lists those in `Cargo.toml`.
    stages: include!(concat!(env!("OUT_DIR"), "/stages.rs")),
    models: &[
        hexterra_tectonics::LAYERS,
        hexterra_terrain::LAYERS,
        hexterra_water::LAYERS,
        hexterra_climate_model::LAYERS,
        hexterra_geo::LAYERS,
        hexterra_geography::LAYERS,
        hexterra_ground::LAYERS,
    ],
    builtins: builtins![
        "earthlike",
        "draft",
        "pangaea",
        "archipelago",
        "classic",
        "grown",
        "island",
        "fluvial",
        "timelapse",
        "imported",
        "erode",
        "sketch",
        "atlas",
        "region",
        "hexcrawl"
    ],
    importer: ["import", "file"],
    editor: "edit",
    sequel: &[("temperature", "climate"), ("receiver", "drainage"), ("biome", "biomes")],
    heights: "elevation",
    groundwork: &["uplift", "land_mask", "painted_plates"],
    reader_fingerprint: env!("FINGERPRINT_hexterra-formats"),
    writer_fingerprint: env!("FINGERPRINT_hexterra-export"),
};

/// A hash of all the code that can affect the statistics of a world.
pub const STATS_FINGERPRINT: &str = env!("FINGERPRINT_hexterra-stats");
