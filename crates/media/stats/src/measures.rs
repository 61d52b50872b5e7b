//! The sixteen measures. Earth's values are from ETOPO5 (NOAA, public domain), without the ice sheets
//! of Antarctica and Greenland, which are not rock.

use std::ops::{Range, RangeInclusive};

use hexterra_kernels::rank::ascending;

use self::Method::{Heights, Map};
use crate::survey::Survey;

/// One figure that tells a real planet from a made one.
pub struct Measure {
    /// Its name for scripts.
    pub key: &'static str,
    /// Its name for people, with its unit.
    pub name: &'static str,
    /// Its value on Earth.
    pub earth: f64,
    /// How far from that still counts as like Earth.
    pub(crate) factors: [f64; 2],
    pub(crate) method: Method,
}

#[derive(Clone, Copy)]
pub(crate) enum Method {
    /// From heights of equal areas, wherever they lie.
    Heights(fn(&[f32]) -> f64),
    Map(fn(&Survey) -> f64),
}

impl Measure {
    /// The values that count as like Earth.
    pub fn allowed(&self) -> RangeInclusive<f64> {
        self.factors[0] * self.earth..=self.factors[1] * self.earth
    }
}

/// All of them.
pub static MEASURES: [Measure; 16] = [
    Measure {
        key: "land_percent",
        name: "land, % of the surface",
        earth: 28.931,
        factors: [0.93, 1.07],
        method: Heights(|all| percent(all.iter(), |&h| h > 0.0)),
    },
    Measure {
        key: "median_height_m",
        name: "median height of the land, m",
        earth: 392.41,
        factors: [0.75, 1.33],
        method: Heights(|all| quantile(land(all).collect(), 0.5)),
    },
    Measure {
        key: "high_land_percent",
        name: "land above 2 km, %",
        earth: 5.4738,
        factors: [0.67, 1.5],
        method: Heights(|all| percent(land(all), |h| h > 2000.0)),
    },
    Measure {
        key: "median_depth_m",
        name: "median depth of the sea, m",
        earth: 4088.4,
        factors: [0.85, 1.15],
        method: Heights(|all| quantile(depths(all).collect(), 0.5)),
    },
    Measure {
        key: "shelf_percent",
        name: "sea shallower than 200 m, %",
        earth: 6.3558,
        factors: [0.6, 1.5],
        method: Heights(|all| percent(depths(all), |depth| depth < 200.0)),
    },
    Measure {
        key: "doming",
        name: "doming: rank correlation of height and distance inland",
        earth: 0.2925,
        factors: [0.4, 1.25],
        method: Map(doming),
    },
    Measure {
        key: "coastal_ranges_percent",
        name: "land above 2 km that is within 300 km of the ocean, %",
        earth: 16.151,
        factors: [0.6, 1.8],
        method: Map(|s| {
            percent(s.land().filter(|&at| s.heights[at] > 2000.0), |at| s.inland_km[at] < 300.0)
        }),
    },
    Measure {
        key: "interior_plains_percent",
        name: "land over 800 km inland that is below 300 m, %",
        earth: 30.57,
        factors: [0.6, 1.6],
        method: Map(|s| {
            percent(s.land().filter(|&at| s.inland_km[at] > 800.0), |at| s.heights[at] < 300.0)
        }),
    },
    Measure {
        key: "range_elongation",
        name: "length over width of the ground above 1.5 km",
        earth: 3.2393,
        factors: [0.7, 2.0],
        method: Map(|s| s.elongation(1500.0)),
    },
    Measure {
        key: "lowland_relief_m",
        name: "local relief, lower quartile, m",
        earth: 83.31,
        factors: [0.6, 1.6],
        method: Map(|s| quantile(s.land_relief(), 0.25)),
    },
    Measure {
        key: "range_relief_m",
        name: "local relief, 95th percentile, m",
        earth: 1124.3,
        factors: [0.7, 1.4],
        method: Map(|s| quantile(s.land_relief(), 0.95)),
    },
    Measure {
        key: "coast_detail",
        name: "coast length over its smoothed length",
        earth: 2.1326,
        factors: [0.8, 1.3],
        // So many passes smooth away what is under some 300 km.
        method: Map(|s| s.coast_detail(60, [0.0..=90.0])[0]),
    },
    Measure {
        key: "continents",
        name: "landmasses over 5 million km2",
        earth: 4.0,
        factors: [0.7, 1.8],
        method: Map(|s| landmasses(s, 5e6..f64::MAX)),
    },
    Measure {
        key: "islands",
        name: "landmasses of 5,000 to 1 million km2",
        earth: 50.0,
        factors: [0.5, 2.0],
        method: Map(|s| landmasses(s, 5e3..1e6)),
    },
    Measure {
        key: "trenches_percent",
        name: "deepest 0.2% of the sea that is within 400 km of land, %",
        earth: 30.526,
        factors: [0.6, 1.8],
        method: Map(trenches),
    },
    Measure {
        key: "ridges_percent",
        name: "sea over 1,000 km offshore that is shallower than 3.5 km, %",
        earth: 15.321,
        factors: [0.5, 1.8],
        method: Map(ridges),
    },
];

fn land(heights: &[f32]) -> impl Iterator<Item = f32> {
    heights.iter().copied().filter(|&height| height > 0.0)
}

fn depths(heights: &[f32]) -> impl Iterator<Item = f32> {
    heights.iter().filter(|&&height| height <= 0.0).map(|height| -height)
}

/// Here and below, a measure of nothing is 0.
pub fn percent<T>(whole: impl Iterator<Item = T>, in_part: impl Fn(T) -> bool) -> f64 {
    let (part, all) =
        whole.fold((0_u32, 0_u32), |(part, all), item| (part + u32::from(in_part(item)), all + 1));
    100.0 * f64::from(part) / f64::from(all.max(1))
}

fn quantile(mut values: Vec<f32>, share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    (*values.select_nth_unstable_by((share * last as f64).round() as usize, f32::total_cmp).1)
        .into()
}

pub fn landmasses(survey: &Survey, km2: Range<f64>) -> f64 {
    survey.landmasses_km2.iter().filter(|area| km2.contains(area)).count() as f64
}

fn trenches(survey: &Survey) -> f64 {
    let deepest = -quantile(depths(&survey.heights).collect(), 0.998) as f32;
    let floor =
        survey.heights.iter().zip(&survey.offshore_km).filter(|(height, _)| **height <= deepest);
    percent(floor, |(_, &offshore)| offshore < 400.0)
}

fn ridges(survey: &Survey) -> f64 {
    let open_sea =
        survey.heights.iter().zip(&survey.offshore_km).filter(|(_, offshore)| **offshore > 1000.0);
    percent(open_sea, |(&height, _)| height > -3500.0)
}

/// Spearman's coefficient.
fn doming(survey: &Survey) -> f64 {
    let [heights, distances] = [&survey.heights, &survey.inland_km]
        .map(|layer| centred_ranks(&survey.land().map(|at| layer[at]).collect::<Vec<_>>()));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&heights, &distances)
        / (dot(&heights, &heights) * dot(&distances, &distances)).sqrt().max(1.0)
}

/// Equal values share their mean rank.
fn centred_ranks(values: &[f32]) -> Vec<f64> {
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for equals in ascending(values).chunk_by(|&a, &b| values[a as usize] == values[b as usize]) {
        let rank = below as f64 + (equals.len() as f64 - values.len() as f64) / 2.0;
        equals.iter().for_each(|&index| ranks[index as usize] = rank);
        below += equals.len();
    }
    ranks
}
