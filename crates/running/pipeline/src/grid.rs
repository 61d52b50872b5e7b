//! The `[grid]` table.

use hexterra_grid::{GridSpec, Rotation};
use hexterra_stage::{Angle, Length, Mistake, Parameter, Parameters, Settings, choice, parameters};

use crate::node::Node;
use crate::{Origin, read_settings};

choice! {
    enum Shape { Globe = "globe", Flat = "flat" }
}

parameters! {
    struct Params {
        /// A whole planet, or a flat map.
        shape: Shape = "globe";
        /// Between the centres of neighbouring hexes.
        spacing: Length = "20 mi", "1 cm" ..= "10000 km";
        /// Globe: of the planet.
        radius: Length = "6371 km", "100 m" ..= "100000 km";
        /// Globe: moves the whole world east.
        rotate_east: Angle = "0 deg", "-360 deg" ..= "360 deg";
        /// Globe: then moves the middle of the map north, so that other ground lies at the poles.
        rotate_north: Angle = "0 deg", "-360 deg" ..= "360 deg";
        /// Globe: then turns the world about the middle of the map.
        rotate_clockwise: Angle = "0 deg", "-360 deg" ..= "360 deg";
        /// Flat: hexes from west to east.
        columns: u32 = "512", "3" ..= "10000000";
        /// Flat: hexes from north to south.
        rows: u32 = "512", "3" ..= "10000000";
        /// Flat: whether the east edge joins the west.
        wrap: bool = "false";
    }
}

const GLOBE_KEYS: [&str; 4] = ["radius", "rotate_east", "rotate_north", "rotate_clockwise"];
const FLAT_KEYS: [&str; 3] = ["columns", "rows", "wrap"];

/// The keys of `[grid]` that a globe, or else a flat map, does not have.
pub fn idle_grid_keys(globe: bool) -> &'static [&'static str] {
    if globe { &FLAT_KEYS } else { &GLOBE_KEYS }
}

/// The same, for a `shape` as it is written.
pub fn keys_idle_under(shape: &str) -> &'static [&'static str] {
    match &*shape.trim_matches([' ', '"', '\'']).to_lowercase() {
        "globe" => &FLAT_KEYS,
        "flat" => &GLOBE_KEYS,
        _ => &[],
    }
}

/// The keys of `[grid]`.
pub fn grid_parameters() -> &'static [Parameter] {
    Params::DECLARED
}

/// The grid, the settings that apply to its shape, and the metres that `1 hex` stands for.
///
/// An `implied` grid stands unless the table has a `shape`, and the table's other keys adjust it.
pub fn read(table: &Node, implied: Option<GridSpec>) -> Result<(GridSpec, Settings, f64), Mistake> {
    let mut settings = read_settings(table, "grid", Params::DECLARED, &[])?;
    let params = Params::from_settings(&settings).expect("settings follow the declaration");
    let (spacing, radius) = (params.spacing.metres, params.radius.metres);

    let rotation = Rotation {
        east: params.rotate_east.degrees,
        north: params.rotate_north.degrees,
        clockwise: params.rotate_clockwise.degrees,
    };
    if let Some(mut spec) = implied.filter(|_| table.get("shape").is_none()) {
        let given = |key: &str| table.get(key).is_some();
        match &mut spec {
            GridSpec::Globe { radius: implied, .. } if given("radius") => *implied = radius,
            GridSpec::Flat { columns, rows, wrap, .. } => {
                *columns = if given("columns") { params.columns } else { *columns };
                *rows = if given("rows") { params.rows } else { *rows };
                *wrap |= params.wrap;
            }
            GridSpec::Globe { .. } => {}
        }
        spec = if given("spacing") { spec.with_spacing(spacing) } else { spec };
        spec = if rotation == Rotation::default() { spec } else { spec.rotated(rotation) };
        settings.0.retain(|(key, _)| given(key));
        return Ok((spec, settings, spec.spacing()));
    }

    let globe = params.shape == Shape::Globe;
    let (idle, their_shape) = (idle_grid_keys(globe), if globe { "flat" } else { "globe" });
    if let Some(key) = idle.iter().find(|key| table.get(key).is_some()) {
        let problem = format!("grid.{key}: only a {their_shape} grid has this");
        let remedy = format!("remove it, or set shape = \"{their_shape}\"");
        return Err(Mistake::new(problem, remedy).at(table.origin_of(key)));
    }
    settings.0.retain(|(key, _)| !idle.contains(key));

    let spec = match params.shape {
        Shape::Globe if spacing > radius / 2.0 => {
            let problem = "grid.spacing: hexes this large do not make a globe";
            let is_typed = matches!(table.origin_of("radius"), Origin::Argument(_));
            let key = if is_typed { "radius" } else { "spacing" };
            return Err(
                Mistake::new(problem, "use at most half the radius").at(table.origin_of(key))
            );
        }
        Shape::Globe => GridSpec::globe(radius, spacing).rotated(rotation),
        Shape::Flat => GridSpec::Flat {
            columns: params.columns,
            rows: params.rows,
            spacing,
            wrap: params.wrap,
        },
    };
    Ok((spec, settings, spacing))
}

/// The line most likely to have made a grid too large.
pub fn origin_of_size(table: &Node) -> Origin {
    let written =
        || ["columns", "rows", "spacing", "radius"].into_iter().filter_map(|key| table.get(key));
    let typed = written().find(|node| matches!(node.origin, Origin::Argument(_)));
    typed.or(written().next()).unwrap_or(table).origin.clone()
}
