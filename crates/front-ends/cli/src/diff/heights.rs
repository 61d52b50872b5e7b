//! How two worlds' heights differ.

use hexterra_grid::{Grid, Smooth, Surface};
use serde::Serialize;

use crate::stats::number;
use crate::summary::columns;

/// Less than this many metres is no change to speak of.
const NOTICEABLE: f32 = 1.0;
/// Two flat maps cover the same ground if their edges are within this many of the wider hexes.
const SLACK_HEXES: f64 = 2.0;

/// Shares and means are by area, over the whole surface.
#[derive(Serialize)]
pub struct Figures {
    changed_percent: f64,
    mean_m: f64,
    mean_absolute_m: f64,
    land_gained_percent: f64,
    land_lost_percent: f64,
    largest_rise: Extreme,
    largest_fall: Extreme,
}

#[derive(Serialize)]
struct Extreme {
    metres: f32,
    /// Longitude and latitude, or x and y.
    at: [f64; 2],
}

/// `heights` at the map coordinates of the cells of `to`, if the grids cover the same ground.
pub fn carry(from: &Grid, heights: &[f32], to: &Grid) -> Option<Vec<f32>> {
    if from.spec() == to.spec() {
        return Some(heights.to_vec());
    }
    let (old, new) = (from.surface(), to.surface());
    let same_ground = match [old, new].map(|surface| matches!(surface, Surface::Sphere { .. })) {
        [false, false] => {
            (old.bounds().size() - new.bounds().size()).abs().max_element()
                <= SLACK_HEXES * from.spacing().max(to.spacing())
        }
        [old, new] => old == new,
    };
    same_ground.then(|| {
        Smooth::new(from, heights)
            .at_all(to.cells(), |cell| old.point_at(new.to_map(to.position(cell))))
    })
}

impl Figures {
    pub fn of(grid: &Grid, before: &[f32], after: &[f32]) -> Self {
        let (whole, change) = (grid.surface().area(), |cell: usize| after[cell] - before[cell]);
        let percent = |test: &(dyn Fn(usize) -> bool + Sync)| 100.0 * grid.area_where(test) / whole;
        let extreme = |sign: f32| {
            let cell = (0..grid.cells())
                .max_by(|&a, &b| (sign * change(a)).total_cmp(&(sign * change(b))))
                .unwrap_or(0);
            Extreme {
                metres: (sign * change(cell)).max(0.0) + 0.0,
                at: grid.surface().to_map(grid.position(cell)).into(),
            }
        };
        Self {
            changed_percent: percent(&|cell| change(cell).abs() >= NOTICEABLE),
            mean_m: grid.integrate(|cell| change(cell).into()) / whole,
            mean_absolute_m: grid.integrate(|cell| change(cell).abs().into()) / whole,
            land_gained_percent: percent(&|cell| before[cell] <= 0.0 && after[cell] > 0.0),
            land_lost_percent: percent(&|cell| before[cell] > 0.0 && after[cell] <= 0.0),
            largest_rise: extreme(1.0),
            largest_fall: extreme(-1.0),
        }
    }

    pub fn table(&self) -> String {
        let placed = |&Extreme { metres, at: [x, y] }: &Extreme| match metres {
            0.0 => "none".into(),
            _ => format!("{} m, at {x:.1}, {y:.1}", number(metres.into())),
        };
        let rows = [
            (
                "changed by a metre or more",
                format!("{}% of the surface", number(self.changed_percent)),
            ),
            ("sea that became land", format!("{}%", number(self.land_gained_percent))),
            ("land that became sea", format!("{}%", number(self.land_lost_percent))),
            ("mean change", format!("{} m", number(self.mean_m))),
            ("mean size of the change", format!("{} m", number(self.mean_absolute_m))),
            ("largest rise", placed(&self.largest_rise)),
            ("largest fall", placed(&self.largest_fall)),
        ];
        columns(&rows.map(|(name, value)| [name.into(), value]))
    }
}
