//! All that one tile is made of, and its making. Nothing here sees the world, so the same makings give
//! the same tile in any world.

use glam::Vec4;
use hexterra_grid::{greater, lesser};
use twox_hash::XxHash64;

use crate::anchor::Anchor;
use crate::channel::{Channel, LONGEST_CHANNEL};
use crate::character::{Character, Characters};
use crate::faces::TILE;
use crate::plot::{Field, MARGIN, NEIGHBOURHOOD, NODES, Plot, SIDE, blur, field, update};
use crate::site::{Land, Site};
use crate::tile::{Spot, Tile};
use crate::{streams, valleys};

/// Nodes of the level above along the side of a plot, with those to interpolate from.
pub const COARSE: usize = SIDE / 2 + 3;
/// Ground between two dry nodes has at least this share of the lower's height, or a plain would dip under the sea at the foot of hills.
const LEAST_SHARE: f32 = 0.7;

/// The ground before this level's work.
pub enum Base {
    /// The smooth surface of the hexes.
    Hexes(Field),
    /// The spots of the level above, [`COARSE`] each way.
    Parents(Vec<Vec4>),
}

pub struct Makings {
    pub plot: Plot,
    pub base: Base,
    /// As they are handed down, with their widths.
    pub channels: Vec<Channel>,
    pub characters: Characters,
    /// As [`Land`] has its `water` and `banks`.
    pub waters: [Field; 2],
    /// At the levels that are held to the hexes.
    pub anchor: Option<Anchor>,
    pub ceiling: f32,
    pub winding: f32,
    /// Hexes as fine as a gully have their streams' true beds already.
    pub marks_streams: bool,
}

impl Makings {
    /// Tells them from any others at the same address on the same grid.
    pub fn digest(&self) -> u64 {
        let Self {
            plot,
            base,
            channels,
            characters,
            waters,
            anchor,
            ceiling,
            winding,
            marks_streams,
        } = self;
        let mut digest = plot.key;
        let mut add = |bytes: &[u8]| digest = XxHash64::oneshot(digest, bytes);
        match base {
            Base::Hexes(heights) => add(bytemuck::cast_slice(&heights[..])),
            Base::Parents(spots) => add(bytemuck::cast_slice(&numbers(spots, Vec4::to_array))),
        }
        add(bytemuck::cast_slice(&numbers(channels, Channel::words)));
        add(bytemuck::cast_slice(&numbers(&characters.posts, Character::words)));
        waters.iter().for_each(|levels| add(bytemuck::cast_slice(&levels[..])));
        add(bytemuck::cast_slice(&Vec::from_iter(anchor.iter().flat_map(Anchor::heights))));
        add(bytemuck::cast_slice(&[*ceiling, *winding, f32::from(*marks_streams)]));
        digest
    }

    /// Their `digest` is noted in it.
    pub fn into_tile(self, digest: u64) -> Tile {
        let Self { ref plot, ref characters, ref anchor, .. } = self;
        let has_valleys = plot.has_valleys();
        let pieces = self.divided();
        let streams = streams::laid(&pieces, plot, characters);
        let floors = streams::floors(&streams, plot.cell);
        let mut land = Land::new(plot, &self.base.spots(), &floors, self.waters);
        let wanted = field(|node| land.heights[node] + land.owed[node]);
        let site = Site {
            plot,
            characters,
            streams: &streams,
            is_first: matches!(self.base, Base::Hexes(_)),
            anchor: anchor.as_ref(),
            ceiling: self.ceiling,
        };
        let mut channels = Vec::new();
        if has_valleys {
            channels = valleys::cut(&site, &mut land);
        } else {
            valleys::roughen(&site, &mut land);
        }
        if let Some(anchor) = anchor {
            land.heights = anchor.settle_the_deep(&land.heights);
        }
        let marked = if self.marks_streams { &streams[..] } else { &[] };
        update(&mut land.heights, |node, height| height.max(land.banks[node]));
        streams::spread_fans(marked, plot.cell, &land.sediment, &mut land.heights);
        let bank = if has_valleys { 1.0 } else { 1.8 };
        streams::imprint(marked, plot.cell, bank, &land.water, &mut land.heights, &mut land.flow);
        let lost =
            || field(|node| (wanted[node] - land.heights[node]) * (1.0 - land.sediment[node]));
        land.owed = match anchor {
            Some(anchor) => anchor.shortfall(&land.heights),
            None => blur(lost(), NEIGHBOURHOOD),
        };

        let own = streams
            .iter()
            .filter(|stream| stream.touches(MARGIN as f32, MARGIN as f32 + TILE as f32));
        channels.reserve_exact(own.clone().count());
        channels.extend(own.map(|stream| *stream.channel));
        channels.shrink_to_fit();
        Tile { spots: land.kept(), channels, digest }
    }

    /// The channels, divided to suit the plot.
    fn divided(&self) -> Vec<Channel> {
        let plot = &self.plot;
        let mut pieces = Vec::with_capacity(3 * self.channels.len());
        for channel in &self.channels {
            // A steep stream has no room to wander once its valley is made.
            let room =
                if plot.has_valleys() { 1.0 } else { 1.0 / (1.0 + 30.0 * channel.gradient()) };
            let longest = LONGEST_CHANNEL * plot.cell;
            channel.divide(&plot.faces.surface, longest, room * self.winding, &mut pieces);
        }
        pieces
    }
}

fn numbers<T, Word, const N: usize>(things: &[T], of: impl Fn(&T) -> [Word; N]) -> Vec<Word> {
    Vec::from_iter(things.iter().map(of)).into_flattened()
}

impl Base {
    pub fn highest(&self) -> f32 {
        match self {
            Self::Hexes(heights) => heights.iter().copied().fold(f32::MIN, greater),
            Self::Parents(spots) => {
                spots.iter().map(|&spot| Spot::of(spot).height).fold(f32::MIN, greater)
            }
        }
    }

    /// For each node.
    fn spots(&self) -> Box<[Vec4; NODES]> {
        let level = |&height: &f32| Spot { height, ..Spot::default() }.lanes();
        let spots = match self {
            Self::Hexes(heights) => heights.iter().map(level).collect(),
            Self::Parents(coarse) => doubled(coarse),
        };
        spots.try_into().expect("there is one for each node")
    }
}

/// By the four-point rule of Dubuc (1986), which is the tiles' own cubic.
fn doubled(coarse: &[Vec4]) -> Vec<Vec4> {
    let between = |[before, from, to, after]: [Vec4; 4]| {
        let cubic = (from + to) * 0.5625 - (before + after) * 0.0625;
        let lower = lesser(from.x, to.x);
        if lower > 0.0 { cubic.with_x(greater(cubic.x, LEAST_SHARE * lower)) } else { cubic }
    };
    let mut rows = Vec::with_capacity(COARSE * SIDE);
    for four in coarse.chunks(COARSE).flat_map(|row| row.windows(4)) {
        rows.extend([four[1], between([four[0], four[1], four[2], four[3]])]);
    }
    let mut spots = Vec::with_capacity(NODES);
    for four in rows.as_chunks::<SIDE>().0.windows(4) {
        spots.extend_from_slice(&four[1]);
        spots.extend((0..SIDE).map(|x| between([four[0][x], four[1][x], four[2][x], four[3][x]])));
    }
    spots
}
