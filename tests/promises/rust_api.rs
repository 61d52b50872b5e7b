//! A program against the whole public API of the `hexterra` crate. Most of it holds by compiling.

use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

use hexterra::{Error, Layer, Pipeline, World};

use super::release;

#[test]
fn signatures_and_traits_stay() {
    let _: fn(PathBuf) -> Result<Pipeline, Error> = Pipeline::open;
    let _: fn(&str) -> Result<Pipeline, Error> = Pipeline::parse;
    let _: fn(Pipeline, u64) -> Pipeline = Pipeline::seed;
    let _: fn(Pipeline, &str, &str) -> Result<Pipeline, Error> = Pipeline::set;
    let _: fn(Pipeline, String) -> Pipeline = Pipeline::cache;
    let _: fn(&Pipeline) -> Result<World, Error> = Pipeline::run;

    let _: fn(&mut World, &str) -> Result<Layer, Error> = World::layer;
    let _: fn(&mut World, PathBuf) -> Result<(), Error> = World::save;
    let _: fn(&mut World, &str, PathBuf) -> Result<(), Error> = World::export;

    let _: fn(&Layer) -> usize = Layer::cells;
    let _: fn(&Layer) -> &str = Layer::unit;
    let _: fn(&Layer) -> Option<&[f32]> = Layer::amounts;
    let _: fn(&Layer) -> Option<&[u32]> = Layer::labels;
    let _: fn(&Layer, usize) -> [f64; 2] = Layer::position;
    let _: fn(&Layer, [f64; 2]) -> usize = Layer::cell_at;
    let _: fn(&Layer, usize) -> f64 = Layer::area_km2;
    let _: fn(&Error) -> bool = Error::is_bad_input;

    // The iterator borrows nothing, so it may outlive its layer.
    let _: fn(Layer, usize) -> Box<dyn Iterator<Item = usize> + Send + Sync + Unpin> =
        |layer, cell| Box::new(layer.neighbours(cell));

    fn takes_any_path(path: impl AsRef<Path>, folder: impl Into<PathBuf>) -> Result<(), Error> {
        let mut world = Pipeline::open(&path)?.cache(folder).run()?;
        world.export("elevation", &path)?;
        world.save(path)
    }
    let _: fn(&'static str, &'static Path) -> Result<(), Error> = takes_any_path;

    fn crosses_threads<T: Send + Sync + Unpin + 'static>() {}
    fn crosses_panics<T: UnwindSafe + RefUnwindSafe>() {}
    fn is_a_value<T: Clone + Debug>() {}
    fn is_an_error<T: std::error::Error + Display + Debug>() {}
    crosses_threads::<(Pipeline, World, Layer, Error)>();
    crosses_panics::<(Pipeline, Layer, Error)>();
    is_a_value::<(Pipeline, Layer)>();
    is_an_error::<Error>();
}

#[test]
fn a_program_grows_reads_saves_and_exports_a_world() -> Result<(), Box<dyn std::error::Error>> {
    let sandbox = release::sandbox();
    let pipeline = Pipeline::open(sandbox.path("small.toml"))?.set("hypsometry.land", "40%")?;
    let mut world = pipeline.clone().seed(7).cache(sandbox.path("kept")).run()?;
    assert!(!sandbox.files_in("kept").is_empty());

    let elevation = world.layer("hypsometry.elevation")?;
    let metres = elevation.amounts().ok_or("elevation is an amount")?;
    assert_eq!((elevation.cells(), metres.len()), (1692, 1692));
    assert_eq!(elevation.unit(), "m");
    assert_eq!(elevation.labels(), None);
    let land = (0..metres.len()).filter(|&cell| metres[cell] > 0.0);
    let land_km2: f64 = land.map(|cell| elevation.area_km2(cell)).sum();
    assert!((land_km2 / 510.06e6 - 0.4).abs() < 0.005);
    assert_ne!(pipeline.run()?.layer("hypsometry.elevation")?.amounts(), Some(metres));

    let receivers = world.layer("receiver")?;
    let labels = receivers.labels().ok_or("receiver is an id")?;
    assert_eq!(receivers.unit(), "");
    assert!(receivers.amounts().is_none() && labels.contains(&u32::MAX));
    for (cell, &to) in labels.iter().enumerate() {
        assert!(to == u32::MAX || receivers.neighbours(cell).any(|other| other == to as usize));
        assert_eq!(receivers.cell_at(receivers.position(cell)), cell);
    }

    world.export("discharge", sandbox.path("api.tif"))?;
    sandbox.hexterra(
        "export small.toml command.tif --layer discharge --seed 7 --set hypsometry.land=40%",
    );
    assert!(sandbox.read("api.tif") == sandbox.read("command.tif"));
    world.save(sandbox.path("saved.hexworld"))?;
    let mut saved = Pipeline::open(sandbox.path("saved.hexworld"))?.run()?;
    assert_eq!(saved.layer("receiver")?.labels(), Some(labels));
    Ok(())
}

#[test]
fn bad_input_is_an_error_that_says_so() {
    let small = Pipeline::parse(&release::text("inputs/small.toml")).unwrap();
    // `set` leaves it to `run` to check the value.
    let misset = small.clone().set("thermal.passes", "many").unwrap();
    for (error, culprit) in [
        (Pipeline::open("lost.toml").err(), "lost.toml"),
        (Pipeline::parse("seed = = 1").err(), "seed"),
        (small.clone().set("nowhere.passes", "1").err(), "nowhere"),
        (misset.run().err(), "many"),
        (small.run().unwrap().layer("nothing").err(), "nothing"),
    ] {
        let error = error.unwrap();
        assert!(error.is_bad_input() && error.to_string().contains(culprit), "{error}");
    }
}
