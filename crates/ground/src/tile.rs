//! Finished tiles, and reading the ground from several of them.
//!
//! Each tile reaches a little into its neighbours, and fades into them there. So the ground is one
//! smooth function of position, even between faces whose lattices do not meet.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec4};
use hexterra_kernels::shape::ramp;

use crate::faces::{Address, Faces, TILE};
use crate::reach::Reach;

/// Two tiles share this many cells on each side of their edge.
pub const FADE: f64 = 4.0;
/// The cells beyond its edge that a tile keeps: those, and two to interpolate from.
pub const APRON: usize = FADE as usize + 2;
/// Nodes along the side of what a tile keeps.
pub const KEPT: usize = TILE as usize + 2 * APRON + 1;

/// The ground at one point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    /// Above the sea, in metres. It is that of a lake's bed, and of a river's surface.
    pub height: f32,
    /// From 0, rock or soil, to 1, a flood plain or a fan.
    pub sediment: f32,
    /// The common logarithm of the square metres that drain through it.
    pub flow: f32,
    /// How far the land about it lies below the mean of coarser levels. The next level makes it good.
    pub(crate) owed: f32,
}

impl Spot {
    #[inline(always)]
    pub(crate) fn lanes(self) -> Vec4 {
        Vec4::new(self.height, self.sediment, self.flow, self.owed)
    }

    #[inline(always)]
    pub(crate) fn of(lanes: Vec4) -> Self {
        let [height, sediment, flow, owed] = lanes.to_array();
        Self { height, sediment, flow, owed }
    }
}

pub struct Tile {
    /// Row by row, from the corner of its apron.
    pub spots: Vec<Vec4>,
    /// Those handed down that touch it, and the new streams that end in it.
    pub reaches: Vec<Reach>,
}

impl Tile {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.spots[..]) + size_of_val(&self.reaches[..])
    }

    /// `place` counts from its first cell.
    #[inline(always)]
    fn at(&self, place: DVec2, softness: f32) -> Vec4 {
        let place = place + APRON as f64;
        let [column, row] = [place.x as u32, place.y as u32];
        let across = cubic((place.x - f64::from(column)) as f32, softness);
        let down = cubic((place.y - f64::from(row)) as f32, softness);
        let spots = &self.spots[(row as usize - 1) * KEPT + column as usize - 1..][..3 * KEPT + 4];
        let mut sum = Vec4::ZERO;
        for row in 0..4 {
            let four = &spots[row * KEPT..][..4];
            sum += ((four[0] * across[0] + four[1] * across[1])
                + (four[2] * across[2] + four[3] * across[3]))
                * down[row];
        }
        sum
    }
}

/// The weights of four nodes, by the cubics of Mitchell and Netravali (1988): from that of Catmull and
/// Rom, which passes through them, to the B-spline at a `softness` of 1.
#[inline(always)]
fn cubic(t: f32, softness: f32) -> [f32; 4] {
    let rest = 1.0 - t;
    let outer = |near: f32, far: f32| {
        far * far * (softness * (1.0 / 6.0) * far - (1.0 - softness) * 0.5 * near)
    };
    let [before, after] = [outer(t, rest), outer(rest, t)];
    let next = t + before - 2.0 * after;
    [before, 1.0 - before - next - after, next, after]
}

/// Some tiles of one level. It must have all those within [`FADE`] of the points that are read.
pub struct Mosaic {
    pub faces: Faces,
    pub tiles: BTreeMap<Address, Arc<Tile>>,
}

impl Mosaic {
    /// Reads points that lie near one another, about as if averaged over `cells` each way.
    pub fn reader(&self, cells: f64) -> impl FnMut(DVec3) -> Vec4 {
        let softness = (0.3 * (cells * cells - 1.4)).clamp(0.0, 1.0) as f32;
        let mut last: Option<(Address, &Tile)> = None;
        move |point| {
            let face = self.faces.under(point);
            let place = self.faces.place(face, point);
            if let Some((address, tile)) = last {
                let within = place - address.corner();
                let inset = within.min(f64::from(TILE) - within).min_element();
                // Beyond a face's edge, the next one's cells may be shorter than its own.
                if address.face == face && inset >= FADE && self.faces.inset(place) > 2.0 * FADE {
                    return tile.at(within, softness);
                }
            }
            let mut sum = Vec4::ZERO;
            let mut total = 0.0;
            let is_inland = self.faces.inset(place) > 2.0 * FADE;
            for face in if is_inland { face..face + 1 } else { 0..self.faces.count() } {
                let place = if is_inland { place } else { self.faces.place(face, point) };
                for address in self.faces.tiles(face, place - FADE, place + FADE) {
                    let within = place - address.corner();
                    let inset = within.min(f64::from(TILE) - within).as_vec2();
                    let fade = FADE as f32;
                    let weight = ramp(-fade, fade, inset.x) * ramp(-fade, fade, inset.y);
                    let tile = &*self.tiles[&address];
                    sum += tile.at(within, softness) * weight;
                    total += weight;
                    last = Some((address, tile));
                }
            }
            sum / total
        }
    }

    /// Its reaches that pass `test`, each once, in an order that no choice of tiles changes.
    pub fn reaches(&self, test: impl Fn(&Reach) -> bool) -> Vec<Reach> {
        let all = self.tiles.values().flat_map(|tile| &tile.reaches);
        let mut found =
            Vec::from_iter(all.filter(|reach| test(reach)).map(|reach| (reach.id, reach)));
        found.sort_unstable_by_key(|reach| reach.0);
        found.dedup_by_key(|reach| reach.0);
        found.into_iter().map(|reach| *reach.1).collect()
    }
}
