//! Crooked boundaries at every scale, with each plate still in one piece.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! Each cell looks its plate and crust up through a displacement of its position, which gives the
//! same outlines at any spacing.

use hexterra_grid::Vec3;
use hexterra_kernels::noise::Warp;
use hexterra_kernels::regions::keep_largest_pieces;
use hexterra_stage::{Context, Inputs, Length, Outputs, Ports, Result, Share, Stage, parameters};
use hexterra_tectonics::{CRUST, PLATE};
use hexterra_terrain::LAND_MASK;

parameters! {
    /// See [`Jagged`].
    pub struct Params {
        /// Of the longest bends. On a small map it is cut down to fit.
        wavelength: Length = "5000 km", "1 m" ..= "100000 km";
        /// How far outlines move, as a share of the wavelength.
        amount: Share = "2.8%", "0%" ..= "15%";
        /// How deep each bend is against the bends of twice its length.
        roughness: Share = "50%", "0%" ..= "80%";
    }
}

/// The `jagged` stage.
pub struct Jagged;

impl Stage for Jagged {
    const NAME: &str = "jagged";
    const ABOUT: &str = "Bends the outlines of plates and continents, at every scale.";
    const SEEDED: bool = true;
    const BYTES_PER_CELL: u32 = 28;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports {
            reads: vec![PLATE.required(), CRUST.required(), LAND_MASK.optional()],
            writes: vec![PLATE.output(), CRUST.output()],
        }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let (grid, plates, crust) = (cx.grid, inputs.get(&PLATE)?, inputs.get(&CRUST)?);
        let wavelength = params.wavelength.metres.min(grid.surface().area().sqrt() / 2.0);
        let warp = Warp::new(
            cx.seed.key("warp"),
            wavelength,
            2.0 * grid.spacing(),
            params.roughness.fraction as f32,
        );
        let reach = params.amount.fraction * wavelength;
        // Continents that the user drew stay under their coasts.
        let drawn = inputs.optional(&LAND_MASK)?.is_some();
        let shifts = warp.on_cells(grid);
        let source = |cell: usize| {
            let point = grid.position(cell);
            point + grid.surface().level(point, Vec3::from(shifts[cell]).as_dvec3()) * reach
        };
        let looked_up = grid.locate_all(grid.cells(), source, |cell, source| {
            (plates[source.nearest()], if drawn { crust[cell] } else { source.blend(crust) })
        });
        cx.progress(3, 4)?;
        let (mut plates, crust) =
            (grid.map(|cell| looked_up[cell].0), grid.map(|cell| looked_up[cell].1));
        keep_largest_pieces(grid, &mut plates);
        Ok(Outputs::of(&PLATE, plates).and(&CRUST, crust))
    }
}
