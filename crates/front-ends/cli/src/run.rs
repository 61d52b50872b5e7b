//! The commands that grow a world: `run`, `export` and `plan`.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use hexterra::internal::CATALOGUE;
use hexterra_engine::Run;
use hexterra_export::Export;
use hexterra_pipeline::{Draft, Loader, Pipeline};
use hexterra_stage::Result;

use crate::terminal::Terminal;
use crate::{arguments, cache, summary};

pub fn run(arguments: &arguments::Run, terminal: &Terminal) -> Result<String> {
    let started = Instant::now();
    let mut pipeline = load(&arguments.pipeline, &arguments.world)?;
    let mut exports = Export::all_of(&pipeline)?;
    if let Some(step) = &arguments.until {
        pipeline.stop_after(step)?;
        exports = exports.iter().filter_map(|export| export.again(&pipeline)).collect();
    }
    let run = start(pipeline, &arguments.world, terminal)?;
    let report = hexterra_export::run_all(&run, &exports, &arguments.out)?;
    Ok(match arguments.json {
        true => summary::json(&report, Some(started.elapsed())),
        false => terminal.unless_quiet(summary::table(&report, Some(started.elapsed()))),
    })
}

pub fn export(arguments: &arguments::Export, terminal: &Terminal) -> Result<String> {
    let started = Instant::now();
    let arguments::Export { source, file, world, .. } = arguments;
    let [lon, lat] =
        [arguments.lon, arguments.lat].map(|angle| angle.map(|degrees| format!("{degrees} deg")));
    let options = [
        ("layer", &arguments.layer),
        ("width", &arguments.width),
        ("height", &arguments.height),
        ("bounds", &arguments.bounds),
        ("at", &arguments.at),
        ("size", &arguments.size),
        ("pixel", &arguments.pixel),
        (
            "detail",
            &(arguments.detail || arguments.no_detail).then(|| arguments.detail.to_string()),
        ),
        ("tiles", &arguments.tiles),
        ("as", &arguments.kind),
        ("projection", &arguments.projection),
        ("lon", &lon),
        ("lat", &lat),
        ("exaggeration", &arguments.exaggeration),
        ("legend", &arguments.no_legend.then(|| "false".into())),
        ("month", &arguments.month),
        ("style", &arguments.style),
        ("colour", &arguments.colour),
        ("paper", &arguments.paper),
        ("title", &arguments.title),
        ("tops", &arguments.tops),
        ("players", &arguments.players.then(|| "true".into())),
        ("frames", &arguments.frames),
        ("crs", &arguments.crs),
        ("row_order", &arguments.row_order),
    ];
    let options: Vec<_> =
        options.into_iter().filter_map(|(key, value)| Some((key, value.clone()?))).collect();
    let pipeline = load(source, world)?;
    let export = Export::to(&pipeline, file, &options)?;
    let report =
        hexterra_export::write(&start(pipeline, world, terminal)?, &export, Path::new(""))?;
    Ok(terminal.unless_quiet(summary::table(&report, Some(started.elapsed()))))
}

pub fn plan(arguments: &arguments::Plan, terminal: &Terminal) -> Result<String> {
    if arguments.full {
        let draft = amended(&mut Loader::new(CATALOGUE), &arguments.pipeline, &arguments.world)?;
        return Ok(draft.in_full(Path::new(""))?);
    }
    let pipeline = load(&arguments.pipeline, &arguments.world)?;
    let exports = Export::all_of(&pipeline)?;
    let report = hexterra_export::plan(start(pipeline, &arguments.world, terminal)?, &exports)?;
    Ok(if arguments.json { summary::json(&report, None) } else { summary::table(&report, None) })
}

pub fn load(source: &Path, world: &arguments::Common) -> Result<Pipeline> {
    Ok(amended(&mut Loader::new(CATALOGUE), source, world)?.check()?)
}

/// `source` with the changes of `--from`, `--seed` and `--set`.
pub fn amended(loader: &mut Loader, source: &Path, world: &arguments::Common) -> Result<Draft> {
    let mut draft = loader.open(source, world.from.as_deref())?;
    world.seed.into_iter().for_each(|seed| draft.set_seed(seed));
    world.set.iter().try_for_each(|(key, value)| draft.set(key, value))?;
    Ok(draft)
}

pub fn start(pipeline: Pipeline, world: &arguments::Common, terminal: &Terminal) -> Result<Run> {
    Ok(Run::new(pipeline, cache::chosen(world)?, Arc::new(*terminal)))
}
