//! Strokes that were drawn in a GIS.

use hexterra_geo::{Drawing, Mark, Placement};
use hexterra_grid::GridSpec;
use hexterra_stage::{File, Kind, Mistake, Parameter, Parameters, Points, Setting, Settings};

use crate::stroke::{Laid, Stroke};

/// Each with its name, and in the file's own coordinates.
pub fn strokes(file: &File) -> Result<Vec<(String, Stroke)>, Mistake> {
    let read = |mark: &Mark| {
        let name = format!("feature {} of {}", mark.feature + 1, file.name);
        Ok((name.clone(), stroke(mark).map_err(about(&name))?))
    };
    drawing(file)?.marks.iter().map(read).collect()
}

/// The same on the ground of `grid`.
pub fn laid(file: &File, grid: &GridSpec, placement: &Placement) -> Result<Vec<Laid>, Mistake> {
    let claimed = placement.on_earth();
    let lay = |(name, stroke): (String, Stroke)| {
        // A note is kept under the file's contents, whatever it is called.
        let short = name.split(" of ").next().unwrap_or_default().into();
        let laid = match &drawing(file)?.project {
            None if matches!(grid, GridSpec::Globe { .. })
                && stroke.points.0.iter().any(|point| point.x.abs() > 360.0) =>
            {
                Err(Mistake::new(
                    "its coordinates are not degrees, and their system is not known",
                    "save it in WGS 84, which is EPSG:4326",
                ))
            }
            None => stroke.lay(short, grid, placement),
            Some(project) => {
                let remedy = "save it in the coordinate system of the map's own exports";
                let points = project(&claimed.crs, &stroke.points.0)
                    .ok_or_else(|| Mistake::new("it cannot be brought onto the map", remedy));
                points.and_then(|points| {
                    Stroke { points: Points(points), ..stroke }.lay_within(
                        &claimed.bounds,
                        short,
                        grid,
                    )
                })
            }
        };
        laid.map_err(about(&name))
    };
    strokes(file)?.into_iter().map(lay).collect()
}

fn about(name: &str) -> impl Fn(Mistake) -> Mistake {
    move |mistake| mistake.about(name).in_parameter("file")
}

fn drawing(file: &File) -> Result<&Drawing, Mistake> {
    let remedy = "give GeoJSON lines or points, with the fields `tool` and `width`";
    file.holding().ok_or_else(|| Mistake::of("file", "this file holds no strokes", remedy))
}

fn stroke(mark: &Mark) -> Result<Stroke, Mistake> {
    if mark.is_area || mark.points.is_empty() {
        let problem = if mark.is_area { "a stroke is no polygon" } else { "it has no points" };
        return Err(Mistake::new(problem, "draw a line along its middle, or a point"));
    }
    let mut settings = Settings::default();
    for parameter in Stroke::DECLARED {
        let name = parameter.name;
        let setting = match (parameter.kind, field(mark, parameter)) {
            (Kind::Points, _) => Setting::Points(mark.points.clone()),
            (_, Some(text)) => {
                parameter.read(&text, None).map_err(|mistake| mistake.about(name))?
            }
            (_, None) if parameter.optional => continue,
            (_, None) => return Err(parameter.refuse(format!("it has no `{name}`"))),
        };
        settings.0.push((name, setting));
    }
    let stroke = Stroke::from_settings(&settings).expect("settings follow the declaration");
    stroke.check().map(|()| stroke)
}

/// A column of numbers gives its unit in its name, as `width_km` does.
fn field(mark: &Mark, parameter: &Parameter) -> Option<String> {
    let with_unit = |(name, value): &(String, String)| {
        let Kind::Quantity(dimension) = parameter.kind else { return None };
        let unit = name.strip_prefix(parameter.name)?.trim_matches(['_', ' ', '(', ')', '[', ']']);
        dimension.spellings().any(|known| known == unit).then(|| format!("{value} {unit}"))
    };
    let plain = mark.fields.iter().find(|field| field.0 == parameter.name);
    plain.map(|field| field.1.clone()).or_else(|| mark.fields.iter().find_map(with_unit))
}
