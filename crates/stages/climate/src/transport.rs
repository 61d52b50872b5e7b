//! What a flow carries and its eddies mix, in a steady state.
//!
//! Finite volumes with the hybrid scheme of Spalding (1972), so that what leaves one cell enters the
//! next, and the result hardly depends on the spacing. Over-relaxed Gauss-Seidel sweeps solve it, to and fro.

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
        let count = values.len();
        widest(
            #[inline(always)]
            || {
                for sweep in 0..2 * sweeps {
                    for step in 0..count {
                        let cell = if sweep % 2 == 0 { step } else { count - 1 - step };
                        let exchange = &self.cells[cell];
                        let from = |side: usize| {
                            exchange.from_sides[side] * values[exchange.others[side] as usize]
                        };
                        let arriving =
                            (from(0) + from(1)) + (from(2) + from(3)) + (from(4) + from(5));
                        let last = values[cell];
                        values[cell] = last
                            + (balance(cell, last, arriving, exchange) - last) * exchange.overshoot;
                    }
                }
            },
        );
    }

    /// A quality that gains `source` in a day and loses the share `decay`.
    pub fn carry(&self, source: &[Lanes<N>], decay: &[Lanes<N>], sweeps: usize) -> Vec<Lanes<N>> {
        let kept =
            self.globe.grid.map(|cell| Lanes::all(1.0) / (self.cells[cell].entering + decay[cell]));
        let mut values = vec![Lanes::default(); source.len()];
        self.sweep(&mut values, sweeps, |cell, _, arriving, _| {
            (arriving + source[cell]) * kept[cell]
        });
        values
    }
}

/// `field`, blurred with a deviation of `width` kilometres.
pub fn smoothed<const N: usize>(
    globe: &Globe,
    mut field: Vec<Lanes<N>>,
    width: f32,
) -> Vec<Lanes<N>> {
    /// The variance that a full pass adds, in spacings squared. It moves a cell most of the way to its neighbours.
    const VARIANCE: f32 = 0.36;
    let passes = (width * width / (VARIANCE * globe.spacing() * globe.spacing())).ceil();
    let rate = width * width / passes / 2.0;
    let mut next = field.clone();
    for _ in 0..passes as usize {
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
