//! The ground and the pixels that an export covers.

use std::ops::Range;

use hexterra_closeup::{Chart, Frame};
use hexterra_geo::{Crs, Placement};
use hexterra_grid::{Bounds, DVec2, GridSpec, Surface};
use hexterra_render::{Projection, View};
use hexterra_stage::Mistake;

use crate::at;
use crate::request::{CrsName, ProjectionName, Request};

/// Pixels along the longer side of a picture, at the least, and of a frame.
const LEAST_PICTURE: usize = 1024;
const FRAME_SIDE: usize = 768;

/// What a format lays over the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Nothing: it covers every cell.
    Cells,
    /// A mesh, whose `width` is its number of vertices across.
    Vertices,
    /// Pixels that hold values.
    Values,
    /// The same, made a few rows at a time.
    Strips,
    Picture,
    Frames,
}

impl Extent {
    /// The keys that mean nothing to it, unless it shows the ground between the hexes.
    pub fn idle_keys(self) -> &'static [&'static str] {
        match self {
            Self::Cells => &["width", "height", "bounds", "tiles"],
            Self::Vertices => &["height", "bounds", "tiles"],
            _ => &[],
        }
    }

    fn is_drawn(self) -> bool {
        matches!(self, Self::Picture | Self::Frames)
    }
}

#[derive(Clone, Debug)]
pub struct Window {
    pub view: View,
    /// Of the view's bounds.
    pub chart: Chart,
    pub projection: Option<Projection>,
    /// Where the grid is said to lie.
    pub placement: Placement,
    /// The same for a window that has a chart of its own, with the bounds that are placed.
    own_placement: Option<(Bounds, Placement)>,
}

impl Window {
    pub fn new(
        request: &Request,
        extent: Extent,
        grid: &GridSpec,
        placement: &Placement,
    ) -> Result<Self, Mistake> {
        let claimed = |placement: &Placement| match request.options.crs {
            CrsName::Epsg => placement.on_earth(),
            CrsName::Sphere => placement.clone(),
        };
        if request.has("at") {
            let (Frame { chart, bounds, size }, own) =
                at::window(request, &grid.surface(), placement)?;
            let own_placement = Some((bounds, claimed(&own)));
            return Ok(Self {
                view: View { size, bounds },
                chart,
                projection: None,
                placement: placement.clone(),
                own_placement,
            });
        }
        let (view, projection) = view(request, extent, grid, placement)?;
        Ok(Self {
            view,
            chart: Chart::of(&grid.surface()),
            projection,
            placement: claimed(placement),
            own_placement: None,
        })
    }

    pub fn frame(&self) -> Frame {
        Frame { chart: self.chart, bounds: self.view.bounds, size: self.view.size }
    }

    pub fn part(&self, [columns, rows]: [Range<usize>; 2]) -> Self {
        Self { view: self.view.part(columns, rows), ..self.clone() }
    }

    /// The coordinate system of the export.
    pub fn crs(&self) -> &Crs {
        &self.own_placement.as_ref().map_or(&self.placement, |own| &own.1).crs
    }

    /// From its chart to that system.
    pub fn place(&self, place: DVec2) -> DVec2 {
        match &self.own_placement {
            Some((bounds, own)) => bounds.carry(place, &own.bounds),
            None => self.placement.place(self.chart.surface(), place),
        }
    }
}

fn view(
    request: &Request,
    extent: Extent,
    grid: &GridSpec,
    placement: &Placement,
) -> Result<(View, Option<Projection>), Mistake> {
    let Request { table, options, .. } = request;
    let surface = grid.surface();
    let on_globe = matches!(surface, Surface::Sphere { .. });
    let mut sides = [options.width, options.height].map(|side| side.map(|pixels| pixels as usize));
    let least = if extent.is_drawn() { LEAST_PICTURE } else { 1 };

    let centre = DVec2::new(options.lon.degrees, options.lat.degrees);
    let projection = match options.projection {
        ProjectionName::Equirectangular => None,
        ProjectionName::EqualEarth => Some(Projection::EqualEarth(centre)),
        ProjectionName::Mercator => Some(Projection::Mercator(centre)),
        ProjectionName::Orthographic => Some(Projection::Orthographic(centre)),
    };
    // The built-in `atlas` may be run on a flat map too.
    if let Some(projection) = projection.filter(|_| on_globe || !request.is_atlas()) {
        if extent != Extent::Picture || !on_globe || table.get("bounds").is_some() {
            let remedy = "leave it out; a GIS tool can reproject a GeoTIFF";
            return Err(Mistake::new("only a picture of a whole globe has a projection", remedy)
                .at(table.origin_of("projection")));
        }
        let reach = projection.reach();
        if sides == [None; 2] {
            sides[1] = Some(View::new(grid, surface.bounds(), [None; 2], least).size[1]);
        }
        let shape = Bounds { west: 0.0, south: 0.0, east: reach.x, north: reach.y };
        return Ok((
            View { bounds: surface.bounds(), ..View::new(grid, shape, sides, least) },
            Some(projection),
        ));
    }

    let whole = placement.asked_bounds(&surface);
    let asked =
        request.list("bounds").map(|parts| read_bounds(&parts, &surface, &whole)).transpose();
    let asked = asked.map_err(|mistake| mistake.at(table.origin_of("bounds")))?;
    let bounds = asked.map_or(surface.bounds(), |asked| {
        asked.map(|corner| whole.carry(corner, &surface.bounds()))
    });
    let mut shape = bounds;
    if let Some([width, height]) = placement.pixels.filter(|_| !extent.is_drawn()) {
        shape = bounds.map(|corner| {
            corner / surface.bounds().size() * DVec2::new(width as f64, height as f64)
        });
        if sides == [None; 2] {
            sides = shape.size().to_array().map(|pixels| Some((pixels.round() as usize).max(1)));
        }
    }
    if sides == [None; 2] && extent == Extent::Frames {
        sides[usize::from(bounds.size().x < bounds.size().y)] = Some(FRAME_SIDE);
    }
    if sides == [None; 2] && on_globe && asked.is_none() && !extent.is_drawn() {
        return Ok((View::in_even_degrees(grid), None));
    }
    Ok((View { bounds, ..View::new(grid, shape, sides, least) }, None))
}

fn read_bounds(parts: &[&str], surface: &Surface, whole: &Bounds) -> Result<Bounds, Mistake> {
    let refuse = |problem: &str| {
        let [west, south, east, north] =
            [whole.west, whole.south, whole.east, whole.north].map(|edge| edge as f32);
        let remedy =
            format!("write W,S,E,N in the map's coordinates, within {west},{south},{east},{north}");
        Mistake::new(format!("bounds: {problem}"), remedy)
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
    let slack = 1e-6 * whole.east.abs().max(whole.north.abs()).max(turn);
    let beyond = if surface.wraps() { turn } else { slack };
    if (east - west).min(north - south) < 1e-9 * turn {
        Err(refuse("they enclose nothing"))
    } else if (whole.west - west).max(east - whole.east) > beyond
        || (whole.south - south).max(north - whole.north) > slack
        || east - west > turn + 2.0 * slack
    {
        Err(refuse("they reach beyond the map"))
    } else {
        Ok(Bounds { west, south, east, north })
    }
}
