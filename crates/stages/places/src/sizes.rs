//! How many people each place has. Within a landmass they fall with rank (Zipf 1949), and the great
//! keep their distance from one another (Christaller 1933).

use std::collections::BTreeMap;

use hexterra_geography::Spread;
use hexterra_grid::NONE;
use hexterra_kernels::sort;

use crate::country::Country;
use crate::links::Link;
use crate::sites::Place;

/// The first city has this many times its landmass's people to that power: 700,000 among 100 million.
const PRIMACY: f64 = 1.75;
const PRIMACY_EXPONENT: f64 = 0.7;
const RANK_EXPONENT: f64 = 0.92;
/// A place that boats cannot reach draws this share of the trade of one that they can.
const LANDLOCKED: f64 = 0.3;
/// A place draws on this share of what its neighbours grow.
const TRADED: f64 = 0.4;
/// In metres. Any further from its betters, and a place gains no more.
const ALOOF: f64 = 1.5e6;
/// Beside its neighbours, a place is measured against only this many of its landmass's best.
const RIVALS: usize = 300;
/// Land that is less fertile than this keeps a place small, whatever its rank.
const POOR: f64 = 0.12;
const HAMLET: f64 = 30.0;

/// `links` and `hinterlands` number the `places` as they stand. Good land feeds `density` people a square kilometre.
pub fn people(
    country: &Country<'_>,
    hinterlands: &Spread,
    links: &[Link],
    density: f64,
    places: &mut [Place],
) {
    let grid = country.grid;
    let mut food = vec![0.0; places.len()];
    let mut land = vec![1.0; places.len()];
    for (cell, &owner) in hinterlands.owner.iter().enumerate().filter(|cell| *cell.1 != NONE) {
        let km2 = f64::from(grid.area(cell)) / 1e6;
        food[owner as usize] += density * km2 * f64::from(country.fertility[cell]);
        land[owner as usize] += km2;
    }
    let mut neighbours = vec![Vec::new(); places.len()];
    for &Link { ends: [a, b], .. } in links {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let trade = |(place, number): (&Place, usize)| {
        let cell = place.cell;
        let has_boats =
            country.shores(cell) > 0 || country.has_river(cell) || country.is_by_a_lake(cell);
        let around: f64 = neighbours[number].iter().map(|&other| food[other]).sum();
        let reach = if has_boats { 1.0 } else { LANDLOCKED };
        (food[number] + TRADED * around) * reach * libm::exp(place.worth.into())
    };
    let trade = Vec::from_iter(places.iter().zip(0..).map(trade));

    let mut landmasses: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for (number, place) in places.iter().enumerate() {
        landmasses.entry(country.landmass[place.cell]).or_default().push(number);
    }
    let points = Vec::from_iter(places.iter().map(|place| grid.position(place.cell)));
    for mut members in landmasses.into_values() {
        sort::by(&mut members, |&number| -trade[number]);
        for (rank, &number) in members.iter().enumerate() {
            let near = neighbours[number].iter().filter(|&&other| trade[other] > trade[number]);
            let betters = members[..rank.min(RIVALS)].iter().chain(near);
            let distances = betters.map(|&other| points[other].distance(points[number]));
            places[number].isolation = distances.fold(f64::INFINITY, f64::min);
        }
        sort::by(&mut members, |&number| -trade[number] * places[number].isolation.min(ALOOF));
        let everyone: f64 = members.iter().map(|&number| food[number]).sum();
        let first = PRIMACY * libm::pow(everyone, PRIMACY_EXPONENT);
        for (&number, rank) in members.iter().zip(1_u32..) {
            let plenty = (food[number] / land[number] / density / POOR).min(1.0);
            if places[number].population == 0 {
                let by_rank = first / libm::pow(rank.into(), RANK_EXPONENT);
                places[number].population = rounded(HAMLET + plenty * by_rank);
            }
        }
    }
}

/// Sorts `places`, and returns the new number of each.
pub fn largest_first(places: &mut Vec<Place>) -> Vec<usize> {
    let mut numbered = Vec::from_iter(places.drain(..).enumerate());
    sort::by(&mut numbered, |(_, place)| -f64::from(place.population));
    let mut ids = vec![0; numbered.len()];
    for (old, place) in numbered {
        ids[old] = places.len();
        places.push(place);
    }
    ids
}

/// To two figures.
fn rounded(people: f64) -> u32 {
    let people = people as u32;
    let unit = 10_u32.pow(people.max(10).ilog10() - 1);
    people / unit * unit
}
