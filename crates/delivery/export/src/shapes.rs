//! Writers of vectors and tables.

use std::io::{self, Write};

use hexterra_formats::table::{USUAL_LAYERS, axes};
use hexterra_formats::{markdown, spreadsheet, vector};
use hexterra_kernels::sort;
use hexterra_stage::Layer;
use hexterra_terrain::NODATA;
use hexterra_vectors::{Collection, Scan};

use crate::Job;

pub fn geojson(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    vector::write_geojson(out, name(job), collection(job)?, job.window.crs())
}

pub fn flatgeobuf(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    vector::write_flatgeobuf(out, name(job), collection(job)?, job.window.crs())
}

pub fn table(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    spreadsheet::write(out, collection(job)?, axes_of(job))
}

pub fn hex_table(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    let mut columns = job.layers.clone();
    // Every import has the layer, since only its pixels could tell.
    let says_nothing =
        |layer: &Layer| layer.info.name == NODATA.name() && layer.value.labels_are_below(1);
    columns.0.retain(|layer| layer.info.name == job.main().info.name || !says_nothing(layer));
    sort::by(&mut columns.0, |layer| {
        USUAL_LAYERS.iter().take_while(|name| **name != layer.info.name).count() as f64
    });
    hexterra_formats::table::write(out, &job.grid, &job.window.placement, &columns)
}

pub fn gazetteer(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    markdown::write(out, job.title().unwrap_or("Gazetteer"), collection(job)?, axes_of(job))
}

/// A window about a place is in metres.
fn axes_of(job: &Job) -> [&'static str; 2] {
    if job.window.chart.centre().is_some() { ["x", "y"] } else { axes(&job.grid) }
}

fn name(job: &Job) -> &str {
    job.theme.map_or_else(|| &*job.main().info.name, |theme| theme.name)
}

/// In the coordinates of the export.
fn collection(job: &Job) -> io::Result<Collection<'_>> {
    let surface = job.grid.surface();
    let rows = match (job.theme, &job.close) {
        (Some(theme), Some(close)) => theme.trace_closely.map(|trace| {
            let proceed = &|block: &_| close.proceed(block);
            trace(&Scan { landscape: &close.landscape, frame: job.window.frame(), proceed })
        }),
        (Some(theme), None) => (theme.trace)(&job.grid, &job.layers),
        (None, _) => job.main().holding().map(|table| Collection::of(table, surface)),
    };
    let rows = rows.ok_or_else(|| io::Error::other("its layers are not of the usual kind"))?;
    Ok(rows.transformed(|map| job.window.place(map)))
}
