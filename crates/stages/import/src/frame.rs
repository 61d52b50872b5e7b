//! Where a raster lies, and the grid that suits it.

use hexterra_geo::{Crs, EARTH_RADIUS, Graticule, Pixels, Placement, Raster};
use hexterra_grid::{Bounds, DVec2, DVec3, GridSpec, ROW_PITCH, Rotation, Surface, parallel};

use crate::params::{Params, Role};

/// In metres.
const USUAL_PIXEL: f64 = 30.0;
const DRAWN_MAP_WIDTH: f64 = 4e6;
const DRAWN_GLOBE_SPACING: f64 = 32_186.88;
const WHOLE_GLOBE: Bounds = Bounds { west: -180.0, south: -90.0, east: 180.0, north: 90.0 };
/// A file that goes all the way round is a globe if it spans this much latitude. SRTM's spans 116.
const LEAST_GLOBE_DEGREES: f64 = 90.0;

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
        let georeference = raster.georeference.as_ref();
        let graticule = georeference.and_then(|given| given.graticule);
        let Graticule { bounds: degrees, radius } = graticule
            .unwrap_or(Graticule { bounds: drawn_globe(raster.size), radius: EARTH_RADIUS });
        let pixels = counts(raster.size);
        let is_drawn = params.role != Role::Elevation;
        let is_globe = params.globe.unwrap_or(match georeference {
            Some(_) => {
                graticule.is_some()
                    && goes_round(&degrees, pixels)
                    && degrees.size().y >= LEAST_GLOBE_DEGREES
            }
            None => {
                params.pixel.is_none() && (degrees != WHOLE_GLOBE || pixels.x == 2.0 * pixels.y)
            }
        });

        let usual = if is_drawn { DRAWN_MAP_WIDTH / pixels.max_element() } else { USUAL_PIXEL };
        let grid = if is_globe {
            let as_fine =
                radius.to_radians() * degrees.size().y.max(LEAST_GLOBE_DEGREES) / pixels.y;
            GridSpec::globe(
                radius,
                if is_drawn { DRAWN_GLOBE_SPACING } else { as_fine }.min(radius / 4.0),
            )
        } else {
            let given = params.pixel.map(|side| side.metres * pixels);
            flat_grid(
                given.or(georeference.map(|given| given.extent)).unwrap_or(usual * pixels),
                pixels,
            )
        };
        let assumption = match (georeference, is_globe) {
            (None, true) if params.globe.is_none() => {
                Some("the file is twice as wide as high, so it is taken as a whole globe; set `globe = false` if not".into())
            }
            (None, false) if params.pixel.is_none() => {
                Some(format!("the file does not say how large it is, so a pixel is {usual:.0} m; set `pixel`"))
            }
            _ => None,
        };
        Self { raster, grid, degrees, assumption }
    }

    /// Where `grid` lies once the raster is laid over it, with the voids of any `heights`.
    pub fn placement(&self, grid: &GridSpec, heights: Option<&Pixels>) -> Option<Placement> {
        let surface = grid.surface();
        let size = self.raster.size;
        let mut placement = match (&self.raster.georeference, surface) {
            (_, Surface::Sphere { .. }) => {
                return heights.map(|pixels| self.on_globe(grid, pixels));
            }
            (Some(given), _) => Placement {
                latitudes: given.latitudes,
                ..Placement::new(given.crs.clone(), given.bounds)
            },
            (None, _) => {
                let whole = surface.bounds();
                let north = whole.east * size[1] as f64 / size[0] as f64;
                Placement::new(Crs::Metres, Bounds { south: -north, north, ..whole })
            }
        };
        placement.pixels = Some(size);
        Some(match heights {
            Some(pixels) => with_voids(
                placement,
                pixels,
                pixels.values.iter().map(|value| value.is_nan()).collect(),
            ),
            None => placement,
        })
    }

    /// The voids of a globe cover all of it, as it lies after any rotation.
    fn on_globe(&self, grid: &GridSpec, pixels: &Pixels) -> Placement {
        let surface = grid.surface();
        let own = counts(self.raster.size);
        let mut whole = WHOLE_GLOBE.size() * own / self.degrees.size();
        if !goes_round(&self.degrees, own) {
            whole = whole.min(2.0 * WHOLE_GLOBE.size() * surface.map_scale(0.0) / grid.spacing());
        }
        let [width, height] = whole.to_array().map(|side| (side.round() as usize).max(1));
        let overlay = self.over(grid);
        let is_void = |pixel: usize| {
            let share = (counts([pixel % width, pixel / width]) + 0.5) / counts([width, height]);
            let point =
                surface.point_at(DVec2::new(share.x - 0.5, 0.5 - share.y) * WHOLE_GLOBE.size());
            let place = overlay.footprint(point).0;
            place.min_element() < 0.0
                || place.cmpgt(own).any()
                || pixels.values[self.nearest(place)].is_nan()
        };
        let is_whole = self.degrees.size().cmpge(WHOLE_GLOBE.size() - 1e-6).all()
            && !pixels.values.iter().any(|value| value.is_nan());
        let voids = if is_whole { Vec::new() } else { parallel::tabulate(width * height, is_void) };
        with_voids(
            Placement { pixels: Some([width, height]), ..Placement::usual(&surface) },
            pixels,
            voids,
        )
    }

    /// How it lies on `grid`.
    pub fn over(&self, grid: &GridSpec) -> Overlay {
        // The file is fixed to the cells, so that it turns with them.
        let surface = grid.rotated(Rotation::default()).surface();
        let is_globe = matches!(surface, Surface::Sphere { .. });
        let covered = if is_globe { self.degrees } else { surface.bounds() };
        let pixels = counts(self.raster.size);
        let columns = pixels.x * surface.bounds().size().x / covered.size().x;
        let joins = surface.wraps() && columns < pixels.x + 0.01;
        let period = joins.then(|| (columns.round() as usize).max(1));
        Overlay { surface, covered, pixels, spacing: grid.spacing(), period }
    }

    /// The index of the pixel at these pixel coordinates, or of the closest.
    pub fn nearest(&self, place: DVec2) -> usize {
        let [width, height] = self.raster.size;
        (place.y as usize).min(height - 1) * width + (place.x as usize).min(width - 1)
    }
}

/// A raster on one grid.
pub struct Overlay {
    surface: Surface,
    covered: Bounds,
    pixels: DVec2,
    spacing: f64,
    /// The columns after which it repeats, if its east edge joins its west edge.
    pub period: Option<usize>,
}

impl Overlay {
    /// The pixel coordinates of `point`, and the extent there of a hex, in pixels.
    pub fn footprint(&self, point: DVec3) -> (DVec2, DVec2) {
        let Self { surface, covered, pixels, .. } = self;
        let mut map = surface.to_map(point);
        if surface.wraps() {
            map.x = covered.west + (map.x - covered.west).rem_euclid(surface.bounds().size().x);
        }
        let raster = Bounds { west: 0.0, east: pixels.x, south: pixels.y, north: 0.0 };
        let hex =
            DVec2::new(1.0, ROW_PITCH) * self.spacing / surface.map_scale(map.y) / covered.size();
        // To a millionth of a pixel, so that where a file starts its longitudes changes no bit.
        let centre = (covered.carry(map, &raster) * 1_048_576.0).round() / 1_048_576.0;
        (centre, hex.min(DVec2::ONE) * pixels)
    }
}

fn counts(size: [usize; 2]) -> DVec2 {
    DVec2::new(size[0] as f64, size[1] as f64)
}

fn goes_round(degrees: &Bounds, pixels: DVec2) -> bool {
    degrees.size().x * (1.0 + 1.5 / pixels.x) >= 360.0
}

/// What a picture covers if it is a globe. One of 2n + 1 by n + 1 has its edge pixels on the edges.
fn drawn_globe([width, height]: [usize; 2]) -> Bounds {
    let has_both_edges = height > 2 && width == 2 * height - 1;
    let margin = if has_both_edges { 90.0 / (height - 1) as f64 } else { 0.0 };
    WHOLE_GLOBE.map(|corner| corner + corner.signum() * margin)
}

/// As fine as the shorter side of a pixel.
fn flat_grid(extent: DVec2, pixels: DVec2) -> GridSpec {
    let count = |cells: f64| ((cells - 1e-6).ceil() as u32).max(GridSpec::MIN_SIDE);
    let columns = count(extent.x / (extent / pixels).min_element());
    let spacing = extent.x / f64::from(columns);
    GridSpec::flat(columns, count(extent.y / spacing / ROW_PITCH), spacing)
}

fn with_voids(placement: Placement, pixels: &Pixels, voids: Vec<bool>) -> Placement {
    match voids.contains(&true) {
        true => Placement { nodata: pixels.nodata.or(Some(f64::NAN)), voids, ..placement },
        false => Placement { nodata: pixels.nodata, ..placement },
    }
}
