//! Where places stand. The best site of each neighbourhood is taken first.

use hexterra_geography::{SMALLEST_RIVER, centre};
use hexterra_grid::{DVec2, DVec3, NONE, parallel};
use hexterra_kernels::hash;
use hexterra_kernels::rank::ascending;
use hexterra_kernels::shape::ramp;

use crate::country::Country;

/// What each adds to a site's worth. A harbour has land on most sides, and a crossing is where rivers meet.
const COAST: f32 = 0.8;
const HARBOUR: f32 = 0.3;
const LAKESIDE: f32 = 0.8;
const RIVER: f32 = 0.6;
const GREAT_RIVER: f32 = 0.7;
const CROSSING: f32 = 0.3;
const LUCK: f32 = 0.5;
/// The hexes that a great river drains.
const GREAT_BASIN: f32 = 600.0;
/// The steepness that takes 1 from a site's worth.
const STEEP: f32 = 0.25;

pub struct Place {
    pub cell: usize,
    /// In map coordinates.
    pub at: DVec2,
    /// A pin has one, and may have its people too. Any other has 0 until it is sized.
    pub name: Option<String>,
    pub population: u32,
    pub worth: f32,
    /// The metres to the nearest place of its landmass that has more to live on.
    pub isolation: f64,
}

impl Place {
    fn new(country: &Country<'_>, cell: usize) -> Self {
        Self {
            cell,
            at: centre(country.grid, cell),
            name: None,
            population: 0,
            worth: worth(country, cell),
            isolation: f64::INFINITY,
        }
    }

    /// At `point`, or else on the nearest dry land, of which `notes` hear.
    pub fn pinned(
        country: &Country<'_>,
        point: DVec3,
        name: &str,
        population: Option<u32>,
        notes: &mut Vec<String>,
    ) -> Option<Self> {
        let grid = country.grid;
        let own = |cell: usize| Self {
            name: Some(name.into()),
            population: population.unwrap_or(0),
            ..Self::new(country, cell)
        };
        let under = grid.locate(point).nearest();
        if country.is_dry(under) {
            return Some(Self { at: grid.surface().to_map(point), ..own(under) });
        }
        let dry = grid.cells_where(|cell| country.is_dry(cell)).into_iter();
        let dry = dry.map(|cell| (grid.position(cell).distance_squared(point), cell));
        let shore = dry.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1);
        notes.push(match shore {
            Some(cell) => {
                let km = grid.surface().distance(point, grid.position(cell)) / 1e3;
                format!(
                    "`{name}` was pinned in the water, so it stands on the shore, {km:.0} km away"
                )
            }
            None => format!("`{name}` is left out, since there is no dry land"),
        });
        shore.map(own)
    }
}

/// Adds to `places` every site that has no better one within `spacing` metres on its own land.
pub fn found(country: &Country<'_>, spacing: f64, key: u64, places: &mut Vec<Place>) {
    let grid = country.grid;
    let mut claims = vec![NONE; grid.cells()];
    let claim = |claims: &mut [u32], site: usize| {
        let middle = grid.position(site);
        let mut unseen = vec![site];
        while let Some(cell) = unseen.pop() {
            if claims[cell] != site as u32
                && country.going.is_land(cell)
                && grid.position(cell).distance_squared(middle) < spacing * spacing
            {
                claims[cell] = site as u32;
                unseen.extend(grid.neighbours(cell));
            }
        }
    };
    places.iter().for_each(|pin| claim(&mut claims, pin.cell));
    let sites = grid.cells_where(|cell| country.is_always_dry(cell));
    let drawback =
        |at: usize| -(worth(country, sites[at]) + LUCK * hash::unit(key, sites[at] as u64));
    let best_first = ascending(&parallel::tabulate(sites.len(), drawback));
    for site in best_first.into_iter().map(|at| sites[at as usize]) {
        if claims[site] == NONE {
            // One under ice still holds its ground, so that the ice's edge moves no other.
            claim(&mut claims, site);
            places.extend(country.is_habitable(site).then(|| Place::new(country, site)));
        }
    }
}

/// By the ground alone.
fn worth(country: &Country<'_>, cell: usize) -> f32 {
    let shores = country.shores(cell);
    let drained = country.drained(cell);
    let is_river = |other: &usize| country.drained(*other) >= SMALLEST_RIVER;
    let is_crossing = is_river(&cell) && country.grid.neighbours(cell).filter(is_river).count() > 2;
    COAST * f32::from(shores > 0)
        + HARBOUR * f32::from((1..=2).contains(&shores))
        + LAKESIDE * f32::from(country.is_by_a_hollow(cell))
        + RIVER * ramp(1.0, SMALLEST_RIVER, drained)
        + GREAT_RIVER * (drained / GREAT_BASIN).min(1.0).sqrt()
        + CROSSING * f32::from(is_crossing)
        - country.going.steepness[cell] / STEEP
}
