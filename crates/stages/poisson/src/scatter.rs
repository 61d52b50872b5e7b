//! Poisson-disc sampling (Bridson 2007): each site tries to place others in a ring round it.

use std::collections::HashMap;
use std::f64::consts::TAU;

use hexterra_grid::{DVec2, DVec3, Surface};
use hexterra_stage::Random;

/// Failures in a row after which a site counts as surrounded.
const TRIES: usize = 40;
/// The ring's outer edge, in radii.
const RING: f64 = 1.5;

pub fn scatter(surface: &Surface, radius: f64, random: &mut Random) -> Vec<DVec3> {
    let bucket = |point: DVec3| (point / radius).floor().to_array().map(|axis| axis as i64);
    let first = surface.spread(random.unit(), random.unit());
    let mut sites = vec![first];
    let mut open = vec![first];
    let mut buckets = HashMap::from([(bucket(first), vec![first])]);

    while !open.is_empty() {
        let parent = random.index(open.len());
        let has_room = |&point: &DVec3| {
            let [x, y, z] = bucket(point);
            let near = (0..27)
                .filter_map(|i| buckets.get(&[x + i % 3 - 1, y + i / 3 % 3 - 1, z + i / 9 - 1]));
            surface.distance_to_edge(point) >= 0.0
                && near.flatten().all(|&site| surface.distance(site, point) >= radius)
        };
        let candidate = |_| {
            travel(surface, open[parent], random.unit() * TAU, radius * random.within(1.0..RING))
        };
        match (0..TRIES).map(candidate).find(has_room) {
            Some(site) => {
                sites.push(site);
                open.push(site);
                buckets.entry(bucket(site)).or_default().push(site);
            }
            None => drop(open.swap_remove(parent)),
        }
    }
    sites
}

/// The point `distance` from `start`. The bearing owes nothing to north, which a rotation moves.
fn travel(surface: &Surface, start: DVec3, bearing: f64, distance: f64) -> DVec3 {
    let way = DVec2::from_angle(bearing);
    match *surface {
        Surface::Sphere { radius, .. } => {
            let (x, y) = surface.up(start).any_orthonormal_pair();
            let arc = DVec2::from_angle(distance / radius);
            surface.settle(start * arc.x + (x * way.x + y * way.y) * radius * arc.y)
        }
        _ => surface.point_at(surface.to_map(start) + way * distance),
    }
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;
    use hexterra_stage::Seed;

    use super::*;

    const RADIUS: f64 = 3_218_688.0;

    #[test]
    fn sites_keep_their_distance_and_leave_no_hole() {
        let flat = |wrap| GridSpec::Flat { columns: 250, rows: 200, spacing: 1e5, wrap };
        for surface in
            [GridSpec::globe(6.371e6, 1e5), flat(false), flat(true)].map(|spec| spec.surface())
        {
            for seed in 0..8 {
                let mut random = Seed::new(seed, "poisson").stream("sites", 0);
                let sites = scatter(&surface, RADIUS, &mut random);
                let nearest = |point: DVec3| {
                    let others = sites.iter().filter(|&&site| site != point);
                    others.map(|&site| surface.distance(site, point)).fold(f64::MAX, f64::min)
                };
                assert!(sites.iter().all(|&site| nearest(site) >= RADIUS));
                assert!(
                    (0..200)
                        .all(|_| nearest(surface.spread(random.unit(), random.unit()))
                            < 1.5 * RADIUS)
                );
            }
        }
    }

    #[test]
    fn earth_has_about_thirty_six() {
        let earth = GridSpec::globe(6.371e6, 1e5).surface();
        let count = |seed| {
            scatter(&earth, RADIUS, &mut Seed::new(seed, "poisson").stream("sites", 0)).len()
        };
        let mean = (0..10).map(count).sum::<usize>() / 10;
        assert!((33..=39).contains(&mean), "{mean}");
    }
}
