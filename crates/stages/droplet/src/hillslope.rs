//! What a droplet finds at each cell of a frozen surface.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u32x8};
use hexterra_grid::{Grid, ROUNDER_F32, Span};

/// The most of its fall to its lower neighbours that a cell loses in a shower, and of the rise to
/// its higher ones that it gains.
const DEEPEST_CUT: f32 = 0.45;
const HIGHEST_FILL: f32 = 0.3;
/// The chances of the six sides add up to this.
const CERTAIN: u8 = 127;
/// Cells that are surveyed abreast, or passed over if all are sea.
const ABREAST: usize = 32;

/// Where droplets go from a cell, from the lowest bit up: a byte for each of five sides, with the
/// chance of that side and those before it; the cell's index in [`Grid::rings`]; and whether they flow on.
#[derive(Clone, Copy, Default)]
pub struct Way(pub [u32; 2]);

/// How steep a cell is, and how much rock it can trade with droplets.
#[derive(Clone, Copy, Default)]
pub struct Hillslope {
    /// Rise over run.
    pub slope: f32,
    /// The mean progress of a step down the gradient, in hexes. It evens out the lattice, and is 0
    /// where droplets stop.
    pub stride: f32,
    /// In cubic metres for the whole shower, until it is shared among the visitors.
    pub can_lose: f32,
    pub can_gain: f32,
}

impl Way {
    /// For eight droplets: whether each flows on, and where its offset stands in the flattened rings.
    #[inline(always)]
    pub fn choose<S: Simd>([low, high]: [u32x8<S>; 2], luck: u32x8<S>) -> (mask32x8<S>, u32x8<S>) {
        const ONES: u32 = 0x0101_0101;
        let luck = ((luck >> 16) * u32::from(CERTAIN)) >> 16 | 0x80;
        // Each byte keeps its top bit where the luck has reached that side's chance.
        let passed = ((luck * ONES - low) >> 7 & ONES) + ((luck - (high & 0xff)) >> 7);
        (high.cast_signed().simd_lt(0), (high << 1 >> 9) * 6 + ((passed * ONES) >> 24))
    }
}

/// The sea's cells are left as they are, so give it their defaults there.
pub fn survey(grid: &Grid, heights: &[f32], ways: &mut [Way], hillslopes: &mut [Hillslope]) {
    grid.stencil_pair(
        ways,
        hillslopes,
        #[inline(always)]
        |span, ways, hillslopes| {
            for (index, out) in
                ways.chunks_mut(ABREAST).zip(hillslopes.chunks_mut(ABREAST)).enumerate()
            {
                let span = span.part(index * ABREAST..index * ABREAST + out.0.len());
                if span.own(heights).iter().fold(false, |any, &height| any | (height > 0.0)) {
                    survey_span(span, heights, grid.spacing() as f32, out);
                }
            }
        },
    );
    for cell in grid.edge() {
        (ways[cell], hillslopes[cell]) =
            (Way::default(), Hillslope { slope: hillslopes[cell].slope, ..Hillslope::default() });
    }
}

#[inline(always)]
fn survey_span(
    span: Span<'_>,
    heights: &[f32],
    spacing: f32,
    (ways, hillslopes): (&mut [Way], &mut [Hillslope]),
) {
    let own = span.own(heights);
    let around = span.around(heights);
    let distances = span.distances();
    let areas = span.areas();
    let mut chances = [[0; ABREAST]; 2];
    let mut amounts = [[0.0; ABREAST]; 4];
    for i in 0..own.len().min(ABREAST) {
        let mut pulls = [0.0; 6];
        let [mut pull, mut squares, mut steepest, mut rises] = [0.0_f32; 4];
        for side in 0..6 {
            let drop = own[i].max(0.0) - around[side][i].max(0.0);
            let slope = drop.max(0.0) / distances[side][i];
            (pull, squares) = (pull + slope, squares + slope * slope);
            (pulls[side], steepest, rises) = (pull, steepest.max(drop), rises + (-drop).max(0.0));
        }
        // As `slope::downhill` has it.
        let slope = (squares / 1.5).sqrt();
        let per_pull = 1.0 / pull.max(1e-30);
        let chance = |side: usize| {
            (pulls[side] * per_pull * f32::from(CERTAIN) + ROUNDER_F32).to_bits() & 0xff
        };
        chances[0][i] = chance(0) | chance(1) << 8 | chance(2) << 16 | chance(3) << 24;
        chances[1][i] = chance(4) | u32::from(pull > 1e-30) << 31;
        let area = if own[i] > 0.0 { areas[i] } else { 0.0 };
        (amounts[0][i], amounts[1][i]) =
            (slope, if pull > 1e-30 { 1.5 * slope * per_pull } else { 0.0 });
        amounts[2][i] = DEEPEST_CUT * (slope * spacing).min(1.16 * steepest) * area;
        amounts[3][i] = HIGHEST_FILL * rises / 2.0 * area;
    }
    let ring = (span.ring_index() as u32) << 8;
    for (i, (way, hillslope)) in ways.iter_mut().zip(hillslopes).enumerate().take(ABREAST) {
        *way = Way([chances[0][i], chances[1][i] | ring]);
        *hillslope = Hillslope {
            slope: amounts[0][i],
            stride: amounts[1][i],
            can_lose: amounts[2][i],
            can_gain: amounts[3][i],
        };
    }
}
