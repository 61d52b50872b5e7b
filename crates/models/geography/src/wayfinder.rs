//! Lays points and lines on the hexes of a flat map, and keeps those that must be dry out of the water.

use std::collections::{BTreeMap, VecDeque};

use hexterra_grid::{DVec2, Grid};

/// A line is looked at this many times in each hex.
const STEPS: f64 = 4.0;
/// A way round water is at most this many hexes long.
const LONGEST_DETOUR: usize = 7;

/// See the module's header.
pub struct Wayfinder<'a> {
    grid: &'a Grid,
    is_dry: Vec<bool>,
}

impl<'a> Wayfinder<'a> {
    /// `is_dry` is by cell.
    pub fn new(grid: &'a Grid, is_dry: Vec<bool>) -> Self {
        Self { grid, is_dry }
    }

    /// The hex at `place`, if that is on the map.
    pub fn hex(&self, place: DVec2) -> Option<usize> {
        let point = place.extend(0.0);
        let is_near = self.grid.surface().distance_to_edge(point) > -self.grid.spacing();
        let cell = is_near.then(|| self.grid.locate(point).nearest())?;
        // No point of a hex is further from its centre.
        (self.grid.position(cell).distance(point) <= self.grid.spacing() / 3.0_f64.sqrt())
            .then_some(cell)
    }

    /// That, or its nearest neighbour that is dry.
    pub fn dry_hex(&self, place: DVec2) -> Option<usize> {
        let own = self.hex(place)?;
        let offset = |cell: usize| self.grid.position(cell).truncate().distance_squared(place);
        let dry = self.grid.neighbours(own).chain([own]).filter(|&cell| self.is_dry[cell]);
        dry.min_by(|&a, &b| offset(a).total_cmp(&offset(b)))
    }

    /// The hexes of each stretch of `line` that is on the map, each beside the last.
    pub fn stretches(&self, line: &[DVec2]) -> Vec<Vec<usize>> {
        self.along(line, |place| self.hex(place), |_| true)
    }

    /// The same on dry hexes.
    pub fn dry_stretches(&self, line: &[DVec2]) -> Vec<Vec<usize>> {
        self.along(line, |place| self.dry_hex(place), |cell| self.is_dry[cell])
    }

    fn along(
        &self,
        line: &[DVec2],
        hex: impl Fn(DVec2) -> Option<usize>,
        is_open: impl Fn(usize) -> bool,
    ) -> Vec<Vec<usize>> {
        let reach = self.grid.surface().bounds().size().length();
        let legs = line.windows(2).filter(|two| two[0].length() < reach + two[0].distance(two[1]));
        let places = legs.flat_map(|two| {
            let count = (STEPS * two[0].distance(two[1]) / self.grid.spacing()).ceil().max(1.0);
            (0..=count as usize).map(move |step| two[0].lerp(two[1], step as f64 / count))
        });
        let mut stretches: Vec<Vec<usize>> = Vec::new();
        let mut cells: Vec<usize> = Vec::new();
        for next in places.filter_map(hex) {
            let way = cells.last().and_then(|&last| self.way(last, next, &is_open));
            if way.is_none() {
                stretches.push(std::mem::take(&mut cells));
            }
            for cell in way.unwrap_or(vec![next]) {
                // A hex that it only grazes is left out.
                while cells.len() > 1
                    && self
                        .grid
                        .neighbours(cell)
                        .chain([cell])
                        .any(|other| other == cells[cells.len() - 2])
                {
                    cells.pop();
                }
                cells.extend((cells.last() != Some(&cell)).then_some(cell));
            }
        }
        stretches.push(cells);
        stretches.retain(|cells| cells.len() > 1);
        stretches
    }

    /// The fewest open hexes after `from`, up to `to`. It does not follow the map's edge, where a line has left it and come back.
    fn way(&self, from: usize, to: usize, is_open: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
        let longest =
            if self.grid.on_edge(from) && self.grid.on_edge(to) { 1 } else { LONGEST_DETOUR };
        let mut onward = BTreeMap::from([(to, None)]);
        let mut unseen = VecDeque::from([(to, 0)]);
        while !onward.contains_key(&from) {
            let (cell, steps) = unseen.pop_front().filter(|next| next.1 < longest)?;
            for other in self.grid.neighbours(cell).filter(|&other| is_open(other)) {
                onward.entry(other).or_insert_with(|| {
                    unseen.push_back((other, steps + 1));
                    Some(cell)
                });
            }
        }
        Some(std::iter::successors(onward[&from], |cell| onward[cell]).collect())
    }
}
