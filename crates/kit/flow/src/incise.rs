//! One implicit step of the stream power law (Braun and Willett 2013) with deposition (Yuan et al.
//! 2019). It sees the grid only through the tree of receivers and its outlets.
//!
//! A cell's height depends on the one below it and on the sediment from all above. On a tree, that
//! system is solved by one sweep down the rivers and one back up; Newton's method repeats the two
//! where the law is not linear. Gauss-Seidel iteration would diverge for long steps.
//!
//! The steady slope, (U/K)^(1/n) A^(-m/n), has no bound near divides, so landslides act within the step.

use std::hint::select_unpredictable;
use std::ops::AddAssign;

use hexterra_grid::{Grid, parallel};
use hexterra_kernels::exponential::power;

use crate::outlets::ground_or_sea;
use crate::tree::Tree;
use crate::{Network, landslide};

/// Rivers stop this many metres short of the sea's level, so that land stays land.
const LOWEST_LAND: f64 = 0.01;
/// Sweeps end once no height moves by this share of the step's largest change.
const TOLERANCE: f64 = 1e-2;
const REACHES_PER_TASK: usize = 1 << 13;
const MAX_SWEEPS: usize = 8;

/// dh/dt = U - K A^m S^n, with deposition and landslides.
pub struct Law {
    /// K times the step's length.
    pub erosion: f64,
    /// The exponent of the area.
    pub m: f64,
    /// The exponent of the slope.
    pub n: f64,
    /// G.
    pub deposition: f64,
    /// The rise over run at which hillsides collapse.
    pub limit: Option<f32>,
}

/// A cell that has a receiver.
#[derive(Clone, Default)]
struct Reach {
    /// The height of its receiver before the step, which an outlet keeps.
    base: f32,
    /// With this step's uplift.
    raised: f32,
    /// K dt A^m / L^n.
    power: f32,
    /// L, to its receiver.
    length: f32,
    area: f32,
    /// G / A.
    settling: f32,
}

/// A reach, between two sweeps.
#[derive(Clone, Copy, Default)]
struct State {
    height: f64,
    /// In the last sweep.
    moved: f64,
    response: Linear,
}

#[derive(Clone, Copy, Default)]
struct Linear {
    constant: f64,
    slope: f64,
}

impl Linear {
    fn at(self, x: f64) -> f64 {
        self.constant + self.slope * x
    }

    fn of(self, inner: Self) -> Self {
        Self { constant: self.at(inner.constant), slope: self.slope * inner.slope }
    }
}

impl AddAssign for Linear {
    fn add_assign(&mut self, other: Self) {
        *self = Self { constant: self.constant + other.constant, slope: self.slope + other.slope };
    }
}

impl Law {
    /// `rise` is each cell's uplift during the step, in metres. `softness` multiplies K at each.
    pub fn step(
        &self,
        grid: &Grid,
        network: &Network,
        heights: &mut [f32],
        rise: &[f32],
        softness: Option<&[f32]>,
    ) {
        let tree = Tree::new(grid, network);
        let reaches = self.reaches(grid, network, &tree, heights, (rise, softness));
        let floor = f64::from(network.outlets.sea_level) + LOWEST_LAND;
        let solved = if self.deposition == 0.0 {
            let mut solved = vec![0.0; reaches.len()];
            tree.climb(&mut solved, |at, height, below| {
                *height = self.settle(&reaches[at], below, Linear::default(), floor).0
            });
            solved
        } else {
            self.solve_with_deposition(&tree, &reaches, floor)
        };
        tree.cells
            .iter()
            .zip(solved)
            .for_each(|(&cell, height)| heights[cell as usize] = height as f32);
        if let Some(limit) = self.limit {
            landslide::collapse(grid, heights, &network.outlets, limit);
        }
    }

    fn reaches(
        &self,
        grid: &Grid,
        network: &Network,
        tree: &Tree<'_>,
        heights: &[f32],
        (rise, softness): (&[f32], Option<&[f32]>),
    ) -> Vec<Reach> {
        // Fetching and computing are apart, so that many fetches can be under way at once.
        let mut reaches = parallel::tabulate(tree.cells.len(), |at| {
            let cell = tree.cells[at] as usize;
            let receiver = network.receivers[cell] as usize;
            Reach {
                base: ground_or_sea(heights[receiver], network.outlets.sea_level),
                raised: heights[cell] + rise[cell],
                length: grid.distance(cell, receiver),
                area: grid.area(cell),
                power: softness.map_or(1.0, |softness| softness[cell].max(0.0)),
                ..Reach::default()
            }
        });
        let mut drained = parallel::tabulate(reaches.len(), |at| f64::from(reaches[at].area));
        tree.descend(&mut drained, |_, area| *area);
        parallel::in_parts(&mut reaches, REACHES_PER_TASK, |first, reaches| {
            for (reach, &drained) in reaches.iter_mut().zip(&drained[first..]) {
                let cutting =
                    self.erosion * power(drained, self.m) / power(reach.length.into(), self.n);
                reach.power = (cutting.min(1e30) * f64::from(reach.power)).min(1e30) as f32;
                reach.settling = (self.deposition / drained) as f32;
            }
        });
        reaches
    }

    fn solve_with_deposition(&self, tree: &Tree<'_>, reaches: &[Reach], floor: f64) -> Vec<f64> {
        let mut states = parallel::tabulate(reaches.len(), |at| State {
            height: reaches[at].raised.into(),
            moved: 0.0,
            response: self.response(
                &reaches[at],
                f64::from(reaches[at].raised) - f64::from(reaches[at].base),
            ),
        });
        for _ in 0..MAX_SWEEPS {
            let supplies = supplies(tree, reaches, &states);
            tree.climb(&mut states, |at, state, below| {
                let below = below.map(|below| below.height);
                let (height, response) = self.settle(&reaches[at], below, supplies[at], floor);
                *state = State { height, moved: (height - state.height).abs(), response };
            });
            let extent = |(state, reach): (&State, &Reach)| {
                (state.moved, (state.height - f64::from(reach.raised)).abs())
            };
            let wider = |a: (f64, f64), b: (f64, f64)| (a.0.max(b.0), a.1.max(b.1));
            let parts = states.chunks(REACHES_PER_TASK).zip(reaches.chunks(REACHES_PER_TASK));
            let extents = parallel::map(parts, |(states, reaches)| {
                states.iter().zip(reaches).map(extent).fold((0.0, 0.0), wider)
            });
            let (moved, changed) = extents.into_iter().fold((0.0, 0.0), wider);
            if moved <= TOLERANCE * changed {
                break;
            }
        }
        parallel::tabulate(states.len(), |at| states[at].height)
    }

    /// A reach's height and its response, given the height below it and its `supply`. It is not
    /// cut below `floor`.
    #[inline(always)]
    fn settle(
        &self,
        reach: &Reach,
        below: Option<f64>,
        supply: Linear,
        floor: f64,
    ) -> (f64, Linear) {
        let raised = f64::from(reach.raised);
        let below = below.unwrap_or(reach.base.into());
        let fall = supply.at(below).max(raised) - below;
        let response = self.response(reach, fall);
        ((below + response.at(fall)).max(floor.min(raised)), response)
    }

    /// The fall that the step leaves, as a function of the fall before erosion, near `fall`.
    #[inline(always)]
    fn response(&self, reach: &Reach, fall: f64) -> Linear {
        let power = f64::from(reach.power);
        let tangent = if self.n == 1.0 || power == 0.0 || fall <= 0.0 {
            // Where the flow climbs out of a lake, it cuts nothing.
            Linear {
                constant: 0.0,
                slope: select_unpredictable(fall > 0.0, 1.0 / (1.0 + power), 1.0),
            }
        } else {
            let left = self.remaining(fall, power);
            let slope = left / (left + self.n * (fall - left));
            Linear { constant: left - slope * fall, slope }
        };
        // The most that it can stand above its receiver.
        let steepest = f64::from(self.limit.map_or(f32::MAX, |limit| limit * reach.length));
        match tangent.at(fall) > steepest {
            true => Linear { constant: steepest, slope: 0.0 },
            false => tangent,
        }
    }

    /// The x for which x + power x^n = fall.
    fn remaining(&self, fall: f64, power: f64) -> f64 {
        // Each term alone bounds the root from above, within a factor of 4.
        let mut x = fall.min(self::power(fall / power, 1.0 / self.n));
        for _ in 0..20 {
            let cut = power * self::power(x, self.n);
            let correction = (x + cut - fall) / (1.0 + self.n * cut / x);
            if correction.is_nan() || correction.abs() <= 1e-7 * x {
                break;
            }
            x = (x - correction).max(x / 4.0);
        }
        x
    }
}

/// Each reach's height with its uplift and its deposit, as a function of the height below it.
fn supplies(tree: &Tree<'_>, reaches: &[Reach], states: &[State]) -> Vec<Linear> {
    // Until a reach's turn comes, this is the sediment that arrives, as a function of its height.
    let mut terms = parallel::tabulate(reaches.len(), |_| Linear::default());
    tree.descend(&mut terms, |at, term| {
        let reach = &reaches[at];
        let response = states[at].response;
        let inflow = *term;
        let raised = f64::from(reach.raised);
        let area = f64::from(reach.area);
        let settling = f64::from(reach.settling);
        let supplied = Linear {
            constant: raised + settling * inflow.constant,
            slope: settling * inflow.slope,
        };
        let gain = 1.0 / (1.0 - response.slope * supplied.slope);
        let height = Linear {
            constant: response.at(supplied.constant) * gain,
            slope: (1.0 - response.slope) * gain,
        };
        *term = supplied.of(height);
        Linear { constant: inflow.constant + raised * area, slope: inflow.slope - area }.of(height)
    });
    terms
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;
    use hexterra_kernels::hash;

    use super::*;
    use crate::{Outlets, Steering};

    /// Low, rough land that rises by `rise` a step, until nothing changes. The globe has a polar sea.
    fn steady_states(law: &Law, rise: f32) -> impl Iterator<Item = (Grid, Network, Vec<f32>)> {
        [GridSpec::globe(800.0, 100.0), GridSpec::flat(30, 30, 100.0)].into_iter().map(
            move |spec| {
                let grid = Grid::new(spec);
                let mut heights = grid.map(|cell| {
                    if grid.position(cell).z > 400.0 {
                        -5.0
                    } else {
                        1.0 + hash::unit(1, cell as u64)
                    }
                });
                let outlets = Outlets::SEA_AND_EDGES;
                let route = |heights: &[f32]| {
                    Network::new(&grid, heights, &outlets, Steering::Wandering(1))
                };
                let mut network = route(&heights);
                for step in 0..500 {
                    law.step(&grid, &network, &mut heights, &vec![rise; grid.cells()], None);
                    // Rivers that deposit never stop changing their courses, so theirs are held at last.
                    if step < 250 || law.deposition == 0.0 {
                        network = route(&heights);
                    }
                }
                (grid, network, heights)
            },
        )
    }

    fn slope(grid: &Grid, heights: &[f32], from: usize, to: usize) -> f64 {
        f64::from(heights[from] - heights[to].max(0.0))
            / grid.surface().distance(grid.position(from), grid.position(to))
    }

    #[test]
    fn reaches_the_analytic_steady_slope() {
        for (m, n, erosion, deposition) in [
            (0.5, 1.0, 1.0, 0.0),
            (1.0, 2.0, 0.02, 0.0),
            (0.4, 0.7, 1.0, 0.0),
            (0.5, 1.0, 1.0, 1.5),
        ] {
            let law = Law { erosion, m, n, deposition, limit: None };
            for (grid, network, heights) in steady_states(&law, 30.0) {
                let areas = network.accumulate(grid.map(|cell| grid.area(cell).into()));
                for (cell, receiver) in network.links() {
                    // A river must also cut again what it drops of the uplift upstream.
                    let rise = 30.0
                        * (1.0 + deposition * (1.0 - f64::from(grid.area(cell)) / areas[cell]));
                    let expected =
                        libm::pow(rise / erosion, 1.0 / n) * libm::pow(areas[cell], -m / n);
                    let found = slope(&grid, &heights, cell, receiver);
                    assert!(
                        (found / expected - 1.0).abs() < 0.01,
                        "n = {n}, G = {deposition}: {found}, not {expected}"
                    );
                }
            }
        }
    }

    #[test]
    fn with_landslides_ten_times_the_uplift_leaves_no_slope_above_the_limit() {
        let steepest = |limit| -> Vec<f64> {
            let law = Law { erosion: 1.0, m: 0.5, n: 1.0, deposition: 0.3, limit };
            let of_world = |(grid, _, heights): (Grid, Network, Vec<f32>)| {
                let sides = (0..grid.cells())
                    .flat_map(|cell| grid.neighbours(cell).map(move |other| (cell, other)));
                sides.map(|(cell, other)| slope(&grid, &heights, cell, other)).fold(0.0, f64::max)
            };
            steady_states(&law, 300.0).map(of_world).collect()
        };
        assert!(steepest(None).iter().all(|&slope| slope > 3.0));
        assert!(steepest(Some(0.65)).iter().all(|&slope| slope < 0.65 * 1.0001));
    }
}
