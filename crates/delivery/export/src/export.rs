//! A request that is known to suit its pipeline.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use hexterra_engine::{Outcome, Run};
use hexterra_geo::{PLACEMENT, Placement};
use hexterra_grid::GridSpec;
use hexterra_pipeline::{LayerId, Node, Origin, Pipeline, Step, Steps};
use hexterra_render::{Canvas, View};
use hexterra_stage::{Error, Look, Mistake, Provenance, Result};
use hexterra_store::{Hash, KeyBuilder};

use crate::close::Close;
use crate::format::{Files, Format};
use crate::job::TileSet;
use crate::last_landscape::LastLandscape;
use crate::month::{self, Month};
use crate::request::{NUMBER_MARK, Request};
use crate::selection::Selection;
use crate::tiles::Tiles;
use crate::window::{Extent, Window};
use crate::{Job, film, idle, reading};

/// What a pipeline that says nothing of exports writes, where it can.
const USUAL_FILES: [&str; 2] = ["elevation.tif", "relief.png"];

/// A file to write.
#[derive(Clone, Debug)]
pub struct Export {
    pub(crate) request: Request,
    pub(crate) format: &'static Format,
    pub(crate) selection: Selection,
    /// The record of where its grid lies, if a step makes one. Its window waits for that step.
    pub(crate) placement: Option<LayerId>,
    pub(crate) tiles: Option<Tiles>,
    month: Option<Month>,
}

impl Export {
    /// What a run of `pipeline` writes, within the output folder.
    pub fn all_of(pipeline: &Pipeline) -> Result<Vec<Self>, Mistake> {
        let Some(tables) = &pipeline.exports else {
            let usual = |file| Self::to(pipeline, Path::new(file), &[]).ok();
            return Ok(USUAL_FILES.into_iter().filter_map(usual).collect());
        };
        let mut exports: Vec<Self> = Vec::new();
        for table in tables {
            let no_file =
                || table.mistake("this export names no file", "add file = \"elevation.tif\"");
            let node = table.get("file").ok_or_else(no_file)?;
            let file = within_output_folder(node)?;
            // Some file systems ignore letter case.
            if exports.iter().any(|other| other.file().as_os_str().eq_ignore_ascii_case(&file)) {
                return Err(
                    node.mistake(format!("two exports write {}", file.display()), "rename one")
                );
            }
            exports.push(Self::new(Request::read(file, table)?, &pipeline.steps)?);
        }
        Ok(exports)
    }

    /// An export to `file`, anywhere. `options` are the keys of `[[export]]` and their values.
    pub fn to(
        pipeline: &Pipeline,
        file: &Path,
        options: &[(&str, String)],
    ) -> Result<Self, Mistake> {
        let mut table = Node::table_at(&Origin::Argument(file.display().to_string()));
        for (key, value) in options {
            table.set(key, Node::text_at(value, &Origin::Argument(format!("--{key} {value}"))));
        }
        Self::new(Request::read(file.into(), &table)?, &pipeline.steps)
    }

    /// The same request of another pipeline, if that can meet it.
    pub fn again(&self, pipeline: &Pipeline) -> Option<Self> {
        Self::new(self.request.clone(), &pipeline.steps).ok()
    }

    /// As it was asked for.
    pub fn file(&self) -> &Path {
        &self.request.file
    }

    /// The files that it writes, unless they are numbered frames.
    pub fn files(&self) -> Vec<PathBuf> {
        match self.format.files {
            Files::Numbered(_) => Vec::new(),
            _ => self.parts().collect(),
        }
    }

    /// Its layers, ready to draw.
    pub fn job(&self, run: &Run) -> Result<Job> {
        self.job_on(run, &LastLandscape::default())
    }

    /// The same, on the ground that an earlier job of `run` left in `last`.
    pub fn job_on(&self, run: &Run, last: &LastLandscape) -> Result<Job> {
        let mut layers = run.layers(&self.selection.layers)?;
        let window = self.window(run)?;
        let grid = run.grid_of(self.selection.step);
        // A GeoTIFF works its months out for each pixel, so that they add up to its year exactly.
        let month =
            self.month.and_then(Month::one).filter(|_| self.format.extent != Extent::Strips);
        if let Some(month) = month {
            layers = month::narrowed(&grid, layers, month);
        }
        let close = || -> Result<_> {
            let unusual = || Error::Failure("its `elevation` holds no heights".into());
            let landscape = last.of(run, &self.selection, &layers, month).ok_or_else(unusual)?;
            let View { size: [width, height], .. } =
                window.projection.map_or(window.view, |it| it.source(&window.view));
            // Heightmaps that share a scale are read once to find it.
            let passes =
                if self.tiles.is_some() && self.format.extent == Extent::Values { 2 } else { 1 };
            let pixels = passes * width * height;
            Ok(Arc::new(Close::new(landscape, self.selection.fine, run.observer().clone(), pixels)))
        };
        Ok(Job {
            info: self.selection.info(&run.pipeline().steps).cloned(),
            close: self.selection.is_close.then(close).transpose()?,
            month: self.month,
            set: None,
            span: None,
            layers,
            window,
            grid,
            frames: Vec::new(),
            theme: self.selection.theme,
            options: self.request.options.clone(),
            name: self.stated_name(),
            provenance: self.provenance(run.pipeline()),
        })
    }

    /// The job of each tile of `whole`, or that alone.
    pub(crate) fn tiled(&self, whole: Job) -> impl Iterator<Item = Job> {
        let windows = self.windows(&whole.window);
        let set = self
            .tiles
            .map(|_| Arc::new(TileSet { windows: windows.clone(), range: OnceLock::new() }));
        let jobs = std::iter::repeat_n(Job { set, ..whole }, windows.len());
        jobs.zip(windows).map(|(job, window)| Job { window, ..job })
    }

    /// That of each tile of `whole`, or that alone.
    pub(crate) fn windows(&self, whole: &Window) -> Vec<Window> {
        let Some(tiles) = self.tiles else { return vec![whole.clone()] };
        let share = matches!(self.format.extent, Extent::Values | Extent::Vertices);
        (0..tiles.count())
            .map(|index| whole.part(tiles.pixels(whole.view.size, index, share)))
            .collect()
    }

    /// Runs the step of a time-lapse, and returns its frames.
    pub fn film(&self, run: &Run) -> Result<Vec<Canvas>> {
        let shot = (self.window(run)?.view, &self.request.options);
        Ok(film::record(run, self.selection.step, vec![shot])?.remove(0))
    }

    fn new(request: Request, steps: &[Step]) -> Result<Self, Mistake> {
        let (format, mut selection) = reading::choose(&request, steps)?;
        let month = Month::of(&request)?;
        if let Some(month) = month {
            month
                .prepare((format.name, format.extent), &mut selection, steps)
                .map_err(|mistake| mistake.at(request.table.origin_of("month")))?;
        }
        let tiles = Tiles::of(&request)?;
        let grid = steps[selection.step].output_grid;
        let placement = steps[..=selection.step].latest(PLACEMENT.name());
        let export = Self { request, format, selection, placement, tiles, month };
        if placement.is_none() {
            export.window_on(&grid, None)?;
        }
        Ok(export)
    }

    pub(crate) fn outcome(&self, reason: Option<String>, time: Duration) -> Outcome {
        Outcome { name: self.file().display().to_string(), stage: None, reason, time }
    }

    /// Every layer that it reads.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = LayerId> {
        self.selection.layers.iter().copied().chain(self.placement)
    }

    /// Every step that it waits for.
    pub(crate) fn steps(&self) -> impl Iterator<Item = usize> {
        self.inputs().map(|layer| layer.step).chain([self.selection.step])
    }

    pub(crate) fn window(&self, run: &Run) -> Result<Window> {
        let layer = self.placement.map(|id| run.layer(id)).transpose()?;
        let grid = &run.pipeline().steps[self.selection.step].output_grid;
        Ok(self.window_on(grid, layer.as_ref().and_then(|layer| layer.holding()))?)
    }

    fn window_on(&self, grid: &GridSpec, placement: Option<&Placement>) -> Result<Window, Mistake> {
        let usual = Placement::usual(&grid.surface());
        let window =
            Window::new(&self.request, self.format.extent, grid, placement.unwrap_or(&usual))?;
        if window.view.size.iter().any(|&side| side > self.format.max_side) {
            let problem = format!("a {} cannot be this large", self.format.name);
            let remedy = match self.request.is_atlas() {
                true => format!("use a `width` and a `height` of at most {}", self.format.max_side),
                false => "use a .png".into(),
            };
            return Err(self.request.table.mistake(problem, remedy));
        }
        if self
            .tiles
            .is_some_and(|tiles| !tiles.fit(window.view.size) || window.projection.is_some())
        {
            let [width, height] = window.view.size;
            let (problem, remedy) = match window.projection {
                Some(_) => ("a projected picture cannot be cut".into(), "leave one of them out"),
                None => (format!("{width} x {height} pixels are too few for so many"), "use fewer"),
            };
            return Err(Mistake::new(problem, remedy)
                .about("tiles")
                .at(self.request.table.origin_of("tiles")));
        }
        Ok(window)
    }

    /// Tells the observer what the request says to no effect, and what may surprise the user.
    pub(crate) fn comment(&self, run: &Run) -> Result<()> {
        let steps = &run.pipeline().steps;
        let usual = Placement::usual(&steps[self.selection.step].output_grid.surface());
        // The record may be large, so it is read only for the option that depends on it.
        let placement = self.placement.filter(|_| self.request.table.get("crs").is_some());
        let layers = run.layers(placement.as_slice())?;
        let placement = PLACEMENT.among(&layers).unwrap_or(&usual);
        for warning in idle::warnings(&self.request, self.format, placement) {
            run.observer().warning(&warning);
        }
        let is_packed = self.format.extent == Extent::Strips
            && steps.info(self.selection.layers[0]).look == Look::Colours;
        let packed = "each colour is packed into one number; for three bands, add --as picture";
        if let Some(remark) = self.format.remark.or(is_packed.then_some(packed)) {
            run.observer().note(&format!("{}: {remark}", self.file().display()));
        }
        Ok(())
    }

    /// The name of its layer, if it is a file of shapes for a GIS.
    pub(crate) fn styled_vectors<'a>(&self, steps: &'a [Step]) -> Option<&'a str> {
        let is_shapes = ["geojson", "fgb"].contains(&self.format.extensions[0]);
        let name = self.selection.theme.map(|theme| theme.name);
        name.or(self.selection.info(steps).map(|info| &*info.name)).filter(|_| is_shapes)
    }

    fn stated_name(&self) -> Option<String> {
        self.format.has_name.then(|| self.request.name())
    }

    fn provenance(&self, pipeline: &Pipeline) -> Option<(Provenance, String)> {
        let layer = *self.selection.layers.first().filter(|_| self.format.has_provenance)?;
        let name = &self.selection.info(&pipeline.steps)?.name;
        let name = match pipeline.steps.latest(&pipeline.steps.info(layer).name) == Some(layer) {
            true => name.to_string(),
            false => format!("{}.{name}", pipeline.steps[layer.step].name),
        };
        Some((pipeline.provenance(), name))
    }

    /// All that its bytes depend on. `None` until the steps before it are settled.
    pub(crate) fn key(&self, run: &Run) -> Option<Hash> {
        let parts = (self.makings(run)?, self.provenance(run.pipeline()));
        Some(KeyBuilder::new("export").part(&parts).finish())
    }

    /// The same, without what its files say of where they came from.
    pub(crate) fn makings(&self, run: &Run) -> Option<Hash> {
        let pipeline = run.pipeline();
        let Selection { step, layers, theme, is_close, fine } = &self.selection;
        let lists = ["bounds", "at", "size", "tiles", "month"].map(|key| self.request.list(key));
        let meanings: Vec<_> = layers.iter().map(|&layer| pipeline.steps.info(layer)).collect();
        let filmed =
            if self.format.extent == Extent::Frames { Some(run.key(*step)?) } else { None };
        let key = KeyBuilder::new("makings of an export")
            .part(&pipeline.catalogue.writer_fingerprint)
            .part(&(
                self.format.name,
                theme.map(|theme| theme.name),
                (is_close, fine.map(|fine| fine.name)),
                pipeline.steps[*step].output_grid,
            ))
            .part(&format!("{:?}", (&self.request.options, lists, meanings, self.stated_name())))
            .part(&(run.contents(self.inputs())?, filmed));
        Some(key.finish())
    }

    /// The names of the files that it may write, in order.
    pub(crate) fn parts(&self) -> impl Iterator<Item = PathBuf> {
        let tiles = self.tiles.map_or(1, Tiles::count) as u32;
        let count = match self.format.files {
            Files::One(_) | Files::Pieced(_) => tiles,
            Files::WithSidecar(_) => 2 * tiles,
            Files::Numbered(_) => self.request.options.frames,
        };
        (0..count).map(|index| self.part(index))
    }

    /// One of those, or a frame beyond them.
    pub(crate) fn part(&self, index: u32) -> PathBuf {
        let file = self.file();
        let tile =
            |index: u32| self.tiles.map_or(file.into(), |tiles| tiles.name(file, index as usize));
        match self.format.files {
            Files::Numbered(_) => {
                let name = self.request.name();
                let (before, rest) = name.split_at(name.find(NUMBER_MARK).unwrap_or(0));
                let after = rest.trim_start_matches(NUMBER_MARK);
                let digits = rest.len() - after.len();
                file.with_file_name(format!("{before}{index:0digits$}{after}"))
            }
            Files::One(_) | Files::Pieced(_) => tile(index),
            Files::WithSidecar(_) if index.is_multiple_of(2) => tile(index / 2),
            Files::WithSidecar(_) => tile(index / 2).with_added_extension("json"),
        }
    }
}

/// A pipeline may come from a stranger, so it writes only where the user said.
fn within_output_folder(node: &Node) -> Result<PathBuf, Mistake> {
    let text = node.text()?.replace('\\', "/");
    let parts = || Path::new(&text).components().filter(|part| *part != Component::CurDir);
    if text.contains(':') || !parts().all(|part| matches!(part, Component::Normal(_))) {
        let remedy = "use a relative path without `..`, and choose the folder with --out";
        return Err(node.mistake(format!("`{text}` leaves the output folder"), remedy));
    }
    Ok(parts().collect())
}
