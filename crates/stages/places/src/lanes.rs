//! Sea lanes: enough to join every landmass that has a port, and one between neighbouring cities.

use std::collections::{BTreeMap, BTreeSet};

use hexterra_geography::{PlaceKind, RoadKind, Spread, closeness};
use hexterra_kernels::sort;

use crate::country::Country;
use crate::links::{self, Way};
use crate::sites::Place;

/// In metres on a world of Earth's size: the longest lane that is not needed.
const LONGEST_SPARE: f64 = 3500e3;
/// A step through pack ice costs this many in open water.
const PACK_ICE: f32 = 6.0;
/// A lane runs straight for at most this many hexes, which are looked at in so many places each.
const LONGEST_LEG: usize = 24;
const SOUNDINGS: usize = 6;

/// `places` are largest first.
pub fn open(country: &Country<'_>, places: &[Place]) -> Vec<Way> {
    let grid = country.grid;
    let landmass = |id: usize| country.landmass[places[id].cell];
    let kind = |id: usize| PlaceKind::with(places[id].population);
    let mut served = BTreeSet::new();
    let coastal = (0..places.len())
        .filter(|&id| kind(id) != PlaceKind::Village && country.shores(places[id].cell) > 0);
    let ports = Vec::from_iter(
        coastal.filter(|&id| served.insert(landmass(id)) || kind(id) == PlaceKind::City),
    );
    let step = |from: usize, to: usize| {
        let ice = if country.is_frozen(to) { PACK_ICE } else { 1.0 };
        (!country.going.is_land(to)).then(|| ice * grid.distance(from, to))
    };
    let waters = Spread::new(grid, ports.iter().map(|&id| (places[id].cell, 0.0)), f32::MAX, step);
    let mut links = links::between(grid, &waters);
    sort::by(&mut links, |link| link.cost.into());

    // Kruskal's tree over the landmasses.
    let mut groups = BTreeMap::from_iter(served.into_iter().map(|landmass| (landmass, landmass)));
    let mut lanes = Vec::new();
    for link in links {
        let ends = link.ends.map(|port| ports[port]);
        let [one, other] = ends.map(|id| groups[&landmass(id)]);
        let is_spare = landmass(ends[0]) != landmass(ends[1])
            && ends.iter().all(|&id| kind(id) == PlaceKind::City)
            && f64::from(link.cost) < LONGEST_SPARE * closeness(grid);
        if one != other || is_spare {
            groups.values_mut().filter(|group| **group == other).for_each(|group| *group = one);
            let cells = straightened(country, &link.cells(&waters));
            lanes.push(Way { kind: RoadKind::SeaLane, ends, cells });
        }
    }
    lanes
}

/// Those of `cells` at which a ship must turn.
fn straightened(country: &Country<'_>, cells: &[usize]) -> Vec<usize> {
    let grid = country.grid;
    let is_clear = |from: usize, to: usize| {
        let ends = [cells[from], cells[to]];
        let count = SOUNDINGS * (to - from);
        (1..count).all(|sounding| {
            let point =
                grid.position(ends[0]).lerp(grid.position(ends[1]), sounding as f64 / count as f64);
            let cell = grid.locate(grid.surface().settle(point)).nearest();
            !country.going.is_land(cell) || ends.contains(&cell)
        })
    };
    let next = |&from: &usize| {
        let mut ahead = (from + 1..cells.len().min(from + 1 + LONGEST_LEG)).rev();
        ahead.find(|&to| to == from + 1 || is_clear(from, to))
    };
    std::iter::successors(Some(0), next).map(|index| cells[index]).collect()
}
