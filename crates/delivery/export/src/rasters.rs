//! Writers of GeoTIFFs and heightmaps.

use std::cell::LazyCell;
use std::io::{self, Write};
use std::ops::Range;

use hexterra_climate_model::{CLIMATE, MONTH_NAMES, Seasonal};
use hexterra_closeup::Pixels as Values;
use hexterra_formats::geotiff::{
    self, Earlier, Header, Index, PIXEL_ITEM, PIXEL_ON_GROUND_ITEM, Pixels, RADIUS_ITEM,
    VERSION_ITEM,
};
use hexterra_formats::heightmap::Heightmap;
use hexterra_geo::Placement;
use hexterra_grid::{Bounds, DVec2, NONE, Smooth, Surface, parallel, range};
use hexterra_render::View;
use hexterra_stage::{Form, Look};

use crate::Job;
use crate::job::TileSet;
use crate::month::Month;
use crate::request::RowOrder;
use crate::window::Window;

pub fn png(job: &Job, out: &mut dyn Write) -> io::Result<Vec<u8>> {
    heightmap(job, |map| map.write_png(out))
}

pub fn raw(job: &Job, out: &mut dyn Write) -> io::Result<Vec<u8>> {
    heightmap(job, |map| map.write_raw(out))
}

/// Returns the sidecar.
fn heightmap(job: &Job, write: impl FnOnce(&Heightmap) -> io::Result<()>) -> io::Result<Vec<u8>> {
    let Window { view, placement, chart, .. } = &job.window;
    let surface = job.grid.surface();
    let read = |window: &Window| match &job.close {
        Some(close) => close.read(&window.frame(), job.info(), Values::reals),
        None => window.view.smooth(&job.grid, job.amounts()),
    };
    let mask = job.close.as_ref().and_then(|close| close.fine?.mask.as_ref());
    let shared = mask.map(|mask| (0.0, mask.1)).or_else(|| {
        let TileSet { windows, range: known } = &**job.set.as_ref()?;
        let ranges = || windows.iter().flat_map(|window| <[f32; 2]>::from(range(&read(window))));
        Some(*parallel::once(known, || range(&Vec::from_iter(ranges()))))
    });
    let heights = read(&job.window);
    let voids = blank(
        job,
        0,
        vec![false; if placement.voids.is_empty() { 0 } else { heights.len() }],
        true,
    );
    let range = shared.unwrap_or_else(|| range(&heights));
    let mut map = Heightmap::new(view.size, heights, range, voids);
    if job.options.row_order == RowOrder::SouthFirst {
        map.put_south_first();
    }
    write(&map)?;
    let extent = view.bounds.size() * chart.scale(view.bounds.south.midpoint(view.bounds.north));
    let placed = Placement::new(job.window.crs().clone(), bounds(job));
    let mut sidecar = Vec::new();
    map.write_sidecar(
        &mut sidecar,
        &placed,
        extent,
        radius(surface).filter(|_| chart.centre().is_none()),
    )
    .map(|()| sidecar)
}

/// In the coordinates of the export.
fn bounds(job: &Job) -> Bounds {
    job.window.view.bounds.map(|corner| job.window.place(corner))
}

fn radius(surface: &Surface) -> Option<f64> {
    if let Surface::Sphere { radius, .. } = surface { Some(*radius) } else { None }
}

pub fn geotiff(job: &Job, earlier: Earlier<'_>, out: &mut dyn Write) -> io::Result<Index> {
    let Window { view, placement, .. } = &job.window;
    let info = job.info();
    let grid = &*job.grid;
    let items = metadata(job);
    let header = Header {
        // The file's own mark is no height, but it may well be a depth or an area.
        nodata: placement
            .nodata
            .map(|mark| if info.look == Look::Relief { mark } else { f64::NAN })
            .or(info.look.is_empty(0.0).then_some(f64::NAN)),
        bands: &[&info.name],
        unit: &info.unit,
        ..header(job, &items)
    };
    let frame = job.window.frame();
    if info.form == Form::Labels {
        let close = job.close.as_ref().map(|close| close.rows(frame, info, Values::labels));
        let rows = |rows: Range<usize>| {
            let pixels = match (&close, job.main().holding::<Vec<u32>>()) {
                (Some(close), _) => close(rows.clone()),
                (None, labels) => {
                    view.nearest_rows(grid, labels.expect("that is its form"), rows.clone())
                }
            };
            blank(job, rows.start, pixels, NONE)
        };
        let header = Header { nodata: Some(NONE.into()), ..header };
        return geotiff::write(out, &header, Pixels::Labels(&rows), earlier);
    }
    let mark = header.nodata.map_or(f32::NAN, |mark| mark as f32);
    let yearly = LazyCell::new(|| reals(job));
    let yearly = |rows: Range<usize>| yearly(rows);
    let seasons = Seasonal::named(&info.name).zip(CLIMATE.among(&job.layers)).zip(job.month);
    let Some(((seasonal, climate), month)) = seasons else {
        return geotiff::write(out, &header, Pixels::Reals(&yearly, mark), earlier);
    };
    let coarse = climate.grid();
    let shapes = seasonal.shapes(climate);
    let years = |rows: Range<usize>| {
        let first = rows.start * view.size[0];
        let yearly = yearly(rows);
        let point = |pixel: usize| grid.surface().point_at(centre(job, first + pixel));
        coarse.locate_all(yearly.len(), point, |pixel, cells| shapes.months(cells, yearly[pixel]))
    };
    match month {
        Month::All => geotiff::write(
            out,
            &Header { bands: &MONTH_NAMES, ..header },
            Pixels::Twelve(&years, mark),
            earlier,
        ),
        Month::One(month) => {
            let rows = |rows: Range<usize>| years(rows).iter().map(|year| year[month]).collect();
            geotiff::write(out, &header, Pixels::Reals(&rows, mark), earlier)
        }
    }
}

/// Gives any rows of a layer of amounts.
fn reals(job: &Job) -> impl Fn(Range<usize>) -> Vec<f32> + '_ {
    let view = &job.window.view;
    let info = job.info();
    let grid = &*job.grid;
    let close = job.close.as_ref().map(|close| close.rows(job.window.frame(), info, Values::reals));
    let smooth =
        (close.is_none() && info.look.is_interpolated()).then(|| Smooth::new(grid, job.amounts()));
    move |rows| {
        let mut pixels = match (&close, &smooth) {
            (Some(close), _) => close(rows.clone()),
            (_, Some(smooth)) => view.smooth_rows(grid, smooth, rows.clone()),
            _ => view.nearest_rows(grid, job.amounts(), rows.clone()),
        };
        pixels
            .iter_mut()
            .filter(|pixel| info.look.is_empty(**pixel))
            .for_each(|pixel| *pixel = f32::NAN);
        blank(job, rows.start, pixels, f32::NAN)
    }
}

/// Without the legend, which would lie on the ground.
pub fn picture(job: &Job, earlier: Earlier<'_>, out: &mut dyn Write) -> io::Result<Index> {
    let canvas = LazyCell::new(|| job.draw(&job.window.view).0);
    let rows = |rows: Range<usize>| {
        canvas.rgb.as_chunks().0[rows.start * canvas.size[0]..rows.end * canvas.size[0]].to_vec()
    };
    let items = metadata(job);
    geotiff::write(out, &header(job, &items), Pixels::Colours(&rows), earlier)
}

fn header<'a>(job: &'a Job, items: &'a [(&'a str, String)]) -> Header<'a> {
    let bounds = bounds(job);
    Header {
        size: job.window.view.size,
        bounds,
        crs: job.window.crs(),
        nodata: None,
        bands: &[],
        unit: "",
        items,
    }
}

/// What a GeoTIFF says of where it came from.
fn metadata(job: &Job) -> Vec<(&'static str, String)> {
    let (provenance, layer) = job.provenance();
    let mut items = vec![
        (VERSION_ITEM, env!("CARGO_PKG_VERSION").into()),
        ("HEXTERRA_LAYER", layer.clone()),
        ("HEXTERRA_SEED", provenance.seed.to_string()),
        ("HEXTERRA_PIPELINE", provenance.pipeline.clone()),
    ];
    if let Some(radius) = radius(job.grid.surface()).filter(|_| job.window.chart.centre().is_none())
    {
        items.push((RADIUS_ITEM, radius.to_string()));
    } else {
        let View { size: [width, height], bounds: on_ground } = job.window.view;
        let pixel =
            |whole: DVec2| format!("{},{}", whole.x / width as f64, whole.y / height as f64);
        items.push((PIXEL_ITEM, pixel(bounds(job).size())));
        items.push((PIXEL_ON_GROUND_ITEM, pixel(on_ground.size())));
    }
    if let Some(Month::One(month)) = job.month {
        items.push(("HEXTERRA_MONTH", (month + 1).to_string()));
    }
    if let Look::Classes(classes) = &job.info().look {
        items.push((
            "HEXTERRA_CLASSES",
            Vec::from_iter(classes.iter().map(|class| class.0)).join(","),
        ));
    }
    items
}

/// `pixels`, which start at the row `top`, with `mark` where an imported file had no data.
fn blank<T: Copy>(job: &Job, top: usize, mut pixels: Vec<T>, mark: T) -> Vec<T> {
    let Window { view, placement, .. } = &job.window;
    if !placement.voids.is_empty() {
        for (index, pixel) in (top * view.size[0]..).zip(&mut pixels) {
            if placement.is_void(job.grid.surface(), centre(job, index)) {
                *pixel = mark;
            }
        }
    }
    pixels
}

/// The map coordinates of the pixel with this `index`.
fn centre(job: &Job, index: usize) -> DVec2 {
    match job.window.chart.centre() {
        Some(_) => job.window.frame().on_map(index),
        None => job.window.view.centre(index),
    }
}
