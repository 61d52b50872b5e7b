//! One pass of landslides (Musgrave, Kolb and Mace 1989; Olsen 2004).
//!
//! A cell sheds half of its largest excess, since the mean converges far more slowly, and shares
//! that among its neighbours by their excess. Each shed is computed once, and then gathered.
//!
//! Most ground never moves, so after the first pass only the cells round those that have shed are visited.

use hexterra_grid::{Grid, greater, indices_where, stretches};

/// Once more than one cell in so many sheds, it is quicker to visit them all than to keep track.
const SPARSE: usize = 16;

pub struct Slopes<'a> {
    grid: &'a Grid,
    /// 0 where a cell is fixed and otherwise 1, so that the stencils need no branch.
    loose: Vec<f32>,
    /// Rise over run.
    limit: f32,
    pub heights: Vec<f32>,
    pub scree: Vec<f32>,
    /// The volume that each cell sheds for a metre of excess.
    shed: Vec<f32>,
    next: Vec<f32>,
    /// Whether each cell has shed, or lies beside one that has. No other can change.
    awake: Vec<bool>,
    are_all_awake: bool,
}

impl<'a> Slopes<'a> {
    pub fn new(grid: &'a Grid, heights: Vec<f32>, fixed: &[bool], limit: f32) -> Self {
        let zeros = || vec![0.0; grid.cells()];
        let loose = grid.map(|cell| f32::from(!fixed[cell]));
        Self {
            grid,
            loose,
            limit,
            next: heights.clone(),
            heights,
            scree: zeros(),
            shed: zeros(),
            awake: vec![true; grid.cells()],
            are_all_awake: false,
        }
    }

    /// `done` passes have gone before.
    pub fn slide(&mut self, done: u32) {
        // Halves alone let a washboard ride down a long slope undamped; a quarter cancels it.
        let share = if done % 4 == 3 { 0.25 } else { 0.5 };
        self.loosen(share);
        if done == 0 {
            self.awake.fill(false);
        }
        self.wake();
        self.gather();
    }

    fn loosen(&mut self, share: f32) {
        let Self { grid, loose, limit, heights, shed, awake, .. } = self;
        let limit = *limit;
        grid.stencil_where(
            (awake, |is_awake| is_awake),
            shed,
            #[inline(always)]
            |span, out| {
                let own = span.own(heights);
                let around = span.around(heights);
                let distances = span.distances();
                let loose = span.own(loose);
                let areas = span.areas();
                let out = &mut out[..own.len()];
                for i in 0..own.len() {
                    let mut total = f32::MIN_POSITIVE;
                    let mut largest = 0.0;
                    for side in 0..6 {
                        let excess =
                            positive(own[i] - around[side][i] - limit * distances[side][i]);
                        total += excess;
                        largest = greater(excess, largest);
                    }
                    out[i] = share * largest / total * loose[i] * areas[i];
                }
            },
        );
    }

    fn wake(&mut self) {
        if self.are_all_awake {
            return;
        }
        let shedding = indices_where(&self.shed, |volume| volume > 0.0);
        if SPARSE * shedding.len() > self.grid.cells() {
            self.are_all_awake = true;
            return self.awake.fill(true);
        }
        for cell in shedding {
            self.awake[cell] = true;
            self.grid.ring(cell).into_iter().for_each(|other| self.awake[other] = true);
        }
    }

    fn gather(&mut self) {
        let Self { grid, loose, limit, heights, scree, shed, next, awake, .. } = self;
        let limit = *limit;
        grid.stencil_pair(
            next,
            scree,
            #[inline(always)]
            |span, out, scree| {
                for stretch in stretches(span.own(awake), |is_awake| is_awake) {
                    let span = span.part(stretch.clone());
                    let own = span.own(heights);
                    let around = span.around(heights);
                    let distances = span.distances();
                    let own_shed = span.own(shed);
                    let shed_around = span.around(shed);
                    let loose = span.own(loose);
                    let areas = span.areas();
                    let out = &mut out[stretch.start..][..own.len()];
                    let scree = &mut scree[stretch.start..][..own.len()];
                    for i in 0..own.len() {
                        let mut volume = 0.0;
                        for side in 0..6 {
                            let rise = around[side][i] - own[i];
                            let held = limit * distances[side][i];
                            volume += shed_around[side][i] * positive(rise - held)
                                - own_shed[i] * positive(-rise - held);
                        }
                        scree[i] += volume / areas[i];
                        out[i] = own[i] + loose[i] * (volume / areas[i]);
                    }
                }
            },
        );
        std::mem::swap(heights, next);
    }
}

#[inline(always)]
fn positive(x: f32) -> f32 {
    greater(x, 0.0)
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;
    use hexterra_kernels::hash;

    use super::*;

    const LIMIT: f32 = 0.6;

    fn rough_ground() -> impl Iterator<Item = (Grid, Vec<f32>)> {
        [GridSpec::globe(300.0, 20.0), GridSpec::flat(50, 40, 20.0)].into_iter().map(|spec| {
            let grid = Grid::new(spec);
            let heights = grid.map(|cell| 100.0 + 80.0 * hash::unit(7, cell as u64));
            (grid, heights)
        })
    }

    #[test]
    fn settles_to_the_limit_and_conserves_volume() {
        for (grid, before) in rough_ground() {
            let mut slopes = Slopes::new(&grid, before.clone(), &vec![false; grid.cells()], LIMIT);
            (0..200).for_each(|done| slopes.slide(done));
            let after = &slopes.heights;
            let steepest_from = |cell: usize| {
                let sides = grid.ring(cell).into_iter().zip(grid.distances(cell));
                sides.map(|(other, run)| (after[cell] - after[other]) / run).fold(0.0, f32::max)
            };
            let steepest = (0..grid.cells()).map(steepest_from).fold(0.0, f32::max);
            assert!((steepest / LIMIT - 1.0).abs() < 0.001, "{steepest}");
            let volume = |heights: &[f32]| grid.integrate(|cell| heights[cell].into());
            assert!((volume(after) / volume(&before) - 1.0).abs() < 1e-6);
        }
    }

    #[test]
    fn a_few_towers_fall_as_if_every_cell_were_visited() {
        for spec in [GridSpec::globe(1200.0, 20.0), GridSpec::flat(200, 150, 20.0)] {
            let grid = Grid::new(spec);
            let towers = grid.map(|cell| if cell % 4999 == 0 { 3000.0 } else { 1.0 });
            let fixed = vec![false; grid.cells()];
            let [mut sparse, mut dense] =
                [(); 2].map(|()| Slopes::new(&grid, towers.clone(), &fixed, LIMIT));
            for done in 0..3 {
                sparse.slide(done);
                dense.loosen(0.5);
                dense.gather();
            }
            assert!(!sparse.are_all_awake && sparse.heights != towers);
            assert!(sparse.heights == dense.heights && sparse.scree == dense.scree);
        }
    }

    #[test]
    fn fixed_cells_stay_and_account_for_what_they_swallow() {
        for (grid, before) in rough_ground() {
            let fixed = grid.map(|cell| cell % 5 == 0);
            let mut slopes = Slopes::new(&grid, before.clone(), &fixed, LIMIT);
            (0..20).for_each(|done| slopes.slide(done));
            assert!(
                (0..grid.cells()).all(|cell| !fixed[cell] || slopes.heights[cell] == before[cell])
            );
            let lost = grid.integrate(|cell| (before[cell] - slopes.heights[cell]).into());
            let swallowed =
                grid.integrate(|cell| if fixed[cell] { slopes.scree[cell].into() } else { 0.0 });
            assert!(lost > 0.0 && (swallowed / lost - 1.0).abs() < 1e-4);
        }
    }
}
