//! The sunlight at the top of the air in each month, in watts a square metre (after Berger 1978).

use std::array::from_fn;
use std::f64::consts::{PI, TAU};

use hexterra_climate_model::MONTHS;

use crate::Params;
use crate::globe::Globe;
use crate::lanes::{Lanes, Months};

/// Over the whole orbit, so that `mean_temperature` alone says how warm a planet is.
const SOLAR_CONSTANT: f64 = 1361.0;
/// In months from the start of the year.
const NORTHERN_WINTER_SOLSTICE: f64 = -1.0 / 3.0;
/// A close pass is brief, so each month is the mean of several moments.
const MOMENTS: usize = 3;
/// It is worked out for every second degree of latitude.
const BANDS: usize = 91;

/// Where the sun stands at one moment.
struct Sun {
    /// The sine and cosine of the latitude where it is overhead.
    declination: (f64, f64),
    strength: f64,
}

pub fn monthly(globe: &Globe, params: &Params) -> Vec<Months> {
    let suns: [[Sun; MOMENTS]; MONTHS] = from_fn(|month| {
        from_fn(|moment| Sun::at(params, month as f64 + (moment as f64 + 0.5) / MOMENTS as f64))
    });
    let year = |light: &dyn Fn(&Sun) -> f64| {
        Lanes(suns.each_ref().map(|moments| {
            (moments.iter().map(|sun| sun.strength * light(sun)).sum::<f64>() / MOMENTS as f64)
                as f32
        }))
    };
    if params.locked {
        return globe.grid.map(|cell| {
            let (sine, cosine) = libm::sincos(f64::from(globe.latitude[cell]).to_radians());
            let facing = cosine * libm::cos(f64::from(globe.longitude[cell]).to_radians());
            year(&|sun| (facing * sun.declination.1 + sine * sun.declination.0).max(0.0))
        });
    }
    let bands: [Months; BANDS] = from_fn(|band| {
        let latitude = libm::sincos(PI * (band as f64 / (BANDS - 1) as f64 - 0.5));
        year(&|sun| daily_share(latitude, sun.declination))
    });
    globe.grid.map(|cell| {
        let place = (globe.latitude[cell] / 180.0 + 0.5) * (BANDS - 1) as f32;
        let band = (place as usize).min(BANDS - 2);
        bands[band] + (bands[band + 1] - bands[band]) * (place - band as f32)
    })
}

impl Sun {
    fn at(params: &Params, months: f64) -> Self {
        let eccentricity = params.eccentricity;
        let anomaly = |months: f64| {
            true_anomaly(
                TAU * (months - f64::from(params.perihelion) + 0.5) / MONTHS as f64,
                eccentricity,
            )
        };
        let from_solstice = anomaly(months) - anomaly(NORTHERN_WINTER_SOLSTICE);
        let sine = -libm::sin(params.tilt.degrees.to_radians()) * libm::cos(from_solstice);
        let roundness = 1.0 - eccentricity * eccentricity;
        let nearness = (1.0 + eccentricity * libm::cos(anomaly(months))) / roundness;
        Self {
            declination: (sine, (1.0 - sine * sine).sqrt()),
            strength: SOLAR_CONSTANT * nearness * nearness * roundness.sqrt(),
        }
    }
}

/// The angle from the perihelion, by Kepler's equation.
fn true_anomaly(mean: f64, eccentricity: f64) -> f64 {
    let closer = |angle: f64, _| mean + eccentricity * libm::sin(angle);
    let (sine, cosine) = libm::sincos((0..40).fold(mean, closer));
    libm::atan2((1.0 - eccentricity * eccentricity).sqrt() * sine, cosine - eccentricity)
}

/// The day's mean, as a share of an overhead sun's. Each angle is its sine and cosine.
fn daily_share(latitude: (f64, f64), declination: (f64, f64)) -> f64 {
    let level = latitude.1 * declination.1;
    let tilted = latitude.0 * declination.0;
    let sunset = libm::acos((-tilted / level.max(1e-9)).clamp(-1.0, 1.0));
    (sunset * tilted + level * libm::sin(sunset)) / PI
}
