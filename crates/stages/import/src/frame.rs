//! Where a raster lies, and the grid that suits it.

use hexterra_geo::{Crs, EARTH_RADIUS, Placement, Raster};
use hexterra_grid::{Bounds, DVec2, GridSpec, ROW_PITCH, Surface};

use crate::{Params, Role};

/// In metres.
const USUAL_PIXEL: f64 = 30.0;
const DRAWN_MAP_WIDTH: f64 = 4e6;
const DRAWN_GLOBE_SPACING: f64 = 32_186.88;
const WHOLE_GLOBE: Bounds = Bounds { west: -180.0, south: -90.0, east: 180.0, north: 90.0 };

pub struct Frame<'a> {
    pub raster: &'a Raster,
    /// The grid that suits it.
    pub grid: GridSpec,
    /// What it covers of a globe.
    degrees: Bounds,
    pub assumption: Option<String>,
}

impl<'a> Frame<'a> {
    pub fn new(raster: &'a Raster, params: &Params) -> Self {
        let pixels = DVec2::new(raster.size[0] as f64, raster.size[1] as f64);
        let georeference = raster.georeference.as_ref();
        let degrees =
            georeference.filter(|given| given.metres_per_unit.is_none()).map(|given| given.bounds);
        let drawn = params.role != Role::Elevation;
        let globe = params.globe.unwrap_or(match (georeference, degrees) {
            (_, Some(bounds)) => {
                (bounds.size() * (1.0 + 1.5 / pixels)).cmpge(DVec2::new(360.0, 180.0)).all()
            }
            (Some(_), None) => false,
            (None, _) => params.pixel.is_none() && raster.size[0] == 2 * raster.size[1],
        });

        let usual = if drawn { DRAWN_MAP_WIDTH / pixels.max_element() } else { USUAL_PIXEL };
        let pixel = match (params.pixel, georeference) {
            (Some(side), _) => DVec2::splat(side.metres),
            (None, Some(given)) => {
                let latitude = (given.bounds.south + given.bounds.north) / 2.0;
                let per_degree = DVec2::new(libm::cos(latitude.to_radians()).abs(), 1.0)
                    * EARTH_RADIUS.to_radians();
                given.bounds.size() / pixels
                    * given.metres_per_unit.map_or(per_degree, DVec2::splat)
            }
            (None, None) => DVec2::splat(usual),
        };
        let grid = if globe {
            let as_fine = EARTH_RADIUS * std::f64::consts::PI / pixels.y;
            GridSpec::globe(
                EARTH_RADIUS,
                if drawn { DRAWN_GLOBE_SPACING } else { as_fine.min(EARTH_RADIUS / 4.0) },
            )
        } else {
            let extent = pixel * pixels;
            let count = |cells: f64| ((cells - 1e-6).ceil() as u32).max(GridSpec::MIN_SIDE);
            let columns = count(extent.x / pixel.min_element());
            let spacing = extent.x / f64::from(columns);
            GridSpec::flat(columns, count(extent.y / spacing / ROW_PITCH), spacing)
        };
        let assumption = match (georeference, globe) {
            (None, true) if params.globe.is_none() => {
                Some("the file is twice as wide as high, so it is taken as a whole globe; set `globe = false` if not".into())
            }
            (None, false) if params.pixel.is_none() => {
                Some(format!("the file does not say how large it is, so a pixel is {usual:.0} m; set `pixel`"))
            }
            _ => None,
        };
        Self { raster, grid, degrees: degrees.unwrap_or(WHOLE_GLOBE), assumption }
    }

    /// Where a flat `grid` lies once the raster is stretched over it.
    pub fn placement(&self, grid: &GridSpec, with_voids: bool) -> Option<Placement> {
        let (raster, surface) = (self.raster, grid.surface());
        let mut placement = match (&raster.georeference, surface) {
            (_, Surface::Sphere { .. }) => return None,
            (Some(given), _) => Placement::new(given.crs.clone(), given.bounds),
            (None, _) => {
                let whole = surface.bounds();
                let north = whole.east * raster.size[1] as f64 / raster.size[0] as f64;
                Placement::new(Crs::Metres, Bounds { south: -north, north, ..whole })
            }
        };
        placement.pixels = Some(raster.size);
        if with_voids {
            placement.nodata = raster.nodata;
            if raster.has_voids() {
                placement.voids = raster.values.iter().map(|value| value.is_nan()).collect();
            }
        }
        Some(placement)
    }

    /// The pixel coordinates of a place on the map, and the extent there of a hex, in pixels.
    pub fn footprint(&self, surface: &Surface, mut map: DVec2, spacing: f64) -> (DVec2, DVec2) {
        let covered =
            if let Surface::Sphere { .. } = surface { self.degrees } else { surface.bounds() };
        if surface.wraps() {
            map.x = covered.west + (map.x - covered.west).rem_euclid(surface.bounds().size().x);
        }
        let [width, height] = self.raster.size.map(|side| side as f64);
        let pixels = Bounds { west: 0.0, east: width, south: height, north: 0.0 };
        let hex = DVec2::new(1.0, ROW_PITCH) * spacing / surface.map_scale(map.y) / covered.size();
        // To a millionth of a pixel, so that where a file starts its longitudes changes no bit.
        let centre = (covered.carry(map, &pixels) * 1_048_576.0).round() / 1_048_576.0;
        (centre, hex.min(DVec2::ONE) * DVec2::new(width, height))
    }

    /// Whether the raster's east edge joins its west edge on `surface`.
    pub fn wraps(&self, surface: &Surface) -> bool {
        match surface {
            Surface::Sphere { .. } => (self.degrees.size().x - 360.0).abs() < 1e-3,
            _ => surface.wraps(),
        }
    }
}
