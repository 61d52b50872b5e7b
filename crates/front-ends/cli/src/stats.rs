//! The `stats` command.

use std::sync::Arc;

use hexterra_engine::Run;
use hexterra_grid::Grid;
use hexterra_pipeline::Steps;
use hexterra_stage::{Mistake, Result, Value};
use hexterra_stats::{Measure, Statistics};
use serde_json::json;

use crate::files::write_picture;
use crate::summary::columns;
use crate::terminal::Terminal;
use crate::{arguments, run};

/// The text plot's size in characters, and the metres in one of its lines.
const PLOT_WIDTH: usize = 72;
const PLOT_LINES: std::ops::RangeInclusive<i32> = -9..=8;
const LINE_HEIGHT: f64 = 750.0;

pub fn stats(arguments: &arguments::Stats, terminal: &Terminal) -> Result<String> {
    if let Some(file) = arguments
        .plot
        .as_ref()
        .filter(|file| !file.extension().is_some_and(|e| e.eq_ignore_ascii_case("png")))
    {
        return Err(Mistake::new(
            format!("the plot cannot be written as {}", file.display()),
            "end its name in .png",
        )
        .into());
    }
    let pipeline = run::load(&arguments.source, &arguments.world)?;
    hexterra_export::spare(&pipeline.files, &arguments.plot)?;
    let (grid, heights) = elevation(&run::start(pipeline, &arguments.world, terminal)?)?;
    let [statistics, form] = Statistics::with_form(&grid, &heights);
    if let Some(file) = &arguments.plot {
        write_picture(file, &statistics.plot())?;
    }
    Ok(if arguments.json {
        json(&statistics, &form)
    } else {
        let mut parts = vec![table(&statistics, "like Earth")];
        parts.extend((!form.readings.is_empty()).then(|| table(&form, "like Earth in form")));
        parts.push(plot(&statistics));
        parts.join("\n")
    })
}

/// The world's last `elevation`.
pub fn elevation(run: &Run) -> Result<(Arc<Grid>, Arc<Vec<f32>>)> {
    let id = run.pipeline().steps.layer("elevation")?;
    let Value::Reals(heights) = run.layer(id)?.value else {
        unreachable!("elevation is an amount")
    };
    Ok((run.grid_of(id.step), heights))
}

/// A measure, as people read it.
pub fn number(value: f64) -> String {
    format!("{value:.decimals$}", decimals = if value.abs() < 100.0 { 2 } else { 0 })
}

fn table(statistics: &Statistics, verdict: &str) -> String {
    let mut rows = vec![["", "", "  world", "  Earth", "like Earth"].map(String::from)];
    for &(measure, value) in &statistics.readings {
        let allowed = measure.allowed();
        rows.push([
            if allowed.contains(&value) { "ok" } else { "MISS" }.into(),
            measure.name.into(),
            format!("{:>7}", number(value)),
            format!("{:>7}", number(measure.earth)),
            format!("{} to {}", number(*allowed.start()), number(*allowed.end())),
        ]);
    }
    format!("{}{} of {} {verdict}\n", columns(&rows), statistics.score(), statistics.readings.len())
}

fn plot(statistics: &Statistics) -> String {
    let line = |line: i32| {
        let mark = |column: usize| {
            let share = column as f64 / (PLOT_WIDTH - 1) as f64;
            let passes = [&statistics.curve, &statistics.earth].map(|curve| {
                let at = (curve.height_exceeded_by(share) / LINE_HEIGHT).round() as i32;
                at.clamp(*PLOT_LINES.start(), *PLOT_LINES.end()) == line
            });
            match passes {
                [true, _] => '#',
                [_, true] => 'e',
                _ if line == 0 => '.',
                _ => ' ',
            }
        };
        let marks: String = (0..PLOT_WIDTH).map(mark).collect();
        format!("{:>6} |{}\n", f64::from(line) * LINE_HEIGHT, marks.trim_end())
    };
    format!(
        "Height in metres against the share of the surface above it (# this world, e Earth where it differs)\n{}{:>10}{:>w$}\n",
        PLOT_LINES.rev().map(line).collect::<String>(),
        "0%",
        "100%",
        w = PLOT_WIDTH - 2
    )
}

fn json(statistics: &Statistics, form: &Statistics) -> String {
    let reading = |&(measure, value): &(&Measure, f64)| {
        let allowed = measure.allowed();
        json!({
            "key": measure.key, "name": measure.name, "value": value, "earth": measure.earth,
            "least": allowed.start(), "most": allowed.end(), "within": allowed.contains(&value),
        })
    };
    let [measures, forms] =
        [statistics, form].map(|all| Vec::from_iter(all.readings.iter().map(reading)));
    let hypsometry = (0..=100).map(|percent| {
        let [world, earth] = [&statistics.curve, &statistics.earth]
            .map(|curve| curve.height_exceeded_by(f64::from(percent) / 100.0).round());
        json!({ "percent_above": percent, "height_m": world, "earth_m": earth })
    });
    let report = json!({
        "score": statistics.score(), "measures": measures, "form_score": form.score(), "forms": forms,
        "hypsometry": Vec::from_iter(hypsometry),
    });
    format!("{report}\n")
}
