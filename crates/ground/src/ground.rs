//! The ground of one world, as its users read it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;
use hexterra_grid::{Grid, parallel};
use hexterra_stage::{Input, LayerInfo, Layers};
use hexterra_tectonics::{FAULT_DISTANCE, RUGGEDNESS};
use hexterra_terrain::{ALLUVIUM, ELEVATION, FINE_RELIEF, GLACIATION};
use hexterra_water::{DISCHARGE, DRAINAGE_AREA, LAKE_DEPTH, RECEIVER};

use crate::channel::Channel;
use crate::chart::Chart;
use crate::controls::Controls;
use crate::country::Country;
use crate::faces::Faces;
use crate::hexes::{Drainage, Hexes, LAYERS_READ};
use crate::imported;
use crate::lakes::Lakes;
use crate::parent::{Cutting, DETAIL, PARENT_GROUND, Parent};
use crate::plot::SMALLEST_VALLEY_CELL;
use crate::pyramid::{Pyramid, Tiles};
use crate::reach::{Least, Reach};
use crate::refine::{OVERHANG, Refiner};
use crate::tile::{FADE, Mosaic, Spot, each_once};
use crate::trunks::Trunks;

/// Points that one task reads.
const POINTS_PER_TASK: usize = 4096;
/// Pixels of this many hexes have nothing between the hexes to show.
pub const COARSEST_PIXEL: f64 = 0.7;
/// No level has cells finer than this many metres, unless it is the first.
const FINEST_CELL: f64 = 2.0;
/// Tiles are looked for once in this many cells along a row of points.
const SEARCH_STEP: f64 = 4.0;

/// It makes what it is asked for, and may be read from several threads.
pub struct Ground {
    pyramid: Pyramid,
    /// Where the world lies on the pyramid's, if it is a region of that.
    cutting: Option<Cutting>,
}

/// The ground about some points, at one level.
pub struct Survey<'a> {
    ground: &'a Ground,
    pixel: f64,
    /// On the pyramid's world.
    points: Arc<Vec<DVec3>>,
}

impl Ground {
    /// The layers that it grows from, of which it needs only the first.
    pub fn layers() -> impl Iterator<Item = &'static LayerInfo> {
        LAYERS_READ.iter().copied().chain([&DETAIL.info, &PARENT_GROUND.info, &FINE_RELIEF.info])
    }

    /// The same, as the inputs of a stage.
    pub fn inputs() -> Vec<Input> {
        let optional = [
            RECEIVER.optional(),
            DRAINAGE_AREA.optional(),
            DISCHARGE.optional(),
            LAKE_DEPTH.optional(),
            RUGGEDNESS.optional(),
            FAULT_DISTANCE.optional(),
            ALLUVIUM.optional(),
            GLACIATION.optional(),
            DETAIL.optional(),
            PARENT_GROUND.optional(),
            FINE_RELIEF.optional(),
        ];
        [ELEVATION.required()].into_iter().chain(optional).collect()
    }

    /// `None` unless `layers` have `elevation`. A region has its parent's ground until its heights change.
    pub fn new(grid: Arc<Grid>, layers: &Layers) -> Option<Self> {
        if let Some(parent) = Parent::among(layers) {
            return Self::cut_from(&parent);
        }
        let controls = DETAIL.among(layers).copied().unwrap_or_default();
        match imported::finer(&grid, layers) {
            Some((grid, layers)) => Self::grown(Arc::new(grid), &layers, controls, None),
            None => Self::grown(grid, layers, controls, None),
        }
    }

    /// That of a region.
    pub fn cut_from(parent: &Parent) -> Option<Self> {
        let chart = Chart::about(&parent.grid.surface(), parent.centre);
        let cutting = Cutting { chart, middle: parent.middle };
        Self::grown(
            Arc::new(Grid::new(parent.grid)),
            &parent.layers,
            parent.controls,
            Some(cutting),
        )
    }

    fn grown(
        grid: Arc<Grid>,
        layers: &Layers,
        controls: Controls,
        cutting: Option<Cutting>,
    ) -> Option<Self> {
        let country = Country::new(grid, &Hexes::among(layers)?, controls);
        Some(Self { pyramid: Pyramid::new(Refiner::new(country)), cutting })
    }

    /// Those that it holds, for a later world to go on with.
    pub fn tiles(&self) -> Tiles {
        self.pyramid.tiles()
    }

    /// The same ground, which makes none of the `earlier` tiles again unless it has to.
    pub fn after(self, earlier: Tiles) -> Self {
        Self { pyramid: self.pyramid.after(earlier), ..self }
    }

    /// For `points`, which should lie together in rows, about `pixel` metres apart.
    pub fn survey(&self, pixel: f64, points: impl Into<Arc<Vec<DVec3>>>) -> Survey<'_> {
        let mut points = points.into();
        if let Some(cutting) = self.cutting {
            let carried = |indices: Range<usize>| cutting.to_parent(&points[indices]);
            points = parallel::from_parts(points.len(), POINTS_PER_TASK, carried).into();
        }
        Survey { ground: self, pixel, points }
    }

    fn country(&self) -> &Country {
        &self.pyramid.refiner.country
    }

    /// The coarsest whose cells are about as fine as `pixel`.
    fn level(&self, pixel: f64) -> Option<Faces> {
        let grid = &self.country().grid;
        // Below the smallest valleys the ground is smooth, and cells may be larger than pixels.
        let widest = (1.02 * pixel)
            .max((1.5 * pixel).min(SMALLEST_VALLEY_CELL.into()))
            .max(2.0 * FINEST_CELL);
        let mut levels =
            (self.pyramid.refiner.first..).map(|level| Faces::new(grid.surface(), level));
        levels
            .find(|faces| faces.cell() <= widest)
            .filter(|_| pixel < COARSEST_PIXEL * grid.spacing())
    }
}

impl Survey<'_> {
    /// Makes the tiles within so many `cells` of the points. With none, it is the hexes that are read.
    fn mosaic(&self, cells: f64) -> Option<Mosaic> {
        let faces = self.ground.level(self.pixel)?;
        let step = SEARCH_STEP * faces.cell();
        let needs = parallel::map(self.points.chunks(POINTS_PER_TASK), |points| {
            let mut addresses = BTreeSet::new();
            let mut last = DVec3::INFINITY;
            for &point in points {
                if point.distance_squared(last) > step * step {
                    faces.tiles_near(point, cells + 2.0 * SEARCH_STEP, &mut addresses);
                    last = point;
                }
            }
            addresses
        });
        Some(self.ground.pyramid.mosaic(faces, needs.into_iter().flatten().collect()))
    }

    /// The ground at each point.
    pub fn spots(&self) -> Vec<Spot> {
        let country = self.ground.country();
        let Some(mosaic) = self.mosaic(FADE) else {
            return parallel::tabulate(self.points.len(), |i| country.spot(self.points[i]));
        };
        let bounded = |found: Spot| Spot {
            height: found.height.min(country.ceiling),
            sediment: found.sediment.clamp(0.0, 1.0),
            ..found
        };
        parallel::from_parts(self.points.len(), POINTS_PER_TASK, |indices| {
            let found = mosaic.read(&self.points[indices], self.pixel / mosaic.faces.cell());
            found.into_iter().map(Spot::of).map(bounded)
        })
    }

    /// For each point, the level of the lake that covers it if the ground there is lower.
    pub fn lake_levels(&self) -> Vec<Option<f32>> {
        let Refiner { country, lakes, .. } = &self.ground.pyramid.refiner;
        let step = 0.5 * country.grid.spacing();
        let mut levels = vec![None; self.points.len()];
        parallel::in_parts(&mut levels, POINTS_PER_TASK, |first, levels| {
            let mut last = DVec3::INFINITY;
            let mut are_near = false;
            let is_near = |&(_, point): &(_, DVec3)| {
                if point.distance_squared(last) > step * step {
                    (last, are_near) = (point, Lakes::are_near(country, point));
                }
                are_near
            };
            let all = levels.iter_mut().zip(self.points[first..].iter().copied());
            let (levels, points): (Vec<_>, Vec<_>) = all.filter(is_near).unzip();
            for (level, basin) in levels.into_iter().zip(lakes.at_each(country, &points)) {
                *level = basin.level();
            }
        });
        levels
    }

    /// Those that are no smaller than `least`, among all that come within a few pixels of the points, and maybe others.
    pub fn reaches(&self, least: Least) -> Vec<Reach> {
        let country = self.ground.country();
        let passes = |area: f32, discharge: f32| area >= least.area && discharge >= least.discharge;
        let channels = match self.mosaic(OVERHANG) {
            Some(mosaic) => {
                let is_large =
                    |channel: &Channel| passes(channel.area, country.reach(channel).discharge);
                each_once(mosaic.channels_where(is_large))
            }
            None => {
                let Drainage { areas, discharge, .. } = &country.drainage;
                let trunks = Trunks::new(country);
                let mut channels = Vec::new();
                for hex in country.grid.cells_where(|hex| passes(areas[hex], discharge[hex])) {
                    trunks.leaving(hex, &mut channels);
                }
                channels
            }
        };
        let mut reaches = Vec::from_iter(channels.iter().map(|channel| country.reach(channel)));
        if let Some(cutting) = self.ground.cutting {
            for end in reaches.iter_mut().flat_map(|reach| [&mut reach.from, &mut reach.to]) {
                end.point = cutting.to_region(end.point);
            }
        }
        reaches
    }
}
