//! A grown world, and the ways in which the page looks at it.

use std::path::Path;
use std::sync::Arc;

use hexterra_climate_model::{CLIMATE, Seasonal, koppen_in_words};
use hexterra_closeup::{Chart, Frame};
use hexterra_engine::Run;
use hexterra_export::{Export, Job, LastLandscape};
use hexterra_formats::image::write_png;
use hexterra_grid::{Bounds, DVec2, Grid, Vec3};
use hexterra_pipeline::{Pipeline, Step, Steps};
use hexterra_render::{Canvas, Legend, View, difference, outline_hexes, span, title};
use hexterra_stage::{
    Error, Field, Form, Geometry, Layer, Layers, Look, Mistake, Result, Row, Table, Value as Values,
};
use serde_json::{Value, json};

const PICTURE: &str = "picture.png";
const LEGEND_STOPS: usize = 48;
/// In millimetres, so that the months of precipitation share a scale. Temperature has its own.
const MONTHLY_SPAN: (f32, f32) = (0.0, 800.0);

/// The world of one revision of the pipeline.
pub struct Grown {
    pub revision: u64,
    pub run: Run,
    /// Of a draft: the steps that have run. Later ones run if their layers are asked for.
    ready: Option<Pipeline>,
    landscape: LastLandscape,
}

/// The pixels that the page asks for.
pub struct Shot {
    pub size: [usize; 2],
    /// With none, it is the whole map.
    pub bounds: Option<Bounds>,
    /// Whether it shows the ground between the hexes.
    pub detail: bool,
    /// If so, the bounds may be in metres from this place.
    pub at: Option<DVec2>,
    /// As `--month` takes it.
    pub month: Option<String>,
}

impl Shot {
    fn frame(&self, grid: &Grid) -> Result<Frame, Mistake> {
        let surface = grid.surface();
        let whole = surface.bounds();
        let bounds = self.bounds.unwrap_or(whole);
        let [chart, map] = [
            self.at.map_or(Chart::of(surface), |at| Chart::about(surface, at)),
            Chart::of(surface),
        ];
        let reach = |bounds: Bounds| {
            DVec2::new(bounds.east.max(-bounds.west), bounds.north.max(-bounds.south))
        };
        let room = reach(whole)
            * map.scale(0.0)
            * if self.at.is_some() && surface.wraps() { 0.5 } else { 3.0 };
        let is_near = self.at.is_none_or(|at| at.abs().cmple(reach(whole) * 2.0).all());
        if self.detail && !(is_near && (reach(bounds) * chart.scale(0.0)).cmple(room).all()) {
            return Err(Mistake::new("these bounds reach beyond the map", "use smaller ones"));
        }
        Ok(Frame { chart, bounds, size: self.size })
    }
}

impl Grown {
    /// A draft has run up to its `last` step.
    pub fn new(revision: u64, last: Option<usize>, run: Run) -> Self {
        let ready = last.map(|last| {
            let mut ready = run.pipeline().clone();
            ready.steps.truncate(last + 1);
            ready
        });
        Self { revision, run, ready, landscape: LastLandscape::default() }
    }

    /// The same, with the tiles of an `earlier` world if its ground is the same.
    pub fn after(self, earlier: &Self) -> Self {
        Self { landscape: earlier.landscape.handed_on(), ..self }
    }

    pub fn is_draft(&self) -> bool {
        self.ready.is_some()
    }

    /// No more of it than `layer` has to wait for.
    fn pipeline_for(&self, layer: &str) -> &Pipeline {
        let whole = self.run.pipeline();
        let id = |pipeline: &Pipeline| pipeline.steps.layer(layer).ok();
        self.ready.as_ref().filter(|ready| id(ready) == id(whole)).unwrap_or(whole)
    }

    /// That of an export to such a `file`.
    pub fn job(
        &self,
        file: &str,
        layer: &str,
        detail: bool,
        month: Option<&String>,
    ) -> Result<Job> {
        let mut options = vec![("layer", layer.into()), ("detail", detail.to_string())];
        options.extend(month.map(|month| ("month", month.clone())));
        Export::to(self.pipeline_for(layer), Path::new(file), &options)?
            .job_on(&self.run, &self.landscape)
    }

    pub fn has(&self, layer: &str) -> bool {
        self.run.pipeline().steps.layer(layer).is_ok()
    }

    /// A PNG of `layer`, and its legend. Its colours suit the same layer of the `other` world too.
    pub fn picture(
        &self,
        layer: &str,
        shot: &Shot,
        other: Option<&Self>,
    ) -> Result<(Vec<u8>, Value)> {
        let mut job = self.job(PICTURE, layer, shot.detail, shot.month.as_ref())?;
        job.span = other.map(|other| other.layer(layer)).transpose()?.and_then(|(_, it)| span(&it));
        if shot.month.is_some() {
            job.span = Some(MONTHLY_SPAN);
        }
        let frame = shot.frame(&job.grid)?;
        if let Some((canvas, legend)) = job.draw_closely(&frame) {
            return Ok((encode(&canvas)?, describe_legend(&legend)));
        }
        let view = View { size: frame.size, bounds: frame.bounds };
        let (mut canvas, legend) = job.draw(&view);
        if job.layers.0[0].info.form.has_cells() && !self.is_draft() {
            outline_hexes(&mut canvas, &view, &job.grid);
        }
        Ok((encode(&canvas)?, describe_legend(&legend)))
    }

    /// The same of how `layer` has changed since the world `before`: by how much, or else where.
    pub fn difference(&self, before: &Self, layer: &str, shot: &Shot) -> Result<(Vec<u8>, Value)> {
        let ((grid, new), (old_grid, old)) = (self.layer(layer)?, before.layer(layer)?);
        if !new.info.form.has_cells() || new.info.form != old.info.form {
            let remedy = "swipe between the two, or choose a layer that has a value in each hex";
            return Err(Mistake::new(format!("`{layer}` has no difference to show"), remedy).into());
        }
        // By map coordinates, since a grid may have been turned or changed.
        let whole = [&grid, &old_grid].map(|grid| grid.surface().bounds());
        let then = |cell: usize| {
            let map = whole[0].carry(grid.surface().to_map(grid.position(cell)), &whole[1]);
            old_grid.locate(old_grid.surface().point_at(map))
        };
        let is_same = grid.spec() == old_grid.spec();
        let (change, title) = match (&new.value, &old.value) {
            (Values::Reals(now), Values::Reals(old)) => (
                grid.map(|cell| {
                    now[cell] - if is_same { old[cell] } else { then(cell).blend(old) }
                }),
                format!("change in {}", title(&new.info)),
            ),
            (Values::Labels(now), Values::Labels(old)) => (
                grid.map(|cell| {
                    f32::from(now[cell] != old[if is_same { cell } else { then(cell).nearest() }])
                }),
                format!("1 where {} has changed", new.info.name),
            ),
            _ => unreachable!("only these have cells"),
        };
        let heights = self
            .steps_behind(layer)?
            .latest("elevation")
            .map(|id| self.run.layer(id))
            .transpose()?;
        let level = vec![1.0; grid.cells()];
        let heights: &Vec<f32> = heights.as_ref().and_then(Layer::holding).unwrap_or(&level);
        let view = View { size: shot.size, bounds: shot.frame(&grid)?.bounds };
        let (canvas, legend) = difference(&view, &grid, heights, &change, title);
        Ok((encode(&canvas)?, describe_legend(&legend)))
    }

    fn layer(&self, name: &str) -> Result<(Arc<Grid>, Layer)> {
        let id = self.run.pipeline().steps.layer(name)?;
        Ok((self.run.grid_of(id.step), self.run.layer(id)?))
    }

    /// The heights under `layer`, in rows from the north. They are 0 where the world has none yet.
    pub fn heights(&self, layer: &str, shot: &Shot) -> Result<Vec<f32>> {
        let size = shot.size;
        let then = self.steps_behind(layer)?;
        let shown = Some(then.layer(layer)?).filter(|&id| then.info(id).look == Look::Relief);
        let Some(id) = shown.or(then.latest("elevation")) else {
            return Ok(vec![0.0; size[0] * size[1]]);
        };
        if shot.detail {
            // As it is in the picture's own world, so that the two share their tiles.
            let name = layer
                .split_once('.')
                .map_or("elevation".into(), |_| format!("{}.elevation", then[id.step].name));
            let job = self.job(PICTURE, &name, true, None)?;
            return Ok(job.read_closely(&shot.frame(&job.grid)?).unwrap_or_default());
        }
        let layer = self.run.layer(id)?;
        let heights: &Vec<f32> = layer.holding().expect("heights are amounts");
        let grid = self.run.grid_of(id.step);
        Ok(View { size, bounds: shot.frame(&grid)?.bounds }.smooth(&grid, heights))
    }

    /// The hex at map coordinates, with its values in the world that `layer` shows.
    pub fn hex(&self, layer: &str, at: DVec2) -> Result<Value> {
        let then = self.steps_behind(layer)?;
        let grid = self.run.grid_of(then.layer(layer)?.step);
        let cell = cell_at(&grid, at);
        let mut ids = then.final_layers();
        ids.retain(|&id| {
            then.info(id).form != Form::Record || then.info(id).name == CLIMATE.name()
        });
        let layers = self.run.layers(&ids)?;
        let values: Vec<Value> = layers
            .0
            .iter()
            .filter(|layer| layer.info.form != Form::Record)
            .flat_map(|layer| values_at(layer, &grid, cell))
            .collect();
        let centre = grid.surface().to_map(grid.position(cell));
        Ok(
            json!({ "id": cell, "centre": centre, "outline": outline(&grid, cell, at), "values": values, "months": months(&layers, &grid, cell) }),
        )
    }

    /// For `STEP.NAME`, the steps up to that one.
    fn steps_behind(&self, layer: &str) -> Result<&[Step]> {
        let steps = &self.pipeline_for(layer).steps;
        Ok(match layer.split_once('.') {
            Some((step, _)) => &steps[..=steps.step(step)?],
            None => steps,
        })
    }
}

/// A cell's temperature and precipitation in each month, if the world has a climate.
fn months(layers: &Layers, grid: &Grid, cell: usize) -> Option<Value> {
    let climate = CLIMATE.among(layers)?;
    let year = climate.at(&climate.grid().locate(grid.position(cell)));
    let of = |name: &str| {
        Some(Seasonal::named(name)?.months(&year, layers.named(name)?.holding::<Vec<f32>>()?[cell]))
    };
    Some(json!({ "temperature": of("temperature")?, "precipitation": of("precipitation")? }))
}

fn cell_at(grid: &Grid, map: DVec2) -> usize {
    grid.locate(grid.surface().point_at(map)).nearest()
}

/// A layer's value in a cell, or the fields of a table's points that lie in it.
fn values_at(layer: &Layer, grid: &Grid, cell: usize) -> Vec<Value> {
    let info = &layer.info;
    let entry = |name: &str, unit: &str, field: &Field| {
        let value = match field {
            Field::Whole(colour) if info.look == Look::Colours => format!("#{colour:06x}").into(),
            // The page rounds numbers.
            Field::Whole(id) => id.to_string().into(),
            other => other.to_json(),
        };
        let words = value.as_str().filter(|_| name == "koppen").and_then(koppen_in_words);
        json!({ "name": name, "unit": unit, "value": value, "words": words })
    };
    let Some(table) = layer.holding::<Table>() else {
        return vec![entry(&info.name, &info.unit, &layer.field(cell))];
    };
    let is_here =
        |row: &&Row| matches!(row.geometry, Some(Geometry::Point(at)) if cell_at(grid, at) == cell);
    let fields =
        table.rows.iter().filter(is_here).flat_map(|row| table.columns.iter().zip(&row.fields));
    fields
        .map(|(column, field)| {
            entry(&format!("{}: {}", info.name, column.name), &column.unit, field)
        })
        .collect()
}

/// A hex's corners in map coordinates. Where the map wraps, those closest to `near`.
fn outline(grid: &Grid, cell: usize, near: DVec2) -> Vec<DVec2> {
    let (surface, ring) = (grid.surface(), Vec::from_iter(grid.neighbours(cell)));
    let turn = surface.bounds().size().x;
    let corner = |side: usize| {
        let round = [cell, ring[side], ring[(side + 1) % ring.len()]];
        let map = surface.to_map(round.map(|cell| grid.position(cell) / 3.0).iter().sum());
        map - DVec2::X
            * if surface.wraps() { turn * ((map.x - near.x) / turn).round() } else { 0.0 }
    };
    (0..ring.len()).map(corner).collect()
}

fn describe_legend(Legend { title, bar, swatches }: &Legend) -> Value {
    let css = |colour: Vec3| format!("rgb({:.0} {:.0} {:.0})", colour.x, colour.y, colour.z);
    let bar = bar.as_ref().map(|bar| {
        let stops =
            (0..=LEGEND_STOPS).map(|stop| css((bar.colour)(stop as f32 / LEGEND_STOPS as f32)));
        json!({ "colours": stops.collect::<Vec<_>>(), "labels": bar.labels })
    });
    let swatches = swatches.iter().map(|(name, colour)| {
        json!({ "name": name, "colour": css(*colour), "words": koppen_in_words(name) })
    });
    json!({ "title": title, "bar": bar, "swatches": swatches.collect::<Vec<_>>() })
}

pub fn encode(canvas: &Canvas) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    write_png(&mut png, canvas.size, &[&canvas.rgb])
        .map_err(|error| Error::Failure(error.to_string()))?;
    Ok(png)
}
