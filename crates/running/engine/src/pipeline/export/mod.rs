//! An `[[export]]` table, or the same asked for on the command line.

mod content;
mod product;
mod window;

use std::path::{Component, Path, PathBuf};

use hexterra_formats::image::GIF_MAX_SIDE;
use hexterra_render::{Projection, View};
use hexterra_stage::{Angle, Parameter, Parameters, Placement, choice, parameters};
use hexterra_vectors::Theme;

pub(crate) use self::product::Product;
use super::node::Node;
use super::{LayerId, Pipeline, Step, settings};
use crate::{Mistake, Origin};

/// The name under which a step's time-lapse is exported.
const FRAMES: &str = "frames";
/// A run of these in a file's name is replaced by each frame's number.
const NUMBER_MARK: char = '#';

choice! {
    pub enum Crs { Epsg = "epsg", Sphere = "sphere" }
}

choice! {
    pub enum ProjectionName {
        Equirectangular = "equirectangular",
        EqualEarth = "equal-earth",
        Mercator = "mercator",
        Orthographic = "orthographic",
    }
}

parameters! {
    pub struct Options {
        /// In pixels. With neither side given, every hex is resolved.
        width: Option<u32>, "1" ..= "1000000";
        /// In pixels. With one side given, pixels are square in map coordinates.
        height: Option<u32>, "1" ..= "1000000";
        /// For a picture of a whole globe.
        projection: ProjectionName = "equirectangular";
        /// The longitude in the middle of another projection than equirectangular.
        lon: Angle = "0 deg", "-360 deg" ..= "360 deg";
        /// The latitude in the middle of an orthographic picture.
        lat: Angle = "0 deg", "-90 deg" ..= "90 deg";
        /// A mesh's heights are multiplied by this.
        exaggeration: f64 = "1", "0" ..= "1000";
        /// Whether a picture has its legend.
        legend: bool = "true";
        /// The most frames that a time-lapse has.
        frames: u32 = "60", "2" ..= "10000";
        /// For GIS files of a globe or its region: `epsg` claims to be Earth, which every GIS tool accepts; `sphere`
        /// has the planet's true radius.
        crs: Crs = "epsg";
    }
}

/// The keys of `[[export]]` beside `file`, `layer`, `as` and `bounds`.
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
    pub(crate) theme: Theme,
    pub(crate) view: View,
    pub(crate) projection: Option<Projection>,
    /// Where the grid is said to lie.
    pub(crate) placement: Placement,
    pub(crate) options: Options,
    table: Node,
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

    /// The files that it writes, unless they are numbered frames.
    pub fn files(&self) -> Vec<PathBuf> {
        let count = if self.product == Product::NumberedFrames {
            0
        } else {
            1 + usize::from(self.product.is_heightmap())
        };
        (0..count).map(|part| self.part_name(part)).collect()
    }

    pub(crate) fn origin(&self) -> &Origin {
        self.table.origin_of(if self.options.width.is_some() { "width" } else { "height" })
    }

    /// The name of part `index`: a numbered frame, or else the file itself and then its sidecar.
    pub(crate) fn part_name(&self, index: usize) -> PathBuf {
        if self.product != Product::NumberedFrames {
            return if index == 0 {
                self.file.clone()
            } else {
                self.file.with_added_extension("json")
            };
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
        let reserved = ["file", "layer", "as", "bounds"];
        let settings = settings::read(table, "export", Options::DECLARED, &reserved, None)?;
        let options = Options::from_settings(&settings).expect("settings follow the declaration");
        let word = |key: &str| {
            Ok::<_, Mistake>(
                table.get(key).map(Node::text).transpose()?.map(|text| text.trim().to_lowercase()),
            )
        };
        let asked = word("layer")?;
        let filmed = asked.as_deref().map(|name| name.rsplit('.').next() == Some(FRAMES));
        let heightmap = match word("as")?.as_deref() {
            None => None,
            Some(kind @ ("picture" | "heightmap")) => Some(kind == "heightmap"),
            Some(other) => {
                return Err(Mistake::new(
                    format!("`{other}` is no kind of PNG"),
                    "use picture or heightmap",
                )
                .at(table.origin_of("as")));
            }
        };
        let product = Product::of(&file, filmed, heightmap)
            .map_err(|mistake| mistake.at(table.origin_of("file")))?;
        let product = if product == Product::Table && asked.as_deref() == Some("key") {
            Product::SheetKey
        } else {
            product
        };
        let content::Content { step, layers, theme } =
            content::choose(steps, asked.as_deref(), product)
                .map_err(|mistake| mistake.at(table.origin_of("layer")))?;

        // A mesh's width is its number of vertices across.
        let idle = ["width", "height", "bounds"].into_iter().skip(usize::from(product.is_mesh()));
        if let Some(node) = idle.filter(|_| !product.has_pixels()).find_map(|key| table.get(key)) {
            return Err(node.mistake(
                "this format covers every cell, and has no pixels",
                "leave this out; a `region` step cuts a window",
            ));
        }
        let ground = &steps[step].output;
        let (view, projection) = window::view(ground, table, &options, product)?;
        let placement = if options.crs == Crs::Epsg {
            ground.placement.on_earth()
        } else {
            Placement::clone(&ground.placement)
        };
        if product == Product::Gif && view.size.iter().any(|&side| side > GIF_MAX_SIDE) {
            return Err(table.mistake("a GIF cannot be this large", "use a .png"));
        }
        Ok(Self {
            file,
            product,
            layers,
            step,
            theme,
            view,
            projection,
            placement,
            options,
            table: table.clone(),
        })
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
