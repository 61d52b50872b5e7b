//! The seven measures of form, which ask what shape the ground has and not how much there is of it.
//! Earth's values are from the same data as [the sixteen](crate::MEASURES).

use hexterra_grid::{DMat3, DVec2, DVec3};

use crate::measures::Method::Map;
use crate::measures::{Measure, landmasses, percent};
use crate::survey::Survey;

/// Passes of smoothing that leave ridges, massifs, and whole ranges or coasts.
const RIDGE: usize = 2;
const MASSIF: usize = 6;
const RANGE: usize = 20;

pub static FORMS: [Measure; 7] = [
    Measure {
        key: "grain",
        name: "grain: ridges along ranges over gullies across them",
        earth: 1.556,
        factors: [0.87, 1.3],
        method: Map(grain),
    },
    Measure {
        key: "foreland_plains_percent",
        name: "level ground within 200 km of rugged ground, %",
        earth: 9.454,
        factors: [0.7, 1.5],
        method: Map(foreland_plains),
    },
    Measure {
        key: "level_plains_percent",
        name: "level plains: land with relief under 40 m, %",
        earth: 9.486,
        factors: [0.8, 1.5],
        method: Map(|s| percent(s.land(), |at| s.relief[at] < 40.0)),
    },
    Measure {
        key: "low_ranges_percent",
        name: "low ranges: rugged ground that is below 1.5 km, %",
        earth: 59.97,
        factors: [0.87, 1.15],
        method: Map(|s| {
            percent(s.land().filter(|&at| s.relief[at] > 800.0), |at| s.heights[at] < 1500.0)
        }),
    },
    Measure {
        key: "plateau_half_width_km",
        name: "broadest plateau above 3 km: half-width, km",
        earth: 590.11,
        factors: [0.75, 1.3],
        method: Map(|s| {
            s.kilometres_to(|at| s.heights[at] <= 3000.0).into_iter().fold(0.0, f32::max).into()
        }),
    },
    Measure {
        key: "large_islands",
        name: "islands of 100,000 to 1 million km2",
        earth: 12.0,
        factors: [0.7, 1.6],
        method: Map(|s| landmasses(s, 1e5..1e6)),
    },
    Measure {
        key: "cold_coast_detail",
        name: "raggedness of coasts beyond 52 degrees, over within 40",
        earth: 1.341,
        factors: [0.87, 1.25],
        method: Map(cold_coasts),
    },
];

/// How much of the small slopes in ranges faces as the range's own flanks do, over how much faces along it.
fn grain(survey: &Survey) -> f64 {
    let stations = &survey.stations;
    let ground = Vec::from_iter(survey.heights.iter().map(|height| f64::from(height.max(0.0))));
    let ruggedness =
        stations.smoothed(survey.relief.iter().copied().map(f64::from).collect(), MASSIF);
    let broad = stations.smoothed(ground.clone(), RANGE);
    let hills = stations.smoothed(ground.clone(), RIDGE);
    let ridges = Vec::from_iter(ground.iter().zip(hills).map(|(own, hills)| own - hills));
    // Opposite flanks would cancel as vectors.
    let squared =
        |slope: DVec3| DMat3::from_cols(slope * slope.x, slope * slope.y, slope * slope.z);
    let flanks = (0..ground.len()).map(|at| squared(stations.gradient(&broad, at)));
    let flanks = stations.smoothed(flanks.collect(), RANGE);
    let agreement = |at: usize| {
        let [east, north] = stations.axes(at);
        let doubled = |tensor: DMat3| {
            let [eastward, northward] = [tensor * east, tensor * north];
            DVec2::new(eastward.dot(east) - northward.dot(north), 2.0 * eastward.dot(north))
                .normalize_or_zero()
        };
        doubled(flanks[at]).dot(doubled(squared(stations.gradient(&ridges, at))))
    };
    let in_ranges =
        survey.land().filter(|&at| ruggedness[at] > 500.0 && survey.inland_km[at] > 60.0);
    let agreements = Vec::from_iter(in_ranges.map(agreement));
    let (sum, count) = (agreements.iter().sum::<f64>(), agreements.len() as f64);
    (count + sum) / (count - sum).max(1.0)
}

fn foreland_plains(survey: &Survey) -> f64 {
    let away = survey.kilometres_to(|at| survey.heights[at] > 0.0 && survey.relief[at] > 1000.0);
    let at_the_foot = survey.land().filter(|&at| away[at] > 0.0 && away[at] < 200.0);
    percent(at_the_foot, |at| survey.relief[at] < 150.0)
}

fn cold_coasts(survey: &Survey) -> f64 {
    let [cold, warm] = survey.coast_detail(RANGE, [52.0..=90.0, 0.0..=40.0]);
    if warm > 0.0 { cold / warm } else { 0.0 }
}
