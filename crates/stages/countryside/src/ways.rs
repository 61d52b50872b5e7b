//! Points and lines on a region's hexes. They are laid on a wider grid, so that its edges do not bend them.

use hexterra_geography::Wayfinder;
use hexterra_grid::{DVec2, Grid};
use hexterra_stage::{Error, Inputs, Result};
use hexterra_terrain::{ELEVATION, SURROUNDINGS, Surroundings};
use hexterra_water::LAKE_DEPTH;

pub struct Ways<'a> {
    finder: Wayfinder<'a>,
    /// For each cell of the wider grid: the region's.
    own: Vec<Option<usize>>,
}

impl<'a> Ways<'a> {
    /// `wider` is the grid of the region's surroundings.
    pub fn new(grid: &Grid, wider: &'a Grid, inputs: &Inputs) -> Result<Self> {
        let unfit = || Error::Failure("its surroundings are not its grid's".into());
        let cells = Surroundings::cells(wider.spec(), grid.spec()).ok_or_else(unfit)?;
        let mut own = vec![None; wider.cells()];
        cells.into_iter().zip(0..).for_each(|(outer, cell)| own[outer] = Some(cell));
        let [heights, beyond] = [inputs.get(&ELEVATION)?, &inputs.get(&SURROUNDINGS)?.heights];
        let lakes = inputs.optional(&LAKE_DEPTH)?;
        let is_dry = wider.map(|outer| match own[outer] {
            Some(cell) => heights[cell] > 0.0 && lakes.is_none_or(|depths| depths[cell] <= 0.0),
            None => beyond[outer] > 0.0,
        });
        Ok(Self { finder: Wayfinder::new(wider, is_dry), own })
    }

    /// See [`Wayfinder`] for these four.
    pub fn hex(&self, place: DVec2) -> Option<usize> {
        self.own[self.finder.hex(place)?]
    }

    pub fn dry_hex(&self, place: DVec2) -> Option<usize> {
        self.own[self.finder.dry_hex(place)?]
    }

    pub fn stretches(&self, line: &[DVec2]) -> Vec<Vec<usize>> {
        self.cropped(&self.finder.stretches(line))
    }

    pub fn dry_stretches(&self, line: &[DVec2]) -> Vec<Vec<usize>> {
        self.cropped(&self.finder.dry_stretches(line))
    }

    fn cropped(&self, stretches: &[Vec<usize>]) -> Vec<Vec<usize>> {
        let runs =
            stretches.iter().flat_map(|cells| cells.split(|&outer| self.own[outer].is_none()));
        runs.filter(|run| run.len() > 1)
            .map(|run| run.iter().filter_map(|&outer| self.own[outer]).collect())
            .collect()
    }
}
