//! The `sweep` command. Worlds share their steps through the cache.

mod plan;
mod report;
mod results;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use hexterra_engine::{Observer, Run};
use hexterra_export::{Export, cannot_write};
use hexterra_grid::parallel;
use hexterra_render::View;
use hexterra_stage::{Error, Result};
use hexterra_stats::Statistics;

use self::plan::{Plan, Trial};
use self::results::Receipt;
use crate::stats::elevation;
use crate::summary::columns;
use crate::sweep_options::Shard;
use crate::terminal::Terminal;
use crate::{arguments, cache};

/// The box that a world's picture fits, in pixels.
const PICTURE: [usize; 2] = [480, 400];

/// For each step, in order: its name, and in how many worlds it was cached and computed.
type Tally = Vec<(String, [usize; 2])>;

pub fn sweep(arguments: &arguments::Sweep, terminal: &Terminal) -> Result<String> {
    let (plan, out, Shard { index, count }) =
        (Plan::new(arguments)?, &arguments.out, arguments.shard);
    let pictures = plan.worlds().map(|world| results::picture_name(&world));
    let files = report::FILES.map(String::from).into_iter().chain(pictures);
    hexterra_export::spare(&plan.inputs(), files.map(|name| out.join(name)))?;
    plan.warnings().iter().for_each(|warning| terminal.warning(warning));
    let (cache, _guard) = cache::chosen_or_temporary(&arguments.world)?;
    fs::create_dir_all(out.join("worlds")).map_err(|error| cannot_write(out, &error))?;

    let (total, mut grown, mut tally) = (plan.worlds().count(), 0, Tally::new());
    let own = plan.worlds().skip(index - 1).step_by(count);
    for world in own.filter(|world| Receipt::find(out, world).is_none()) {
        let name = format!("world {} of {total} ({})", world.number, world.labels().join(", "));
        terminal.status(&name);
        let run = Run::new(world.pipeline(), Some(cache.clone()), Arc::new(*terminal));
        grow(&run, &world, &plan.layer, out, &mut tally).map_err(|error| match error {
            Error::Mistake(mistake) => mistake.about(&name).into(),
            other => other,
        })?;
        grown += 1;
    }

    let (done, [table, sheet]) = report::write(out, &plan, arguments.rank.as_ref())?;
    if done.len() > report::MOST_ON_A_SHEET {
        terminal
            .note(&format!("the contact sheet shows the first {} worlds", report::MOST_ON_A_SHEET));
    }
    let mut text = if grown > 0 { steps_table(&tally) + "\n" } else { String::new() };
    if let (Some(ranking), Some(first)) = (&arguments.rank, done.first()) {
        text += &format!(
            "first by {}: world {} ({})\n",
            ranking.key,
            first.number,
            first.labels().join(", ")
        );
    }
    text += &format!(
        "{} of {total} worlds are done, {grown} of them just now; wrote {}, {}\n",
        done.len(),
        table.display(),
        sheet.display()
    );
    Ok(terminal.unless_quiet(text))
}

fn grow(run: &Run, world: &Trial<'_>, layer: &str, out: &Path, tally: &mut Tally) -> Result<()> {
    let export = Export::to(run.pipeline(), Path::new("picture.png"), &[("layer", layer.into())])?;
    let job = export.job(run)?;
    let (grid, heights) = elevation(run)?;
    let shown = job.grid.spec();
    let views = [[Some(PICTURE[0]), None], [None, Some(PICTURE[1])]]
        .map(|sides| View::new(&shown, shown.surface().bounds(), sides, 1));
    let view = views[usize::from(views[0].size[1] > PICTURE[1])];
    let (picture, statistics) =
        parallel::join(|| job.draw(&view).0, || Statistics::of(&grid, &heights));
    Receipt::keep(out, world, &picture, &statistics)?;

    for outcome in run.outcomes() {
        let at = tally.iter().position(|entry| entry.0 == outcome.name).unwrap_or_else(|| {
            tally.push((outcome.name, [0; 2]));
            tally.len() - 1
        });
        tally[at].1[usize::from(outcome.reason.is_some())] += 1;
    }
    Ok(())
}

fn steps_table(tally: &Tally) -> String {
    let rows = tally
        .iter()
        .map(|(name, [cached, ran])| [name.clone(), ran.to_string(), cached.to_string()]);
    columns(
        &[["step", "ran", "cached"].map(String::from)].into_iter().chain(rows).collect::<Vec<_>>(),
    )
}
