//! Makes channels of a plot's new valleys, for finer levels to keep.

use glam::{DVec3, Vec3};
use hexterra_grid::NONE;
use hexterra_kernels::hash;

use crate::channel::{Channel, End};
use crate::nodes::Nodes;
use crate::plot::{Field, NODES};
use crate::rain::{Role, Source};
use crate::site::{Land, Site};
use crate::slopes::{Tree, UNREACHED};

/// A node that drains this many has a stream.
const LEAST_NODES: f32 = 5.0;
/// A stream ends once it is this share of a cell under water.
const DEEPEST: f32 = 0.02;

fn heading(from: DVec3, to: DVec3) -> Vec3 {
    (to - from).as_vec3().normalize_or_zero()
}

/// Those that end in the plot's tile, whole, so that no tile's edge cuts one in two.
pub fn of(
    site: &Site<'_>,
    nodes: &Nodes,
    tree: &Tree,
    heights: &Field,
    land: &Land,
) -> Vec<Channel> {
    let plot = site.plot;
    let links = Vec::from_iter(tree.links().filter(|link| tree.areas[link.0] >= LEAST_NODES));
    let mut main_donors = vec![NONE; NODES];
    for &(node, to) in &links {
        let rank = |node: usize| (tree.areas[node], node);
        if main_donors[to] == NONE || rank(node) > rank(main_donors[to] as usize) {
            main_donors[to] = node as u32;
        }
    }
    let is_deep = |node: usize| heights[node] < land.water[node] - DEEPEST * plot.cell;
    let point = |node: usize| plot.point(nodes.place(node));
    // Where a new stream ends, and the channel that it joins there.
    let mouth = |node: usize, to: usize| {
        if let Some(trunk) = nodes.channel(site, to) {
            let at = point(to);
            let [upper, lower] =
                [trunk.from.point, trunk.to.point].map(|end| end.distance_squared(at));
            let end =
                if upper < lower && trunk.from.bed < heights[node] { trunk.from } else { trunk.to };
            return Some((end, trunk.area, trunk.source.upstream()));
        }
        let is_last = heights[to] < land.water[to] && (is_deep(to) || tree.receivers[to] == NONE);
        let end = || End { point: point(to), heading: Vec3::ZERO, bed: heights[to] };
        let source =
            || Source { hex: site.characters.near(nodes.place(node)).hex, role: Role::Apart };
        is_last.then(|| (end(), f32::MAX, source()))
    };

    let mut channels: Vec<Channel> = Vec::with_capacity(links.len());
    // For each node, the channel that leaves it.
    let mut leaving = vec![NONE; NODES];
    for &(node, to) in links.iter().rev() {
        let below = channels.get(leaving[to] as usize);
        let is_main = below.is_some() && main_donors[to] == node as u32;
        let is_own =
            || (!is_deep(node) || land.water[node] >= UNREACHED) && plot.owns(nodes.place(to));
        let joined = below.map(|below| (below.from, below.area, below.source));
        let Some((mut end, most_area, source)) =
            joined.or_else(|| is_own().then(|| mouth(node, to))?)
        else {
            continue;
        };
        let own = point(node);
        let straight = heading(own, end.point);
        end.heading = straight;
        // The main stream passes a node along the line from the one before to the one after.
        if is_main {
            let below = &mut channels[leaving[to] as usize];
            end.heading = heading(own, below.to.point);
            below.from.heading = end.heading;
        }
        let area = tree.areas[node] * plot.cell * plot.cell;
        leaving[node] = channels.len() as u32;
        channels.push(Channel {
            from: End { point: own, heading: straight, bed: heights[node].max(end.bed) },
            to: end,
            area: (area * 1e-6).min(most_area),
            width: 0.0,
            source,
            id: plot.id(node) ^ hash::mix(plot.address.column as u64, plot.address.row as u64),
        });
    }
    channels
}
