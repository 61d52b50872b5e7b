//! Finished tiles, and reading the ground from several of them.
//!
//! Each tile reaches a little into its neighbours, and fades into them there. So the ground is one
//! smooth function of position, even between faces whose lattices do not meet.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec4, Vec4Swizzles};
use hexterra_grid::widest;
use hexterra_kernels::shape::ramp;

use crate::channel::Channel;
use crate::faces::{Address, Faces, TILE};

/// Two tiles share this many cells on each side of their edge.
pub const FADE: f64 = 4.0;
/// The cells beyond its edge that a tile keeps: those, and two to interpolate from.
pub const APRON: usize = FADE as usize + 2;
/// Nodes along the side of what a tile keeps.
pub const KEPT: usize = TILE as usize + 2 * APRON + 1;
/// Points that are placed on one face together.
const POINTS_AT_ONCE: usize = 128;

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
    pub channels: Vec<Channel>,
    /// Of its makings.
    pub digest: u64,
}

impl Tile {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.spots[..]) + size_of_val(&self.channels[..])
    }

    /// Adds to `spots` the ground at `places` of the face, on which its first cell is at `corner`.
    fn read(&self, places: &[DVec2], corner: DVec2, softness: f32, spots: &mut Vec<Vec4>) {
        widest(
            #[inline(always)]
            || {
                for &place in places {
                    spots.push(self.at(place - corner, softness));
                }
            },
        );
    }

    /// `place` counts from its first cell.
    #[inline(always)]
    fn at(&self, place: DVec2, softness: f32) -> Vec4 {
        let place = place + APRON as f64;
        let node = place.as_ivec2();
        let [across, down] = cubics((place - node.as_dvec2()).as_vec2(), softness);
        let first = (node.y as usize - 1) * KEPT + node.x as usize - 1;
        let spots = &self.spots[first..][..3 * KEPT + 4];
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

/// Along each axis, the weights of four nodes, by the cubics of Mitchell and Netravali (1988): from
/// that of Catmull and Rom, which passes through them, to the B-spline at a `softness` of 1.
#[inline(always)]
fn cubics(t: Vec2, softness: f32) -> [[f32; 4]; 2] {
    let near = Vec4::from((t, 1.0 - t));
    let far = near.zwxy();
    let outer = far * far * (softness * (1.0 / 6.0) * far - (1.0 - softness) * 0.5 * near);
    let next = near + outer - 2.0 * outer.zwxy();
    let own = 1.0 - outer - next - outer.zwxy();
    [[outer.x, own.x, next.x, outer.z], [outer.y, own.y, next.y, outer.w]]
}

/// How much a tile counts, so many cells from its first along one axis.
#[inline(always)]
fn presence(within: f64) -> f32 {
    ramp(-FADE as f32, FADE as f32, within.min(f64::from(TILE) - within) as f32)
}

/// Of some tiles, each read at a place of its own.
fn blend<'a>(tiles: impl Iterator<Item = (&'a Tile, DVec2)>, softness: f32) -> Vec4 {
    let mut sum = Vec4::ZERO;
    let mut total = 0.0;
    for (tile, within) in tiles {
        let weight = presence(within.x) * presence(within.y);
        sum += tile.at(within, softness) * weight;
        total += weight;
    }
    sum / total
}

/// Some tiles of one level. It must have all those within [`FADE`] of the points that are read.
pub struct Mosaic {
    pub faces: Faces,
    pub tiles: BTreeMap<Address, Arc<Tile>>,
}

impl Mosaic {
    /// The ground at `points`, about as if averaged over `cells` each way. They should lie together.
    pub fn read(&self, points: &[DVec3], cells: f64) -> Vec<Vec4> {
        let softness = (0.3 * (cells * cells - 1.4)).clamp(0.0, 1.0) as f32;
        let mut spots = Vec::with_capacity(points.len());
        let mut recent = [None; 4];
        let mut tile = |address: Address| {
            let slot = &mut recent[(2 * (address.row & 1) + (address.column & 1)) as usize];
            let known = slot.filter(|known: &(Address, &Tile)| known.0 == address);
            slot.insert(known.unwrap_or_else(|| (address, &*self.tiles[&address]))).1
        };
        for points in points.chunks(POINTS_AT_ONCE) {
            let face = self.faces.under(points[0]);
            let places = self.faces.places(face, points);
            let mut done = 0;
            while let Some(&place) = places.get(done) {
                let address = self.faces.tile_at(face, place);
                let corner = address.corner();
                // Beyond a face's edge, the next one's cells may be shorter than its own.
                let is_inland = |place: DVec2| self.faces.inset(place) > 2.0 * FADE;
                let is_alone = |place: &&DVec2| {
                    let within = **place - corner;
                    let is_inside = |cells: f64| (FADE..=f64::from(TILE) - FADE).contains(&cells);
                    is_inside(within.x) && is_inside(within.y) && is_inland(**place)
                };
                let run = &places[done..][..places[done..].iter().take_while(is_alone).count()];
                if !run.is_empty() {
                    tile(address).read(run, corner, softness, &mut spots);
                } else if is_inland(place) {
                    let tiles = self.faces.tiles(face, place - FADE, place + FADE);
                    let tiles = tiles.map(|address| (tile(address), place - address.corner()));
                    spots.push(blend(tiles, softness));
                } else {
                    spots.push(self.read_anywhere(points[done], softness));
                }
                done += run.len().max(1);
            }
        }
        spots
    }

    fn read_anywhere(&self, point: DVec3, softness: f32) -> Vec4 {
        let own = self.faces.under(point);
        let is_inland = self.faces.inset(self.faces.place(own, point)) > 2.0 * FADE;
        let of_face = |face: u8| {
            let place = self.faces.place(face, point);
            let tiles = self.faces.tiles(face, place - FADE, place + FADE);
            tiles.map(move |address| (&*self.tiles[&address], place - address.corner()))
        };
        let faces = if is_inland { own..own + 1 } else { 0..self.faces.count() };
        blend(faces.flat_map(of_face), softness)
    }

    /// The ground at the nodes of `face`, row by row, from `corner` and `side` each way.
    pub fn square(&self, face: u8, corner: DVec2, side: usize) -> Vec<Vec4> {
        let far = corner + (side - 1) as f64;
        if self.faces.inset(corner).min(self.faces.inset(far)) <= 2.0 * FADE {
            return self.read(&self.faces.lattice(face, corner, 1, side), 1.0);
        }
        // Away from other faces there is nothing to interpolate, and two tiles' presences add up to 1.
        let mut sums = vec![Vec4::ZERO; side * side];
        for address in self.faces.tiles(face, corner - FADE, far + FADE) {
            let spots = &self.tiles[&address].spots;
            let [columns, rows] = (corner - address.corner()).to_array().map(|first| {
                let node = |i: usize| {
                    let within = first + i as f64;
                    (i, (within + APRON as f64) as usize, presence(within))
                };
                Vec::from_iter((0..side).map(node).filter(|node| node.2 > 0.0))
            });
            for (y, row, down) in rows {
                for &(x, column, across) in &columns {
                    sums[y * side + x] += spots[row * KEPT + column] * (across * down);
                }
            }
        }
        sums
    }

    /// Its channels that pass `test`. One that touches several tiles comes several times.
    pub fn channels_where(&self, test: impl Fn(&Channel) -> bool) -> Vec<&Channel> {
        self.tiles
            .values()
            .flat_map(|tile| &tile.channels)
            .filter(|channel| test(channel))
            .collect()
    }
}

/// In an order that no choice of tiles changes.
pub fn each_once(channels: Vec<&Channel>) -> Vec<Channel> {
    let mut by_id = Vec::from_iter(channels.into_iter().map(|channel| (channel.id, channel)));
    by_id.sort_unstable_by_key(|channel| channel.0);
    by_id.dedup_by_key(|channel| channel.0);
    by_id.into_iter().map(|channel| *channel.1).collect()
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;
    use hexterra_kernels::hash;

    use super::*;

    #[test]
    fn a_square_of_nodes_has_what_a_reader_finds_there() {
        const SIDE: usize = 40;
        let faces = Faces::new(&GridSpec::globe(6e6, 1e6).surface(), 2);
        let corner = DVec2::new(110.0, 235.0);
        let tile = |address: Address| {
            let key = hash::mix(address.column as u64, address.row as u64);
            let spots = (0..KEPT * KEPT).map(|node| Vec4::splat(hash::unit(key, node as u64)));
            (address, Arc::new(Tile { spots: spots.collect(), channels: Vec::new(), digest: key }))
        };
        let tiles = faces.tiles(0, corner, corner + SIDE as f64).map(tile).collect();
        let mosaic = Mosaic { faces, tiles };
        assert_eq!(mosaic.tiles.len(), 4);
        for (node, found) in mosaic.square(0, corner, SIDE).into_iter().enumerate() {
            let place = corner + DVec2::new((node % SIDE) as f64, (node / SIDE) as f64);
            let read = mosaic.read(&[faces.point(0, place)], 1.0);
            assert!(found.distance(read[0]) < 1e-5, "{place}");
        }
    }
}
