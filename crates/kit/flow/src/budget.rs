//! The accounts of a model that moves water and sediment from cell to cell. In such a model an
//! outlet keeps all that reaches it, so what it holds is what has left the land.

use hexterra_grid::Grid;

/// One cell's accounts, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Depths {
    /// All its rain so far.
    pub rained: f32,
    /// All that it has lost to the air.
    pub evaporated: f32,
    /// What it holds now.
    pub water: f32,
    /// The loose rock that it holds now, whether carried or at rest.
    pub sediment: f32,
}

/// Where something has got to, in cubic metres.
#[derive(Clone, Copy, Debug)]
pub struct Volumes {
    /// What is still there.
    pub on_land: f64,
    /// What has left it.
    pub at_outlets: f64,
}

/// The whole grid's accounts, in cubic metres.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// On the land.
    pub rained: f64,
    /// From the land.
    pub evaporated: f64,
    /// The rest of the rain.
    pub water: Volumes,
    /// All that the rock has lost.
    pub sediment: Volumes,
}

impl Budget {
    /// Adds up each cell's `depths`. `outlet` is a [mask](crate::Outlets::mask).
    pub fn tally(grid: &Grid, outlet: &[bool], depths: impl Fn(usize) -> Depths + Sync) -> Self {
        let total = |depth: fn(Depths) -> f32, at_outlets: bool| {
            grid.integrate(|cell| {
                if outlet[cell] == at_outlets { depth(depths(cell)).into() } else { 0.0 }
            })
        };
        let volumes =
            |depth| Volumes { on_land: total(depth, false), at_outlets: total(depth, true) };
        Self {
            rained: total(|cell| cell.rained, false),
            evaporated: total(|cell| cell.evaporated, false),
            water: volumes(|cell| cell.water),
            sediment: volumes(|cell| cell.sediment),
        }
    }

    /// Whether all the rain, and the `rock_lost` in cubic metres, are accounted for, to within the
    /// rounding of a run.
    pub fn balances(&self, rock_lost: f64) -> bool {
        let agree = |found: f64, due: f64| (found - due).abs() <= 1e-4 * due;
        agree(self.water.on_land + self.water.at_outlets + self.evaporated, self.rained)
            && agree(self.sediment.on_land + self.sediment.at_outlets, rock_lost)
    }
}
