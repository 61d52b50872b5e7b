//! Rock, water and dissolved sediment in every cell. Each outflow is computed once, and then gathered.
//!
//! Outlets keep a tally of what reaches them, and are otherwise unchanged.

use std::f32::consts::FRAC_PI_2;

use hexterra_flow::{Budget, Depths, Outlets};
use hexterra_grid::Grid;
use hexterra_kernels::slope;

use crate::Params;

/// Rain stands for many storms, which never lie on the ground at once. Only this share of the
/// water counts as depth, or every valley would drown.
const STANDING: f32 = 0.1;
/// That holds where the land falls by this many units a hex. On gentler land the share is smaller.
const HILLY: f32 = 12.0;
/// The most of its fall to its lowest neighbour that a cell loses in an iteration: it digs no pit.
const DEEPEST_CUT: f32 = 0.05;

pub struct Sheet<'a> {
    grid: &'a Grid,
    /// The metres in one unit of the parameters.
    unit: f32,
    /// The share of the water that counts as depth.
    standing: f32,
    outlet: Vec<bool>,
    columns: Vec<Column>,
}

/// In metres.
#[derive(Clone, Copy, Default)]
struct Column {
    rock: f32,
    water: f32,
    sediment: f32,
    rained: f32,
    evaporated: f32,
}

/// What leaves a cell: for each unit of a neighbour's pull, a volume of water and one of sediment.
#[derive(Clone, Copy, Default)]
struct Outflow {
    water: f32,
    sediment: f32,
    /// Of the cell's water.
    share: f32,
}

impl<'a> Sheet<'a> {
    pub fn new(grid: &'a Grid, heights: &[f32]) -> Self {
        let unit = slope::height_unit(grid.spacing());
        let slopes = slope::downhill(grid, heights);
        let mean_fall =
            grid.integrate(|cell| slopes[cell].into()) / grid.surface().area() * grid.spacing();
        Self {
            grid,
            unit,
            standing: STANDING * (mean_fall as f32 / unit / HILLY).clamp(0.01, 1.0),
            outlet: Outlets::SEA_AND_EDGES.mask(grid, heights),
            columns: grid.map(|cell| Column { rock: heights[cell], ..Column::default() }),
        }
    }

    pub fn rock(&self) -> Vec<f32> {
        self.grid.map(|cell| self.columns[cell].rock)
    }

    pub fn water(&self) -> Vec<f32> {
        self.grid.map(|cell| {
            if self.outlet[cell] { 0.0 } else { self.standing * self.columns[cell].water }
        })
    }

    pub fn sediment(&self) -> Vec<f32> {
        self.grid.map(|cell| if self.outlet[cell] { 0.0 } else { self.columns[cell].sediment })
    }

    pub fn budget(&self) -> Budget {
        Budget::tally(self.grid, &self.outlet, |cell| {
            let Column { rained, evaporated, water, sediment, .. } = self.columns[cell];
            Depths { rained, evaporated, water, sediment }
        })
    }

    pub fn iterate(&mut self, params: &Params) {
        let Self { grid, unit, standing, outlet, columns } = self;
        let rain = params.kr as f32 * *unit;
        let bed = grid.map(|cell| columns[cell].rock.max(0.0));
        let surface = grid.map(|cell| {
            bed[cell] + if outlet[cell] { 0.0 } else { *standing * (columns[cell].water + rain) }
        });
        // More than linear, so that water gathers into rills instead of spreading evenly.
        let pull =
            |fall: f32| if fall > 0.0 { (fall / *unit) * (fall / *unit).sqrt() } else { 0.0 };

        let mut outflows = vec![Outflow::default(); grid.cells()];
        grid.stencil(&mut outflows, |span, out| {
            let own = span.own(&surface);
            let around = span.around(&surface);
            let areas = span.areas();
            for (i, cell) in span.cells().enumerate().filter(|&(_, cell)| !outlet[cell]) {
                let falls = around.map(|side| own[i] - side[i]);
                let total = falls.map(pull).iter().sum::<f32>();
                let water = columns[cell].water + rain;
                if total > 1e-12 && water > 0.0 {
                    // More would overshoot where several cells pour into one.
                    let levelling = falls.into_iter().fold(0.0, f32::max) / 3.0 / *standing;
                    let share = (levelling / water).min(1.0);
                    let each = share * areas[i] / total;
                    out[i] = Outflow {
                        water: each * water,
                        sediment: each * columns[cell].sediment,
                        share,
                    };
                }
            }
        });

        let slopes = slope::downhill(grid, &bed);
        let true_slope = 1.0 / slope::at_spacing(1.0, grid.spacing());
        grid.stencil(columns, |span, out| {
            let own = span.own(&surface);
            let around = span.around(&surface);
            let beds = span.around(&bed);
            let arriving = span.around(&outflows);
            let areas = span.areas();
            for ((i, cell), column) in span.cells().enumerate().zip(out) {
                let leaving = outflows[cell].share;
                let moved = leaving * (column.water + rain);
                column.sediment -= leaving * column.sediment;
                for side in 0..6 {
                    let pull = pull(around[side][i] - own[i]) / areas[i];
                    column.water += pull * arriving[side][i].water;
                    column.sediment += pull * arriving[side][i].sediment;
                }
                if !outlet[cell] {
                    (column.water, column.rained) =
                        ((column.water + rain - moved).max(0.0), column.rained + rain);
                    let (lowest, highest) = beds
                        .iter()
                        .fold((f32::MAX, 0.0_f32), |(a, b), side| (a.min(side[i]), b.max(side[i])));
                    let room = [column.rock - lowest, highest - column.rock]
                        .map(|gap| DEEPEST_CUT * gap.max(0.0));
                    // A stream's speed grows as about the fourth root of its discharge.
                    let speed = leaving * (moved / *unit).sqrt().sqrt();
                    column.exchange(params, libm::atanf(slopes[cell] * true_slope), speed, room);
                }
            }
        });
    }
}

impl Column {
    /// Dissolves or deposits, within `room` to cut and to fill, and then evaporates.
    fn exchange(&mut self, params: &Params, angle: f32, speed: f32, [can_cut, can_fill]: [f32; 2]) {
        let tilt = libm::sinf((params.ka as f32 * angle).min(FRAC_PI_2));
        let spare = params.kc as f32 * tilt * speed * self.water - self.sediment;
        let dissolved = match spare > 0.0 {
            true => (params.ks as f32 * spare).min(can_cut),
            false => (params.kdep as f32 * spare).max(-can_fill),
        };
        // What the rock's own rounding lets through, so that none is made or lost.
        let before = self.rock;
        self.rock -= dissolved;
        self.sediment = (self.sediment + (before - self.rock)).max(0.0);

        let vapour = params.evaporation.fraction as f32 * self.water;
        (self.water, self.evaporated) = (self.water - vapour, self.evaporated + vapour);
    }
}

#[cfg(test)]
mod tests {
    use hexterra_kernels::sample::hills;
    use hexterra_stage::Share;

    use super::*;

    const USUAL: Params = Params {
        iterations: 0,
        kr: 0.1,
        kc: 0.9,
        ka: 1.0,
        ks: 0.1,
        kdep: 0.0,
        evaporation: Share { fraction: 0.02 },
    };

    /// On each grid: the budget, and the rock lost.
    fn erode(params: &Params) -> [(Budget, f64); 2] {
        hills(30.0, 60.0).map(|(grid, before)| {
            let mut sheet = Sheet::new(&grid, &before);
            (0..60).for_each(|_| sheet.iterate(params));
            let after = sheet.rock();
            (sheet.budget(), grid.integrate(|cell| (before[cell] - after[cell]).into()))
        })
    }

    #[test]
    fn all_water_and_rock_are_accounted_for() {
        for params in [
            USUAL,
            Params { kdep: 0.5, ..USUAL },
            Params { kr: 10.0, kc: 10.0, ks: 1.0, kdep: 1.0, ..USUAL },
        ] {
            for (budget, lost) in erode(&params) {
                assert!(budget.water.at_outlets > 0.0 && budget.sediment.at_outlets > 0.0);
                assert!(budget.balances(lost), "{budget:?} against {lost}");
            }
        }
    }

    #[test]
    fn each_parameter_pulls_its_own_way() {
        let lost = |params: Params| erode(&params).map(|(_, lost)| lost);
        let usual = lost(USUAL);
        for more in [
            Params { kr: 0.2, ..USUAL },
            Params { kc: 1.8, ..USUAL },
            Params { ka: 2.0, ..USUAL },
            Params { ks: 0.2, ..USUAL },
        ] {
            assert!(
                lost(more.clone()).iter().zip(usual).all(|(&lost, usual)| lost > 1.1 * usual),
                "{more:?}"
            );
        }
        for less in [
            Params { kdep: 0.3, ..USUAL },
            Params { evaporation: Share { fraction: 0.3 }, ..USUAL },
        ] {
            assert!(
                lost(less.clone()).iter().zip(usual).all(|(&lost, usual)| lost < 0.9 * usual),
                "{less:?}"
            );
        }
        for none in [
            Params { kr: 0.0, ..USUAL },
            Params { kc: 0.0, ..USUAL },
            Params { ka: 0.0, ..USUAL },
            Params { ks: 0.0, ..USUAL },
        ] {
            assert_eq!(lost(none), [0.0; 2]);
        }
    }
}
