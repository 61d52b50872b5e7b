//! Where a window lies on its parent.

use hexterra_climate_model::Climate;
use hexterra_geo::{Crs, Placement};
use hexterra_grid::{DVec2, DVec3, Grid, GridSpec, ROW_PITCH, Surface};
use hexterra_ground::Chart;

/// A sphere has no one flat lattice, so it is cut into zones of this many degrees, each with its own.
/// In one, a hex is at most 4% out of shape.
const ZONE: DVec2 = DVec2::new(36.0, 45.0);
/// A window of up to this many hexes has a year of weather for each.
const MOST_OWN_YEARS: u64 = 40_000;

pub struct Window {
    pub grid: GridSpec,
    pub chart: Chart,
    /// Its middle on that.
    pub middle: DVec2,
    parent: Surface,
}

/// The middle of the zone that holds `place`, in the map coordinates of `parent`.
pub fn zone_of(parent: &Surface, place: DVec2) -> DVec2 {
    let zone = (place / ZONE).round() * ZONE;
    match parent {
        Surface::Sphere { .. } if zone.y.abs() < 90.0 => zone,
        Surface::Sphere { .. } => zone.with_x(0.0),
        _ => DVec2::ZERO,
    }
}

impl Window {
    /// `centre` is in the parent's map coordinates.
    pub fn new(grid: GridSpec, parent: &GridSpec, centre: DVec2) -> Self {
        let parent = parent.surface();
        Self { grid, chart: Chart::about(&parent, centre), middle: DVec2::ZERO, parent }
    }

    /// The nearest window whose hexes are those of the lattice about `origin`, and the column and
    /// row of its first hex on that.
    pub fn on_lattice(&self, origin: DVec2) -> (Self, [i64; 2]) {
        let chart = Chart::about(&self.parent, origin);
        let spacing = self.grid.spacing();
        let bounds = self.grid.surface().bounds();
        let to_first =
            DVec2::new(bounds.west + spacing / 4.0, bounds.north - spacing * ROW_PITCH / 2.0);
        // Odd rows are shifted, so the first must be even.
        let period = DVec2::new(spacing, -2.0 * spacing * ROW_PITCH);
        let first = ((chart.place(self.to_parent(DVec2::ZERO), 0.0) + to_first) / period).round();
        let window = Self { chart, middle: first * period - to_first, ..*self };
        (window, [first.x as i64, 2 * first.y as i64])
    }

    /// Of its chart, in the parent's map coordinates.
    pub fn centre(&self) -> DVec2 {
        self.chart.centre().unwrap_or_default()
    }

    pub fn lies_within(&self, flat_parent: &Surface) -> bool {
        let (reach, whole) = (
            self.centre().abs() + self.grid.surface().bounds().size() / 2.0 - self.grid.spacing(),
            flat_parent.bounds(),
        );
        reach.y <= whole.north
            && if flat_parent.wraps() { reach.x - self.centre().x.abs() } else { reach.x }
                <= whole.east
    }

    pub fn placement(&self, parent: &Placement) -> Placement {
        let own = self.grid.surface().bounds();
        let edges =
            [own.south, own.north].map(|y| self.parent.to_map(self.to_parent(DVec2::Y * y)).y);
        if let Surface::Sphere { radius, .. } = self.parent {
            let crs = Crs::Azimuthal { centre: self.centre(), radius };
            return Placement {
                latitudes: Some(edges),
                ..Placement::new(crs, own.map(|corner| corner + self.middle))
            };
        }
        let whole = self.parent.bounds();
        let latitudes = parent.latitudes.map(|[south, north]| {
            edges.map(|y| south + (north - south) * (y - whole.south) / whole.size().y)
        });
        let placed =
            own.map(|corner| parent.place(&self.parent, corner + self.centre() + self.middle));
        Placement { latitudes, ..Placement::new(parent.crs.clone(), placed) }
    }

    /// The parent's climate over the window, with its winds turned to the window's own north.
    pub fn climate(&self, parent: &Climate) -> Climate {
        let (from, extent) = (parent.grid(), self.grid.surface().bounds().size());
        let spacing = (from.spacing() / 4.0)
            .min(extent.min_element() / 8.0)
            .max(extent.max_element() / 100.0);
        let is_small = self.grid.cells() <= MOST_OWN_YEARS;
        let grid = Grid::new(if is_small { self.grid } else { self.grid.with_spacing(spacing) });
        let years = grid.map(|cell| {
            let map = grid.position(cell).truncate();
            let point = self.to_parent(map);
            let east = (self.to_map(point + self.parent.compass(point).0) - self.to_map(point))
                .normalize_or(DVec2::X)
                .as_vec2();
            parent.at(&from.locate(point)).map(|mut month| {
                month.wind = east.rotate(month.wind.into()).to_array();
                month
            })
        });
        Climate { grid: grid.spec(), years }
    }

    /// From the window's map to a point of the parent's surface.
    pub fn to_parent(&self, map: DVec2) -> DVec3 {
        self.chart.point(self.middle + map)
    }

    /// The inverse of [`Self::to_parent`].
    fn to_map(&self, point: DVec3) -> DVec2 {
        self.chart.place(point, self.middle.x) - self.middle
    }
}
