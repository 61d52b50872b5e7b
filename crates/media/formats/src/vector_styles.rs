//! The `.qml` from which QGIS draws and labels one of our vector layers.

use hexterra_stage::Classes;

use self::Symbol::{Area, Dashes, Dot, Line, Summit};
use crate::xml::escape;

/// Colours are `0xAARRGGBB`, and sizes are in millimetres.
#[derive(Clone, Copy)]
enum Symbol {
    Dot(u32, f32),
    Summit(f32),
    Line(u32, f32),
    Dashes(u32, f32),
    /// A fill, and an outline.
    Area(u32, u32),
}

/// How the rows with one value are drawn: their symbol, the colour and the points of their labels, and
/// the smallest scale, as one in so many million, at which those show.
type Rule<'a> = (&'a str, Symbol, u32, f32, u32);

const ALWAYS: u32 = 1000;
const CLEAR: u32 = 0;
const TEXT: u32 = 0xff1e2024;
const WATER: u32 = 0xff24629b;
const UPLAND: u32 = 0xff542c12;
const ROAD: u32 = 0xffb5482c;
const WHITE: u32 = 0xffffffff;

const FEATURES: &[Rule<'_>] = &[
    ("continent", Area(CLEAR, TEXT), TEXT, 16.0, ALWAYS),
    ("island", Area(CLEAR, TEXT), TEXT, 8.0, 60),
    ("ocean", Area(CLEAR, CLEAR), WATER, 14.0, ALWAYS),
    ("sea", Area(CLEAR, CLEAR), WATER, 10.0, 120),
    ("bay", Area(CLEAR, CLEAR), WATER, 8.0, 40),
    ("range", Area(0x50a57a50, CLEAR), UPLAND, 9.0, 80),
    ("plateau", Area(0x40c9a877, CLEAR), UPLAND, 9.0, 80),
    ("desert", Area(0x50e8cf8a, CLEAR), UPLAND, 9.0, 80),
    ("forest", Area(0x406f9e66, CLEAR), 0xff2f5e2c, 9.0, 60),
    ("lake", Area(0xffa3c8e2, WATER), WATER, 8.0, 40),
    ("river", Line(WATER, 0.3), WATER, 8.0, 80),
    ("stream", Line(WATER, 0.15), WATER, 7.0, 5),
    ("strait", Dot(WATER, 0.8), WATER, 7.0, 40),
    ("peak", Summit(2.0), UPLAND, 7.0, 30),
    ("pass", Dot(WHITE, 1.2), UPLAND, 7.0, 15),
    ("hill", Summit(1.3), UPLAND, 7.0, 3),
];
const PLACES: &[Rule<'_>] = &[
    ("city", Dot(ROAD, 2.2), TEXT, 9.0, ALWAYS),
    ("town", Dot(WHITE, 1.5), TEXT, 8.0, 30),
    ("village", Dot(TEXT, 0.8), TEXT, 7.0, 10),
    ("hamlet", Dot(TEXT, 0.4), TEXT, 6.5, 2),
];
const ROADS: &[Rule<'_>] = &[
    ("highway", Line(ROAD, 0.5), ROAD, 7.0, 5),
    ("road", Line(ROAD, 0.25), ROAD, 7.0, 3),
    ("track", Dashes(ROAD, 0.2), ROAD, 6.0, 1),
    ("sea lane", Dashes(WATER, 0.2), WATER, 7.0, 10),
];

/// The layers that have a style.
pub const STYLED: [&str; 7] = ["features", "places", "roads", "realms", "land", "biomes", "basins"];

/// That of the `layer` with this name. `biomes` are the classes of the layer `biome`.
pub fn qgis(layer: &str, biomes: &Classes) -> Option<String> {
    let whole =
        |symbol: Symbol, ink: u32| document(None, "name", &[("", symbol, ink, 11.0, ALWAYS)]);
    let biome = |(name, colour)| (name, Area(0xff00_0000 | colour, CLEAR), TEXT, 8.0, ALWAYS);
    Some(match layer {
        "features" => document(Some("kind"), "name", FEATURES),
        "places" => document(Some("kind"), "name", PLACES),
        "roads" => document(Some("kind"), "kind", ROADS),
        "realms" => whole(Area(0x205d2a6b, 0xff5d2a6b), 0xff5d2a6b),
        "land" => whole(Area(0xfff1ead6, WATER), TEXT),
        "basins" => whole(Area(0x2024629b, WATER), WATER),
        "biomes" => document(Some("biome"), "biome", &Vec::from_iter(biomes.iter().map(biome))),
        _ => return None,
    })
}

/// The `rules` are for the values of the column `by`, and the column `label` is written.
fn document(by: Option<&str>, label: &str, rules: &[Rule<'_>]) -> String {
    let [mut drawn, mut symbols, mut labelled] = [(); 3].map(|()| String::new());
    for (number, &(value, symbol, ink, points, millions)) in rules.iter().enumerate() {
        let filter = by.map(|by| escape(&format!("\"{by}\" = '{}'", value.replace('\'', "''"))));
        let common = format!(r#"key="{number}" filter="{}""#, filter.unwrap_or_default());
        let scale = u64::from(millions) * 1_000_000;
        let shown = match symbol {
            Dot(..) | Summit(_) => format!(r#" scalemaxdenom="{}""#, 2 * scale),
            Line(..) | Dashes(..) => format!(r#" scalemaxdenom="{}""#, 12 * scale),
            Area(..) => String::new(),
        };
        drawn += &format!(
            "      <rule {common} symbol=\"{number}\" label=\"{}\"{shown}/>\n",
            escape(value)
        );
        symbols += &symbol.element(number);
        // Its placements: 0 is round a point, 3 along a line, and 4 level within an area.
        let placement = match symbol {
            Dot(..) | Summit(_) => 0,
            Line(..) | Dashes(..) => 3,
            Area(..) => 4,
        };
        labelled += &format!(
            r#"      <rule {common} scalemaxdenom="{scale}">
        <settings>
          <text-style fieldName="{label}" isExpression="0" fontSize="{points}" fontSizeUnit="Point" textColor="{}" textOpacity="1" fontItalic="{}">
            <text-buffer bufferDraw="1" bufferSize="0.6" bufferSizeUnits="MM" bufferColor="{}" bufferOpacity="0.7"/>
          </text-style>
          <placement placement="{placement}" placementFlags="10" dist="1" distUnits="MM" priority="{}" maxCurvedCharAngleIn="40" maxCurvedCharAngleOut="-40"/>
          <rendering drawLabels="1" obstacle="0" minFeatureSize="3"/>
        </settings>
      </rule>
"#,
            rgba(ink),
            u8::from(ink == WATER),
            rgba(WHITE),
            (points as u32).min(10),
        );
    }
    format!(
        r#"<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.22" styleCategories="Symbology|Labeling" labelsEnabled="1">
  <renderer-v2 type="RuleRenderer">
    <rules key="all">
{drawn}    </rules>
    <symbols>
{symbols}    </symbols>
  </renderer-v2>
  <labeling type="rule-based">
    <rules key="all">
{labelled}    </rules>
  </labeling>
</qgis>
"#
    )
}

impl Symbol {
    fn element(self, number: usize) -> String {
        let marker = |shape: &str, colour: u32, size: f32| {
            (
                "marker",
                "SimpleMarker",
                vec![("name", shape.into()), ("color", rgba(colour)), ("size", size.to_string())],
            )
        };
        let line = |style: &str, colour: u32, width: f32| {
            (
                "line",
                "SimpleLine",
                vec![
                    ("line_style", style.into()),
                    ("line_color", rgba(colour)),
                    ("line_width", width.to_string()),
                ],
            )
        };
        let (kind, class, options) = match self {
            Dot(colour, size) => marker("circle", colour, size),
            Summit(size) => marker("triangle", UPLAND, size),
            Line(colour, width) => line("solid", colour, width),
            Dashes(colour, width) => line("dash", colour, width),
            Area(fill, outline) => (
                "fill",
                "SimpleFill",
                vec![
                    ("color", rgba(fill)),
                    ("outline_color", rgba(outline)),
                    ("outline_width", "0.15".into()),
                ],
            ),
        };
        let options = options.iter().map(|(name, value)| {
            format!(r#"<Option name="{name}" value="{value}" type="QString"/>"#)
        });
        format!(
            "      <symbol name=\"{number}\" type=\"{kind}\" alpha=\"1\"><layer class=\"{class}\" enabled=\"1\"><Option type=\"Map\">{}</Option></layer></symbol>\n",
            String::from_iter(options)
        )
    }
}

fn rgba(colour: u32) -> String {
    let [alpha, red, green, blue] = colour.to_be_bytes();
    format!("{red},{green},{blue},{alpha}")
}
