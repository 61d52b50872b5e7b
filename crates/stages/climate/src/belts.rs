//! The belts of the general circulation. They follow the warmest latitude, and so the sun, further over land.
//!
//! A cell's place among them is its *belt latitude*: where it would lie on Earth at an equinox.

use std::array::from_fn;
use std::f32::consts::PI;

use hexterra_kernels::shape::{Band, Onset, lerp, ramp};

use crate::globe::Globe;
use crate::lanes::{Lanes, Months};
use crate::planet::Planet;

/// The warmest latitude is found in so many sectors of longitude, each blended with those within this many degrees.
const SECTORS: usize = 36;
const SECTOR_REACH: f32 = 36.3;
/// A place counts e times less for each so many degrees by which it is cooler.
const WARMEST_WITHIN: f32 = 0.8;
/// The share of that latitude by which the rain belt moves, and by which the westerlies do.
const RAIN_BELT_FOLLOWS: f32 = 0.506;
const WESTERLIES_FOLLOW: f32 = 0.76;
/// The westerlies heed the whole planet's warmest latitude, and not their own sector's.
const BEYOND_THE_TROPICS: Onset = Onset(18.8, 46.5);

/// The latitudes of the subtropical high and the subpolar low, and from one further belt to the next.
const HIGH: f32 = 34.8;
const LOW: f32 = 66.2;
const POLAR_BELT: f32 = 27.0;
/// In hectopascals: the rise to that high, the fall to that low, and the rise beyond it (Peixoto and Oort 1992).
const RISE: f32 = 10.3;
const FALL: f32 = 29.8;
const POLAR_RISE: f32 = 4.06;
const STORM_TRACK: Band = Band { middle: 63.1, reach: 13.8 };
/// Fast planets have further storm tracks, this many degrees apart.
const TRACKS_APART: f32 = 2.0 * POLAR_BELT;

/// Each cell's belt latitude in each month, given the `air`'s temperature.
pub fn latitudes(globe: &Globe, planet: Planet, air: &[Months]) -> Vec<Months> {
    let width = 360.0 / SECTORS as f32;
    let between = |cell: usize| {
        let place = (globe.longitude[cell] + 180.0) / width;
        [
            (place as usize % SECTORS, 1.0 - place.fract()),
            ((place as usize + 1) % SECTORS, place.fract()),
        ]
    };
    let warmest = air.iter().fold(Months::all(f32::MIN), |most, air| most.zip(*air, f32::max));
    let weights = globe.grid.map(|cell| {
        (air[cell] - warmest).map(|cooler| (cooler / WARMEST_WITHIN).max(-30.0)).exp()
            * globe.area[cell]
    });
    let mut sums = [[Months::default(); 2]; SECTORS];
    for (cell, &weight) in weights.iter().enumerate() {
        for (sector, share) in between(cell) {
            sums[sector] = [
                sums[sector][0] + weight * (share * globe.latitude[cell]),
                sums[sector][1] + weight * share,
            ];
        }
    }
    let blended = |counts: &dyn Fn(usize) -> f32| {
        let total = |part: usize| {
            (0..SECTORS)
                .fold(Months::default(), |sum, sector| sum + sums[sector][part] * counts(sector))
        };
        total(0) / (total(1) + f32::MIN_POSITIVE)
    };
    let sectors: [Months; SECTORS] = from_fn(|own| {
        let apart =
            |other: usize| own.abs_diff(other).min(SECTORS - own.abs_diff(other)) as f32 * width;
        blended(&|other| Band { middle: 0.0, reach: SECTOR_REACH }.at(apart(other)))
    });
    let whole =
        sectors.iter().fold(Months::default(), |sum, &sector| sum + sector) / SECTORS as f32;
    globe.grid.map(|cell| {
        let [(west, to_west), (east, to_east)] = between(cell);
        let own = sectors[west] * to_west + sectors[east] * to_east;
        let latitude = globe.latitude[cell];
        let beyond = BEYOND_THE_TROPICS.at(latitude.abs() / planet.belts.min(2.0));
        Lanes(from_fn(|month| {
            (latitude
                - lerp(RAIN_BELT_FOLLOWS * own[month], WESTERLIES_FOLLOW * whole[month], beyond))
                / planet.belts
        }))
    })
}

/// In hectopascals.
pub fn pressure(belt: f32) -> f32 {
    let away = belt.abs();
    let polar =
        if away > LOW { 0.5 - 0.5 * libm::cosf(PI * (away - LOW) / POLAR_BELT) } else { 0.0 };
    RISE * ramp(0.0, HIGH, away) - FALL * ramp(HIGH, LOW, away) + POLAR_RISE * polar
}

/// From 0 to 1.
pub fn storms(belt: f32) -> f32 {
    let away = belt.abs();
    let further = if away > 90.0 {
        STORM_TRACK.at(90.0 - TRACKS_APART + (away - 90.0) % TRACKS_APART)
    } else {
        0.0
    };
    STORM_TRACK.at(away).max(further)
}
