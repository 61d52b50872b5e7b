//! Deserts, forests and lakes.

use hexterra_climate_model::BIOME;
use hexterra_geography::{FeatureKind, Going, Smallest};
use hexterra_kernels::{distance, hash};

use crate::found::Found;
use crate::watershed::Watershed;

const WILDS: Smallest = Smallest(120_000.0, 10.0);
const LAKE: Smallest = Smallest(600.0, 0.5);
/// A desert or a forest ends at a neck of less than this share of its width.
const NECK: f32 = 0.5;
/// In hexes from its edge: the middle of the narrowest that is apart.
const NARROWEST: f32 = 3.0;

pub fn wilds(going: &Going<'_>, biomes: &[u32], lakes: Option<&Vec<f32>>) -> Vec<Found> {
    let grid = going.grid;
    let kinds = grid.map(|cell| match BIOME.info.look.class_name(biomes[cell]) {
        _ if !going.is_land(cell) || lakes.is_some_and(|depths| depths[cell] > 0.0) => None,
        Some("desert") => Some(FeatureKind::Desert),
        Some(name) if name.ends_with("forest") && !name.starts_with("savanna") => {
            Some(FeatureKind::Forest)
        }
        _ => None,
    });
    let is_edge = |cell: usize| {
        kinds[cell].is_none() || grid.neighbours(cell).any(|other| kinds[other] != kinds[cell])
    };
    let depth = &distance::nearest(grid, is_edge).distance;
    let stands_out =
        |widest: f32, neck: f32| widest > NARROWEST * grid.spacing() as f32 && neck < NECK * widest;
    let of_kind = |kind: FeatureKind| {
        let parts = Watershed::new(grid, depth, |cell| kinds[cell] == Some(kind), stands_out);
        let groups = WILDS.groups(grid, parts.labels.into_iter()).into_iter();
        groups.map(move |cells| Found {
            anchor: heart(&cells, depth),
            ..Found::area(kind, going, cells)
        })
    };
    [FeatureKind::Desert, FeatureKind::Forest].into_iter().flat_map(of_kind).collect()
}

/// One of `cells` that seldom changes as the weather moves their edge: the luckiest, of those well within.
fn heart(cells: &[usize], depth: &[f32]) -> usize {
    let luck = |&cell: &usize| (depth[cell] > 0.0, hash::mix(0, cell as u64));
    cells.iter().copied().max_by_key(luck).unwrap_or_default()
}

/// Each has the height of its surface, and is anchored where it is deepest.
pub fn lakes(going: &Going<'_>, depths: &[f32]) -> Vec<Found> {
    let grid = going.grid;
    let is_lake = grid.map(|cell| going.is_land(cell) && depths[cell] > 0.0);
    let lake = |cells: Vec<usize>| {
        let lower = |a: usize, b: usize| if going.heights[b] < going.heights[a] { b } else { a };
        let anchor = cells.iter().copied().fold(cells[0], lower);
        let height = going.heights[anchor] + depths[anchor];
        Found { anchor, height, ..Found::area(FeatureKind::Lake, going, cells) }
    };
    LAKE.pieces(grid, &is_lake).into_iter().map(lake).collect()
}
