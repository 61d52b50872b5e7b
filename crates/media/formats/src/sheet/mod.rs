//! The hex-crawl kit: a printable map with numbered hexes as SVG, and its key as CSV.

mod key;
mod symbols;

use std::io::{self, Write};

use hexterra_closeup::Chart;
use hexterra_geo::{Crs, PLACEMENT};
use hexterra_grid::{DVec2, Grid, GridSpec};
use hexterra_kernels::hash;
use hexterra_stage::{Field, Geometry, Layers, Look, Value};
use hexterra_vectors::{coast, rivers};

use self::key::number;
pub use self::key::{OTHER_LAYERS, write_key};
use crate::xml::escape;

/// The layers that a sheet needs.
pub const NEEDED_LAYERS: [&str; 2] = ["terrain", "elevation"];
/// More hexes than this could not be read on any paper.
pub const MAX_CELLS: u64 = 40_000;
/// Lengths on the sheet are in units of which a hex is this many across.
const HEX: f64 = 100.0;
const MARGIN: f64 = 90.0;
const LEGEND_ENTRY: DVec2 = DVec2::new(440.0, 125.0);
/// A hex is printed this many millimetres across.
const PRINTED_HEX: f64 = 9.0;
/// Less than this many cubic metres a second is a creek, and is left off the map.
const SMALLEST_RIVER: f32 = 1.0;
const INK: &str = "#3a3228";
const WATER: &str = "#3f7fb8";

/// Writes the map. `layers` start with [`NEEDED_LAYERS`], on a flat `grid`.
pub fn write_map(out: &mut dyn Write, grid: &Grid, layers: &Layers) -> io::Result<()> {
    let (Look::Classes(classes), Value::Labels(terrain)) =
        (&layers.0[0].info.look, &layers.0[0].value)
    else {
        return Err(io::Error::other("`terrain` holds no classes"));
    };
    let classes: Vec<(&str, u32)> = classes.iter().collect();
    let (bounds, scale) = (grid.surface().bounds(), HEX / grid.spacing());
    let place = |map: DVec2| DVec2::new(map.x - bounds.west, bounds.north - map.y) * scale + MARGIN;
    let centre = |cell: usize| place(grid.surface().to_map(grid.position(cell)));
    // From the sheet to its chart, which its neighbours share.
    let shift =
        PLACEMENT.among(layers).filter(|placement| matches!(placement.crs, Crs::Azimuthal { .. }));
    let shift = shift.map_or(DVec2::ZERO, |placement| {
        let middle = placement.place(grid.surface(), DVec2::ZERO) * scale;
        middle * DVec2::new(1.0, -1.0) - place(DVec2::ZERO)
    });
    let shown: Vec<usize> =
        (0..classes.len()).filter(|&class| terrain.contains(&(class as u32))).collect();

    let map = bounds.size() * scale;
    let width = map.x.max(3.0 * LEGEND_ENTRY.x);
    let across = (width / LEGEND_ENTRY.x) as usize;
    let legend = DVec2::new(MARGIN, map.y + MARGIN + 130.0);
    let scale_bar = legend + DVec2::Y * LEGEND_ENTRY.y * (shown.len() + 1).div_ceil(across) as f64;
    let page = DVec2::new(width + 2.0 * MARGIN, scale_bar.y + 50.0 + MARGIN);
    let printed = page * PRINTED_HEX / HEX;
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{:.0}mm" height="{:.0}mm" viewBox="0 0 {:.0} {:.0}" font-family="Georgia, 'DejaVu Serif', serif" fill="{INK}" stroke-linecap="round" stroke-linejoin="round">
<rect width="100%" height="100%" fill="#fff"/>
<defs>"##,
        printed.x, printed.y, page.x, page.y
    )?;
    for &class in &shown {
        let (name, colour) = classes[class];
        writeln!(
            out,
            r##"<g id="t{class}" stroke="{INK}"><path d="M0-57.7 50-28.9v57.8L0 57.7-50 28.9v-57.8z" fill="#{colour:06x}" stroke-width="1.2" stroke-opacity=".45"/><g fill="none" stroke-width="2.4" opacity=".8">{}</g></g>"##,
            symbols::of(name)
        )?;
    }
    let hex = |class: usize, at: DVec2| {
        format!(r##"<use xlink:href="#t{class}" x="{:.1}" y="{:.1}"/>"##, at.x, at.y)
    };
    writeln!(out, "</defs>\n<g id=\"land\">")?;
    let hexes = |wet: bool| -> String {
        let class = |cell: usize| classes.get(terrain[cell] as usize);
        let is_water = |cell: usize| class(cell).map(|class| ["sea", "lake"].contains(&class.0));
        (0..grid.cells())
            .filter(|&cell| is_water(cell) == Some(wet))
            .map(|cell| hex(terrain[cell] as usize, centre(cell)) + "\n")
            .collect()
    };
    write!(out, "{}", hexes(false))?;

    for (lines, id, colour) in
        [(rivers(grid, layers), "rivers", WATER), (coast(grid, layers), "coast", "#27496b")]
    {
        if id == "coast" {
            // Over the rivers, which so end at the shore.
            write!(out, "</g>\n<g id=\"water\">\n{}", hexes(true))?;
        }
        writeln!(out, "</g>\n<g id=\"{id}\" fill=\"none\" stroke=\"{colour}\">")?;
        // A world without drainage has no rivers.
        for row in lines.into_iter().flat_map(|lines| lines.rows) {
            let Some(Geometry::Line(line)) = row.geometry else { continue };
            let points: Vec<DVec2> = line.into_iter().map(place).collect();
            match row.fields[..] {
                [_, _, Field::Real(discharge), ..] if discharge < SMALLEST_RIVER => {}
                [_, _, Field::Real(discharge), ..] => {
                    let width = (2.2 + 1.3 * discharge.sqrt().sqrt()).min(15.0);
                    writeln!(
                        out,
                        r#"<path stroke-width="{width:.1}" d="{}"/>"#,
                        winding(points, shift)
                    )?;
                }
                _ => writeln!(
                    out,
                    r#"<path stroke-width="5" d="M{}"/>"#,
                    points.iter().map(pair).collect::<String>()
                )?,
            }
        }
    }
    writeln!(out, "</g>\n<g id=\"numbers\" font-size=\"19\" text-anchor=\"middle\">")?;
    for cell in 0..grid.cells() {
        writeln!(
            out,
            r#"<text x="{:.1}" y="{:.1}">{}</text>"#,
            centre(cell).x,
            centre(cell).y - 25.0,
            number(grid, layers, cell)
        )?;
    }

    writeln!(out, "</g>\n<g id=\"legend\" font-size=\"40\">")?;
    let label =
        |text: &str, at: DVec2| format!(r#"<text x="{:.0}" y="{:.0}">{text}</text>"#, at.x, at.y);
    let entry = |index: usize| {
        legend
            + LEGEND_ENTRY * DVec2::new((index % across) as f64, (index / across) as f64)
            + DVec2::X * HEX / 2.0
    };
    let beside = DVec2::new(68.0, 13.0);
    for (index, &class) in shown.iter().enumerate() {
        writeln!(
            out,
            "{}{}",
            hex(class, entry(index)),
            label(&escape(classes[class].0), entry(index) + beside)
        )?;
    }
    let river = entry(shown.len());
    writeln!(
        out,
        r#"<path d="M{}q22-34 45 0t45 0" fill="none" stroke="{WATER}" stroke-width="6"/>{}"#,
        pair(&(river - DVec2::X * 45.0)),
        label("river", river + beside)
    )?;
    for step in 0..4 {
        let (x, fill) =
            (scale_bar.x + HEX * f64::from(step), if step % 2 == 0 { INK } else { "#fff" });
        writeln!(
            out,
            r#"<rect x="{x:.0}" y="{:.0}" width="{HEX}" height="16" fill="{fill}" stroke="{INK}" stroke-width="2"/>"#,
            scale_bar.y
        )?;
    }
    let [miles, kilometres] = [1609.344, 1000.0]
        .map(|unit| format!("{:.2e}", grid.spacing() / unit).parse::<f64>().unwrap_or(0.0));
    let text = format!("1 hex = {miles} miles ({kilometres} km). {}", north(layers));
    writeln!(out, "{}\n</g>\n</svg>", label(&text, scale_bar + DVec2::new(4.4 * HEX, 21.0)))
}

/// Says where north is, from the middle of the sheet.
fn north(layers: &Layers) -> String {
    let turn = PLACEMENT.among(layers).and_then(|placement| {
        let Crs::Azimuthal { centre, radius } = placement.crs else { return None };
        let surface = GridSpec::globe(radius, radius).surface();
        let chart = Chart::about(&surface, centre);
        let bounds = placement.bounds;
        let middle =
            DVec2::new(bounds.west.midpoint(bounds.east), bounds.south.midpoint(bounds.north));
        let point = chart.point(middle);
        let north = chart.place(point + surface.compass(point).1, 0.0) - middle;
        (middle != DVec2::ZERO).then(|| libm::atan2(north.x, north.y).to_degrees().round())
    });
    match turn.unwrap_or(0.0) {
        0.0 => "North is up.".into(),
        degrees => format!(
            "North is {}° {} of up.",
            degrees.abs(),
            if degrees < 0.0 { "left" } else { "right" }
        ),
    }
}

fn pair(point: &DVec2) -> String {
    format!("{:.1} {:.1} ", point.x, point.y)
}

/// A path from hex to hex that bends past their centres.
fn winding(mut points: Vec<DVec2>, shift: DVec2) -> String {
    // By place alone, so that rivers still meet.
    let stray = |point: DVec2, axis: u64| {
        let [x, y] = ((point + shift) / (HEX / 4.0) + 0.1)
            .round()
            .to_array()
            .map(|count| count as i64 as u64);
        f64::from(hash::unit(x, y << 1 | axis)) - 0.5
    };
    points
        .iter_mut()
        .for_each(|point| *point += DVec2::new(stray(*point, 0), stray(*point, 1)) * 0.42 * HEX);
    let bends = points
        .windows(3)
        .map(|three| format!("Q{}{}", pair(&three[1]), pair(&three[1].midpoint(three[2]))));
    let (first, last) = (points[0], points[points.len() - 1]);
    format!(
        "M{}L{}{}L{}",
        pair(&first),
        pair(&first.midpoint(points[1])),
        bends.collect::<String>(),
        pair(&last)
    )
}
