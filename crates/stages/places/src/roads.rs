//! Chooses the roads. Each place, from the largest down, finds the cheapest way to some that are
//! larger, and prefers the roads that are there already.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use hexterra_geography::{PlaceKind, RoadKind, Spread};

use crate::links::{Link, Way};
use crate::sites::Place;

/// Using a road costs this share of making one.
const WORN: f32 = 0.55;
/// A smaller village has no road of its own.
const SMALLEST_VILLAGE: u32 = 250;

/// `places` are largest first.
pub fn build(places: &[Place], links: Vec<Link>, hinterlands: &Spread) -> Vec<Way> {
    let mut network =
        Network { leaving: vec![Vec::new(); places.len()], kinds: vec![None; links.len()], links };
    for (index, link) in network.links.iter().enumerate() {
        link.ends.iter().for_each(|&end| network.leaving[end].push(index));
    }
    for (id, place) in places.iter().enumerate() {
        let (kind, count) = match PlaceKind::with(place.population) {
            PlaceKind::City => (RoadKind::Highway, 3),
            PlaceKind::Town => (RoadKind::Road, 2),
            PlaceKind::Village if place.population < SMALLEST_VILLAGE && place.name.is_none() => {
                continue;
            }
            PlaceKind::Village | PlaceKind::Hamlet => (RoadKind::Track, 1),
        };
        for link in network.ways_to_larger(id, count) {
            network.kinds[link].get_or_insert(kind);
        }
    }
    let way = |(link, kind): (&Link, &Option<RoadKind>)| {
        Some(Way { kind: (*kind)?, ends: link.ends, cells: link.cells(hinterlands) })
    };
    network.links.iter().zip(&network.kinds).filter_map(way).collect()
}

struct Network {
    links: Vec<Link>,
    /// For each place: its links.
    leaving: Vec<Vec<usize>>,
    /// For each link: the road on it.
    kinds: Vec<Option<RoadKind>>,
}

impl Network {
    /// The links on the ways from `start` to the nearest `count` places that come before it.
    fn ways_to_larger(&self, start: usize, count: usize) -> Vec<usize> {
        let across = |link: usize, from: usize| self.links[link].ends.iter().sum::<usize>() - from;
        let mut arrivals: BTreeMap<usize, Option<usize>> = BTreeMap::new();
        let mut cheapest = BinaryHeap::from([Reverse((0, start, None))]);
        let mut used = Vec::new();
        let mut wanted = count;
        while let Some(Reverse((cost, place, by))) = cheapest.pop().filter(|_| wanted > 0) {
            if arrivals.contains_key(&place) {
                continue;
            }
            arrivals.insert(place, by);
            if place < start {
                wanted -= 1;
                let mut here = place;
                while let Some(link) = arrivals[&here] {
                    used.push(link);
                    here = across(link, here);
                }
            }
            for &link in &self.leaving[place] {
                let share = if self.kinds[link].is_some() { WORN } else { 1.0 };
                let total = f32::from_bits(cost) + share * self.links[link].cost;
                cheapest.push(Reverse((total.to_bits(), across(link, place), Some(link))));
            }
        }
        used
    }
}
