//! Plates, their motion, and the continents that they carry.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Every choice is made on an atlas, a coarse grid of fixed size, so that the world's own spacing
//! changes none of them.

mod continents;
mod cost_surface;
mod drawn;
mod enlarge;
mod growth;
mod history;
mod margins;
mod motion;
mod one_shot;
mod partition;

use hexterra_grid::{Grid, GridSpec, ROW_PITCH};
use hexterra_kernels::regions::keep_largest_pieces;
use hexterra_stage::{
    Angle, Context, Duration, Idle, Inputs, Mistake, Outputs, Ports, Result, Share, Speed, Stage,
    choice, parameters,
};
use hexterra_tectonics::{
    CRUST, HISTORY, History, PAINTED_PLATES, PLATE, PLATE_TABLE, PlateTable, SITES,
};
use hexterra_terrain::LAND_MASK;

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
        /// For how long the continents have assembled, rifted, drifted and collided. With 0 they have no
        /// past, and are laid out in one shot, as they are on a flat map and wherever they are drawn.
        history: Duration = "0 Myr", "0 Myr" ..= "4000 Myr";
        /// Where the history stops: 0% is a supercontinent, 40% is like Earth today, and 100% is the next one.
        cycle: Share = "40%", "0%" ..= "100%";
        /// Changes to single plates, as in `[{ plate = 3, crust = "oceanic" }]`.
        overrides: Vec<Override>;
    }
}

/// The `plates` stage.
pub struct Plates;

impl Stage for Plates {
    const NAME: &str = "plates";
    const ABOUT: &str = "Divides the world into moving plates, and lays continents on them. \
        With a `history` they are the pieces of a supercontinent, so their coasts fit and their collisions have a past. \
        It keeps any plates and continents that were imported.";
    const SEEDED: bool = true;
    const ITERATES: bool = true;
    const BYTES_PER_CELL: u32 = 16;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![
                SITES.unless(&PAINTED_PLATES),
                PAINTED_PLATES.optional(),
                LAND_MASK.optional(),
            ],
            writes: vec![PLATE.output(), CRUST.output(), PLATE_TABLE.output(), HISTORY.output()],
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
            (has(PAINTED_PLATES.name()), &["history", "cycle"], "where the plates are painted"),
            (has(LAND_MASK.name()), &["history", "cycle"], "where the land is drawn"),
            (
                params.crust == Layout::WholePlates,
                &["history", "cycle"],
                "unless `crust` is `continents`",
            ),
            (params.history.years == 0.0, &["cycle"], "without a `history`"),
        ])
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let atlas = atlas(cx.grid.spec());
        let is_drawn =
            inputs.optional(&LAND_MASK)?.is_some() || inputs.optional(&PAINTED_PLATES)?.is_some();
        let mut today = match !is_drawn && history::is_possible(params, cx.grid) {
            true => history::play(&atlas, &inputs.get(&SITES)?.points, params, cx)?,
            false => one_shot::lay_out(&atlas, params, inputs, cx)?,
        };
        keep_largest_pieces(cx.grid, &mut today.plates);
        // Last of all, so that steering a plate leaves the continents in place.
        for change in &params.overrides {
            motion::steer(atlas.surface(), &mut today.table, change);
        }
        Ok(Outputs::of(&PLATE, today.plates)
            .and(&CRUST, today.crust)
            .and(&PLATE_TABLE, today.table)
            .and(&HISTORY, today.history))
    }
}

/// The stage's layers, before any plate is steered.
struct Today {
    plates: Vec<u32>,
    table: PlateTable,
    crust: Vec<f32>,
    history: History,
}

impl Params {
    /// Fails if a plate is overridden that a world of `count` plates lacks.
    fn check_overrides(&self, count: usize) -> Result<(), Mistake> {
        let Some(change) = self.overrides.iter().find(|change| change.plate as usize >= count)
        else {
            return Ok(());
        };
        Err(Mistake::new(
            format!("there is no plate {} to override", change.plate),
            format!("this world has plates 0 to {}", count - 1),
        ))
    }
}

fn atlas(world: GridSpec) -> Grid {
    Grid::new(world.with_spacing((world.surface().area() / ATLAS_CELLS / ROW_PITCH).sqrt()))
}
