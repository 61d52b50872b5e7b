//! What the hexes' rain means for the ground.
//!
//! A stroke anywhere shifts the rain a little everywhere. So the ground's shape knows it only in wide
//! classes, and a channel's water is looked up when it is read. Most tiles then outlast the stroke.

use hexterra_grid::{Grid, NONE};
use hexterra_kernels::blur;
use hexterra_kernels::shape::ramp;

use crate::hexes::{Drainage, USUAL_RUNOFF};

/// How much each neighbour counts in a hex's runoff, against the hex itself.
const NEIGHBOURS_SHARE: f32 = 0.11;
/// Between these shares of the usual runoff, a desert's landforms give way to those of wet country.
const WETTING: [f32; 2] = [0.03, 1.0];
/// From desert to wet country there are so many steps.
const WETNESS_STEPS: f32 = 2.0;
/// A district has one class. It is this many metres across, within so many hexes.
const DISTRICT: f64 = 250e3;
const DISTRICT_HEXES: [f64; 2] = [2.0, 8.0];

/// Whose water a channel carries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    pub hex: u32,
    pub role: Role,
}

/// What a channel is to its hex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    River,
    /// It joins the hex's river, at once or through others.
    Tributary,
    /// It finds its own way to the sea, a lake or a hollow.
    Apart,
}

impl Source {
    /// That of a stream which joins this one.
    pub fn upstream(self) -> Self {
        Self { role: if self.role == Role::River { Role::Tributary } else { self.role }, ..self }
    }
}

pub struct Rain {
    /// For each hex, in metres a second.
    runoff: Vec<f32>,
    /// For each hex: from 0, a desert, to 1.
    pub wetness: Vec<f32>,
}

impl Rain {
    pub fn new(grid: &Grid, drainage: &Drainage) -> Self {
        let runoff = runoff(grid, drainage);
        Self { wetness: wetness(grid, &drainage.receivers, &runoff), runoff }
    }

    /// In cubic metres a second, of a channel that drains `area` square kilometres.
    #[inline]
    pub fn discharge(&self, drainage: &Drainage, Source { hex, role }: Source, area: f32) -> f32 {
        let river = drainage.discharge[hex as usize];
        let own = 1e6 * area * self.runoff[hex as usize];
        match role {
            Role::River => river,
            Role::Tributary => own.min(river),
            Role::Apart => own,
        }
    }
}

/// What each hex and its neighbours add to their rivers, over their area. The sea has its shore's.
fn runoff(grid: &Grid, drainage: &Drainage) -> Vec<f32> {
    let Drainage { receivers, discharge, areas, .. } = drainage;
    let own = grid.map(|cell| {
        (receivers[cell] != NONE).then(|| {
            let donors = grid.neighbours(cell).filter(|&other| receivers[other] == cell as u32);
            let added = discharge[cell] - donors.map(|other| discharge[other]).sum::<f32>();
            let mean = discharge[cell] / (1e6 * areas[cell]).max(grid.area(cell));
            // Where a great river passes, rounding may be more than the hex adds.
            (added / grid.area(cell)).clamp(0.0, 10.0 * USUAL_RUNOFF + mean)
        })
    });
    grid.map(|cell| {
        let mut sum = own[cell].unwrap_or(0.0);
        let mut total = f32::from(own[cell].is_some());
        for runoff in grid.ring(cell).into_iter().filter_map(|other| own[other]) {
            sum += NEIGHBOURS_SHARE * runoff;
            total += NEIGHBOURS_SHARE;
        }
        if total > 0.0 { sum / total } else { USUAL_RUNOFF }
    })
}

/// The class of each district's land, blended between districts.
fn wetness(grid: &Grid, receivers: &[u32], runoff: &[f32]) -> Vec<f32> {
    let [narrowest, widest] = DISTRICT_HEXES.map(|hexes| hexes * grid.spacing());
    let districts = Grid::new(grid.spec().with_spacing(DISTRICT.clamp(narrowest, widest)));
    let land = grid.map(|cell| f32::from(receivers[cell] != NONE));
    let wet =
        grid.map(|cell| land[cell] * ramp(WETTING[0], WETTING[1], runoff[cell] / USUAL_RUNOFF));
    let [wet, land] = blur::average(grid, [&wet, &land], &districts);
    let classes = districts.map(|cell| {
        let mean = if land[cell] > 0.0 { wet[cell] / land[cell] } else { 1.0 };
        (mean * WETNESS_STEPS).round() / WETNESS_STEPS
    });
    districts.carry_to(grid, |_, triangle| triangle.blend(&classes))
}
