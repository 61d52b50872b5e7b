//! Finds the options of an export that do nothing. Earlier releases took them, so they get a warning.

use hexterra_geo::{Crs, Placement};

use crate::format::Format;
use crate::request::{ProjectionName, Request};
use crate::window::Extent;

/// `placement` is the map's own, before the option `crs` has changed it.
pub fn warnings(request: &Request, format: &Format, placement: &Placement) -> Vec<String> {
    let projection = request.options.projection;
    let is_on_a_planet = matches!(placement.crs, Crs::Sphere(_) | Crs::Azimuthal { .. });
    let is_drawn = matches!(format.extent, Extent::Picture | Extent::Frames);
    let cases = [
        ("lon", projection != ProjectionName::Equirectangular, "without a `projection`"),
        (
            "lat",
            projection == ProjectionName::Orthographic,
            "unless the `projection` is orthographic",
        ),
        ("exaggeration", format.extent == Extent::Vertices, "except to a mesh"),
        ("legend", is_drawn && !format.has_crs, "except to a picture in a .png or .gif"),
        ("detail", format.has_detail, "to this format"),
        ("frames", format.extent == Extent::Frames, "except to a time-lapse"),
        ("row_order", format.extent == Extent::Values, "except to a heightmap"),
        ("crs", format.has_crs && is_on_a_planet, "except to a GIS file of a globe or its region"),
        ("layer", format.has_layer || request.is_sheet(), "to a hex map, which shows the terrain"),
    ];
    let of_maps = [
        ("style", "except to an atlas map"),
        ("colour", "except to an atlas map"),
        ("paper", "except to an atlas map, or a hex map's PDF"),
        ("title", "except to an atlas map, a hex map or a gazetteer in Markdown"),
        ("tops", "except to a hex map or its key"),
        ("players", "except to a hex map or its key"),
    ];
    let idle = cases
        .into_iter()
        .chain(of_maps.map(|(key, why)| (key, format.heeds.contains(&key), why)))
        .filter(|case| !case.1 && request.table.get(case.0).is_some());
    let file = request.file.display();
    idle.map(|(key, _, why)| format!("{file}: `{key}` does nothing {why}")).collect()
}
