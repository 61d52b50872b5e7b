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

/// A hash of all the code that can affect the statistics of a world.
pub const STATS_FINGERPRINT: &str = env!("FINGERPRINT_hexterra_stats");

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

/// What a `PIPELINE` or a `SOURCE` on the command line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A `.hexworld`.
    SavedWorld,
    /// A pipeline file.
    File,
    /// The name of a built-in pipeline.
    Builtin,
}

impl Source {
    /// A file that exists goes before a built-in of its name.
    pub fn of(source: &Path) -> Self {
        if source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hexworld")) {
            Self::SavedWorld
        } else if source.is_file() || source.to_string_lossy().contains(['.', '/', '\\']) {
            Self::File
        } else {
            Self::Builtin
        }
    }
}

/// The pipeline or the saved world in the file `source`, or else the built-in of that name.
pub fn draft(source: &Path) -> Result<Draft, Mistake> {
    let name = source.to_string_lossy();
    match Source::of(source) {
        Source::SavedWorld => Ok(Draft::reading("import", source)),
        Source::File => Draft::open(source),
        Source::Builtin => Draft::parse(&name.to_lowercase(), builtin(&name)?),
    }
}
