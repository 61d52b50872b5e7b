//! The commands that grow a world: `run`, `export` and `plan`.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use hexterra::internal::{CATALOGUE, draft};
use hexterra_engine::{Draft, Pipeline, Result, Run};

use crate::terminal::Terminal;
use crate::{arguments, cache, summary};

pub fn run(arguments: &arguments::Run, terminal: &Terminal) -> Result<String> {
    let started = Instant::now();
    let mut pipeline = load(&arguments.pipeline, &arguments.world)?;
    if let Some(step) = &arguments.until {
        pipeline.stop_after(step)?;
    }
    let report = start(pipeline, &arguments.world, terminal)?.everything(&arguments.out)?;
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
        ("as", &arguments.kind),
        ("projection", &arguments.projection),
        ("lon", &lon),
        ("lat", &lat),
        ("exaggeration", &arguments.exaggeration),
        ("legend", &arguments.no_legend.then(|| "false".into())),
        ("frames", &arguments.frames),
        ("crs", &arguments.crs),
    ];
    let options: Vec<_> =
        options.into_iter().filter_map(|(key, value)| Some((key, value.clone()?))).collect();
    let pipeline = load(source, world)?;
    let export = pipeline.export_to(file, &options)?;
    let report = start(pipeline, world, terminal)?.export(&export)?;
    Ok(terminal.unless_quiet(summary::table(&report, Some(started.elapsed()))))
}

pub fn plan(arguments: &arguments::Plan, terminal: &Terminal) -> Result<String> {
    let report =
        start(load(&arguments.pipeline, &arguments.world)?, &arguments.world, terminal)?.plan()?;
    Ok(if arguments.json { summary::json(&report, None) } else { summary::table(&report, None) })
}

pub fn load(source: &Path, world: &arguments::World) -> Result<Pipeline> {
    Ok(amended(source, world)?.check(CATALOGUE)?)
}

/// `source` with the changes of `--seed` and `--set`.
pub fn amended(source: &Path, world: &arguments::World) -> Result<Draft> {
    let mut draft = draft(source)?;
    world.seed.into_iter().for_each(|seed| draft.set_seed(seed));
    world.set.iter().try_for_each(|(key, value)| draft.set(key, value))?;
    Ok(draft)
}

pub fn start(pipeline: Pipeline, world: &arguments::World, terminal: &Terminal) -> Result<Run> {
    Ok(Run::new(pipeline, cache::chosen(world)?, Arc::new(*terminal)))
}
