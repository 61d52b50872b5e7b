//! Sunlight, and the temperature that it gives each latitude on average (Budyko 1969; North 1975).

use std::f64::consts::{PI, TAU};

use hexterra_climate_model::MONTHS;

/// In watts a square metre.
const SOLAR_CONSTANT: f64 = 1361.0;
/// Watts a square metre, for each degree: radiated to space, and carried off by winds and currents.
const RADIATED: f64 = 2.1;
const TRANSPORTED: f64 = 2.5;
const BANDS: usize = 181;

/// The latitude in radians at which the sun is overhead, `months` into the year.
pub fn declination(tilt: f64, months: f64) -> f64 {
    libm::asin(-libm::sin(tilt) * libm::cos(TAU * (months + 1.0 / 3.0) / MONTHS as f64))
}

/// The day's mean at the top of the atmosphere. Angles are in radians.
fn insolation(latitude: f64, declination: f64) -> f64 {
    let (level, tilted) = (
        libm::cos(latitude) * libm::cos(declination),
        libm::sin(latitude) * libm::sin(declination),
    );
    let sunset = libm::acos((-tilted / level.max(1e-9)).clamp(-1.0, 1.0));
    SOLAR_CONSTANT / PI * (sunset * tilted + level * libm::sin(sunset))
}

/// A value for each degree of latitude, from the south.
pub struct Zonal(Vec<f64>);

impl Zonal {
    fn of(value: impl Fn(f64) -> f64) -> Self {
        Self((0..BANDS).map(|band| value((band as f64 - 90.0).to_radians())).collect())
    }

    pub fn at(&self, latitude: f32) -> f32 {
        let band = ((latitude + 90.0) as usize).min(BANDS - 2);
        (self.0[band]
            + (self.0[band + 1] - self.0[band]) * (f64::from(latitude) + 90.0 - band as f64))
            as f32
    }
}

/// The mean sunlight of the year.
pub fn yearly(tilt: f64) -> Zonal {
    let suns: [f64; MONTHS] = std::array::from_fn(|month| declination(tilt, month as f64 + 0.5));
    Zonal::of(|latitude| {
        suns.iter().map(|&sun| insolation(latitude, sun)).sum::<f64>() / MONTHS as f64
    })
}

/// How much more sunlight than its `yearly` mean each latitude gets, `months` into the year.
pub fn seasonal_excess(tilt: f64, yearly: &Zonal, months: f64) -> Zonal {
    let sun = declination(tilt, months);
    let now = Zonal::of(|latitude| insolation(latitude, sun));
    Zonal(now.0.iter().zip(&yearly.0).map(|(now, mean)| now - mean).collect())
}

/// The yearly temperature at sea level, less the planet's mean.
pub fn temperature_anomaly(yearly: &Zonal) -> Zonal {
    // A low sun is reflected more, and so is the ice under it. Deep clouds shade the hottest belt.
    let absorbed = |&sunlight: &f64| {
        sunlight * (0.44 + 0.28 * ((sunlight - 150.0) / 95.0).clamp(0.0, 1.0))
            - 0.45 * (sunlight - 385.0).max(0.0)
    };
    let absorbed = Zonal(yearly.0.iter().map(absorbed).collect());
    let weights = Zonal::of(libm::cos);
    let mean = absorbed.0.iter().zip(&weights.0).map(|(a, w)| a * w).sum::<f64>()
        / weights.0.iter().sum::<f64>();
    Zonal(absorbed.0.iter().map(|watts| (watts - mean) / (RADIATED + TRANSPORTED)).collect())
}
