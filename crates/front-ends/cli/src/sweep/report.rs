//! `sweep.csv` and `contact-sheet.png`, of every world that the output folder holds.

use std::fs::File;
use std::path::{Path, PathBuf};

use hexterra_export::{cannot_write, replace_file};
use hexterra_formats::spreadsheet::as_text;
use hexterra_stage::Result;
use hexterra_stats::MEASURES;

use super::plan::{Plan, Trial};
use super::results::{self, Receipt};
use crate::files::write_picture;
use crate::stats::number;
use crate::sweep_options::Ranking;

pub const FILES: [&str; 2] = ["sweep.csv", "contact-sheet.png"];
/// More would make a picture too large to open.
pub const MOST_ON_A_SHEET: usize = 400;

/// Returns the worlds in their order, and the files.
pub fn write<'a>(
    out: &Path,
    plan: &'a Plan,
    ranking: Option<&Ranking>,
) -> Result<(Vec<Trial<'a>>, [PathBuf; 2])> {
    // Shards that share the folder take turns, so that the last to finish has the last word.
    let lock = out.join("worlds/.lock");
    let turn = File::create(&lock).map_err(|error| cannot_write(&lock, &error))?;
    turn.lock().ok();

    let mut done: Vec<_> =
        plan.worlds().filter_map(|world| Some((Receipt::find(out, &world)?, world))).collect();
    if let Some(ranking) = ranking {
        let cost = |receipt: &Receipt| ranking.cost(receipt.figures.get(ranking.key).copied());
        done.sort_by(|a, b| cost(&a.0).total_cmp(&cost(&b.0)));
    }
    let files = FILES.map(|name| out.join(name));
    replace_file(&files[0], |file| {
        let figures = || ["score"].into_iter().chain(MEASURES.iter().map(|measure| measure.key));
        let mut table = csv::Writer::from_writer(file);
        let heading = ["world", "seed"].into_iter().chain(plan.keys.iter().map(String::as_str));
        table.write_record(heading.chain(figures()).chain(["picture"]).map(as_text))?;
        for (receipt, world) in &done {
            let row = [world.number.to_string(), world.seed.to_string()]
                .into_iter()
                .chain(world.values.iter().map(|value| as_text(value)));
            let figure = |key: &str| {
                receipt
                    .figures
                    .get(key)
                    .map(|&value| (value as f32).to_string())
                    .unwrap_or_default()
            };
            table.write_record(
                row.chain(figures().map(figure)).chain([results::picture_name(world)]),
            )?;
        }
        table.flush()
    })?;
    let captioned = |(receipt, world): &(Receipt, Trial<'_>)| {
        Some((results::picture(out, world)?, caption(world, receipt, ranking)))
    };
    let pictures: Vec<_> = done.iter().take(MOST_ON_A_SHEET).filter_map(captioned).collect();
    write_picture(&files[1], &hexterra_render::contact_sheet(&pictures))?;
    Ok((done.into_iter().map(|(_, world)| world).collect(), files))
}

fn caption(world: &Trial<'_>, receipt: &Receipt, ranking: Option<&Ranking>) -> Vec<String> {
    let mut lines = world.labels();
    let score = receipt.figures.get("score").unwrap_or(&0.0);
    lines[0] = format!(
        "{}:  {},  {score} of {} like Earth",
        world.number,
        lines[0],
        receipt.figures.len().saturating_sub(1)
    );
    let ranked = ranking.filter(|ranking| ranking.key != "score");
    lines.extend(ranked.and_then(|Ranking { key, .. }| {
        Some(format!("{key}: {}", number(*receipt.figures.get(*key)?)))
    }));
    lines
}
