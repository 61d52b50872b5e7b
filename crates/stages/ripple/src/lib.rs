//! Three ways to unsettle a layer: bending it, folding it along faults, and adding noise.
//!
//! Internal to hexterra: use the `hexterra` crate.

use std::f32::consts::TAU;

use hexterra_grid::{Smooth, Vec3};
use hexterra_kernels::noise::{Noise, Warp};
use hexterra_kernels::shape::{lerp, ramp};
use hexterra_stage::{
    Context, Inputs, LayerName, Length, Outputs, Ports, Result, Share, Stage, parameters,
};
use hexterra_tectonics::{FAULT_DISTANCE, RUGGEDNESS};

/// Folds die out this many wavelengths from their fault.
const FOLDS_DEEP: f32 = 8.0;

parameters! {
    /// See [`Ripple`].
    pub struct Params {
        /// The layer to change.
        layer: LayerName = "uplift";
        /// How far the layer is displaced, which bends what is still straight.
        bend: Length = "12 km", "0 m" ..= "5000 km";
        /// Of the longest bends.
        bend_wavelength: Length = "700 km", "1 m" ..= "100000 km";
        /// The height of folds that run parallel to closing boundaries.
        folds: Length = "250 m", "0 m" ..= "20000 m";
        /// From the crest of one fold to the next.
        fold_wavelength: Length = "170 km", "1 m" ..= "10000 km";
        /// The typical height of the noise in a young range, or everywhere without `ruggedness`.
        noise: Length = "420 m", "0 m" ..= "20000 m";
        /// Of the longest noise.
        noise_wavelength: Length = "420 km", "1 m" ..= "100000 km";
        /// How high each wave of noise is against the waves of twice its length.
        roughness: Share = "70%", "0%" ..= "95%";
    }
}

/// The `ripple` stage.
pub struct Ripple;

impl Stage for Ripple {
    const NAME: &str = "ripple";
    const ABOUT: &str = "Bends a layer, folds it along faults, and adds noise. \
        Folds and noise follow `ruggedness`, so plains stay plains.";
    const SEEDED: bool = true;
    const BYTES_PER_CELL: u32 = 44;
    type Params = Params;

    fn ports(params: &Params) -> Ports {
        let reads = vec![params.layer.required(), FAULT_DISTANCE.optional(), RUGGEDNESS.optional()];
        Ports { reads, writes: vec![params.layer.output()] }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let (grid, layer) = (cx.grid, inputs.named(&params.layer)?);
        let (faults, ruggedness) =
            (inputs.optional(&FAULT_DISTANCE)?, inputs.optional(&RUGGEDNESS)?);
        let finest = 2.0 * grid.spacing();
        let (bend_length, fold_length) =
            (params.bend_wavelength.metres, params.fold_wavelength.metres);
        let bend = Warp::new(cx.seed.key("bend"), bend_length, bend_length / 10.0, 0.55);
        let stagger = Noise::broad(cx.seed.key("folds"), 7.0 * fold_length, 0.5);
        let roughness = params.roughness.fraction as f32;
        let noise =
            Noise::new(cx.seed.key("noise"), params.noise_wavelength.metres, finest, roughness);
        // Folds that the grid cannot resolve would only beat against its rows.
        let fold_height =
            params.folds.metres as f32 * ramp(1.0, 2.0, (fold_length / finest) as f32);

        let bent = (params.bend.metres > 0.0).then(|| {
            let shifts = bend.on_cells(grid);
            Smooth::new(grid, layer).at_all(grid.cells(), |cell| {
                let point = grid.position(cell);
                point
                    + grid.surface().level(point, Vec3::from(shifts[cell]).as_dvec3())
                        * params.bend.metres
            })
        });
        cx.progress(1, 2)?;
        let grain = noise.on_cells(grid);
        let rippled = grid.map(|cell| {
            let mut value = bent.as_ref().unwrap_or(layer)[cell];
            let rugged = ruggedness.map_or(1.0, |layer| layer[cell].clamp(0.0, 1.0));
            let waves = faults
                .map_or(f32::MAX, |kilometres| kilometres[cell] * 1000.0 / fold_length as f32);
            if waves < FOLDS_DEEP {
                let fold = libm::cosf(TAU * (waves + 0.6 * stagger.at(grid.position(cell))));
                value += rugged * fold_height * fold * ramp(FOLDS_DEEP, 0.0, waves);
            }
            let crests = ruggedness.map_or(0.0, |_| ramp(0.2, 0.6, rugged));
            let [plain, ridged] = grain[cell];
            value + rugged * params.noise.metres as f32 * lerp(plain, ridged, crests)
        });
        Ok(Outputs::revised(&params.layer, rippled))
    }
}
