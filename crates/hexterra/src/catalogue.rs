//! The stages and the built-in pipelines.

use std::path::Path;

use hexterra_engine::{Catalogue, Draft, Mistake, did_you_mean};
use hexterra_stage::Definition;

macro_rules! stages {
    ($($package:ident::$stage:ident,)*) => {
        &[$(Definition::of::<$package::$stage>(env!(concat!("FINGERPRINT_", stringify!($package)))),)*]
    };
}

/// Every stage, in the order in which a pipeline would use them.
pub const CATALOGUE: Catalogue = Catalogue {
    stages: stages![
        hexterra_import::Import,
        hexterra_poisson::Poisson,
        hexterra_plates::Plates,
        hexterra_jagged::Jagged,
        hexterra_uplift::Uplift,
        hexterra_ripple::Ripple,
        hexterra_blur::Blur,
        hexterra_plasma::Plasma,
        hexterra_hypsometry::Hypsometry,
        hexterra_droplet::Droplet,
        hexterra_stream_power::StreamPower,
        hexterra_hydraulic::Hydraulic,
        hexterra_weathering::Weathering,
        hexterra_coastal::Coastal,
        hexterra_thermal::Thermal,
        hexterra_rescale::Rescale,
        hexterra_drainage::Drainage,
        hexterra_climate::Climate,
        hexterra_biomes::Biomes,
        hexterra_region::Region,
    ],
    writer_fingerprint: env!("FINGERPRINT_hexterra_engine"),
};

macro_rules! builtins {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../pipelines/", $name, ".toml")))),*]
    };
}

/// Each built-in pipeline's name and text.
pub const BUILTINS: &[(&str, &str)] = builtins![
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
    "region",
    "hexcrawl"
];

/// The text of the built-in called `name`.
pub fn builtin(name: &str) -> Result<&'static str, Mistake> {
    let found = BUILTINS.iter().find(|builtin| builtin.0.eq_ignore_ascii_case(name));
    found.map(|builtin| builtin.1).ok_or_else(|| {
        let names = BUILTINS.iter().map(|builtin| builtin.0);
        Mistake::new(format!("there is no built-in pipeline `{name}`"), did_you_mean(name, names))
    })
}

/// The pipeline or the saved world in the file `source`, or else the built-in of that name.
pub fn draft(source: &Path) -> Result<Draft, Mistake> {
    let name = source.to_string_lossy();
    if source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hexworld")) {
        return Ok(Draft::reading("import", source));
    }
    if source.is_file() || name.contains(['.', '/', '\\']) {
        return Draft::open(source);
    }
    Draft::parse(&name.to_lowercase(), builtin(&name)?)
}
