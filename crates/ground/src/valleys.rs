//! One level's new valleys. They are cut into the coarser ground, and the spurs between them rise by
//! as much, so that the mean stays.

use glam::Vec2;
use hexterra_grid::NONE;
use hexterra_kernels::hash;
use hexterra_kernels::shape::{lerp, ramp};

use crate::character::Characters;
use crate::plot::{Field, NODES, Plot, SIDE, blur, field, filled, home, is_rim};
use crate::reach::{End, Reach};
use crate::slopes::{AHEAD, Erosion, Slopes, Tree, UNREACHED};
use crate::streams::{Beside, Stream};
use crate::tune;

/// The ground of a plot, node by node.
pub struct Land {
    pub heights: Field,
    pub sediment: Field,
    /// How hard a river is cutting its floor wider here. The middle of an older plain is left alone.
    pub planing: Field,
    pub flow: Field,
    pub owed: Field,
    /// The level of the sea or lake that covers it if it is lower.
    pub water: Field,
    /// The height that a lake's bank needs.
    pub banks: Field,
}

/// All that shapes one plot.
pub struct Site<'a> {
    pub plot: &'a Plot,
    pub characters: &'a Characters,
    pub streams: &'a [Stream],
    /// Whether the coarser ground is the hexes', which has no valleys yet.
    pub is_first: bool,
    pub ceiling: f32,
}

/// The nodes of a plot, each moved off the lattice: onto a stream, or at random.
struct Nodes {
    x: Field,
    y: Field,
    /// The stream that it lies on.
    streams: Vec<u32>,
    beds: Field,
}

impl Nodes {
    fn new(site: &Site<'_>, land: &Land) -> Self {
        let jitter = tune("JI", 0.42);
        let [x, y] = [0, 1].map(|axis| {
            let draws = site.plot.draws(axis as u64);
            field(|node| home(node)[axis] + jitter * draws[node])
        });
        let mut nodes = Self { x, y, streams: vec![NONE; NODES], beds: filled(UNREACHED) };
        let mut nearest = filled(f32::MAX);
        for (index, stream) in site.streams.iter().enumerate() {
            stream.beside(stream.water.max(0.62), |Beside { node, foot, distance, bed }| {
                let is_drowned = land.heights[node] < bed.min(land.water[node]);
                if distance < nearest[node] && !is_drowned && !is_rim(node) {
                    nearest[node] = distance;
                    nodes.streams[node] = index as u32;
                    nodes.beds[node] = bed;
                    if distance <= 0.62 {
                        (nodes.x[node], nodes.y[node]) = foot.into();
                    }
                }
            });
        }
        nodes
    }

    #[inline(always)]
    fn place(&self, node: usize) -> Vec2 {
        Vec2::new(self.x[node], self.y[node])
    }

    /// From each node to those ahead, in cells.
    fn lengths(&self, characters: &Characters) -> [Field; 4] {
        let xx = characters.spread(|character| character.metric[0]);
        let yy = characters.spread(|character| character.metric[1]);
        let xy = characters.spread(|character| character.metric[2]);
        AHEAD.map(|ahead| {
            let [x, y] = [&self.x, &self.y].map(|axis| shifted(axis, ahead as isize));
            field(|node| {
                let [x, y] = [x[node] - self.x[node], y[node] - self.y[node]];
                (x * x * xx[node] + y * y * yy[node] + 2.0 * x * y * xy[node] + 0.02).sqrt()
            })
        })
    }

    /// From values at the nodes to values on the lattice.
    fn gather(&self, values: &Field) -> Field {
        let mut sums = filled(0.0);
        let mut totals = filled(1e-6);
        for offset in
            [0, 1, -1].into_iter().flat_map(|row| [0, 1, -1].map(|x| row * SIDE as isize + x))
        {
            let [x, y, values] = [&self.x, &self.y, values].map(|field| shifted(field, offset));
            let weights = field(|node| {
                let near =
                    (1.0 - Vec2::new(x[node], y[node]).distance_squared(home(node)) / 1.2).max(0.0);
                near * near * near
            });
            sums = field(|node| sums[node] + weights[node] * values[node]);
            totals = field(|node| totals[node] + weights[node]);
        }
        field(|node| sums[node] / totals[node])
    }
}

/// For each node, the value of the one `offset` further on.
fn shifted(values: &Field, offset: isize) -> Field {
    let mut moved = values.clone();
    let [from, to] = [offset.max(0) as usize, (-offset).max(0) as usize];
    moved[to..NODES - from].copy_from_slice(&values[from..NODES - to]);
    moved
}

/// The rise over one cell along a row, and along a column.
pub fn rises(heights: &Field) -> [Field; 2] {
    [1, SIDE as isize].map(|offset| {
        let [after, before] = [offset, -offset].map(|offset| shifted(heights, offset));
        field(|node| if is_rim(node) { 0.0 } else { 0.5 * (after[node] - before[node]) })
    })
}

/// Smooth noise along one line, from -1 to 1, with a wave every two units or so.
#[inline(always)]
fn bands(key: u64, along: f32) -> f32 {
    let whole = along.floor();
    let draw =
        |index: i32| hash::mix_narrow(key, index as u32) as i32 as f32 * (1.0 / 2_147_483_648.0);
    lerp(draw(whole as i32), draw(whole as i32 + 1), ramp(0.0, 1.0, along - whole))
}

impl Site<'_> {
    /// Erodes `land`, and returns the new streams that end in the plot's tile.
    pub fn erode(&self, land: &mut Land) -> Vec<Reach> {
        let Self { plot, characters, .. } = *self;
        let nodes = Nodes::new(self, land);
        let [along, down] = rises(&land.heights);
        let rise = blur(
            field(|node| (along[node] * along[node] + down[node] * down[node]).sqrt()),
            &[1, 2],
        );
        let coarse = field(|node| {
            let moved = nodes.place(node) - home(node);
            land.heights[node] + moved.x * along[node] + moved.y * down[node]
        });

        let repose = characters.spread(|character| character.repose);
        let bumps = characters.spread(|character| character.bumps);
        let maturity = characters.spread(|character| character.maturity);
        let dissection = characters.spread(|character| character.dissection);
        let ripples = plot.ripples(2);
        let luck = plot.draws(3);
        let hardness = self.hardness(land);
        let softness = self.strata(&coarse, &rise);
        let (no, sl, first, ap, lu) =
            (tune("NO", 0.35), tune("SL", 0.06), tune("FI", 1.5), tune("AP", 3.0), tune("LU", 0.3));
        // Under water the sea floor keeps its form, but for canyons on its slopes.
        let exposed = field(|node| {
            ramp(
                -250.0,
                -30.0,
                land.heights[node]
                    - land.water[node].min(0.0).max(if land.water[node] < UNREACHED {
                        land.water[node]
                    } else {
                        0.0
                    }),
            )
        });
        let top = field(|node| {
            let rough = (no * rise[node] + bumps[node]) * (1.0 - 0.96 * land.sediment[node]);
            coarse[node] + rough * ripples[node]
        });
        let hillside = field(|node| {
            let own = if self.is_first { first } else { 1.0 } * maturity[node];
            lerp(own * softness[node], lerp(0.1, ap, land.planing[node]), land.sediment[node])
                * lerp(0.1, 1.0, exposed[node])
                * (1.0 + lu * luck[node])
        });
        // Hillsides that are as steep as they can be have no room for deep gullies.
        let usual_rise =
            plot.cell * libm::powf(plot.cell / 76.0, tune("SX", -0.36)) * tune("SM", 1.0);
        let contrast = field(|node| {
            let room = 1.0 - rise[node] / (usual_rise * repose[node]);
            dissection[node]
                * room.max(sl)
                * lerp(3.0, 1.0, exposed[node])
                * (1.0 - 0.9 * land.sediment[node])
        });
        let mut slopes = Slopes {
            lengths: nodes.lengths(characters),
            steepest: field(|node| 1.3 * plot.cell * repose[node]),
            least: field(|node| match nodes.beds[node] {
                bed if bed < UNREACHED || is_rim(node) => bed,
                _ => land.banks[node],
            }),
            beds: nodes.beds.clone(),
            water: land.water.clone(),
        };
        let wanted = field(|node| coarse[node] + land.owed[node]);

        let mut erosion = Erosion {
            top: field(|node| top[node] + hillside[node] * rise[node] * hardness[node]),
            power: hillside.clone(),
        };
        if self.is_first {
            let depth = characters.spread(|character| character.depth);
            erosion.top =
                field(|node| erosion.top[node] + exposed[node] * depth[node] * hardness[node]);
        }
        let mut heights = slopes.grow(&erosion);
        let mut tree = slopes.tree(&erosion, &heights);
        for _ in 0..tune("PA", 2.0) as usize {
            let power = field(|node| {
                hillside[node] * (1.0 + contrast[node] * (tree.areas[node].sqrt() - 1.0))
            });
            erosion = Erosion { top: top.clone(), power };
            let [low, gains] = slopes.response(&erosion, &tree, &hardness);
            let strides: &[usize] = if tune("BL", 0.0) > 0.5 { &[1, 2, 2] } else { &[1, 2] };
            let short = blur(
                field(|node| {
                    if is_rim(node) {
                        0.0
                    } else {
                        (wanted[node] - low[node]) * (1.0 - land.sediment[node])
                    }
                }),
                strides,
            );
            let gains = blur(field(|node| lerp(gains[node], 0.15, land.sediment[node])), strides);
            erosion.top =
                field(|node| top[node] + hardness[node] * short[node] / (gains[node] + 0.01));
            heights = slopes.regrow(&erosion, &tree, tune("SW", 2.0) as usize);
            tree = slopes.tree(&erosion, &heights);
        }
        let table = characters.spread(|character| character.table);
        let tk = tune("TK", 0.6);
        let heights = field(|node| {
            let above = (heights[node] - table[node].max(slopes.least[node])).max(0.0);
            under(self.ceiling, heights[node] - tk * above)
        });
        let change = nodes
            .gather(&field(|node| if is_rim(node) { 0.0 } else { heights[node] - coarse[node] }));
        land.heights = field(|node| land.heights[node] + change[node]);
        let cell_area = libm::log10f(plot.cell * plot.cell);
        land.flow = field(|node| {
            cell_area
                + (tree.areas[node].to_bits() as f32 / 8_388_608.0 - 127.0)
                    * std::f32::consts::LOG10_2
        });
        self.new_streams(&nodes, &tree, &heights, land)
    }

    /// How well each node stands up to erosion, against the usual.
    fn hardness(&self, land: &Land) -> Field {
        let grain = self.characters.spread(|character| character.grain);
        let across = self.characters.spread(|character| character.across_grain);
        let patches = blur(self.plot.ripples(4), &[1, 2]);
        let key = u64::from(self.plot.address.level);
        let width = tune("GW", 2.2) * self.plot.cell;
        let pa = tune("PT", 0.8);
        field(|node| {
            let lean = grain[node] * bands(key, across[node] / width) + pa * patches[node];
            let soft = 1.0 + 0.5 * lean.max(-1.5);
            soft * soft * (1.0 - land.sediment[node])
        })
    }

    /// How much gentler each node is for the level bed that it lies in. Hard beds make scarps, and soft ones benches.
    fn strata(&self, heights: &Field, rise: &Field) -> Field {
        let strata = self.characters.spread(|character| character.strata);
        let dip = self.characters.spread(|character| character.dip);
        field(|node| {
            let bed = |thickness: f32| {
                let shows = ramp(1.0, 0.4, rise[node] / thickness)
                    * ramp(0.02, 0.1, rise[node] / thickness);
                shows * bands(thickness as u64, (heights[node] + dip[node]) / thickness)
            };
            let soft = 1.0 + 0.5 * (2.0 * strata[node] * (bed(35.0) + bed(170.0))).clamp(-1.3, 2.0);
            soft * soft
        })
    }

    fn new_streams(&self, nodes: &Nodes, tree: &Tree, heights: &Field, land: &Land) -> Vec<Reach> {
        let plot = self.plot;
        let least_area = tune("CH", 5.0);
        let channels = Vec::from_iter(tree.links().filter(|link| tree.areas[link.0] >= least_area));
        let mut main_donors = vec![NONE; NODES];
        for &(node, to) in &channels {
            let main = main_donors[to];
            let rank = |node: usize| (tree.areas[node], node);
            if main == NONE || rank(node) > rank(main as usize) {
                main_donors[to] = node as u32;
            }
        }
        let mut reaches: Vec<Reach> = Vec::new();
        // For each node, the reach that leaves it.
        let mut leaving = vec![NONE; NODES];
        let point = |node: usize| plot.point(nodes.place(node));
        for &(node, to) in channels.iter().rev() {
            let below = reaches.get(leaving[to] as usize);
            let trunk = self.streams.get(nodes.streams[to] as usize).map(|stream| &stream.reach);
            let is_deep = |node: usize| heights[node] < land.water[node] - 0.02 * plot.cell;
            let (mut end, most) = match (below, trunk) {
                (Some(below), _) => (below.from, Some(below)),
                _ if is_deep(node) && land.water[node] < UNREACHED => continue,
                (_, Some(trunk)) => (trunk.to, Some(trunk)),
                _ if heights[to] < land.water[to]
                    && (is_deep(to) || tree.receivers[to] == NONE) =>
                {
                    (End { point: point(to), heading: glam::Vec3::ZERO, bed: heights[to] }, None)
                }
                _ => continue,
            };
            // A whole stream belongs to the tile in which it ends, so no edge cuts one in two.
            if below.is_none() && plot.faces.owner(point(to)) != plot.address {
                continue;
            }
            let own = point(node);
            if below.is_none() || main_donors[to] != node as u32 {
                end.heading = (end.point - own).as_vec3().normalize_or_zero();
            }
            let source =
                if main_donors[node] == NONE { own } else { point(main_donors[node] as usize) };
            let heading = (end.point - source).as_vec3().normalize_or_zero();
            let area = tree.areas[node] * plot.cell * plot.cell;
            let discharge = area * self.characters.near(nodes.place(node)).runoff;
            let reach = Reach {
                from: End { point: own, heading, bed: heights[node].max(end.bed) },
                to: end,
                area: (area * 1e-6).min(most.map_or(f32::MAX, |most| most.area)),
                discharge: discharge.min(most.map_or(f32::MAX, |most| most.discharge)),
                id: plot.id(node) ^ hash::mix(plot.address.column as u64, plot.address.row as u64),
            };
            leaving[node] = reaches.len() as u32;
            reaches.push(reach);
        }
        reaches
    }
}

/// `height`, eased so that it stays below `ceiling`.
#[inline(always)]
pub fn under(ceiling: f32, height: f32) -> f32 {
    let room = 0.06 * ceiling.abs() + 0.01;
    let over = (height - (ceiling - room)).max(0.0);
    height.min(ceiling - room) + room * over / (room + over)
}
