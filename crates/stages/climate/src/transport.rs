//! What a flow carries and its eddies mix, in a steady state.
//!
//! Finite volumes with the hybrid scheme of Spalding (1972), so that what leaves one cell enters the
//! next, and the result hardly depends on the spacing. Over-relaxed Gauss-Seidel sweeps solve it, to and fro.

use std::f32::consts::PI;

use hexterra_grid::{parallel, widest};

use crate::globe::{Globe, Vector};
use crate::lanes::Lanes;

/// A wind of a metre a second, in kilometres a day.
pub const PER_DAY: f32 = 86.4;
/// However fast the flow, this share of the mixing is left.
const LEAST_MIXING: f32 = 0.1;
/// Where mixing alone acts, a sweep overshoots by this share, which saves most of them. In a strong
/// flow that would grow without bound, so there it does not.
const OVERSHOOT: f32 = 0.85;
/// In kilometres. Counts of sweeps are for this spacing, and a coarser globe needs fewer.
const USUAL_SPACING: f32 = 240.0;
/// Each cell waits for the one before it, so a sweep goes along this many stretches of the cells in turn.
/// Five would lie whole pages apart on the usual globe, and the processor would take one for another.
const STRETCHES: usize = 3;
const CELLS_PER_TASK: usize = 1024;

pub struct Transport<'a, const N: usize> {
    globe: &'a Globe,
    cells: Vec<Exchange<N>>,
}

/// Shares of a cell's contents in a day.
#[derive(Clone)]
pub struct Exchange<const N: usize> {
    /// The cells across its sides, kept here so that a sweep reads nothing else.
    others: [u32; 6],
    from_sides: [Lanes<N>; 6],
    /// The factor by which a sweep may overshoot.
    overshoot: Lanes<N>,
    pub entering: Lanes<N>,
    pub leaving: Lanes<N>,
}

impl<const N: usize> Default for Exchange<N> {
    fn default() -> Self {
        Self {
            others: [0; 6],
            from_sides: Default::default(),
            overshoot: Lanes::default(),
            entering: Lanes::default(),
            leaving: Lanes::default(),
        }
    }
}

impl<'a, const N: usize> Transport<'a, N> {
    /// `flow` is in kilometres a day and `mixing` in square kilometres a day. Of two cells, the less
    /// `open` lets that share through.
    pub fn new(
        globe: &'a Globe,
        flow: &[Vector<N>],
        mixing: &[Lanes<N>],
        open: impl Fn(usize) -> f32 + Sync,
    ) -> Self {
        let open = globe.grid.map(open);
        let cells = globe.grid.map(|cell| {
            let others = globe.sides[cell].map(|side| side.other);
            let mut exchange = Exchange { others, ..Exchange::default() };
            for (side, from_side) in globe.sides[cell].iter().zip(&mut exchange.from_sides) {
                let other = side.other as usize;
                let share = open[cell].min(open[other]) / globe.area[cell];
                let out = side.outflow(flow, cell);
                let mixed = (mixing[cell] + mixing[other]) * (0.5 * side.breadth);
                let mixed = mixed
                    .zip(out, |mixed, out| (mixed - 0.5 * out.abs()).max(LEAST_MIXING * mixed));
                *from_side = (mixed + out.map(|out| (-out).max(0.0))) * share;
                exchange.entering = exchange.entering + *from_side;
                exchange.leaving = exchange.leaving + (mixed + out.map(|out| out.max(0.0))) * share;
            }
            let least = exchange
                .from_sides
                .iter()
                .fold(Lanes::all(f32::MAX), |least, side| least.zip(*side, f32::min));
            exchange.overshoot =
                least / (exchange.entering + f32::MIN_POSITIVE) * (6.0 * OVERSHOOT) + 1.0;
            exchange
        });
        Self { globe, cells }
    }

    /// `balance` gives a cell's value from its number, its last value, what arrives in a day, and its exchange.
    pub fn sweep(
        &self,
        values: &mut [Lanes<N>],
        sweeps: usize,
        balance: impl Fn(usize, Lanes<N>, Lanes<N>, &Exchange<N>) -> Lanes<N>,
    ) {
        let sweeps =
            (sweeps as f32 * (USUAL_SPACING / self.globe.spacing()).min(1.0) / 2.0).ceil() as usize;
        let cells = &self.cells[..];
        let stretch = cells.len().div_ceil(STRETCHES);
        widest(
            #[inline(always)]
            move || {
                for sweep in 0..2 * sweeps {
                    for step in 0..stretch {
                        let first = if sweep % 2 == 0 { step } else { stretch - 1 - step };
                        for cell in (first..cells.len()).step_by(stretch) {
                            let exchange = &cells[cell];
                            let from = |side: usize| {
                                exchange.from_sides[side] * values[exchange.others[side] as usize]
                            };
                            let arriving =
                                (from(0) + from(1)) + (from(2) + from(3)) + (from(4) + from(5));
                            let last = values[cell];
                            values[cell] = last
                                + (balance(cell, last, arriving, exchange) - last)
                                    * exchange.overshoot;
                        }
                    }
                }
            },
        );
    }

    /// A quality that gains `source` in a day and loses the share `decay`.
    pub fn carry(&self, source: &[Lanes<N>], decay: &[Lanes<N>], sweeps: usize) -> Vec<Lanes<N>> {
        self.carry_on(vec![Lanes::default(); source.len()], source, decay, sweeps)
    }

    /// The same, from a guess at the `values`.
    pub fn carry_on(
        &self,
        mut values: Vec<Lanes<N>>,
        source: &[Lanes<N>],
        decay: &[Lanes<N>],
        sweeps: usize,
    ) -> Vec<Lanes<N>> {
        let kept =
            self.globe.grid.map(|cell| Lanes::all(1.0) / (self.cells[cell].entering + decay[cell]));
        let kept = &kept[..];
        self.sweep(
            &mut values,
            sweeps,
            #[inline(always)]
            move |cell, _, arriving, _| (arriving + source[cell]) * kept[cell],
        );
        values
    }
}

/// Of the passes of a diffusion that spreads by `width`. They come in cycles, whose last passes are
/// far too long to be stable alone, and so are few (fast explicit diffusion: Grewenig, Weickert and Bruhn 2010).
fn rates(width: f32, spacing: f32) -> Vec<f32> {
    /// The variance that the longest stable pass adds, in spacings squared.
    const VARIANCE: f32 = 0.45;
    /// One cycle is a box, and four are close to a bell.
    const CYCLES: usize = 4;
    let plain_passes = width * width / (VARIANCE * spacing * spacing) / CYCLES as f32;
    let passes = ((3.0 * plain_passes + 0.25).sqrt() - 0.5).ceil();
    let shortest = 0.75 * width * width / (CYCLES as f32 * (passes * passes + passes));
    let rate = |pass: usize| {
        let cosine = libm::cosf(PI * (pass as f32 + 0.5) / (2.0 * passes + 1.0));
        shortest / (cosine * cosine)
    };
    Vec::from_iter((0..passes as usize).map(rate)).repeat(CYCLES)
}

/// `field`, blurred with a deviation of `width` kilometres.
pub fn smoothed<const N: usize>(globe: &Globe, field: Vec<Lanes<N>>, width: f32) -> Vec<Lanes<N>> {
    diffused(globe, field, &rates(width, globe.spacing()))
}

fn diffused<const N: usize>(
    globe: &Globe,
    mut field: Vec<Lanes<N>>,
    rates: &[f32],
) -> Vec<Lanes<N>> {
    let mut next = field.clone();
    for rate in rates {
        parallel::in_parts(&mut next, CELLS_PER_TASK, |first, next| {
            widest(
                #[inline(always)]
                || {
                    for (cell, next) in (first..).zip(next) {
                        let own = field[cell];
                        let mut inflow = Lanes::default();
                        for side in &globe.sides[cell] {
                            inflow = inflow + (field[side.other as usize] - own) * side.breadth;
                        }
                        *next = own + inflow * (rate / globe.area[cell]);
                    }
                },
            )
        });
        std::mem::swap(&mut field, &mut next);
    }
    field
}

#[cfg(test)]
mod tests {
    use hexterra_grid::{Grid, GridSpec};

    use super::*;
    use crate::globe::RADIUS;

    #[test]
    fn a_few_long_passes_spread_a_point_as_many_short_ones_do() {
        let rotation = Default::default();
        let grid = Grid::new(GridSpec::Globe { radius: 1000.0 * RADIUS, divisions: 28, rotation });
        let nothing = vec![0.0; grid.cells()];
        let globe = Globe::new(grid, nothing.clone(), &nothing);
        // A pentagon, and a hexagon.
        for (start, width) in [(0, 500.0), (0, 1200.0), (3000, 250.0), (3000, 1200.0)] {
            let point = globe.grid.map(|cell| Lanes([f32::from(cell == start)]));
            let spread = smoothed(&globe, point.clone(), width);
            let plain = diffused(&globe, point, &[width * width / 2.0 / 300.0; 300]);
            let moment = |field: &[Lanes<1>], power: f32| {
                let away = |cell| globe.grid.position(cell).distance(globe.grid.position(start));
                globe.mean(|cell| field[cell][0] * libm::powf(away(cell) as f32, power))
            };
            for power in [0.0, 2.0] {
                let ratio = moment(&spread, power) / moment(&plain, power);
                assert!((ratio - 1.0).abs() < 0.01, "{width}, {power}: {ratio}");
            }
            let bounds = -1e-3 * spread[start][0]..=spread[start][0];
            assert!(spread.iter().all(|value| bounds.contains(&value[0])), "{width}");
        }
    }
}
