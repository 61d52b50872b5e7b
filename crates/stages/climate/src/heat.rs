//! Temperature at sea level, in degrees Celsius.
//!
//! The year's sunlight sets a background (Budyko 1969). Land, sea and ice each answer the seasons in their
//! own way, and the wind carries their warmth from one to the next (after North, Mengel and Short 1983).

use hexterra_climate_model::{SEA_FREEZES, cooling};
use hexterra_kernels::shape::{Between, Onset, lerp};

use crate::globe::{Globe, Vector};
use crate::lanes::{Lanes, Months};
use crate::planet::Planet;
use crate::transport::{PER_DAY, Transport, smoothed};

/// The year's mean sunlight in watts a square metre: on a night side; at Earth's poles and at 60, 45, 30
/// and 15 degrees; on its equator; and under a sun that never sets, where clouds gather to shade it.
const SUNLIGHT: [f32; 8] = [0.0, 173.0, 237.0, 308.0, 365.0, 403.0, 417.0, 1400.0];
/// The degrees that each step between those adds.
const WARMING: [f32; 7] = [30.0, 12.5, 11.5, 7.08, 3.45, 0.923, 22.0];
/// In kilometres: how far storms even that out.
const EVENING_OUT: f32 = 464.0;

/// Degrees for each watt a square metre of the season's sunlight. Soil follows within a month, and the
/// sea's mixed layer takes so many.
const LAND_RESPONSE: f32 = 0.0906;
const LAND_DELAY: f32 = 0.593;
const SEA_RESPONSE: f32 = 0.0426;
const SEA_DELAY: f32 = 2.27;
/// Of the background: where the air is so moist that it damps the land's seasons, and to what share.
const TROPICAL: Onset = Onset(4.01, 27.7);
const TROPICAL_RESPONSE: f32 = 0.384;
/// The degrees by which land is warmer than the sea all year: in the cold, and in the tropics.
const LAND_OFFSET: Between = Between(-8.65, 0.901);
/// A plateau is a heated floor, and so warmer than the free air by this for each kilometre (Flohn 1953).
const PLATEAU_WARMTH: f32 = 1.95;
/// Of the ground's temperature: where snow lies. The degrees that it costs in the dark, and for each
/// watt a square metre that it reflects.
const SNOWY: Onset = Onset(-1.96, -7.62);
const SNOW_CHILL: f32 = 5.95;
const SNOW_GLARE: f32 = 0.045;
/// Ice shuts off the sea's warmth, so the air over it has this share of the land's winter. In summer it
/// melts, and holds the air near this.
const ICE_WINTER: f32 = 0.138;
const MELTING: f32 = 0.5;

/// The days in which air takes on the warmth of the land, and of open sea.
const DAYS_OVER_LAND: f32 = 5.5;
const DAYS_OVER_SEA: f32 = 1.34;
/// Air that has crossed a range of this many kilometres has forgotten the sea twice as fast.
const BARRIER: f32 = 1.84;
/// In square kilometres a day, in the tropics and in the storm tracks.
const MIXING: Between = Between(23_100.0, 73_300.0);
/// Warmth travels this many times as fast as the steering wind, which is that of the moist air below it.
const CARRIED: f32 = 1.48;
const SWEEPS: usize = 16;

/// Dry ground spends no sunlight on evaporation. Degrees for each watt a square metre of it, in a desert and
/// under the clouds of a rain forest, and the month's millimetres that are halfway.
const DRY_WARMTH: Between = Between(0.00776, 0.00518);
const HALF_WET: f32 = 71.1;

pub struct Heat<'a> {
    globe: &'a Globe,
    planet: Planet,
    pub sunlight: Vec<Months>,
    /// What a sea without currents would have over the year.
    pub background: Vec<f32>,
    /// And what its seasons add.
    pub sea_seasons: Vec<Months>,
    land_seasons: Vec<Months>,
}

impl<'a> Heat<'a> {
    pub fn new(globe: &'a Globe, planet: Planet, sunlight: Vec<Months>) -> Self {
        let grid = &globe.grid;
        let warmth = |light: f32| -> f32 {
            let steps = SUNLIGHT.windows(2).zip(WARMING);
            steps
                .map(|(ends, degrees)| {
                    degrees * ((light - ends[0]) / (ends[1] - ends[0])).clamp(0.0, 1.0)
                })
                .sum()
        };
        let warmth =
            smoothed(globe, grid.map(|cell| Lanes([warmth(sunlight[cell].mean())])), EVENING_OUT);
        let mean = globe.mean(|cell| warmth[cell][0]);
        let background =
            grid.map(|cell| planet.mean_temperature + planet.contrast * (warmth[cell][0] - mean));
        let season = |cell: usize| sunlight[cell] - sunlight[cell].mean();
        let land_seasons = grid.map(|cell| {
            let tropical = TROPICAL.at(background[cell]);
            season(cell).delayed(LAND_DELAY)
                * (LAND_RESPONSE * lerp(1.0, TROPICAL_RESPONSE, tropical))
                + (LAND_OFFSET.at(tropical) + PLATEAU_WARMTH * globe.height[cell])
        });
        let sea_seasons =
            grid.map(|cell| season(cell).lagged(SEA_DELAY).delayed(0.5) * SEA_RESPONSE);
        Self { globe, planet, sunlight, background, sea_seasons, land_seasons }
    }

    /// Before any wind blows.
    pub fn in_still_air(&self) -> Vec<Months> {
        self.globe.grid.map(|cell| {
            let exposed = self.globe.land[cell] * DAYS_OVER_SEA / DAYS_OVER_LAND;
            self.sea_seasons[cell] * (1.0 - exposed)
                + self.land_seasons[cell] * exposed
                + self.background[cell]
        })
    }

    /// The sea's surface, given what its `currents` add. It may lie below freezing, and is then ice.
    pub fn of_sea(&self, currents: &[f32], cell: usize) -> Months {
        self.sea_seasons[cell] + (self.background[cell] + currents[cell])
    }

    /// Under a `steering` wind, in metres a second. The `earlier` guess says where snow lies.
    pub fn under(
        &self,
        steering: &[Vector<12>],
        storms: &[Months],
        currents: &[f32],
        earlier: &[Months],
    ) -> Vec<Months> {
        let Self { globe, background, .. } = self;
        let flow = globe.grid.map(|cell| steering[cell].map(|part| part * (CARRIED * PER_DAY)));
        let mixing = globe.grid.map(|cell| storms[cell].map(|stormy| MIXING.at(stormy)));
        // What each cell's surface adds in a day, and the share of the air's own warmth that it replaces.
        let surfaces = globe.grid.map(|cell| {
            let snow =
                earlier[cell].map(|air| SNOWY.at(air - cooling(1000.0 * globe.height[cell])));
            let land =
                self.land_seasons[cell] - snow * (self.sunlight[cell] * SNOW_GLARE + SNOW_CHILL);
            let water = self.of_sea(currents, cell);
            let ice = water.map(|water| SEA_FREEZES.at(water));
            let over_ice =
                (land * ICE_WINTER + currents[cell]).map(|air| air.min(MELTING - background[cell]));
            let by_land = globe.land[cell] * (1.0 + globe.height[cell] / BARRIER) / DAYS_OVER_LAND;
            let by_ice = ice * ((1.0 - globe.land[cell]) / DAYS_OVER_LAND);
            let by_water = ice.map(|ice| (1.0 - ice) * (1.0 - globe.land[cell]) / DAYS_OVER_SEA);
            let source = land * by_land + over_ice * by_ice + (water - background[cell]) * by_water;
            [source, by_ice + by_water + by_land]
        });
        let [source, decay] = [0, 1].map(|part| globe.grid.map(|cell| surfaces[cell][part]));
        let guess = globe.grid.map(|cell| earlier[cell] - background[cell]);
        let air =
            Transport::new(globe, &flow, &mixing, |_| 1.0).carry_on(guess, &source, &decay, SWEEPS);
        self.levelled(globe.grid.map(|cell| air[cell] + background[cell]))
    }

    /// `air`, once the ground's `rain` is known.
    pub fn with_rain(&self, air: &[Months], rain: &[Months]) -> Vec<Months> {
        self.levelled(self.globe.monthly(|cell, month| {
            let wet = rain[cell][month] / (rain[cell][month] + HALF_WET);
            air[cell][month]
                + self.globe.land[cell] * self.sunlight[cell][month] * DRY_WARMTH.at(wet)
        }))
    }

    /// With the mean that was asked for.
    fn levelled(&self, air: Vec<Months>) -> Vec<Months> {
        let excess = self.globe.mean(|cell| air[cell].mean()) - self.planet.mean_temperature;
        self.globe.grid.map(|cell| air[cell] - excess)
    }
}
