//! One droplet on every land cell, all running over the same frozen surface.
//!
//! A droplet steps to a lower neighbour with a chance in proportion to the slope. On average that
//! is straight down the true gradient, whereas the steepest of six would draw the lattice.
//!
//! Paths do not depend on loads, so they are walked twice: first to count each cell's visitors, then
//! to move rock, each visitor taking no more than its share of what the cell can lose or gain. A
//! crowded valley can then neither dig a pit nor build a dam. Rock moves in whole units, whose sums
//! are exact and the same in any order.

use hexterra_grid::Grid;

use crate::flock::{Cargo, Flock, Rain, UNITS_PER_FALL};
use crate::hillslope::{self, Hillslope, Way};
use crate::tally::{Band, Tally};

/// What a shower did. Amounts are in cubic metres.
#[derive(Debug, Default)]
pub struct Budget {
    /// From all cells.
    pub eroded: f64,
    /// On all cells.
    pub deposited: f64,
    /// To the sea, over an edge, or still carried when a droplet's life ended.
    pub lost: f64,
    /// The cells that all droplets visited.
    pub steps: u64,
}

/// The working memory of one cycle's showers, during which no cell turns from land to sea.
pub struct Showers<'a> {
    /// Whether the land's mean slope is rounded, so that a small change in one place changes no other.
    pub is_steady: bool,
    grid: &'a Grid,
    rain: &'a Rain,
    ways: Vec<Way>,
    hillslopes: Vec<Hillslope>,
    tally: Tally,
    land_area: f64,
}

impl<'a> Showers<'a> {
    /// For the coasts of `heights`.
    pub fn new(grid: &'a Grid, heights: &[f32], rain: &'a Rain) -> Self {
        let land_area = grid.area_where(|cell| heights[cell] > 0.0);
        Self {
            is_steady: false,
            grid,
            rain,
            ways: grid.map(|_| Way::default()),
            hillslopes: grid.map(|_| Hillslope::default()),
            tally: Tally::new(grid),
            land_area,
        }
    }

    /// One shower, whose luck follows from `key`.
    pub fn fall(&mut self, heights: &mut [f32], key: u64) -> Budget {
        let Self { is_steady, grid, rain, ways, hillslopes, tally, land_area } = self;
        hillslope::survey(grid, heights, ways, hillslopes);
        let on_land =
            |cell: usize| if heights[cell] > 0.0 { hillslopes[cell].slope.into() } else { 0.0 };
        let mut mean_slope = grid.integrate(on_land) / *land_area;
        if *is_steady {
            mean_slope = libm::exp2(libm::log2(mean_slope).round());
        }
        let unit = mean_slope * grid.spacing() * grid.surface().area()
            / grid.cells() as f64
            / f64::from(UNITS_PER_FALL);
        if unit.is_nan() || unit <= 0.0 {
            return Budget::default();
        }

        let paths = Paths { grid, heights, ways, hillslopes, rain, key };
        let steps = tally.fill(|band| paths.count_visitors(band)).iter().sum();
        tally.drain(hillslopes, |_, hillslope, visitors| {
            let share = 1.0 / (visitors as f32 * unit as f32);
            (hillslope.can_lose, hillslope.can_gain) =
                (hillslope.can_lose * share, hillslope.can_gain * share);
        });
        let paths = Paths { grid, heights, ways, hillslopes, rain, key };
        let moved = tally.fill(|band| paths.move_rock(band, (1.0 / mean_slope) as f32));
        tally.drain(heights, |cell, height, change| {
            *height += (change as f64 * unit / f64::from(grid.area(cell))) as f32;
        });
        let (eroded, lost) =
            moved.iter().fold((0, 0), |all, band| (all.0 + band.0, all.1 + band.1));
        let [eroded, deposited, lost] =
            [eroded, eroded - lost, lost].map(|units| units as f64 * unit);
        Budget { eroded, deposited, lost, steps }
    }
}

/// The paths of one shower, which are the same on every walk.
struct Paths<'a> {
    grid: &'a Grid,
    heights: &'a [f32],
    ways: &'a [Way],
    hillslopes: &'a [Hillslope],
    rain: &'a Rain,
    key: u64,
}

impl Paths<'_> {
    fn flocks<'a>(&'a self, band: &Band<'_>) -> impl Iterator<Item = Flock> + use<'a> {
        let heights = self.heights;
        let key = self.key;
        let mut sources = band.cells().filter(move |&cell| heights[cell] > 0.0);
        std::iter::from_fn(move || Flock::gather(&mut sources, key))
    }

    /// Returns the number of visits.
    fn count_visitors(&self, band: &mut Band<'_>) -> u64 {
        let mut visits = 0;
        for mut flock in self.flocks(band) {
            for _ in 0..self.rain.lifetime {
                flock.cells().iter().for_each(|&cell| band.add(cell as usize, 1));
                visits += flock.cells().len() as u64;
                if !flock.step(self.grid, self.ways) {
                    break;
                }
            }
        }
        visits
    }

    /// Returns the units that were eroded, and those of them that were not deposited again.
    fn move_rock(&self, band: &mut Band<'_>, per_slope: f32) -> (i128, i128) {
        let mut eroded = 0;
        let mut lost = 0;
        for mut flock in self.flocks(band) {
            let mut cargo = Cargo::FRESH;
            for _ in 0..self.rain.lifetime {
                let taken = cargo.trade(&flock, self.hillslopes, self.rain, per_slope);
                flock
                    .cells()
                    .iter()
                    .zip(taken)
                    .for_each(|(&cell, &units)| band.add(cell as usize, -i64::from(units)));
                eroded +=
                    i128::from(taken.iter().map(|&units| i64::from(units.max(0))).sum::<i64>());
                lost += i128::from(taken.iter().map(|&units| i64::from(units)).sum::<i64>());
                if !flock.step(self.grid, self.ways) {
                    break;
                }
                cargo.follow(&flock);
            }
        }
        (eroded, lost)
    }
}

#[cfg(test)]
mod tests {
    use hexterra_grid::{DVec2, GridSpec};

    use hexterra_kernels::hash;

    use super::*;

    const RAIN: Rain =
        Rain { lifetime: 40, capacity: 0.25, erosion: 0.12, deposition: 0.15, evaporation: 0.02 };
    const FOOT: f64 = 4e4;

    fn fall(grid: &Grid, heights: &mut [f32], rain: &Rain, key: u64) -> Budget {
        Showers::new(grid, heights, rain).fall(heights, key)
    }

    /// An island cone, 40 hexes in radius, and each cell's place from its top.
    fn cones() -> impl Iterator<Item = (Grid, Vec<f32>, Vec<DVec2>)> {
        [GridSpec::globe(1.2e5, 1e3), GridSpec::flat(100, 110, 1e3)].into_iter().map(|spec| {
            let grid = Grid::new(spec);
            let top = grid.surface().point_at(DVec2::new(20.0, 10.0));
            let (east, north) = grid.surface().compass(top);
            let away = grid.map(|cell| grid.position(cell) - top);
            let heights = grid.map(|cell| (0.05 * (FOOT - away[cell].length())).max(-50.0) as f32);
            let places = grid.map(|cell| DVec2::new(away[cell].dot(east), away[cell].dot(north)));
            (grid, heights, places)
        })
    }

    #[test]
    fn what_is_eroded_is_deposited_or_lost() {
        for (grid, cone, _) in cones() {
            let rough = |cell: usize| {
                cone[cell] + 60.0 * hash::normal(1, cell as u64) * f32::from(cone[cell] > 0.0)
            };
            let before = grid.map(rough);
            let mut after = before.clone();
            let budget = fall(&grid, &mut after, &RAIN, 5);
            assert!(budget.deposited > 0.0 && budget.lost > 0.0);
            assert!(((budget.deposited + budget.lost) / budget.eroded - 1.0).abs() < 1e-12);
            let gone = grid.integrate(|cell| f64::from(before[cell]) - f64::from(after[cell]));
            assert!((gone / budget.lost - 1.0).abs() < 1e-4);
            assert!((0..grid.cells()).all(|cell| (before[cell] > 0.0) == (after[cell] > 0.0)));
        }
    }

    #[test]
    fn a_cone_erodes_with_no_sixfold_pattern() {
        for (grid, before, places) in cones() {
            let mut sixfold = DVec2::ZERO;
            let mut total = 0.0;
            for seed in 0..6 {
                let mut after = before.clone();
                for shower in 0..6 {
                    fall(&grid, &mut after, &RAIN, 6 * seed + shower);
                }
                for cell in
                    (0..grid.cells()).filter(|&cell| (200.0..1600.0).contains(&before[cell]))
                {
                    let cut = f64::from((before[cell] - after[cell]) * grid.area(cell));
                    sixfold += DVec2::from_angle(6.0 * places[cell].to_angle()) * cut;
                    total += cut;
                }
            }
            // The steepest of six puts nearly all erosion on six spokes, which would read near 1.
            assert!(total > 0.0 && sixfold.length() / total < 0.03, "{}", sixfold.length() / total);
        }
    }
}
