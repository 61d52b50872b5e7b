//! The window in metres that `at`, `size` and `pixel` give.

use hexterra_closeup::{Chart, Frame};
use hexterra_geo::{Crs, Placement};
use hexterra_grid::{Bounds, DVec2, Surface};
use hexterra_stage::{Dimension, Mistake};

use crate::request::Request;

/// Pixels along the longer side, if nothing else says.
const USUAL_SIDE: f64 = 1024.0;
/// As for `width`.
const MOST_SIDE: f64 = 1e6;
/// A window of a globe is at most this many radii across, as a region is.
const WIDEST: f64 = 1.6;

/// Its pixels, and where GIS tools are told that they lie.
pub fn window(
    request: &Request,
    surface: &Surface,
    map: &Placement,
) -> Result<(Frame, Placement), Mistake> {
    let refuse = |key: &str, problem: &str, remedy: &str| {
        Mistake::new(format!("{key}: {problem}"), remedy).at(request.table.origin_of(key))
    };
    if request.has("bounds") {
        return Err(refuse("bounds", "`at` gives the window already", "leave one of them out"));
    }
    let centre = centre(request, surface, map)
        .map_err(|mistake| mistake.about("at").at(request.table.origin_of("at")))?;
    let extent = size(request)
        .map_err(|mistake| mistake.about("size").at(request.table.origin_of("size")))?;
    let sides = [request.options.width, request.options.height].map(|side| side.map(f64::from));
    let pixel = match (request.options.pixel, extent, sides) {
        (Some(pixel), ..) => pixel.metres,
        (_, Some(extent), [Some(width), _]) => extent.x / width,
        (_, Some(extent), [_, Some(height)]) => extent.y / height,
        (_, Some(extent), _) => extent.max_element() / USUAL_SIDE,
        _ => return Err(refuse("at", "the window has no size", "add --size, such as --size 50km")),
    };
    let counts = match (extent, sides) {
        (Some(extent), _) => (extent / pixel).round().max(DVec2::ONE),
        (None, [width, height]) => {
            let usual = width.or(height).unwrap_or(USUAL_SIDE);
            DVec2::new(width.unwrap_or(usual), height.unwrap_or(usual))
        }
    };
    if let Some(axis) = (0..2).find(|&axis| sides[axis].is_some_and(|side| side != counts[axis])) {
        let problem = format!("`size` comes to {} x {} square pixels", counts.x, counts.y);
        return Err(refuse(["width", "height"][axis], &problem, "leave this out"));
    }
    if counts.max_element() > MOST_SIDE {
        let problem = format!(
            "the window is too large: {} x {} pixels, and at most {MOST_SIDE} a side",
            counts.x, counts.y
        );
        return Err(refuse("pixel", &problem, "use larger pixels, or a smaller size"));
    }
    let half = counts * pixel / 2.0;
    let bounds = Bounds { west: -half.x, south: -half.y, east: half.x, north: half.y };
    let frame = Frame {
        chart: Chart::about(surface, centre),
        bounds,
        size: [counts.x as usize, counts.y as usize],
    };
    let whole = surface.bounds();
    let placement = match *surface {
        Surface::Sphere { radius, .. } if 2.0 * half.max_element() > WIDEST * radius => {
            let remedy = format!(
                "use at most {:.0} km, or --detail with --bounds",
                (WIDEST * radius / 1e3).floor()
            );
            return Err(refuse("size", "so large a window cannot lie flat", &remedy));
        }
        Surface::Sphere { radius, .. } => Placement::new(
            Crs::Azimuthal { centre: frame.chart.centre().unwrap_or(centre), radius },
            bounds,
        ),
        _ if centre.y.abs() + half.y > whole.north + pixel
            || if surface.wraps() { 0.0 } else { centre.x.abs() } + half.x > whole.east + pixel =>
        {
            let remedy = format!(
                "move it, or make it smaller: the map is {:.0} x {:.0} m",
                whole.size().x,
                whole.size().y
            );
            return Err(refuse("size", "the window reaches beyond the map", &remedy));
        }
        _ => Placement::new(
            map.crs.clone(),
            bounds.map(|corner| map.place(surface, corner + centre)),
        ),
    };
    Ok((frame, Placement { nodata: map.nodata, ..placement }))
}

/// In the surface's map coordinates. An imported map's is given in its own coordinate system.
fn centre(request: &Request, surface: &Surface, map: &Placement) -> Result<DVec2, Mistake> {
    let is_globe = matches!(surface, Surface::Sphere { .. });
    let dimension = if is_globe { Dimension::Angle } else { Dimension::Length };
    let given = map.asked_bounds(surface);
    let remedy = match is_globe {
        true => "write LON,LAT in degrees, such as -20.5,41".into(),
        false => {
            let [west, south, east, north] =
                [given.west, given.south, given.east, given.north].map(|edge| edge as f32);
            format!("write X,Y in the map's coordinates, from {west},{south} to {east},{north}")
        }
    };
    let number = |text: &&str| {
        let plain = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        plain.or_else(|| dimension.parse(text, None).ok())
    };
    let parts: Option<Vec<f64>> =
        request.list("at").unwrap_or_default().iter().map(number).collect();
    let Some(&[x, y]) = parts.as_deref() else {
        return Err(Mistake::new("these are not two numbers", remedy));
    };
    let centre = given.carry(DVec2::new(x, y), &surface.bounds());
    let whole = surface.bounds();
    if centre.y.abs() > whole.north
        || centre.x.abs() > whole.east * if surface.wraps() { 2.0 } else { 1.0 }
    {
        return Err(Mistake::new("that place is not on the map", remedy));
    }
    Ok(centre)
}

/// In metres.
fn size(request: &Request) -> Result<Option<DVec2>, Mistake> {
    let Some(parts) = request.list("size") else { return Ok(None) };
    let remedy = "write one length or two, such as 50km or 80km,45km";
    let lengths = parts.iter().map(|part| Dimension::Length.parse(part, None));
    match lengths.collect::<Result<Vec<f64>, _>>()?[..] {
        [side] if side > 0.0 => Ok(Some(DVec2::splat(side))),
        [width, height] if width.min(height) > 0.0 => Ok(Some(DVec2::new(width, height))),
        _ => Err(Mistake::new("it encloses nothing", remedy)),
    }
}
