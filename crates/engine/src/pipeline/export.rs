//! An `[[export]]` table, or the same asked for on the command line.

use std::path::{Component, Path, PathBuf};

use hexterra_formats::image::GIF_MAX_SIDE;
use hexterra_formats::table::USUAL_LAYERS;
use hexterra_grid::{Bounds, GridSpec, Surface};
use hexterra_render::{View, companions};
use hexterra_stage::{Form, Look, Parameter, Parameters, choice, parameters};

use super::node::{Content, Node};
use super::{LayerId, Pipeline, Step, find_layer, find_step, latest, settings};
use crate::{Mistake, Origin};

/// The name under which a step's time-lapse is exported.
const FRAMES: &str = "frames";
/// A run of these in a file's name is replaced by each frame's number.
const NUMBER_MARK: char = '#';
/// Pixels along the longer side of a picture, at the least, and of a frame.
const LEAST_PICTURE: usize = 1024;
const FRAME_SIDE: usize = 768;

choice! {
    pub enum Crs { Epsg = "epsg", Sphere = "sphere" }
}

parameters! {
    pub struct Options {
        /// In pixels. With neither side given, every hex is resolved.
        width: Option<u32>, "1" ..= "1000000";
        /// In pixels. With one side given, pixels are square in map coordinates.
        height: Option<u32>, "1" ..= "1000000";
        /// Whether a picture has its legend.
        legend: bool = "true";
        /// The most frames that a time-lapse has.
        frames: u32 = "60", "2" ..= "10000";
        /// For a globe's GeoTIFF: `epsg` claims to be Earth, which every GIS tool accepts; `sphere`
        /// has the planet's true radius.
        crs: Crs = "epsg";
    }
}

/// The keys of `[[export]]` beside `file`, `layer` and `bounds`.
pub fn export_parameters() -> &'static [Parameter] {
    Options::DECLARED
}

/// A file to write.
#[derive(Clone, Debug)]
pub struct Export {
    /// Within the output folder, if it comes from a pipeline.
    pub file: PathBuf,
    pub(crate) product: Product,
    /// The layer asked for, and then those shown beside it.
    pub(crate) layers: Vec<LayerId>,
    /// The step that made the layer, or that is filmed.
    pub(crate) step: usize,
    pub(crate) view: View,
    pub(crate) options: Options,
    table: Node,
}

/// What kind of file an export is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Product {
    GeoTiff,
    Picture,
    Table,
    AnimatedPng,
    Gif,
    NumberedFrames,
}

impl Product {
    pub fn is_time_lapse(self) -> bool {
        matches!(self, Self::AnimatedPng | Self::Gif | Self::NumberedFrames)
    }
}

impl Pipeline {
    /// An export to `file`, anywhere. `options` are the keys of `[[export]]` and their values.
    pub fn export_to(&self, file: &Path, options: &[(&str, String)]) -> Result<Export, Mistake> {
        let mut table = Node::table_at(&Origin::Argument(file.display().to_string()));
        for (key, value) in options {
            table.set(key, Node::text_at(value, &Origin::Argument(format!("--{key} {value}"))));
        }
        Export::read(file.into(), &table, &self.steps)
    }
}

impl Export {
    /// What a pipeline without exports writes.
    pub(super) fn usual(steps: &[Step], origin: &Origin) -> Vec<Self> {
        let export = |file: &str| Self::read(file.into(), &Node::table_at(origin), steps).ok();
        ["elevation.tif", "relief.png"].into_iter().filter_map(export).collect()
    }

    pub(super) fn read_all(tables: &[Node], steps: &[Step]) -> Result<Vec<Self>, Mistake> {
        let mut exports: Vec<Self> = Vec::new();
        for table in tables {
            let no_file =
                || table.mistake("this export names no file", "add file = \"elevation.tif\"");
            let node = table.get("file").ok_or_else(no_file)?;
            let file = within_output_folder(node)?;
            // Some file systems ignore letter case.
            if exports.iter().any(|other| other.file.as_os_str().eq_ignore_ascii_case(&file)) {
                return Err(
                    node.mistake(format!("two exports write {}", file.display()), "rename one")
                );
            }
            exports.push(Self::read(file, table, steps)?);
        }
        Ok(exports)
    }

    /// The same request, of other steps.
    pub(super) fn again(&self, steps: &[Step]) -> Result<Self, Mistake> {
        Self::read(self.file.clone(), &self.table, steps)
    }

    pub(crate) fn origin(&self) -> &Origin {
        self.table.origin_of(if self.options.width.is_some() { "width" } else { "height" })
    }

    /// The name of part `index`: the file itself, unless frames are numbered.
    pub(crate) fn part_name(&self, index: usize) -> PathBuf {
        if self.product != Product::NumberedFrames {
            return self.file.clone();
        }
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let (before, rest) = name.split_at(name.find(NUMBER_MARK).unwrap_or(0));
        let after = rest.trim_start_matches(NUMBER_MARK);
        self.file.with_file_name(format!(
            "{before}{index:0digits$}{after}",
            digits = rest.len() - after.len()
        ))
    }

    fn read(file: PathBuf, table: &Node, steps: &[Step]) -> Result<Self, Mistake> {
        let settings =
            settings::read(table, "export", Options::DECLARED, &["file", "layer", "bounds"], None)?;
        let options = Options::from_settings(&settings).expect("settings follow the declaration");
        let asked =
            table.get("layer").map(Node::text).transpose()?.map(|name| name.trim().to_lowercase());
        let filmed = asked.as_deref().map(|name| name.rsplit('.').next() == Some(FRAMES));
        let product =
            product(&file, filmed).map_err(|mistake| mistake.at(table.origin_of("file")))?;

        let (step, layers) = if product.is_time_lapse() {
            filmed_step(steps, asked.as_deref().unwrap_or(FRAMES)).map(|step| (step, Vec::new()))
        } else {
            shown_layers(steps, asked.as_deref(), product).map(|layers| (layers[0].step, layers))
        }
        .map_err(|mistake| mistake.at(table.origin_of("layer")))?;

        if product == Product::Table
            && let Some(node) = ["width", "height", "bounds"].iter().find_map(|key| table.get(key))
        {
            return Err(node.mistake("a hex table has every cell, and no pixels", "leave this out"));
        }
        let view = view(&steps[step].output_grid, table.get("bounds"), &options, product)?;
        if product == Product::Gif && view.size.iter().any(|&side| side > GIF_MAX_SIDE) {
            return Err(table.mistake("a GIF cannot be this large", "use a .png"));
        }
        Ok(Self { file, product, layers, step, view, options, table: table.clone() })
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

/// `filmed` is whether the layer asked for, if any, is a time-lapse.
fn product(file: &Path, filmed: Option<bool>) -> Result<Product, Mistake> {
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let numbered =
        file.file_name().is_some_and(|name| name.to_string_lossy().contains(NUMBER_MARK));
    match (extension.as_str(), filmed) {
        ("png", Some(true)) if numbered => Ok(Product::NumberedFrames),
        ("png", Some(true)) | ("apng", None | Some(true)) => Ok(Product::AnimatedPng),
        ("gif", None | Some(true)) => Ok(Product::Gif),
        (_, Some(true)) => Err(Mistake::new(
            "a time-lapse cannot be written in this format",
            "use .gif, .png, or ####.png for numbered files",
        )),
        ("gif" | "apng", _) => Err(Mistake::new(
            format!("a .{extension} file holds a time-lapse"),
            format!("use .png for a still picture, or the layer STEP.{FRAMES}"),
        )),
        ("tif" | "tiff", _) => Ok(Product::GeoTiff),
        ("png", _) => Ok(Product::Picture),
        ("csv", _) => Ok(Product::Table),
        _ => Err(Mistake::new(
            format!("the name `{}` gives no known format", file.display()),
            "end it in .tif, .png, .csv or .gif",
        )),
    }
}

fn filmed_step(steps: &[Step], layer: &str) -> Result<usize, Mistake> {
    let found = match layer.split_once('.') {
        Some((name, _)) => Some(find_step(steps, name)?).filter(|&step| steps[step].stage.iterates),
        None => steps.iter().rposition(|step| step.stage.iterates),
    };
    found.ok_or_else(|| {
        let filmable = steps.iter().filter(|step| step.stage.iterates);
        let remedy =
            match filmable.map(|step| format!("{}.{FRAMES}", step.name)).collect::<Vec<_>>() {
                names if names.is_empty() => "add an erosion step".into(),
                names => format!("choose from {}", names.join(", ")),
            };
        Mistake::new(format!("`{layer}`: only a step that iterates has frames"), remedy)
    })
}

fn shown_layers(
    steps: &[Step],
    asked: Option<&str>,
    product: Product,
) -> Result<Vec<LayerId>, Mistake> {
    let any_column = || USUAL_LAYERS.iter().find_map(|name| latest(steps, name));
    let main = match (asked, product, any_column()) {
        (None, Product::Table, Some(column)) => column,
        _ => find_layer(steps, asked.unwrap_or("elevation"))?,
    };
    let info = steps[main.step].outputs[main.output];
    if info.form == Form::Record && product != Product::Picture {
        return Err(Mistake::new(
            format!("`{}` has no value for each cell", info.name),
            "draw it, as a .png",
        ));
    }
    // `STEP.NAME` shows the world as it was after that step.
    let world =
        if asked.is_some_and(|name| name.contains('.')) { &steps[..=main.step] } else { steps };
    let beside = match product {
        Product::Table => &USUAL_LAYERS,
        Product::Picture => companions(&info),
        _ => &[],
    };
    // Rivers that were routed before the heights last changed would not lie in their valleys.
    let current = |id: &LayerId| {
        product == Product::Table || info.look != Look::Relief || id.step >= main.step
    };
    let others =
        beside.iter().filter(|name| **name != info.name).filter_map(|name| latest(world, name));
    Ok([main].into_iter().chain(others.filter(current)).collect())
}

fn view(
    grid: &GridSpec,
    bounds: Option<&Node>,
    options: &Options,
    product: Product,
) -> Result<View, Mistake> {
    let surface = grid.surface();
    let bounds = bounds.map_or(Ok(surface.bounds()), |node| read_bounds(node, &surface))?;
    let mut sides = [options.width, options.height].map(|side| side.map(|pixels| pixels as usize));
    if product.is_time_lapse() && sides == [None; 2] {
        sides[usize::from(bounds.size().x < bounds.size().y)] = Some(FRAME_SIDE);
    }
    Ok(View::new(grid, bounds, sides, if product == Product::GeoTiff { 1 } else { LEAST_PICTURE }))
}

fn read_bounds(node: &Node, surface: &Surface) -> Result<Bounds, Mistake> {
    let whole = surface.bounds();
    let refuse = |problem: &str| {
        let unit = if matches!(surface, Surface::Sphere { .. }) { "degrees" } else { "metres" };
        let Bounds { west, south, east, north } = whole;
        let remedy =
            format!("write W,S,E,N in {unit}, within {west:.0},{south:.0},{east:.0},{north:.0}");
        node.mistake(format!("bounds: {problem}"), remedy)
    };
    let parts: Vec<&str> = match &node.content {
        Content::List(items) => items.iter().map(Node::text).collect::<Result<_, _>>()?,
        _ => node.text()?.split(',').collect(),
    };
    let number = |part: &&str| part.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let Some(&[west, south, mut east, north]) =
        parts.iter().map(number).collect::<Option<Vec<_>>>().as_deref()
    else {
        return Err(refuse("these are not four numbers"));
    };
    let turn = whole.size().x;
    if surface.wraps() && east < west {
        east += turn;
    }
    // The map's own edges, rounded as the message above gives them, count as within it.
    let slack = if matches!(surface, Surface::Sphere { .. }) { 0.0 } else { 0.5 };
    let east_west = if surface.wraps() { 1.5 * turn } else { whole.east + slack };
    if (east - west).min(north - south) < 1e-9 * turn {
        Err(refuse("they enclose nothing"))
    } else if west.abs().max(east.abs()) > east_west
        || south.abs().max(north.abs()) > whole.north + slack
        || east - west > turn + 2.0 * slack
    {
        Err(refuse("they reach beyond the map"))
    } else {
        Ok(Bounds { west, south, east, north })
    }
}
