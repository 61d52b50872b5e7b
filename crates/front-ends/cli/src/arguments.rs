//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{ArgAction, Args, Parser, Subcommand};

use crate::sweep_options as sweep;

/// Grows a planet on a hex grid from plate tectonics, erosion and water.
#[derive(Parser)]
#[command(
    name = "hexterra",
    version,
    after_help = "Start with `hexterra run`, which writes out/relief.png."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Show what is being done and how long it takes; twice for more
    #[arg(short, long, global = true, action = ArgAction::Count, display_order = 100)]
    pub verbose: u8,
    /// Show no progress and no summary
    #[arg(short, long, global = true, display_order = 100)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Grow a world and write its exports, rerunning only what changed
    Run(Run),
    /// Write one layer as a raster, a picture, vectors, a mesh or a table, or save the world
    Export(Box<Export>),
    /// Write a commented pipeline to edit
    Init(Init),
    /// Say what a run would compute, and why
    Plan(Plan),
    /// Measure a world against Earth
    Stats(Stats),
    /// Open a page in which to change the world and see it at once
    Serve(Serve),
    /// Run again whenever the pipeline or a file that it imports changes
    Watch(Watch),
    /// Grow many seeds or values, and lay them side by side
    Sweep(Sweep),
    /// Compare two worlds: their parameters, their heights and their figures
    Diff(Diff),
    /// List the stages, or show one's parameters, units and defaults
    Stages {
        /// A stage, or `grid` or `export` for the keys of those tables
        name: Option<String>,
    },
    /// Look after the cache
    Cache {
        #[command(flatten)]
        place: CachePlace,
        #[command(subcommand)]
        action: CacheAction,
    },
    /// Print the JSON Schema of pipeline files, for an editor
    Schema,
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Init {
    /// The file to create
    #[arg(default_value = "world.toml")]
    pub file: PathBuf,
    /// A built-in to copy, or a pipeline file or a .hexworld to extend
    #[arg(long, value_name = "SOURCE", default_value = "earthlike")]
    pub from: PathBuf,
    /// Write out in full what it would extend
    #[arg(long)]
    pub full: bool,
}

#[derive(Args)]
pub struct Run {
    /// A pipeline file, or a built-in's name
    #[arg(default_value = "earthlike")]
    pub pipeline: PathBuf,
    /// The folder for the exports
    #[arg(long, value_name = "DIR", default_value = "out")]
    pub out: PathBuf,
    /// Stop after this step, and export the world as it is then
    #[arg(long, value_name = "STEP")]
    pub until: Option<String>,
    /// Print one JSON object in place of the table
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub world: Common,
}

#[derive(Args)]
pub struct Plan {
    /// A pipeline file, or a built-in's name
    #[arg(default_value = "earthlike")]
    pub pipeline: PathBuf,
    /// Print one JSON object in place of the table
    #[arg(long)]
    pub json: bool,
    /// Print the pipeline written out in full, with its base and these changes
    #[arg(long, conflicts_with = "json")]
    pub full: bool,
    #[command(flatten)]
    pub world: Common,
}

#[derive(Args)]
pub struct Stats {
    /// A pipeline file, or a built-in's name, or a .hexworld
    #[arg(default_value = "earthlike")]
    pub source: PathBuf,
    /// Print one JSON object in place of the table and the plot
    #[arg(long)]
    pub json: bool,
    /// Also draw the hypsometric plot as a PNG
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub world: Common,
}

#[derive(Args)]
pub struct Serve {
    /// A pipeline file, or a built-in's name
    #[arg(default_value = "earthlike")]
    pub pipeline: PathBuf,
    /// On this machine only; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 6371)]
    pub port: u16,
    #[command(flatten)]
    pub world: Common,
}

#[derive(Args)]
pub struct Watch {
    /// A pipeline file, or a built-in that imports one
    #[arg(default_value = "earthlike")]
    pub pipeline: PathBuf,
    /// The folder for the exports
    #[arg(long, value_name = "DIR", default_value = "out")]
    pub out: PathBuf,
    #[command(flatten)]
    pub world: Common,
}

#[derive(Args)]
pub struct Sweep {
    /// A pipeline file, or a built-in's name
    #[arg(default_value = "earthlike")]
    pub pipeline: PathBuf,
    /// Every seed from A to B, both included
    #[arg(long, value_name = "A..B", value_parser = sweep::seeds, conflicts_with = "seed")]
    pub seeds: Option<RangeInclusive<u64>>,
    /// Every one of these values, as in thermal.passes=5,20,80; repeat it for every combination
    #[arg(long, value_name = "KEY=V1,V2,...", value_parser = sweep::variation)]
    pub vary: Vec<sweep::Variation>,
    /// Grow only the I-th of every N worlds, counting from 1
    #[arg(long, value_name = "I/N", value_parser = sweep::shard, default_value = "1/1")]
    pub shard: sweep::Shard,
    /// Order the worlds by `score` or a measure, highest first; or add :lowest or :earth
    #[arg(long, value_name = "MEASURE", value_parser = sweep::ranking)]
    pub rank: Option<sweep::Ranking>,
    /// The layer in the pictures
    #[arg(long, value_name = "NAME", default_value = "elevation")]
    pub layer: String,
    /// The folder for contact-sheet.png, sweep.csv and each world's picture
    #[arg(long, value_name = "DIR", default_value = "out")]
    pub out: PathBuf,
    #[command(flatten)]
    pub world: Common,
}

#[derive(Args)]
pub struct Diff {
    /// A pipeline file, a built-in's name, or a .hexworld
    #[arg(value_name = "SOURCE")]
    pub before: PathBuf,
    /// The one to compare with it
    #[arg(value_name = "SOURCE")]
    pub after: PathBuf,
    /// As --set, but for the second source only; KEY may also be `seed`
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub change: Vec<(String, String)>,
    /// The folder for difference.png
    #[arg(long, value_name = "DIR", default_value = "out")]
    pub out: PathBuf,
    /// Print one JSON object in place of the tables
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub world: Common,
}

/// The values stay text here: they are read as those of an `[[export]]` table.
#[derive(Args)]
pub struct Export {
    /// A pipeline file, a built-in's name, or a .hexworld
    pub source: PathBuf,
    /// Its extension gives the format: .tif, .png, .r16, .csv, .md, .svg, .pdf, .geojson, .fgb, .glb, .gltf, .obj, .raw, .gif or .hexworld
    pub file: PathBuf,
    /// NAME, STEP.NAME for an earlier step's, or STEP.frames for a time-lapse. For vectors: hexes, rivers, lakes, coast, land, biomes, basins, plates, boundaries or a table. Also atlas, sheet, key and gazetteer [default: elevation]
    #[arg(long, value_name = "NAME")]
    pub layer: Option<String>,
    /// [default: enough for every hex]
    #[arg(long, value_name = "PIXELS")]
    pub width: Option<String>,
    /// [default: in proportion to the width]
    #[arg(long, value_name = "PIXELS")]
    pub height: Option<String>,
    /// A window, in the map's coordinates
    #[arg(long, value_name = "W,S,E,N", allow_hyphen_values = true)]
    pub bounds: Option<String>,
    /// The middle of a window in metres, with north up; on a flat map, X,Y. It implies --detail
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true)]
    pub at: Option<String>,
    /// That window's width, and its height if that is another, such as 80km,45km
    #[arg(long, value_name = "LEN[,LEN]", allow_hyphen_values = true)]
    pub size: Option<String>,
    /// The side of that window's pixels, such as 30m [default: 1024 along the longer side]
    #[arg(long, value_name = "LEN", allow_hyphen_values = true)]
    pub pixel: Option<String>,
    /// Show the ground between the hexes, as fine as the pixels are. It also has the masks slope, flow, rock, sediment, snow and water
    #[arg(long)]
    pub detail: bool,
    /// Show only the hexes, even in a large or close picture
    #[arg(long, conflicts_with = "detail")]
    pub no_detail: bool,
    /// Cut it into files called NAME_x0_y0.EXT and so on, from the north-west
    #[arg(long, value_name = "COLUMNSxROWS")]
    pub tiles: Option<String>,
    /// What a .png, .tif or .raw is [default: a .png is a picture, a .tif holds values, and a .raw is a mesh]
    #[arg(long = "as", value_name = "picture|heightmap")]
    pub kind: Option<String>,
    /// equirectangular, equal-earth, mercator or orthographic [default: equirectangular]
    #[arg(long, value_name = "NAME")]
    pub projection: Option<String>,
    /// The longitude in the middle of a projection
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true)]
    pub lon: Option<f64>,
    /// The latitude in the middle of an orthographic picture
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true)]
    pub lat: Option<f64>,
    /// Multiply a mesh's heights by this [default: 1]
    #[arg(long, value_name = "FACTOR")]
    pub exaggeration: Option<String>,
    /// Leave the legend off a picture
    #[arg(long)]
    pub no_legend: bool,
    /// 1 to 12: that month of temperature, precipitation, climate or pressure. With `all`, a GeoTIFF has a band for each
    #[arg(long, value_name = "MONTH")]
    pub month: Option<String>,
    /// Of an atlas map: modern or ink [default: modern]
    #[arg(long, value_name = "NAME")]
    pub style: Option<String>,
    /// Of an atlas map's land: natural or political [default: natural]
    #[arg(long, value_name = "NAME")]
    pub colour: Option<String>,
    /// Of an atlas map or a hex map's PDF: letter, or a4 to a0 [default: a3, and a4]
    #[arg(long, value_name = "NAME")]
    pub paper: Option<String>,
    /// Above an atlas map, a hex map or a gazetteer
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Of the hexes of a hex map and its key: pointy or flat [default: pointy]
    #[arg(long, value_name = "NAME")]
    pub tops: Option<String>,
    /// Show on a hex map or in its key only what the players would know
    #[arg(long)]
    pub players: bool,
    /// The most frames of a time-lapse [default: 60]
    #[arg(long, value_name = "N")]
    pub frames: Option<String>,
    /// For a heightmap: north-first, or south-first for Unity [default: north-first]
    #[arg(long, value_name = "ORDER")]
    pub row_order: Option<String>,
    /// For a globe's GeoTIFF: `epsg` is EPSG:4326, and `sphere` has the true radius [default: epsg]
    #[arg(long, value_name = "NAME")]
    pub crs: Option<String>,
    #[command(flatten)]
    pub world: Common,
}

/// What every command that grows a world takes.
#[derive(Args)]
#[command(next_help_heading = "World")]
pub struct Common {
    /// Build on this in place of what the pipeline extends: a built-in, a pipeline file or a .hexworld
    #[arg(long, value_name = "SOURCE")]
    pub from: Option<PathBuf>,
    /// Use this seed in place of the pipeline's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Change grid.NAME or STEP.NAME, as in thermal.passes=5; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    #[command(flatten)]
    pub place: CachePlace,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Args)]
pub struct CachePlace {
    /// The cache's folder [default: $HEXTERRA_CACHE, or else cache]
    #[arg(long, value_name = "DIR", global = true)]
    pub cache: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum CacheAction {
    /// Show where the cache is and how much it holds
    Info,
    /// Read everything, and delete what is damaged
    Verify,
    /// Drop the least recently used results
    Prune {
        /// Such as 500MB [default: $HEXTERRA_CACHE_MAX_SIZE, or else 10GB]
        #[arg(long, value_name = "SIZE", value_parser = crate::size::parse)]
        max_size: Option<u64>,
    },
    /// Delete all that hexterra has cached, and nothing else
    Clear,
}

impl Command {
    /// What it has to say of the world, if it grows one.
    pub fn world(&self) -> Option<&Common> {
        match self {
            Self::Run(Run { world, .. })
            | Self::Plan(Plan { world, .. })
            | Self::Stats(Stats { world, .. })
            | Self::Serve(Serve { world, .. })
            | Self::Watch(Watch { world, .. })
            | Self::Sweep(Sweep { world, .. })
            | Self::Diff(Diff { world, .. }) => Some(world),
            Self::Export(export) => Some(&export.world),
            _ => None,
        }
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in thermal.passes=5")?;
    Ok((key.into(), value.into()))
}
