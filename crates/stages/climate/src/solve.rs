//! The whole model, in its order. Warmth makes the winds and the winds move the warmth, so it goes round twice.

use hexterra_stage::Result;

use crate::globe::Globe;
use crate::heat::Heat;
use crate::lift::{self, Causes};
use crate::moisture::{self, Water};
use crate::ocean::Ocean;
use crate::planet::Planet;
use crate::wind::Circulation;
use crate::{Params, sunlight};

pub struct Solution {
    pub circulation: Circulation,
    pub ocean: Ocean,
    pub water: Water,
}

/// It tells `progress` often what percentage of the step is done, since the next stroke may be waiting.
pub fn solve(
    globe: &Globe,
    params: &Params,
    progress: &dyn Fn(u32) -> Result<()>,
) -> Result<Solution> {
    progress(5)?;
    let planet = Planet::new(params);
    let heat = Heat::new(globe, planet, sunlight::monthly(globe, params));
    let still = heat.in_still_air();
    progress(12)?;
    let first = Circulation::new(globe, planet, &heat, &still);
    progress(18)?;
    let ocean = Ocean::new(globe, planet, &first.surface, &heat.background);
    progress(24)?;
    let air = heat.under(&first.steering, &first.storms, &ocean.warmth, &still);

    progress(30)?;
    let circulation = Circulation::new(globe, planet, &heat, &air);
    let air = heat.under(&circulation.steering, &circulation.storms, &ocean.warmth, &air);
    progress(40)?;
    let causes = Causes {
        circulation: &circulation,
        air: &air,
        sunlight: &heat.sunlight,
        currents: &ocean.warmth,
    };
    let readiness = lift::readiness(globe, planet, &causes);
    let sea = globe.grid.map(|cell| heat.of_sea(&ocean.warmth, cell));
    let with_rain = |rain: &[_]| heat.with_rain(&air, rain);
    let water =
        moisture::cycle(globe, &circulation, &air, &sea, &readiness, with_rain, || progress(50))?;
    Ok(Solution { circulation, ocean, water })
}
