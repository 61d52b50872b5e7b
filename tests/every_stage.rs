//! One suite over every stage, on both grids.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use hexterra::internal::CATALOGUE;
use hexterra_geo::{Pixels, Raster};
use hexterra_grid::{Grid, GridSpec};
use hexterra_stage::{
    Context, Deferred, Definition, Error, File, Input, Inputs, Kind, Monitor, Outputs, Parameter,
    Scene, Seed, Setting, Settings, Value,
};

/// Counts that are used as they are would make the suite slow, and add nothing.
const MOST_ITERATIONS: u32 = 200;

/// The only refusals that these cases may meet: a stage, and some words of its message.
const REFUSALS: &[(&str, &str)] = &[
    ("climate", "a globe has its own latitudes"),
    ("climate", "it is less than `south`"),
    ("hypsometry", "the ground is perfectly flat"),
    ("ice", "a globe has its own latitudes"),
    ("import", "no colours to read as"),
    ("poisson", "more than 50000 sites"),
    ("region", "a flat map has no longitude and latitude"),
    ("region", "a globe has no x and y"),
    ("region", "it is wider than the parent's"),
    ("region", "so large a window cannot lie flat"),
    ("region", "the window reaches beyond the map"),
    ("thermal", "no mask is named"),
];

/// All but those that need a region and its world, which have tests of their own.
fn stages() -> impl Iterator<Item = &'static Definition> {
    let needs_a_world = |stage: &Definition| {
        stage.usual_ports().reads.iter().any(|input| input.name.starts_with(Input::OF_WORLD))
    };
    CATALOGUE.stages.iter().filter(move |stage| !needs_a_world(stage))
}

/// A grid, and the latest of each layer after the tectonic stages.
struct Bench {
    grid: Grid,
    layers: Vec<(String, Value)>,
}

fn benches() -> [Bench; 3] {
    let flat = |wrap| GridSpec::Flat { columns: 36, rows: 30, spacing: 4e5, wrap };
    [GridSpec::globe(6.371e6, 6e5), flat(false), flat(true)].map(|spec| {
        let mut bench = Bench { grid: Grid::new(spec), layers: vec![] };
        for name in ["poisson", "plates", "uplift", "hypsometry", "stream-power", "climate"] {
            let outputs = bench.run(CATALOGUE.stage(name).unwrap(), &[], 1, None).unwrap().unwrap();
            bench.layers.extend(outputs.layers);
        }
        bench
    })
}

impl Bench {
    fn settings(&self, stage: &Definition, changes: &[(&str, &str)]) -> Settings {
        let setting = |parameter: &'static Parameter| {
            if let (Kind::File([]), false) = (parameter.kind, parameter.optional) {
                let pixels = Deferred::new(|| {
                    let values =
                        (0..40 * 30).map(|pixel| (pixel % 40 / 10 * 60 + pixel / 400) as f32);
                    Ok(Pixels { values: values.collect(), white: Some(255.0), ..Pixels::default() })
                });
                let contents = Arc::new(Raster {
                    size: [40, 30],
                    georeference: None,
                    is_mask: false,
                    assumptions: vec![],
                    pixels,
                });
                let file =
                    File { hash: blake3::hash(&[]), name: String::new(), contents, memory: 0 };
                return Some((parameter.name, Setting::File(file)));
            }
            let changed =
                changes.iter().find(|change| change.0 == parameter.name).map(|change| change.1);
            Some((
                parameter.name,
                parameter.read(changed.or(parameter.default)?, Some(self.grid.spacing())).unwrap(),
            ))
        };
        Settings(stage.parameters.iter().filter_map(setting).collect())
    }

    /// `None` if its result would be too large to be quick.
    fn run(
        &self,
        stage: &Definition,
        changes: &[(&str, &str)],
        seed: u64,
        monitor: Option<&dyn Monitor>,
    ) -> Option<Result<Outputs, Error>> {
        let settings = self.settings(stage, changes);
        if let Err(mistake) = (stage.check)(&settings, &self.grid.spec()) {
            return Some(Err(mistake.into()));
        }
        ((stage.output_grid)(&settings, &self.grid.spec()).cells() < 50_000).then_some(())?;
        let latest = |name: &str| {
            self.layers.iter().rfind(|layer| layer.0 == name).map(|layer| layer.1.clone())
        };
        let reads = (stage.ports)(&settings).reads.into_iter();
        let inputs = Inputs(reads.map(|input| (input.name.clone(), latest(&input.name))).collect());
        let cx = Context::new(&self.grid, Seed::new(seed, stage.name));
        Some((stage.run)(&settings, &inputs, &monitor.map_or(cx, |monitor| cx.watched_by(monitor))))
    }

    fn feeds_amounts_to(&self, stage: &Definition, changes: &[(&str, &str)]) -> bool {
        let mut amounts = self.layers.iter().filter(|layer| matches!(layer.1, Value::Reals(_)));
        let reads = (stage.ports)(&self.settings(stage, changes)).reads;
        amounts.any(|layer| reads.iter().any(|input| input.name == layer.0))
    }

    fn values(
        &self,
        stage: &Definition,
        seed: u64,
        monitor: Option<&dyn Monitor>,
    ) -> Vec<(String, Value)> {
        self.run(stage, &[], seed, monitor).unwrap().unwrap().layers
    }
}

fn assert_sound(stage: &Definition, result: Result<Outputs, Error>, case: &str) {
    let case = format!("{} with {case}", stage.name);
    if let Err(Error::Mistake(mistake)) = &result {
        let is_this =
            |(name, words): &(&str, &str)| *name == stage.name && mistake.problem.contains(words);
        assert!(REFUSALS.iter().any(is_this), "{case} is refused: {}", mistake.problem);
        return;
    }
    for (name, value) in result.unwrap().layers {
        match value {
            Value::Reals(reals) => {
                assert!(reals.iter().all(|real| real.is_finite()), "{name} of {case}")
            }
            Value::Table(table) => assert!(table.is_sound(), "{name} of {case}"),
            Value::Labels(_) | Value::Record(_) => {}
        }
    }
}

#[derive(Default)]
struct Recorder {
    frames: AtomicU32,
    /// How often it was asked whether to go on.
    asks: AtomicU32,
    cancels: bool,
}

impl Monitor for Recorder {
    fn proceed(&self, done: f64) -> bool {
        assert!((0.0..=1.0).contains(&done));
        self.asks.fetch_add(1, Relaxed);
        !self.cancels
    }

    fn wants_frame(&self, _: u32, _: u32) -> bool {
        true
    }

    fn frame(&self, _: u32, _: u32, _: &Scene<'_>) {
        self.frames.fetch_add(1, Relaxed);
    }
}

#[test]
fn a_stage_is_as_pure_as_it_declares() {
    let pools =
        [1, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for bench in benches() {
        for stage in stages() {
            let (name, recorder) = (stage.name, Recorder::default());
            let plain = pools[0].install(|| bench.values(stage, 1, None));
            assert!(
                plain == pools[1].install(|| bench.values(stage, 1, Some(&recorder))),
                "{name}"
            );
            assert_eq!(plain != bench.values(stage, 2, None), stage.seeded, "{name}");
            assert_eq!(recorder.frames.into_inner() > 1, stage.iterates, "{name}");
            let cancelled =
                bench.run(stage, &[], 1, Some(&Recorder { cancels: true, ..Recorder::default() }));
            let asks = recorder.asks.into_inner();
            assert_eq!(matches!(cancelled, Some(Err(Error::Cancelled))), asks > 0, "{name}");
            // The next stroke waits for the climate.
            let fewest = if name == "climate" { 12 } else { u32::from(stage.iterates) };
            assert!(asks >= fewest, "{name} asks {asks} times");
        }
    }
}

/// The ends of a parameter's range, or all its choices.
fn extremes(parameter: &Parameter) -> Vec<String> {
    match (parameter.kind, parameter.range) {
        (Kind::Count, Some((least, most))) => {
            vec![least.into(), most.parse::<u32>().unwrap().min(MOST_ITERATIONS).to_string()]
        }
        (_, Some((least, most))) => vec![least.into(), most.into()],
        (Kind::Flag, _) => vec!["false".into(), "true".into()],
        (Kind::Choice(words), _) => words.iter().map(|&word| word.into()).collect(),
        _ => vec![],
    }
}

#[test]
fn every_parameter_stays_finite_at_its_ends() {
    for bench in benches() {
        for stage in stages() {
            let ends: Vec<_> = stage
                .parameters
                .iter()
                .map(|p| (p.name, extremes(p)))
                .filter(|p| !p.1.is_empty())
                .collect();
            let singly = ends.iter().flat_map(|(name, values)| {
                values.iter().map(|value| vec![(*name, value.as_str())])
            });
            // Counts stay as they are in the mixtures, since their products would be slow.
            let mixed = (0..8).map(|trial| {
                let amounts = ends
                    .iter()
                    .zip(0..)
                    .filter(|((_, values), _)| values[1] != MOST_ITERATIONS.to_string());
                let pick =
                    |index, count| hexterra_kernels::hash::mix(trial, index) as usize % count;
                amounts
                    .map(|((name, values), index)| {
                        (*name, values[pick(index, values.len())].as_str())
                    })
                    .collect()
            });
            for changes in singly.chain(mixed) {
                if let Some(result) = bench.run(stage, &changes, 1, None) {
                    assert_sound(stage, result, &format!("{changes:?}"));
                }
            }
        }
    }
}

#[test]
fn all_land_all_sea_and_level_ground_are_survived() {
    for mut bench in benches() {
        for level in [-100.0, 0.0, 100.0] {
            for (_, value) in &mut bench.layers {
                if let Value::Reals(reals) = value {
                    *reals = vec![level; bench.grid.cells()].into();
                }
            }
            for stage in stages() {
                let choices = stage
                    .parameters
                    .iter()
                    .filter(|p| matches!(p.kind, Kind::Choice(_) | Kind::Flag));
                let cases =
                    choices.flat_map(|p| extremes(p).into_iter().map(|word| (p.name, word)));
                for (name, word) in cases.chain([("", String::new())]) {
                    let changes = [(name, word.as_str())];
                    // A case that reads no amounts is the same at every level.
                    if (level == 0.0 || bench.feeds_amounts_to(stage, &changes))
                        && let Some(result) = bench.run(stage, &changes, 1, None)
                    {
                        assert_sound(stage, result, &format!("{name} = {word} at {level}"));
                    }
                }
            }
        }
    }
}

#[test]
fn what_a_stage_calls_idle_changes_nothing() {
    let [_, bench, _] = benches();
    let has = |name: &str| bench.layers.iter().any(|layer| layer.0 == name);
    let mut tried = 0;
    for stage in stages() {
        let choices = stage.parameters.iter().filter(|p| matches!(p.kind, Kind::Choice(_)));
        for (choice, word) in choices.flat_map(|p| extremes(p).into_iter().map(|w| (p.name, w))) {
            let chosen = (choice, word.as_str());
            let layers = |changes: &[(&str, &str)]| {
                bench.run(stage, changes, 1, None).unwrap().ok().map(|made| made.layers)
            };
            let idle = (stage.idle)(&bench.settings(stage, &[chosen]), &has);
            for key in idle.iter().flat_map(|idle| idle.keys) {
                let parameter = stage.parameters.iter().find(|p| p.name == *key).unwrap();
                let Some(most) = extremes(parameter).pop() else { continue };
                assert!(
                    layers(&[chosen]) == layers(&[chosen, (key, &most)]),
                    "{key} in {chosen:?}"
                );
                tried += 1;
            }
        }
    }
    assert!(tried > 20);
}
