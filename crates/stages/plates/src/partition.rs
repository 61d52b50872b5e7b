//! The Voronoi cells of the sites, and their grouping into fewer, unequal plates.

use std::collections::BTreeSet;

use hexterra_grid::{Cluster, DVec3, Grid, NONE};
use hexterra_kernels::sort;
use hexterra_stage::Seed;

/// The largest plate aims at this many times the area of the smallest. Earth's Pacific plate is
/// 20 times its Philippine Sea plate.
const SIZE_SPREAD: f64 = 14.0;
/// Places tried for each plate's first site, of which the loneliest is taken.
const PLACES_TRIED: usize = 6;
/// How far a site's vote counts, in mean distances between sites.
const VOTING_REACH: f64 = 1.7;

/// Each cell's nearest site.
fn voronoi(grid: &Grid, sites: &[DVec3]) -> Vec<u32> {
    let [nearest] = grid.by_cluster(|cluster, out| {
        let away = |site: usize| sites[site].distance_squared(cluster.centre);
        let reach =
            (0..sites.len()).map(away).fold(f64::MAX, f64::min).sqrt() + 2.01 * cluster.radius;
        let candidates: Vec<usize> =
            (0..sites.len()).filter(|&site| away(site) <= reach * reach).collect();
        for (cell, [out]) in cluster.cells.clone().zip(out) {
            let point = grid.position(cell);
            *out = least_by(candidates.iter().copied(), |site| sites[site].distance_squared(point))
                .unwrap_or(0) as u32;
        }
    });
    nearest
}

/// Each cell's plate. Where sites are grouped, those near a cell vote, which turns the zigzag of
/// their Voronoi edges into a long curve, as real boundaries are.
pub fn plates(grid: &Grid, sites: &[DVec3], plate_of_site: &[u32]) -> Vec<u32> {
    let count = plate_of_site.iter().max().map_or(0, |&last| last as usize + 1);
    if count == sites.len() {
        return voronoi(grid, sites).iter().map(|&site| plate_of_site[site as usize]).collect();
    }
    let reach = VOTING_REACH * (grid.surface().area() / sites.len() as f64).sqrt();
    let [plates] = grid.by_cluster(|cluster, out| {
        let away = |site: &DVec3| site.distance_squared(cluster.centre);
        // The nearest site votes too, however far away it is.
        let nearest = sites.iter().map(away).fold(f64::MAX, f64::min).sqrt();
        let within = (reach + cluster.radius).max(nearest + 2.01 * cluster.radius);
        let near =
            sites.iter().zip(plate_of_site).filter(|(site, _)| away(site) <= within * within);
        let mut voters: Vec<(u32, DVec3)> = near.map(|(&site, &plate)| (plate, site)).collect();
        sort::by(&mut voters, |voter| voter.0 as f64);
        if let Some(plate) = sure_winner(&voters, cluster, reach) {
            return out.fill([plate]);
        }
        for (cell, [plate]) in cluster.cells.clone().zip(out) {
            let point = grid.position(cell);
            let mut most = f64::MIN;
            for party in voters.chunk_by(|a, b| a.0 == b.0) {
                let mut votes = 0.0;
                let mut closest = f64::MIN;
                for (_, site) in party {
                    let near = 1.0 - site.distance_squared(point) * (1.0 / (reach * reach));
                    (votes, closest) = (votes + near.max(0.0) * near * near, closest.max(near));
                }
                let votes = if votes > 0.0 { votes } else { closest };
                if votes > most {
                    (most, *plate) = (votes, party[0].0);
                }
            }
        }
    });
    plates
}

/// The plate that wins all over `cluster`, if bounds on the votes can tell. Most lie well within one.
fn sure_winner(voters: &[(u32, DVec3)], cluster: &Cluster, reach: f64) -> Option<u32> {
    let parties = || voters.chunk_by(|a, b| a.0 == b.0);
    let votes = |party: &[(u32, DVec3)], farther: f64| {
        let shares =
            party.iter().map(|voter| (voter.1.distance(cluster.centre) + farther).max(0.0) / reach);
        shares
            .map(|share| (1.0 - share * share).max(0.0))
            .map(|near| near * near * near)
            .sum::<f64>()
    };
    let (least, leader) = parties()
        .map(|party| (votes(party, cluster.radius), party[0].0))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    parties()
        .all(|party| party[0].0 == leader || votes(party, -cluster.radius) < least)
        .then_some(leader)
}

/// Each site's plate. Plates are numbered by falling area.
pub fn group(atlas: &Grid, sites: &[DVec3], count: usize, seed: Seed) -> Vec<u32> {
    let site_of_cell = voronoi(atlas, sites);
    let mut areas = vec![0.0; sites.len()];
    let mut touching = vec![BTreeSet::new(); sites.len()];
    for (cell, &site) in site_of_cell.iter().enumerate() {
        areas[site as usize] += f64::from(atlas.area(cell));
        let around = atlas.neighbours(cell).map(|other| site_of_cell[other]);
        touching[site as usize]
            .extend(around.filter(|&other| other != site).map(|other| other as usize));
    }
    let charted: Vec<usize> = (0..sites.len()).filter(|&site| areas[site] > 0.0).collect();

    let mut plate: Vec<u32> = (0..sites.len() as u32).collect();
    if (1..charted.len()).contains(&count) {
        plate = grow(sites, &charted, &areas, &touching, count, seed);
        // A site too small for the atlas to show joins the plate that it lies in.
        for site in (0..sites.len()).filter(|&site| areas[site] == 0.0) {
            plate[site] = plate[site_of_cell[atlas.locate(sites[site]).nearest()] as usize];
        }
    }

    let mut plate_areas = vec![0.0; plate.iter().max().map_or(0, |&last| last as usize + 1)];
    plate.iter().zip(&areas).for_each(|(&plate, area)| plate_areas[plate as usize] += area);
    let mut by_size: Vec<usize> = (0..plate_areas.len()).collect();
    sort::by(&mut by_size, |&plate| -plate_areas[plate]);
    let mut number = vec![0; by_size.len()];
    by_size.iter().zip(0..).for_each(|(&plate, rank)| number[plate] = rank);
    plate.iter().map(|&plate| number[plate as usize]).collect()
}

/// The plate that is furthest behind its share takes the free neighbour closest to its first site.
fn grow(
    sites: &[DVec3],
    charted: &[usize],
    areas: &[f64],
    touching: &[BTreeSet<usize>],
    count: usize,
    seed: Seed,
) -> Vec<u32> {
    let mut random = seed.stream("grouping", 0);
    let shares: Vec<f64> = (0..count)
        .map(|rank| libm::pow(SIZE_SPREAD, -libm::pow(rank as f64 / count as f64, 1.3)))
        .collect();
    let mut free = charted.to_vec();
    let mut firsts = Vec::<usize>::new();
    for _ in 0..count {
        let crowding = |index: usize| {
            let crowds = firsts
                .iter()
                .zip(&shares)
                .map(|(&first, share)| share / sites[first].distance_squared(sites[free[index]]));
            crowds.fold(0.0, f64::max)
        };
        let tried = (0..PLACES_TRIED).map(|_| random.index(free.len()));
        let loneliest = least_by(tried, crowding).unwrap_or(0);
        firsts.push(free.swap_remove(loneliest));
    }

    let mut plate = vec![NONE; sites.len()];
    firsts.iter().zip(0..).for_each(|(&first, number)| plate[first] = number);
    let mut grown: Vec<f64> = firsts.iter().map(|&first| areas[first]).collect();
    let mut fronts: Vec<BTreeSet<usize>> =
        firsts.iter().map(|&first| touching[first].clone()).collect();
    while let Some(next) =
        least_by((0..count).filter(|&p| !fronts[p].is_empty()), |p| grown[p] / shares[p])
    {
        fronts[next].retain(|&site| plate[site] == NONE);
        let from_first = |site: usize| sites[site].distance(sites[firsts[next]]);
        if let Some(site) = least_by(fronts[next].iter().copied(), from_first) {
            plate[site] = next as u32;
            grown[next] += areas[site];
            fronts[next].extend(&touching[site]);
        }
    }
    plate
}

/// The first of `items` with the least `cost`.
pub fn least_by(items: impl Iterator<Item = usize>, cost: impl Fn(usize) -> f64) -> Option<usize> {
    items.map(|item| (cost(item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}
