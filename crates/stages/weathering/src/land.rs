//! The steps of the model over a whole grid. Each cell's loss is computed once, and then gathered.
//!
//! Outlets keep a tally of what reaches them, and are otherwise unchanged.

use std::array::from_fn;

use hexterra_flow::{Budget, Depths, Outlets};
use hexterra_grid::Grid;
use hexterra_kernels::shape::lerp;
use hexterra_kernels::{hash, slope};
use hexterra_stage::Random;

use crate::Params;
use crate::moves::Column;

/// Evaporation in the first step, against the last.
const FIRST_EVAPORATION: f32 = 0.1;

pub struct Land<'a> {
    grid: &'a Grid,
    params: &'a Params,
    outlet: Vec<bool>,
    columns: Vec<Column>,
    /// For each cell, all its rain and all its evaporation so far.
    weather: Vec<[f32; 2]>,
}

/// What leaves a cell.
#[derive(Clone, Copy, Default)]
struct Loss {
    depths: Column,
    /// From those depths to the volume that a neighbour receives for each unit of its claim.
    per_claim: f32,
    /// The one neighbour that water leaves for.
    to: u32,
}

impl<'a> Land<'a> {
    pub fn new(grid: &'a Grid, heights: &[f32], params: &'a Params) -> Self {
        let outlet = Outlets::SEA_AND_EDGES.mask(grid, heights);
        let columns = grid.map(|cell| Column { rock: heights[cell], ..Column::default() });
        Self { grid, params, outlet, columns, weather: vec![[0.0; 2]; grid.cells()] }
    }

    /// Elevation, dirt, open water and snow.
    pub fn layers(&self) -> [Vec<f32>; 4] {
        let saturation = self.params.saturation.metres as f32;
        let visible = |cell: usize| match self.columns[cell] {
            column if self.outlet[cell] => [column.rock, 0.0, 0.0, 0.0],
            column if column.is_frozen(self.params) => {
                [column.ground(), column.dirt, 0.0, column.water]
            }
            column => [column.ground(), column.dirt, (column.water - saturation).max(0.0), 0.0],
        };
        [0, 1, 2, 3].map(|layer| self.grid.map(|cell| visible(cell)[layer]))
    }

    pub fn budget(&self) -> Budget {
        Budget::tally(self.grid, &self.outlet, |cell| {
            let [rained, evaporated] = self.weather[cell];
            let Column { water, dirt, .. } = self.columns[cell];
            Depths { rained, evaporated, water, sediment: dirt }
        })
    }

    /// `done` steps have gone before.
    pub fn step(&mut self, done: u32, random: &mut Random) {
        let grid = self.grid;
        let params = self.params;
        let limit = slope::at_spacing(params.repose.slope(), grid.spacing());
        self.rain_and_evaporate(done, random);

        let snow = |column: &Column| if column.is_frozen(params) { column.water } else { 0.0 };
        let top = self.surface(|column| column.ground() + snow(column));
        let slides = self.losses(&top, |cell, column, falls, runs| {
            let excess = (0..6).map(|side| falls[side] - limit * runs[side]).fold(0.0, f32::max);
            (excess > 0.0).then(|| {
                let claims: f32 = falls.iter().map(|fall| fall.max(0.0)).sum();
                Loss {
                    depths: column.slide(excess, params),
                    per_claim: grid.area(cell) / claims,
                    to: 0,
                }
            })
        });
        self.gather(&slides, &top, |_, _, fall| fall.max(0.0));

        let level = self.surface(|column| column.ground() + column.water);
        let ground = self.surface(Column::ground);
        let streams = self.losses(&level, |cell, column, heads, runs| {
            let side =
                (1..6).fold(0, |best, side| if heads[side] > heads[best] { side } else { best });
            let to = grid.ring(cell)[side];
            let depths =
                column.wash(heads[side], ground[cell] - ground[to], limit * runs[side], params);
            (depths.water > 0.0).then(|| Loss { depths, per_claim: grid.area(cell), to: to as u32 })
        });
        self.gather(&streams, &level, |loss, cell, _| f32::from(loss.to == cell as u32));
    }

    /// Outlets stay at their first height, and the sea at 0.
    fn surface(&self, height: impl Fn(&Column) -> f32 + Sync) -> Vec<f32> {
        self.grid.map(|cell| {
            if self.outlet[cell] {
                self.columns[cell].rock.max(0.0)
            } else {
                height(&self.columns[cell])
            }
        })
    }

    fn rain_and_evaporate(&mut self, done: u32, random: &mut Random) {
        let Self { grid, params, outlet, columns, weather } = self;
        let wet = random.unit() < params.rain_chance.fraction;
        let key = random.word();
        let mean = if wet { params.rain.metres as f32 } else { 0.0 };
        let balance =
            (params.evaporation * params.rain.metres * params.rain_chance.fraction) as f32;
        let drying =
            balance * lerp(FIRST_EVAPORATION, 1.0, (done + 1) as f32 / params.steps as f32);
        let half_wet = (1.5 * params.saturation.metres as f32).max(f32::MIN_POSITIVE);
        grid.stencil_pair(columns, weather, |span, columns, weather| {
            for (i, cell) in span.cells().enumerate().filter(|&(_, cell)| !outlet[cell]) {
                let rain = mean
                    * (1.0 + params.rain_spread.fraction as f32 * hash::normal(key, cell as u64))
                        .max(0.0);
                let water = columns[i].water + rain;
                // Damp ground dries more slowly than a lake, so small streams keep running.
                let vapour = (drying * water / (water + half_wet)).min(water);
                columns[i].water = water - vapour;
                weather[i] = [weather[i][0] + rain, weather[i][1] + vapour];
            }
        });
    }

    /// `loss` gets each cell, its column, and the fall of `surface` and the run across each side.
    fn losses(
        &self,
        surface: &[f32],
        loss: impl Fn(usize, &Column, &[f32; 6], &[f32; 6]) -> Option<Loss> + Sync,
    ) -> Vec<Loss> {
        let mut losses = vec![Loss::default(); self.grid.cells()];
        self.grid.stencil(&mut losses, |span, out| {
            let own = span.own(surface);
            let around = span.around(surface);
            let distances = span.distances();
            for (i, cell) in span.cells().enumerate().filter(|&(_, cell)| !self.outlet[cell]) {
                let falls = from_fn(|side| own[i] - around[side][i]);
                let runs = from_fn(|side| distances[side][i]);
                out[i] = loss(cell, &self.columns[cell], &falls, &runs).unwrap_or_default();
            }
        });
        losses
    }

    /// `claim` gets a neighbour's loss, the cell, and the fall of `surface` from that neighbour.
    fn gather(
        &mut self,
        losses: &[Loss],
        surface: &[f32],
        claim: impl Fn(&Loss, usize, f32) -> f32 + Sync,
    ) {
        self.grid.stencil(&mut self.columns, |span, out| {
            let own = span.own(surface);
            let around = span.around(surface);
            let offered = span.around(losses);
            let areas = span.areas();
            for ((i, cell), column) in span.cells().enumerate().zip(out) {
                let mut solids = 0.0;
                let mut water = 0.0;
                for side in 0..6 {
                    let loss = &offered[side][i];
                    let share = loss.per_claim * claim(loss, cell, around[side][i] - own[i]);
                    solids += share * (loss.depths.dirt + loss.depths.rock);
                    water += share * loss.depths.water;
                }
                let lost = losses[cell].depths;
                column.rock -= lost.rock;
                column.dirt = column.dirt - lost.dirt + solids / areas[i];
                column.water = column.water - lost.water + water / areas[i];
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use hexterra_kernels::sample::hills;
    use hexterra_stage::{Parameters, Seed};

    use super::*;

    struct Outcome {
        budget: Budget,
        rock_lost: f64,
        snow: f64,
    }

    fn weather(changes: &[(&str, &str)]) -> [Outcome; 2] {
        let params = Params::with(&[changes, &[("steps", "80"), ("snow_line", "600 m")]].concat());
        hills(100.0, 300.0).map(|(grid, before)| {
            let mut land = Land::new(&grid, &before, &params);
            (0..params.steps)
                .for_each(|done| land.step(done, &mut Seed::new(1, "").stream("", done as usize)));
            let [.., snow] = land.layers();
            let rock_lost = grid.integrate(|cell| (before[cell] - land.columns[cell].rock).into());
            Outcome {
                budget: land.budget(),
                rock_lost,
                snow: grid.integrate(|cell| snow[cell].into()),
            }
        })
    }

    #[test]
    fn all_water_and_solids_are_accounted_for() {
        for changes in [&[][..], &[("rain", "50 m"), ("rock_wash", "20"), ("rock_slide", "100%")]] {
            for Outcome { budget, rock_lost, .. } in weather(changes) {
                assert!(budget.water.at_outlets > 0.0 && budget.sediment.at_outlets > 0.0);
                assert!(budget.balances(rock_lost), "{budget:?} against {rock_lost}");
            }
        }
    }

    #[test]
    fn each_parameter_pulls_its_own_way() {
        type Measure = fn(&Outcome) -> f64;
        let raises: [(&str, &str, Measure); 13] = [
            ("steps", "120", |o| o.rock_lost),
            ("rain_chance", "100%", |o| o.budget.rained),
            ("rain", "8 cm", |o| o.budget.water.at_outlets),
            // No rain is negative, so a wider spread brings more.
            ("rain_spread", "100%", |o| o.budget.rained),
            ("snow_line", "300 m", |o| o.snow),
            ("repose", "15 deg", |o| o.rock_lost),
            ("snow_slide", "0%", |o| o.snow),
            ("dirt_slide", "100%", |o| o.budget.sediment.at_outlets),
            ("rock_slide", "10%", |o| o.rock_lost),
            ("saturation", "0.5 m", |o| 1.0 / o.budget.water.at_outlets),
            ("dirt_wash", "20", |o| o.budget.sediment.at_outlets),
            ("rock_wash", "3", |o| o.rock_lost),
            ("evaporation", "3", |o| o.budget.evaporated),
        ];
        assert_eq!(raises.len(), Params::DECLARED.len());
        let usual = weather(&[]);
        for (name, value, measure) in raises {
            for (changed, usual) in weather(&[(name, value)]).iter().zip(&usual) {
                assert!(
                    measure(changed) > 1.01 * measure(usual),
                    "{name}: {} against {}",
                    measure(changed),
                    measure(usual)
                );
            }
        }
    }
}
