//! Plates, their motion, and the continents that they carry.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Every choice is made on an atlas, a coarse grid of fixed size, so that the world's own spacing
//! changes none of them.

mod continents;
mod cost_surface;
mod drawn;
mod growth;
mod margins;
mod motion;
mod partition;

use hexterra_grid::{Grid, GridSpec, ROW_PITCH};
use hexterra_kernels::regions::keep_largest_pieces;
use hexterra_stage::{
    Angle, Context, Idle, Inputs, Mistake, Outputs, Ports, Result, Share, Speed, Stage, choice,
    parameters,
};
use hexterra_tectonics::{CRUST, PAINTED_PLATES, PLATE, PLATE_TABLE, SITES};
use hexterra_terrain::LAND_MASK;

use crate::margins::Margins;

/// On Earth these are 160 km apart.
const ATLAS_CELLS: f64 = 23_000.0;

choice! {
    /// How continental crust is laid out.
    pub enum Layout { Continents = "continents", WholePlates = "whole-plates" }
}

choice! {
    /// What a plate is made of.
    pub enum Crust { Oceanic = "oceanic", Continental = "continental" }
}

parameters! {
    /// A user's choice for one plate.
    pub struct Override {
        /// Its number, as in the picture of the `plate` layer.
        plate: u32;
        /// Makes all of it this crust.
        crust: Option<Crust>;
        /// Where its centre moves, clockwise from north.
        heading: Option<Angle>, "-360 deg" ..= "360 deg";
        /// How fast its centre moves.
        speed: Option<Speed>, "0 cm/yr" ..= "50 cm/yr";
        /// How far it turns clockwise about its centre in a million years.
        spin: Option<Angle>, "-10 deg" ..= "10 deg";
    }
}

parameters! {
    /// See [`Plates`].
    pub struct Params {
        /// Neighbouring sites are grouped into this many plates, of unequal size. With 0, or too few
        /// sites, each site is a plate.
        count: u32 = "12", "0" ..= "1000";
        /// The share of the area whose crust is oceanic. Leave about 8 points between the rest and
        /// `hypsometry.land`, for the shelves.
        oceanic: Share = "64%", "0%" ..= "100%";
        /// `continents` ride on plates that carry sea floor too. With `whole-plates`, each plate is
        /// all land or all sea.
        crust: Layout = "continents";
        /// How many continents there are. Arcs and ranges may join two of them.
        continents: u32 = "5", "1" ..= "200";
        /// How much larger the largest continent is than the smallest.
        size_spread: f64 = "6", "1" ..= "100";
        /// The share of continental crust in splinters, such as Madagascar.
        fragments: Share = "3%", "0%" ..= "50%";
        /// The typical speed of a plate. Faster plates raise higher, wider ranges.
        speed: Speed = "4.5 cm/yr", "0.1 cm/yr" ..= "50 cm/yr";
        /// Changes to single plates, as in `[{ plate = 3, crust = "oceanic" }]`.
        overrides: Vec<Override>;
    }
}

/// The `plates` stage.
pub struct Plates;

impl Stage for Plates {
    const NAME: &str = "plates";
    const ABOUT: &str = "Divides the world into moving plates, and lays continents on them. \
        Continents gather against closing boundaries, and keep away from opening ones. \
        It keeps any plates and continents that were imported.";
    const SEEDED: bool = true;
    const BYTES_PER_CELL: u32 = 16;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![
                SITES.unless(&PAINTED_PLATES),
                PAINTED_PLATES.optional(),
                LAND_MASK.optional(),
            ],
            writes: vec![PLATE.output(), CRUST.output(), PLATE_TABLE.output()],
        }
    }

    fn idle(params: &Params, has: &dyn Fn(&str) -> bool) -> Vec<Idle> {
        Idle::among(&[
            (has(PAINTED_PLATES.name()), &["count"], "where the plates are painted"),
            (
                has(LAND_MASK.name()),
                &["oceanic", "crust", "continents", "size_spread", "fragments"],
                "where the land is drawn",
            ),
            (
                params.crust == Layout::WholePlates,
                &["continents", "size_spread", "fragments"],
                "unless `crust` is `continents`",
            ),
        ])
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let (atlas, mask) = (atlas(cx.grid.spec()), inputs.optional(&LAND_MASK)?);
        let (charted, mut plates) = match inputs.optional(&PAINTED_PLATES)? {
            Some(painted) => (drawn::on_atlas(&atlas, cx.grid, painted), painted.clone()),
            None => {
                let sites = &inputs.get(&SITES)?.points;
                let plate_of_site = partition::group(&atlas, sites, params.count as usize, cx.seed);
                let plates_on = |grid: &Grid| partition::plates(grid, sites, &plate_of_site);
                (plates_on(&atlas), plates_on(cx.grid))
            }
        };
        let count = charted.iter().chain(&plates).max().map_or(0, |&last| last as usize + 1);
        let (centres, margins) = (
            motion::centres(&atlas, &charted, count),
            Margins::new(&atlas, &charted, params.speed),
        );
        let motions = |attempt: usize| {
            motion::random(atlas.surface(), &centres, params.speed, cx.seed, attempt)
        };
        let mut table = match mask {
            Some(mask) => drawn::most_mountainous(
                &atlas,
                &charted,
                &drawn::on_atlas(&atlas, cx.grid, mask),
                motions,
            ),
            None => margins.usual_motion(motions),
        };
        if let Some(change) =
            params.overrides.iter().find(|change| change.plate as usize >= table.0.len())
        {
            let remedy = format!("this world has plates 0 to {}", table.0.len() - 1);
            return Err(Mistake::new(
                format!("there is no plate {} to override", change.plate),
                remedy,
            )
            .into());
        }
        cx.progress(1, 3)?;

        keep_largest_pieces(cx.grid, &mut plates);
        // Before the overrides of motion, so that steering a plate leaves the continents in place.
        let crust = match (mask, params.crust) {
            (Some(mask), _) => drawn::crust(cx.grid, mask),
            (None, Layout::Continents) => {
                continents::grown(&atlas, &charted, &table, &margins, params, cx)
            }
            (None, Layout::WholePlates) => {
                continents::whole_plates(&atlas, &charted, &plates, count, params, cx.seed)
            }
        };
        params
            .overrides
            .iter()
            .for_each(|change| motion::steer(atlas.surface(), &mut table, change));
        Ok(Outputs::of(&PLATE, plates).and(&CRUST, crust).and(&PLATE_TABLE, table))
    }
}

fn atlas(world: GridSpec) -> Grid {
    Grid::new(world.with_spacing((world.surface().area() / ATLAS_CELLS / ROW_PITCH).sqrt()))
}
