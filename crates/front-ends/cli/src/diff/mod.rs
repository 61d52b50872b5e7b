//! The `diff` command.

mod heights;
mod parameters;

use std::path::{Path, PathBuf};

use hexterra::internal::CATALOGUE;
use hexterra_engine::Observer;
use hexterra_pipeline::{Loader, Pipeline, Source, Steps};
use hexterra_render::View;
use hexterra_stage::{Mistake, Result};
use hexterra_stats::{Measure, Statistics};
use serde_json::json;

use self::heights::Figures;
use self::parameters::Difference;
use crate::files::write_picture;
use crate::stats::{elevation, number};
use crate::summary::columns;
use crate::terminal::Terminal;
use crate::{arguments, run};

/// The map's longer side, in pixels.
const MAP_SIDE: usize = 2048;

struct Comparison {
    parameters: Vec<Difference>,
    /// With its map, unless the worlds cover different ground.
    heights: Option<(Figures, PathBuf)>,
    measures: Vec<(&'static Measure, f64, f64)>,
}

pub fn diff(arguments: &arguments::Diff, terminal: &Terminal) -> Result<String> {
    let pipelines = [
        load(&arguments.before, arguments, &[])?,
        load(&arguments.after, arguments, &arguments.change)?,
    ];
    let parameters = parameters::differences(&pipelines[0], &pipelines[1])?;
    let file = arguments.out.join("difference.png");
    pipelines.iter().try_for_each(|pipeline| hexterra_export::spare(&pipeline.files, [&file]))?;
    let [before, after] =
        pipelines.map(|pipeline| run::start(pipeline, &arguments.world, terminal));
    let (before, after) = (elevation(&before?)?, elevation(&after?)?);

    let mut heights = None;
    if let Some(carried) = heights::carry(&before.0, &before.1, &after.0) {
        let grid = &after.0;
        let (bounds, change) =
            (grid.surface().bounds(), grid.map(|cell| after.1[cell] - carried[cell]));
        let wide = bounds.size().x >= bounds.size().y;
        let view = View::new(
            &grid.spec(),
            bounds,
            [wide, !wide].map(|longer| longer.then_some(MAP_SIDE)),
            1,
        );
        let title = "change in elevation, m".into();
        let (mut canvas, legend) =
            hexterra_render::difference(&view, grid, &after.1, &change, title);
        legend.draw(&mut canvas);
        write_picture(&file, &canvas)?;
        heights = Some((Figures::of(grid, &carried, &after.1), file));
    } else {
        terminal.warning("the two worlds cover different ground, so there is no map of the change");
    }
    let [old, new] =
        [before, after].map(|(grid, heights)| Statistics::of(&grid, &heights).readings);
    let measures =
        old.into_iter().zip(new).map(|((measure, old), (_, new))| (measure, old, new)).collect();
    let comparison = Comparison { parameters, heights, measures };
    Ok(if arguments.json { comparison.json() } else { comparison.tables() })
}

/// A saved world cannot be changed, so beside a pipeline it is spared `--from`, `--seed` and `--set`.
fn load(
    source: &Path,
    arguments: &arguments::Diff,
    changes: &[(String, String)],
) -> Result<Pipeline> {
    let is_saved = |source: &Path| Source::of(source) == Source::SavedWorld;
    let spared = is_saved(source) && !(is_saved(&arguments.before) && is_saved(&arguments.after));
    let mut loader = Loader::new(CATALOGUE);
    let mut draft = if spared {
        loader.open(source, None)?
    } else {
        run::amended(&mut loader, source, &arguments.world)?
    };
    for (key, value) in changes {
        match (key.trim().eq_ignore_ascii_case("seed"), value.trim().parse()) {
            (true, Ok(seed)) => draft.set_seed(seed),
            (true, _) => {
                return Err(Mistake::new(
                    format!("`{value}` is not a seed"),
                    "use a whole number from 0",
                )
                .into());
            }
            (false, _) => draft.set(key, value)?,
        }
    }
    let pipeline = draft.check()?;
    pipeline.steps.layer("elevation")?;
    Ok(pipeline)
}

impl Comparison {
    fn tables(&self) -> String {
        let shown = |value: &Option<String>| value.clone().unwrap_or("-".into());
        let rows = self
            .parameters
            .iter()
            .map(|one| [one.key.clone(), shown(&one.before), shown(&one.after)]);
        let mut parts = vec![match self.parameters.is_empty() {
            true => "No parameter differs.\n".into(),
            false => with_heading("parameter", rows),
        }];
        parts.extend(self.heights.iter().map(|(figures, _)| figures.table()));
        let rows = self
            .measures
            .iter()
            .map(|&(measure, old, new)| [measure.name.into(), number(old), number(new)]);
        parts.push(with_heading("measure", rows));
        parts.extend(self.heights.iter().map(|(_, file)| format!("wrote {}\n", file.display())));
        parts.join("\n")
    }

    fn json(&self) -> String {
        let measures = self
            .measures
            .iter()
            .map(|(measure, old, new)| json!({ "key": measure.key, "before": old, "after": new }));
        let whole = json!({
            "parameters": self.parameters,
            "elevation": self.heights.as_ref().map(|(figures, _)| figures),
            "measures": measures.collect::<Vec<_>>(),
            "files": self.heights.iter().map(|(_, file)| file.display().to_string()).collect::<Vec<_>>(),
        });
        format!("{whole}\n")
    }
}

fn with_heading(name: &str, rows: impl Iterator<Item = [String; 3]>) -> String {
    columns(
        &[[name, "before", "after"].map(String::from)].into_iter().chain(rows).collect::<Vec<_>>(),
    )
}
