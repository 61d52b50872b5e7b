//! The whole model, in its order. Warmth makes the winds and the winds move the warmth, so it goes round twice.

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

pub fn solve(globe: &Globe, params: &Params) -> Solution {
    let planet = Planet::new(params);
    let heat = Heat::new(globe, planet, sunlight::monthly(globe, params));
    let still = heat.in_still_air();
    let first = Circulation::new(globe, planet, &heat, &still);
    let ocean = Ocean::new(globe, planet, &first.surface, &heat.background);
    let air = heat.under(&first.steering, &first.storms, &ocean.warmth, &still);

    let circulation = Circulation::new(globe, planet, &heat, &air);
    let air = heat.under(&circulation.steering, &circulation.storms, &ocean.warmth, &air);
    let causes = Causes {
        circulation: &circulation,
        air: &air,
        sunlight: &heat.sunlight,
        currents: &ocean.warmth,
    };
    let readiness = lift::readiness(globe, planet, &causes);
    let sea = globe.grid.map(|cell| heat.of_sea(&ocean.warmth, cell));
    let water = moisture::cycle(globe, &circulation, &air, &sea, &readiness, |rain| {
        heat.with_rain(&air, rain)
    });
    Solution { circulation, ocean, water }
}
