//! The tool `river`: a valley whose floor falls all the way, between banks that keep its water in.

use hexterra_kernels::shape::{lerp, ramp};

use crate::drain::drain;
use crate::site::{DRY, SHORE, Site};
use crate::wear::wear;

/// The most that the river strays from the line, in half-widths.
pub const WANDER: f32 = 0.8;
/// The least fall, as rise over run: about that of the lower Amazon.
const LEAST_FALL: f32 = 2e-5;
/// The bed lies below the old ground by this share of its height above the mouth.
const INCISION: f32 = 0.35;
/// Where the river is above the old ground, its banks are this many of a hex's least falls high.
const BANK: f32 = 8.0;

/// The ground may rise by this many metres without a word.
const UNREMARKED: f32 = 50.0;

/// Where it must run above the old ground, a swell this wide carries it.
pub fn reach(half: f32) -> f32 {
    5.0 * half
}

/// Returns what the user should hear of it.
pub fn cut(site: &mut Site<'_>) -> Option<String> {
    let mut course = course(site);
    // It ends where it has reached the sea for good.
    let on_land = course.iter().rposition(|&index| site.before[index] > 0.0);
    let Some(last_on_land) = on_land.filter(|_| course.len() > 1) else {
        return Some("a river needs to cross two hexes, and one of land".into());
    };
    course.truncate(last_on_land + 2);
    let fall = LEAST_FALL * site.zone.spacing;
    let beds = beds(site, &course, fall);
    let lifts =
        Vec::from_iter(course.iter().zip(&beds).map(|(&index, bed)| bed - site.surface(index)));
    site.shape(valley(site, &course, &beds, &lifts, fall));
    hold(site, &course, &beds, fall);
    let has_moved = |index: usize| (site.heights[index] - site.before[index]).abs() > fall;
    wear(site, &site.each(|index| if has_moved(index) { 0.5 } else { 0.0 }));
    hold(site, &course, &beds, fall);
    drain(site);
    let lift = lifts.into_iter().fold(0.0, f32::max);
    (lift > UNREMARKED).then(|| format!("to fall from its first point to its last, the river lies up to {lift:.0} m above the old ground"))
}

/// The heights of its floor and sides, and of the swell where `lifts` put the bed above the old ground.
fn valley(site: &Site<'_>, course: &[usize], beds: &[f32], lifts: &[f32], fall: f32) -> Vec<f32> {
    let zone = site.zone;
    let bed_at = |along: f32| {
        let next = course.partition_point(|&index| zone.places[index].along < along);
        beds[next.min(beds.len() - 1)]
    };
    let mouth = course[course.len() - 1];
    let beyond = |index: usize| zone.places[index].along >= zone.places[mouth].along;

    let edge = site.noise("edge", 2.0, 0.65);
    let floor =
        site.each(|index| ramp(1.0, 0.0, site.away(index) * (1.0 + 0.25 * edge[index]).max(0.6)));
    let swelling = |index: usize| {
        ramp(zone.reach, 0.5 * zone.half, zone.places[index].away * (1.0 + 0.1 * edge[index]))
    };
    let lifted_near = |along: f32| {
        let [first, last] = [-1.0, 1.0].map(|way| {
            course.partition_point(|&index| zone.places[index].along < along + way * zone.half)
        });
        lifts[first.min(last)..last].iter().copied().fold(0.0, f32::max)
    };
    site.each(|index| {
        let place = &zone.places[index];
        let old = site.before[index];
        let side = bed_at(place.along) + fall * (1.0 + BANK * place.away / zone.spacing);
        match old > side {
            true => lerp(old, side, floor[index]),
            false if beyond(index) || old <= 0.0 || !site.is_dry(index) => old,
            false => {
                let swell = lerp(old, (old + lifted_near(place.along)).min(side), swelling(index));
                lerp(swell, side, ramp(0.0, 0.5, floor[index]))
            }
        }
    })
}

/// The hexes along the line, without any that water would pass by.
fn course(site: &Site<'_>) -> Vec<usize> {
    let zone = site.zone;
    let mut latest = vec![0; zone.places.len()];
    zone.spine.iter().enumerate().for_each(|(step, &index)| latest[index] = step);
    let next = |&step: &usize| {
        let beside = zone.neighbours(zone.spine[step]).map(|other| latest[other]);
        beside.max().filter(|&next| next > step)
    };
    let first = (!zone.spine.is_empty()).then_some(0);
    std::iter::successors(first, next).map(|step| zone.spine[step]).collect()
}

/// The height of each hex of `course`. Each is at least `fall` above the next.
fn beds(site: &Site<'_>, course: &[usize], fall: f32) -> Vec<f32> {
    let mouth = site.surface(course[course.len() - 1]);
    let mut lowest = f32::MAX;
    let wanted = course.iter().map(|&index| {
        let ground = site.surface(index);
        let bed =
            if site.is_dry(index) { lerp(ground, mouth, INCISION).min(ground) } else { ground };
        lowest = (lowest - fall).min(bed);
        lowest
    });
    let mut beds = Vec::from_iter(wanted);
    let last = beds.len() - 1;
    beds[last] = mouth;
    for step in (0..last).rev() {
        beds[step] = beds[step].max((beds[step + 1] + fall).next_up()).max(SHORE);
    }
    beds
}

/// Lays the bed, and raises whatever beside it is lower. A lake that it flows through stays.
fn hold(site: &mut Site<'_>, course: &[usize], beds: &[f32], fall: f32) {
    let zone = site.zone;
    let is_flooded = |site: &Site<'_>, index: usize, bed: f32| {
        !site.is_dry(index) && site.lakes[index] >= bed - fall
    };
    let mouth = course[course.len() - 1];
    let upper = || course.iter().zip(beds).take(course.len() - 1);
    for (&index, &bed) in upper() {
        // Beside its mouth the river may as well end in the same sea.
        let is_by_mouth = |other: usize| zone.neighbours(mouth).any(|beside| beside == other);
        for other in zone.neighbours(index).filter(|&other| other < zone.inside && other != mouth) {
            let is_same_sea = site.heights[other] <= 0.0 && is_by_mouth(other);
            if !is_flooded(site, other, bed) && !is_same_sea {
                site.banks[other] = site.banks[other].max(bed + fall);
                site.heights[other] = site.heights[other].max(site.banks[other]);
            }
        }
    }
    for (&index, &bed) in upper() {
        site.banks[index] = bed;
        if is_flooded(site, index, bed) {
            site.heights[index] = site.heights[index].min(bed);
            site.lakes[index] = bed;
        } else {
            (site.heights[index], site.lakes[index]) = (bed, DRY);
        }
    }
    site.heights[mouth] = site.before[mouth];
}
