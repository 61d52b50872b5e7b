//! Sets sea level, and remaps heights by rank to a hypsometric curve.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod curve;
mod drawn;

use hexterra_grid::{GridSpec, range};
use hexterra_stage::{
    Context, Idle, Inputs, Length, Mistake, Outputs, Ports, Result, Share, Stage, WordOrFile,
    choice, parameters,
};
use hexterra_terrain::{
    DRAWN_HEIGHT, ELEVATION, HeightCurve, HeldTarget, LAND_MASK, TARGET, UPLIFT,
};

choice! {
    /// How heights are shared out.
    pub enum Curve { Earth = "earth", Linear = "linear" }
}

parameters! {
    /// See [`Hypsometry`].
    pub struct Params {
        /// The share of the area above sea level. A `land_mask` overrules it.
        land: Share = "29%", "0%" ..= "100%";
        /// The highest cell. Above 6260 m only the top of Earth's curve stretches; below, all of it shrinks.
        peak: Length = "25599 ft", "1 m" ..= "100 km";
        /// The deepest cell. The sea's curve is scaled to it. Earth's ends at 9466 m.
        depth: Option<Length>, "1 m" ..= "100 km";
        /// How much high ground there is, against Earth: 2 doubles the land above 2 km.
        mountains: f64 = "1", "0.05" ..= "6";
        /// `earth` has wide lowlands, shelves and abyssal plains. `linear` gives each height as much
        /// area as any other, for a quick mock-up. A CSV file gives your own.
        curve: WordOrFile<Curve> = "earth";
        /// With a `land_mask`: only parts land from sea, and leaves the curve to a `rescale` after the erosion.
        /// A small change to the mask then changes the world only near it.
        defer: bool = "false";
    }
}

/// The `hypsometry` stage.
pub struct Hypsometry;

impl Stage for Hypsometry {
    const NAME: &str = "hypsometry";
    const ABOUT: &str = "Sets sea level, and gives the world Earth's distribution of heights. \
        It ranks `elevation`, or `uplift` if there is none yet, so it cannot move a mountain.";
    const BYTES_PER_CELL: u32 = 24;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![
                UPLIFT.unless(&ELEVATION),
                ELEVATION.optional(),
                LAND_MASK.optional(),
                DRAWN_HEIGHT.optional(),
            ],
            writes: vec![ELEVATION.output(), TARGET.output()],
        }
    }

    fn check(params: &Params, _: &GridSpec) -> Result<(), Mistake> {
        match &params.curve {
            WordOrFile::File(file) if file.holding::<HeightCurve>().is_none() => Err(Mistake::of(
                "curve",
                "this file holds no curve",
                "give a .csv of shares and heights",
            )),
            _ => Ok(()),
        }
    }

    fn idle(_: &Params, has: &dyn Fn(&str) -> bool) -> Vec<Idle> {
        let is_drawn = has(LAND_MASK.name());
        Idle::among(&[
            (is_drawn, &["land"], "where the land is drawn"),
            (!is_drawn, &["defer"], "unless the land is drawn"),
        ])
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let raw = inputs.get(&ELEVATION).or_else(|_| inputs.get(&UPLIFT))?;
        let (lowest, highest) = range(raw);
        if lowest == highest {
            let remedy = "give it some relief first, with more plates or a `ripple` step";
            return Err(Mistake::new(
                "the ground is perfectly flat, so no sea level can part it",
                remedy,
            )
            .into());
        }
        let (mut target, mask) = (curve::target(params), inputs.optional(&LAND_MASK)?);
        if let Some(mask) = mask {
            target.land = cx.grid.area_where(|cell| mask[cell] > 0.5) / cx.grid.surface().area();
        }
        if let Some(drawn) = inputs.optional(&DRAWN_HEIGHT)? {
            drawn::share_out(cx.grid, drawn, &mut target);
        }
        let heights = match mask.filter(|_| params.defer) {
            Some(mask) => drawn::parted(cx.grid, raw, mask),
            None => target.impose(cx.grid, raw, mask),
        };
        Ok(Outputs::of(&ELEVATION, heights).and(&TARGET, HeldTarget(target)))
    }
}
