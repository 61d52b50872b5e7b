//! Where a window lies on its parent. On a globe its map is azimuthal equidistant, which has no
//! trouble at the poles or at 180 degrees.

use hexterra_climate_model::Climate;
use hexterra_geo::{Crs, Placement};
use hexterra_grid::{DVec2, DVec3, Grid, GridSpec, Surface};

pub struct Window {
    pub grid: GridSpec,
    parent: Surface,
    /// In the parent's map coordinates.
    centre: DVec2,
    /// On a globe: up, east and north at the centre.
    axes: [DVec3; 3],
}

impl Window {
    /// `centre` is in the parent's map coordinates.
    pub fn new(grid: GridSpec, parent: &GridSpec, mut centre: DVec2) -> Self {
        let parent = parent.surface();
        if let Surface::Sphere { .. } = parent {
            centre.x = (centre.x + 180.0).rem_euclid(360.0) - 180.0;
        }
        // From longitude and latitude, since at a pole the compass alone says nothing.
        let axes = [centre, DVec2::new(centre.x + 90.0, 0.0), centre + DVec2::Y * 90.0]
            .map(|map| parent.up(parent.point_at(map)));
        Self { grid, parent, centre, axes }
    }

    pub fn lies_within(&self, flat_parent: &Surface) -> bool {
        let (reach, whole) = (
            self.centre.abs() + self.grid.surface().bounds().size() / 2.0 - self.grid.spacing(),
            flat_parent.bounds(),
        );
        reach.y <= whole.north
            && if flat_parent.wraps() { reach.x - self.centre.x.abs() } else { reach.x }
                <= whole.east
    }

    pub fn placement(&self, parent: &Placement) -> Placement {
        let own = self.grid.surface().bounds();
        let edges =
            [own.south, own.north].map(|y| self.parent.to_map(self.to_parent(DVec2::Y * y)).y);
        if let Surface::Sphere { radius, .. } = self.parent {
            let crs = Crs::Azimuthal { centre: self.centre, radius };
            return Placement { latitudes: Some(edges), ..Placement::new(crs, own) };
        }
        let whole = self.parent.bounds();
        let latitudes = parent.latitudes.map(|[south, north]| {
            edges.map(|y| south + (north - south) * (y - whole.south) / whole.size().y)
        });
        let placed = own.map(|corner| parent.place(&self.parent, corner + self.centre));
        Placement { latitudes, ..Placement::new(parent.crs.clone(), placed) }
    }

    /// The parent's climate over the window, with its winds turned to the window's own north.
    pub fn climate(&self, parent: &Climate) -> Climate {
        let (from, extent) = (parent.grid(), self.grid.surface().bounds().size());
        let spacing = (from.spacing() / 4.0)
            .min(extent.min_element() / 8.0)
            .max(extent.max_element() / 100.0);
        let grid = Grid::new(self.grid.with_spacing(spacing));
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
        let Surface::Sphere { radius, .. } = self.parent else {
            return self.parent.point_at(self.centre + map);
        };
        let ([up, east, north], way) = (self.axes, map.normalize_or_zero());
        let arc = DVec2::from_angle(map.length() / radius);
        (up * arc.x + (east * way.x + north * way.y) * arc.y) * radius
    }

    /// The inverse of [`Self::to_parent`].
    pub fn to_map(&self, point: DVec3) -> DVec2 {
        let Surface::Sphere { radius, .. } = self.parent else {
            let (away, turn) =
                (self.parent.to_map(point) - self.centre, self.parent.bounds().size().x);
            return away
                - DVec2::X
                    * if self.parent.wraps() { turn * (away.x / turn).round() } else { 0.0 };
        };
        let [up, east, north] = self.axes.map(|axis| axis.dot(point));
        let aside = DVec2::new(east, north);
        aside.normalize_or(DVec2::X) * radius * libm::atan2(aside.length(), up)
    }
}
