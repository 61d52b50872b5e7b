//! The rivers of the hexes, as the channels that the coarsest tiles start from.

use glam::{DVec3, Vec3};
use hexterra_grid::{NONE, Smooth};
use hexterra_kernels::hash;

use crate::channel::{Channel, End};
use crate::country::{Country, NO_LAKE};
use crate::rain::{Role, Source};

/// A hex that drains fewer hexes than this is left to grow its own streams.
const LEAST_HEXES: f32 = 1.5;

/// A river passes through a box this many spacings wide about its hex's centre.
const JITTER: f64 = 0.75;

pub struct Trunks<'a> {
    country: &'a Country,
    smooth: Smooth<'a>,
    key: u64,
}

impl<'a> Trunks<'a> {
    pub fn new(country: &'a Country) -> Self {
        Self { country, smooth: country.smooth(), key: country.controls.key("trunks") }
    }

    /// Adds the channels that leave `hex`.
    pub fn leaving(&self, hex: usize, channels: &mut Vec<Channel>) {
        let Country { grid, drainage, heights, beds, lake_levels, .. } = self.country;
        let is_source = drainage.areas[hex] * 1e6 < LEAST_HEXES * grid.area(hex);
        let to = self.receiver(hex);
        let is_in_lake = lake_levels[hex] != NO_LAKE && self.water(to.unwrap_or(hex)).is_some();
        if heights[hex] <= 0.0 || is_in_lake || (is_source && to.is_some()) {
            return;
        }
        let mut add = |from: End, to: End, part: u64| {
            let id = hash::mix(self.key, 2 * hex as u64 + part);
            let source = Source { hex: hex as u32, role: Role::River };
            channels.push(Channel { from, to, area: drainage.areas[hex], width: 0.0, source, id });
        };
        let from = End { point: self.vertex(hex), heading: self.heading(hex), bed: beds[hex] };
        let Some(to) = to else { return add(from, self.way_out(from), 0) };
        let point = self.vertex(to);
        let straight = (point - from.point).as_vec3().normalize_or_zero();
        if let Some(level) = self.water(to) {
            let bed = if level == 0.0 { self.country.mouths[hex] } else { level };
            let shore = self.shore(from.point, point, level);
            let shore = End { point: shore, heading: straight, bed: bed.min(from.bed) };
            add(from, shore, 0);
            // It goes on under water, in case the finer coast lies further out.
            return add(shore, End { point, heading: straight, bed: shore.bed - 0.5 }, 1);
        }
        let heading = if self.main_donor(to) == Some(hex) { self.heading(to) } else { straight };
        add(from, End { point, heading, bed: beds[to].min(from.bed) }, 0);
    }

    fn receiver(&self, hex: usize) -> Option<usize> {
        let to = self.country.drainage.receivers[hex];
        (to != NONE).then_some(to as usize)
    }

    fn main_donor(&self, hex: usize) -> Option<usize> {
        let areas = &self.country.drainage.areas;
        let neighbours = self.country.grid.neighbours(hex);
        let donors = neighbours.filter(|&other| self.receiver(other) == Some(hex));
        donors.max_by(|&a, &b| areas[a].total_cmp(&areas[b]))
    }

    /// The level of the sea or lake that covers `hex`.
    fn water(&self, hex: usize) -> Option<f32> {
        let lake = Some(self.country.lake_levels[hex]).filter(|&level| level != NO_LAKE);
        lake.or((self.country.heights[hex] <= 0.0).then_some(0.0))
    }

    /// Where a hex's river passes: off its centre, so that the lattice does not show, but not where
    /// the ground is much higher or lower.
    fn vertex(&self, hex: usize) -> DVec3 {
        let Country { grid, depths, beds, lake_levels, .. } = self.country;
        let centre = grid.position(hex);
        if grid.neighbours(hex).any(|other| lake_levels[other] != NO_LAKE)
            || self.water(hex).is_some()
        {
            return centre;
        }
        let draw = |axis: u64| f64::from(hash::unit(!self.key, 3 * hex as u64 + axis)) - 0.5;
        let aside = grid.surface().level(centre, DVec3::new(draw(0), draw(1), draw(2)));
        let own = self.smooth.at(centre);
        let least = beds[hex] + 0.3 * (own - beds[hex]);
        let tries = [1.0, -1.0, 0.5, -0.5, 0.25, -0.25].into_iter();
        let mut points = tries
            .map(|share| grid.surface().settle(centre + aside * share * JITTER * grid.spacing()));
        let suits =
            |point: &DVec3| (least.max(0.0)..own + depths[hex]).contains(&self.smooth.at(*point));
        points.find(suits).unwrap_or(centre)
    }

    fn heading(&self, hex: usize) -> Vec3 {
        let [from, to] =
            [self.main_donor(hex), self.receiver(hex)].map(|other| other.unwrap_or(hex));
        (self.vertex(to) - self.vertex(from)).as_vec3().normalize_or_zero()
    }

    /// A river that ends at a flat map's edge runs on past it. Any other ends in its hollow.
    fn way_out(&self, from: End) -> End {
        let grid = &self.country.grid;
        let (east, north) = grid.surface().compass(from.point);
        let beyond =
            [east, north, -east, -north].map(|way| from.point + way * 1.5 * grid.spacing());
        let out = beyond.into_iter().find(|&point| self.country.is_beyond(point));
        out.map_or(from, |point| End { point: grid.surface().settle(point), ..from })
    }

    /// Where the smooth surface sinks to `level`, on the way from `land` to `water`.
    fn shore(&self, land: DVec3, water: DVec3, level: f32) -> DVec3 {
        let along = |step: u32| {
            self.country.grid.surface().settle(land.lerp(water, f64::from(step) / 16.0))
        };
        along((1..15).find(|&step| self.smooth.at(along(step)) <= level).unwrap_or(15))
    }
}
