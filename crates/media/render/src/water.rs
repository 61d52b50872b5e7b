//! Rivers and lakes, drawn over the relief.

use std::ops::Range;

use hexterra_closeup::Line;
use hexterra_grid::{DVec2, Grid, NONE, Smooth, parallel};
use hexterra_water::WaterKind;

use crate::colour::FRESH_WATER;
use crate::relief::Terrain;
use crate::{Canvas, View};

/// The share of the land's cells that are drawn as river where a hex is one pixel, and at most.
const RIVER_SHARE: f64 = 0.04;
const MAX_RIVER_SHARE: f64 = 0.14;
/// Width grows as discharge to this power, a little under the 0.5 of real channels.
const WIDTH_EXPONENT: f64 = 0.42;
/// A seasonal river is fainter: so many 255ths.
const SEASONAL_INK: f32 = 120.0;
/// Straight pieces in the bend through one hex.
const BEND_PIECES: usize = 4;

/// The side in pixels of the squares in which lakes are drawn.
const SQUARE: usize = 32;

/// The layers of a `drainage` step.
pub struct Waters<'a> {
    pub receiver: &'a [u32],
    pub discharge: &'a [f32],
    pub lake_depth: &'a [f32],
    pub kinds: Option<&'a [u32]>,
}

impl Waters<'_> {
    /// The relief of `elevation`, with them on it.
    pub fn draw(&self, view: &View, grid: &Grid, elevation: &[f32]) -> Canvas {
        let lakes = self.lakes(view, grid, elevation);
        // One thread draws the rivers, so the others have the ground meanwhile.
        let (mut cover, (mut canvas, terrain)) = parallel::join(
            || self.rivers(view, grid),
            || {
                let terrain = Terrain::new(view, grid, elevation);
                (terrain.tinted(), terrain)
            },
        );
        cover.iter_mut().zip(lakes).for_each(|(river, lake)| *river = lake.max(*river));
        canvas.wash_where(FRESH_WATER, &cover, |x, y, cover| cover * terrain.land(x, y));
        canvas
    }

    /// How much of each pixel the lakes cover, in 255ths. Only the squares that hold one are sampled.
    fn lakes(&self, view: &View, grid: &Grid, elevation: &[f32]) -> Vec<u8> {
        let (surface, [width, height]) = (grid.surface(), view.size);
        let wet = grid.cells_where(|cell| self.lake_depth[cell] > 0.0);
        let mut shores = vec![-1.0; grid.cells()];
        let mut squares = vec![vec![false; width.div_ceil(SQUARE)]; height.div_ceil(SQUARE)];
        for &lake in &wet {
            grid.neighbours(lake)
                .chain([lake])
                .for_each(|cell| shores[cell] = self.shore(grid, elevation, cell));
            for [columns, rows] in
                view.pixels_near(surface, grid.position(lake), 1.3 * grid.spacing())
            {
                let covering =
                    |pixels: &Range<usize>| pixels.start / SQUARE..pixels.end.div_ceil(SQUARE);
                squares[covering(&rows)]
                    .iter_mut()
                    .for_each(|row| row[covering(&columns)].fill(true));
            }
        }
        let (smooth, sharpness) =
            (Smooth::new(grid, &shores), view.pixels_per_hex(&grid.spec()).max(1.0) as f32);
        let mut cover = vec![0; width * height];
        parallel::for_each(
            cover.chunks_mut(width * SQUARE).zip(squares).enumerate(),
            |(band, (cover, squares))| {
                for left in (0..width).step_by(SQUARE).filter(|left| squares[left / SQUARE]) {
                    let (top, columns) = (band * SQUARE, left..width.min(left + SQUARE));
                    let part = view.part(columns.clone(), top..top + cover.len() / width);
                    let values = part.smooth_rows(grid, &smooth, 0..part.size[1]);
                    for (row, values) in cover.chunks_mut(width).zip(values.chunks(columns.len())) {
                        for (pixel, value) in row[columns.clone()].iter_mut().zip(values) {
                            *pixel = (255.0 * (0.5 + value * sharpness)) as u8;
                        }
                    }
                }
            },
        );
        cover
    }

    /// A value that passes through 0 at the shores of lakes, nearer to the cells that barely flood.
    fn shore(&self, grid: &Grid, elevation: &[f32], cell: usize) -> f32 {
        let wet = self.lake_depth[cell] > 0.0;
        let across = grid.neighbours(cell).filter(|&other| (self.lake_depth[other] > 0.0) != wet);
        let share = |other: usize| {
            let (lake, bank) = if wet { (cell, other) } else { (other, cell) };
            let climb = (elevation[bank] - elevation[lake]).max(self.lake_depth[lake]);
            let flooded = (self.lake_depth[lake] / climb).clamp(0.35, 0.65);
            if wet { flooded } else { 1.0 - flooded }
        };
        across.map(share).fold(1.0, f32::min) * if wet { 1.0 } else { -1.0 }
    }

    /// How much of each pixel the rivers cover, in 255ths.
    fn rivers(&self, view: &View, grid: &Grid) -> Vec<u8> {
        let mut cover = vec![0_u8; view.size[0] * view.size[1]];
        let zoom = view.pixels_per_hex(&grid.spec());
        let Some(least) = self.least_discharge((RIVER_SHARE * zoom).min(MAX_RIVER_SHARE)) else {
            return cover;
        };
        let thinnest = 0.3 * libm::pow(zoom.max(1.0), 0.4);
        let next = |cell: usize| Some(self.receiver[cell] as usize).filter(|&to| to < grid.cells());
        let surface = grid.surface();
        for cell in (0..grid.cells()).filter(|&cell| self.discharge[cell] > least) {
            let Some(bend) = next(cell) else { continue };
            let a = view.place(surface, grid.position(cell));
            let b = view.pixel(surface, grid.position(bend), a.x);
            let c = next(bend).map_or(b, |after| view.pixel(surface, grid.position(after), b.x));
            // From side to side of the next hex, curving past its centre.
            let along = |piece: usize| -> DVec2 {
                let t = piece as f64 / BEND_PIECES as f64;
                a.midpoint(b).lerp(b, t).lerp(b.lerp(b.midpoint(c), t), t)
            };
            let width =
                thinnest * libm::pow(f64::from(self.discharge[cell] / least), WIDTH_EXPONENT);
            let is_seasonal =
                self.kinds.is_some_and(|kinds| kinds[cell] == WaterKind::SeasonalRiver as u32);
            let ink = if is_seasonal { SEASONAL_INK } else { 255.0 };
            for piece in 0..BEND_PIECES {
                let line = Line::new(along(piece), along(piece + 1), width.min(9.0 * thinnest));
                line.cover(view.size, |x, y, share| {
                    let pixel = &mut cover[y * view.size[0] + x];
                    *pixel = (*pixel).max((ink * share) as u8);
                });
            }
        }
        cover
    }

    /// The discharge that `share` of the flowing cells exceed.
    fn least_discharge(&self, share: f64) -> Option<f32> {
        let flowing =
            self.discharge.iter().zip(self.receiver).filter(|(q, to)| **q > 0.0 && **to != NONE);
        let mut flows: Vec<f32> = flowing.map(|(&discharge, _)| discharge).collect();
        let rank = ((1.0 - share) * flows.len().checked_sub(1)? as f64) as usize;
        Some(*flows.select_nth_unstable_by(rank, f32::total_cmp).1)
    }
}
