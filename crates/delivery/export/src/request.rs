//! An `[[export]]` table, or the same asked for on the command line.

use std::path::PathBuf;

use hexterra_atlas::{Colouring, Style};
use hexterra_page::Paper;
use hexterra_pipeline::{Content, Node, read_settings, table_schema};
use hexterra_sheet::Tops;
use hexterra_stage::{Angle, Length, Mistake, Parameter, Parameters, Text, choice, parameters};
use serde_json::{Value, json};

/// The name under which a step's time-lapse is exported.
pub const FRAMES: &str = "frames";
/// The name under which the labelled map is exported.
pub const ATLAS: &str = "atlas";
/// And the hex map, where the file's name does not say so.
pub const SHEET: &str = "sheet";
/// That of an atlas map, unless it is given.
pub const ATLAS_PAPER: Paper = Paper::A3;
/// An atlas map's pixels to a point of its paper's longer side, unless they are given: about 150 to the inch.
const ATLAS_PIXELS: f64 = 2.0;
/// A run of these in a file's name is replaced by each frame's number.
pub const NUMBER_MARK: char = '#';

choice! {
    /// What `as` says.
    pub enum Kind { Picture = "picture", Heightmap = "heightmap" }
}

choice! {
    pub enum CrsName { Epsg = "epsg", Sphere = "sphere" }
}

choice! {
    pub enum ProjectionName {
        Equirectangular = "equirectangular",
        EqualEarth = "equal-earth",
        Mercator = "mercator",
        Orthographic = "orthographic",
    }
}

choice! {
    pub enum RowOrder { NorthFirst = "north-first", SouthFirst = "south-first" }
}

parameters! {
    pub struct Options {
        /// In pixels. With neither side given, every hex is resolved.
        width: Option<u32>, "1" ..= "1000000";
        /// In pixels. With one side given, pixels are square in map coordinates.
        height: Option<u32>, "1" ..= "1000000";
        /// The side of a pixel on the ground, in a window that `at` gives.
        pixel: Option<Length>, "1 cm" ..= "10000 km";
        /// Whether to show the ground between the hexes. `at` implies it, and so does a picture that is
        /// large enough to show them.
        detail: Option<bool>;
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
        crs: CrsName = "epsg";
        /// Of a heightmap. Unity reads `south-first`, and most other programs `north-first`.
        row_order: RowOrder = "north-first";
        /// Of an atlas map.
        style: Style = "modern";
        /// Of an atlas map's land: by its height, or by its realm.
        colour: Colouring = "natural";
        /// Unless given, an atlas map has A3, and a hex map's PDF A4. A larger atlas map has more names, not larger ones.
        paper: Option<Paper>;
        /// Above an atlas map, a hex map or a gazetteer.
        title: Option<Text>;
        /// Of the hexes of a hex map and its key.
        tops: Tops = "pointy";
        /// Whether a hex map or its key shows only the water, the towns, the roads and the land beside those.
        players: bool = "false";
    }
}

/// The keys of `[[export]]` that are neither words nor lists.
pub fn export_parameters() -> &'static [Parameter] {
    Options::DECLARED
}

/// The JSON Schema of an `[[export]]` table.
pub fn export_schema() -> Value {
    let text = |description: &str| json!({ "type": "string", "description": description });
    let others = json!({
        "file": text("Within the output folder. Its extension gives the format."),
        "layer": text("NAME, STEP.NAME for an earlier step's, or STEP.frames for a time-lapse."),
        "as": { "enum": ["picture", "heightmap"], "description": "What a .png, .tif or .raw is." },
        "bounds": {
            "type": ["array", "string"], "items": { "type": "number" }, "minItems": 4, "maxItems": 4,
            "description": "A window: west, south, east and north, in the map's coordinates.",
        },
        "at": {
            "type": ["array", "string"], "items": { "type": ["number", "string"] }, "minItems": 2, "maxItems": 2,
            "description": "The middle of a window in metres: longitude and latitude, or x and y on a flat map.",
        },
        "size": {
            "type": ["array", "string"], "items": { "type": "string" }, "minItems": 1, "maxItems": 2,
            "description": "The width of that window, and its height if that is another.",
        },
        "month": {
            "type": ["integer", "string"],
            "description": "1 to 12: that month of the weather. With \"all\", a GeoTIFF has a band for each.",
        },
        "tiles": text("COLUMNSxROWS: cuts it into so many files."),
    });
    table_schema(Options::DECLARED, others, &["file"])
}

#[derive(Clone, Debug)]
pub struct Request {
    pub file: PathBuf,
    /// In lower case.
    pub layer: Option<String>,
    pub kind: Option<Kind>,
    pub options: Options,
    /// As it was written.
    pub table: Node,
}

impl Request {
    pub fn read(file: PathBuf, table: &Node) -> Result<Self, Mistake> {
        let reserved = ["file", "layer", "as", "bounds", "at", "size", "tiles", "month"];
        let settings = read_settings(table, "export", Options::DECLARED, &reserved)?;
        let mut options =
            Options::from_settings(&settings).expect("settings follow the declaration");
        let word = |key: &str| {
            table
                .get(key)
                .map(|node| node.text().map(|text| text.trim().to_lowercase()))
                .transpose()
        };
        let kind = match word("as")?.as_deref() {
            None => None,
            Some("picture") => Some(Kind::Picture),
            Some("heightmap") => Some(Kind::Heightmap),
            Some(other) => {
                let problem = format!("`{other}` is no kind of export");
                return Err(
                    Mistake::new(problem, "use picture or heightmap").at(table.origin_of("as"))
                );
            }
        };
        let layer = word("layer")?;
        let is_sized = ["width", "height", "pixel"].iter().any(|key| table.get(key).is_some());
        if layer.as_deref() == Some(ATLAS) && !is_sized {
            // A window about a place is usually square, and so lies across the shorter side.
            let side = options.paper.unwrap_or(ATLAS_PAPER).sides()
                [usize::from(table.get("at").is_none())];
            options.width = Some((ATLAS_PIXELS * side) as u32);
        }
        Ok(Self { file, layer, kind, options, table: table.clone() })
    }

    /// Whether the layer asked for is a time-lapse.
    pub fn is_filmed(&self) -> bool {
        self.layer.as_ref().is_some_and(|name| name.rsplit('.').next() == Some(FRAMES))
    }

    /// Whether it asks for the labelled map.
    pub fn is_atlas(&self) -> bool {
        self.layer.as_deref() == Some(ATLAS)
    }

    /// Whether it names the hex map.
    pub fn is_sheet(&self) -> bool {
        self.layer.as_deref() == Some(SHEET)
    }

    /// Whether it asks for the ground between the hexes.
    pub fn wants_detail(&self) -> bool {
        self.has("at") || self.options.detail == Some(true)
    }

    /// Whether it says `key`.
    pub fn has(&self, key: &str) -> bool {
        self.table.get(key).is_some()
    }

    /// The parts of `key`, if it is given, each as it was written.
    pub fn list(&self, key: &str) -> Option<Vec<&str>> {
        self.table.get(key).map(|node| match &node.content {
            Content::List(items) => {
                items.iter().map(|item| item.text().unwrap_or_default()).collect()
            }
            _ => node.text().unwrap_or_default().split(',').collect(),
        })
    }

    /// The file's name without its folder.
    pub fn name(&self) -> String {
        self.file.file_name().unwrap_or_default().to_string_lossy().into()
    }
}
