//! One level's new valleys. They are cut into the coarser ground, and the spurs between them rise by
//! as much, so that the mean stays.

use std::hint::select_unpredictable;

use hexterra_kernels::shape::lerp;

use crate::channel::Channel;
use crate::nodes::Nodes;
use crate::plot::{Field, NEIGHBOURHOOD, blur, field, filled, home, is_rim, rises};
use crate::site::{Land, Site};
use crate::slopes::{Erosion, Slopes, Tree, UNREACHED};
use crate::streams::rough_log10;
use crate::{rocks, tributaries};

/// Drainage is found this many times after the first, each time with the areas of the last.
const PASSES: usize = 2;
/// A hex's shortfall is blended and blurred on its way to the ground, so it is asked for this many times over.
const OVERSHOOT: f32 = 1.5;
/// Ripples that start gullies off, as a share of the rise over one cell.
const RIPPLES: f32 = 0.35;
/// The same, below the size of the smallest valley.
const LAST_RIPPLES: f32 = 0.06;
/// The power of erosion on a flood plain or the sea floor, and where a river is widening its plain.
const SHELTERED: f32 = 0.1;
const PLANING: f32 = 3.0;
/// Slopes measured over more than this many metres are gentler than the angle of repose, as the length to this power.
const HILLSIDE: f32 = 76.0;
const SLOPE_BY_LENGTH: f32 = -0.36;
/// A cliff may be this many times as steep as the angle of repose.
const CLIFFS: f32 = 1.3;
/// The share of what stands above an old surface that one level planes off.
const PLANED: f32 = 0.5;
/// A stream's banks stay this many metres above the sea, though they share in the wear of the hills beside them.
const LOWEST_BANK: f32 = 4.0;

/// What erosion starts from.
struct Beginning {
    /// The coarser ground at each node.
    coarse: Field,
    /// Its usual rise over one cell.
    rise: Field,
    /// From 0 under deep water to 1 on land.
    exposed: Field,
    /// From 0 at an old surface, which rises no further, to 1 well below it.
    headroom: Field,
    table: Field,
}

impl Beginning {
    fn new(site: &Site<'_>, land: &Land, nodes: &Nodes) -> Self {
        let [along, down] = rises(&land.heights);
        let rise = blur(
            field(|node| (along[node] * along[node] + down[node] * down[node]).sqrt()),
            NEIGHBOURHOOD,
        );
        let coarse = field(|node| {
            let moved = nodes.place(node) - home(node);
            land.heights[node] + moved.x * along[node] + moved.y * down[node]
        });
        let drowned = site.characters.spread(|character| character.drowned);
        let exposed = field(|node| {
            let level = if land.water[node] < UNREACHED { land.water[node] } else { 0.0 };
            ((land.heights[node] - level) / drowned[node] + 1.0).clamp(0.0, 1.0)
        });
        let table = site.characters.spread(|character| character.table);
        let headroom = field(|node| {
            ((table[node] - coarse[node]) / (2.0 * rise[node] + 1e-3) + 0.2).clamp(0.0, 1.0)
        });
        Self { coarse, rise, exposed, headroom, table }
    }

    /// The power of erosion on a node that drains only itself, and how fast that grows with the root of the area.
    fn powers(&self, site: &Site<'_>, land: &Land, repose: &Field) -> [Field; 2] {
        let maturity = site.characters.spread(|character| character.maturity);
        let dissection = site.characters.spread(|character| character.dissection);
        let softness = rocks::softness(site, &self.coarse, &self.rise);
        let luck = site.plot.draws(3);
        // The first level has whole valleys to open.
        let effort = if site.is_first { 1.5 } else { 1.0 };
        let hillside = field(|node| {
            let plain = lerp(SHELTERED, PLANING, land.planing[node]);
            let own = lerp(effort * maturity[node] * softness[node], plain, land.sediment[node]);
            own * lerp(SHELTERED, 1.0, self.exposed[node]) * (1.0 + 0.3 * luck[node])
        });
        let cell = site.plot.cell;
        let usual_rise = cell * libm::powf(cell / HILLSIDE, SLOPE_BY_LENGTH);
        // Hillsides that are as steep as they can be have no room for deep gullies.
        let contrast = field(|node| {
            let room = (1.0 - self.rise[node] / (usual_rise * repose[node])).max(0.06);
            dissection[node]
                * room
                * lerp(0.3, 1.0, self.exposed[node])
                * lerp(0.25, 1.0, self.headroom[node])
                * (1.0 - 0.9 * land.sediment[node])
        });
        [hillside, contrast]
    }

    /// `heights`, planed towards the old surface, though not below the streams nearby.
    fn planed(&self, heights: &Field, tree: &Tree, slopes: &Slopes) -> Field {
        let mut bases = heights.clone();
        tree.links().rev().for_each(|(node, to)| bases[node] = bases[to]);
        let around = blur(
            field(|node| select_unpredictable(is_rim(node), self.coarse[node], bases[node])),
            NEIGHBOURHOOD,
        );
        field(|node| {
            let streams = bases[node].max(around[node]) + 2.0 * self.rise[node];
            let level = self.table[node].max(streams).max(slopes.least[node]);
            heights[node] - PLANED * (heights[node] - level).max(0.0)
        })
    }
}

/// Erodes `land`, and returns the new streams that end in the plot's tile.
pub fn cut(site: &Site<'_>, land: &mut Land) -> Vec<Channel> {
    let Site { plot, characters, .. } = *site;
    let nodes = Nodes::new(site, land);
    let beginning = Beginning::new(site, land, &nodes);
    let Beginning { coarse, rise, exposed, headroom, .. } = &beginning;
    let repose = characters.spread(|character| character.repose);
    let [hillside, contrast] = beginning.powers(site, land, &repose);
    let hardness = rocks::hardness(site, land);
    let bumps = characters.spread(|character| character.bumps);
    let ripples = plot.ripples(2);
    let top = field(|node| {
        let rough = RIPPLES * rise[node] + bumps[node];
        coarse[node] + rough * (1.0 - 0.96 * land.sediment[node]) * ripples[node]
    });
    let mut slopes = Slopes {
        lengths: nodes.lengths(characters),
        steepest: field(|node| CLIFFS * plot.cell * repose[node]),
        least: field(|node| {
            let bank = land.banks[node].max(nodes.banks[node].min(coarse[node]));
            select_unpredictable(
                (nodes.beds[node] < UNREACHED) | is_rim(node),
                nodes.beds[node],
                bank,
            )
        }),
        beds: nodes.beds.clone(),
        water: land.water.clone(),
    };

    let depth =
        if site.is_first { characters.spread(|character| character.depth) } else { filled(0.0) };
    let lift =
        |node: usize| hardness[node] * (hillside[node] * rise[node] + exposed[node] * depth[node]);
    let mut erosion =
        Erosion { top: field(|node| top[node] + lift(node)), power: hillside.clone() };
    let mut heights = slopes.grow(&erosion);
    let mut tree = slopes.tree(&erosion, &heights);
    let mut wanted = field(|node| coarse[node] + land.owed[node] * headroom[node]);
    for pass in 0..PASSES + usize::from(site.anchor.is_some()) {
        if let Some(anchor) = site.anchor.filter(|_| pass > 0) {
            let short = anchor.shortfall(&heights);
            wanted = field(|node| wanted[node] + OVERSHOOT * short[node]);
        }
        let power =
            field(|node| hillside[node] * (1.0 + contrast[node] * (tree.areas[node].sqrt() - 1.0)));
        erosion = Erosion { top: top.clone(), power };
        // Heights are linear in the tops, so one division gives the lift that restores the mean.
        let [low, gains] = slopes.response(&erosion, &tree, &hardness);
        let short = field(|node| {
            select_unpredictable(
                is_rim(node),
                0.0,
                (wanted[node] - low[node]) * (1.0 - land.sediment[node]),
            )
        });
        let gains = field(|node| lerp(gains[node], 0.15, land.sediment[node]) + 0.01);
        let [short, gains] = [short, gains].map(|values| blur(values, NEIGHBOURHOOD));
        erosion.top = field(|node| top[node] + hardness[node] * short[node] / gains[node]);
        heights = slopes.regrow(&erosion, &tree);
        tree = slopes.tree(&erosion, &heights);
    }

    let heights = beginning.planed(&heights, &tree, &slopes);
    let heights = field(|node| under(site.ceiling, heights[node]));
    let change = nodes.gather(&field(|node| {
        select_unpredictable(is_rim(node), 0.0, heights[node] - coarse[node])
    }));
    land.heights = field(|node| {
        let lowest = nodes.banks[node].min(land.heights[node]).min(LOWEST_BANK);
        (land.heights[node] + change[node]).max(lowest)
    });
    land.flow = field(|node| rough_log10(tree.areas[node] * plot.cell * plot.cell));
    tributaries::of(site, &nodes, &tree, &heights, land)
}

/// Below the size of the smallest valley, hillsides are only a little uneven.
pub fn roughen(site: &Site<'_>, land: &mut Land) {
    let [along, down] = rises(&land.heights);
    let ripples = site.plot.ripples(2);
    let bumps = site.characters.spread(|character| character.bumps);
    land.heights = field(|node| {
        let rise = (along[node] * along[node] + down[node] * down[node]).sqrt();
        let rough = (LAST_RIPPLES * rise + 0.5 * bumps[node]) * (1.0 - 0.9 * land.sediment[node]);
        land.heights[node] + rough * ripples[node]
    });
}

/// `height`, eased so that it stays below `ceiling`.
#[inline(always)]
fn under(ceiling: f32, height: f32) -> f32 {
    let room = 0.06 * ceiling.abs() + 0.01;
    let over = (height - (ceiling - room)).max(0.0);
    height.min(ceiling - room) + room * over / (room + over)
}
