//! The layers that follow the fine ground, and the masks that only it has. Each is one entry in
//! [`FINE_LAYERS`]. Any other layer is the hexes', interpolated.

use std::borrow::Cow;

use hexterra_grid::NONE;
use hexterra_kernels::shape::ramp;
use hexterra_stage::{Form, LayerInfo, Look, Value};

use crate::patch::Patch;
use crate::weather;

const WEATHER: &[&str] = &["temperature", "precipitation", "climate"];
/// The common logarithms of the square metres drained at which `flow` is 0 and 1.
const FLOWS: [f32; 2] = [4.0, 10.0];

/// The values of a patch, row by row.
#[expect(missing_docs, reason = "as in `Value`")]
pub enum Pixels {
    Reals(Vec<f32>),
    Labels(Vec<u32>),
}

/// A layer that is worked out for each pixel.
#[derive(Debug)]
pub struct Fine {
    /// As `--layer` has it.
    pub name: &'static str,
    /// Those that it needs, beside the ground's own.
    pub needs: &'static [&'static str],
    /// If no step makes it: its meaning, and the value that is white in a mask.
    pub mask: Option<(LayerInfo, f32)>,
    read: fn(&Patch<'_>) -> Option<Pixels>,
}

const fn layer(
    name: &'static str,
    needs: &'static [&'static str],
    read: fn(&Patch<'_>) -> Option<Pixels>,
) -> Fine {
    Fine { name, needs, mask: None, read }
}

const fn mask(
    name: &'static str,
    (unit, white): (&'static str, f32),
    needs: &'static [&'static str],
    read: fn(&Patch<'_>) -> Option<Pixels>,
) -> Fine {
    let info = LayerInfo {
        name: Cow::Borrowed(name),
        unit: Cow::Borrowed(unit),
        doc: Cow::Borrowed(""),
        form: Form::Reals,
        look: Look::Plain,
    };
    Fine { name, needs, mask: Some((info, white)), read }
}

const SHARE: (&str, f32) = ("", 1.0);

/// See the module's header.
#[rustfmt::skip]
pub static FINE_LAYERS: [Fine; 18] = [
    layer("elevation", &[], |patch| Some(Pixels::Reals(patch.map(|index| patch.spots[index].height)))),
    layer("lake_depth", &[], lake_depth),
    layer("drainage_area", &[], drainage_area),
    layer("discharge", &[], discharge),
    layer("temperature", WEATHER, |patch| patch.temperature().map(Pixels::Reals)),
    layer("precipitation", WEATHER, |patch| patch.precipitation().map(Pixels::Reals)),
    layer("evaporation", WEATHER, |patch| patch.sites(|site, _| site.evaporation).map(Pixels::Reals)),
    layer("koppen", WEATHER, |patch| patch.koppen().map(Pixels::Labels)),
    layer("biome", WEATHER, |patch| patch.sites(|site, _| site.biome()).map(Pixels::Labels)),
    layer("ice", WEATHER, |patch| patch.sites(|site, _| site.ice()).map(Pixels::Labels)),
    layer("terrain", WEATHER, |patch| patch.sites(|site, _| site.terrain()).map(Pixels::Labels)),
    layer("natural_colour", WEATHER, |patch| patch.sites(weather::colour).map(Pixels::Labels)),
    mask("slope", ("deg", 90.0), &[], |patch| of_slopes(patch, |slope| libm::atanf(slope).to_degrees())),
    mask("flow", SHARE, &[], flow),
    mask("rock", SHARE, &[], |patch| of_slopes(patch, weather::rock)),
    mask("sediment", SHARE, &[], |patch| Some(Pixels::Reals(patch.map(|index| patch.spots[index].sediment)))),
    mask("snow", SHARE, WEATHER, |patch| patch.sites(weather::snow).map(Pixels::Reals)),
    mask("water", SHARE, &[], water),
];

/// Whether a step's layer of this `name` is worked out for each pixel.
pub fn follows_ground(name: &str) -> bool {
    Fine::named(name).is_some_and(|fine| fine.mask.is_none())
}

impl Fine {
    /// The one called `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        FINE_LAYERS.iter().find(|fine| fine.name == name)
    }
}

impl Patch<'_> {
    /// The values of `fine`, or with none or without what it needs, of the landscape's layer called `name`.
    pub fn pixels(&self, name: &str, fine: Option<&Fine>) -> Pixels {
        fine.and_then(|fine| (fine.read)(self)).unwrap_or_else(|| {
            match self.landscape.layers.named(name).map(|layer| (&layer.value, &layer.info.look)) {
                Some((Value::Reals(reals), look)) if !look.is_interpolated() => {
                    Pixels::Reals(self.of_hexes(|hexes| reals[hexes.nearest()]))
                }
                Some((Value::Labels(labels), _)) => {
                    Pixels::Labels(self.of_hexes(|hexes| labels[hexes.nearest()]))
                }
                _ => Pixels::Reals(self.interpolated(name).unwrap_or_else(|| self.map(|_| 0.0))),
            }
        })
    }
}

impl Pixels {
    /// Labels have no amount.
    pub fn reals(self) -> Vec<f32> {
        match self {
            Self::Reals(reals) => reals,
            Self::Labels(labels) => vec![0.0; labels.len()],
        }
    }

    /// Amounts have no label.
    pub fn labels(self) -> Vec<u32> {
        match self {
            Self::Reals(reals) => vec![NONE; reals.len()],
            Self::Labels(labels) => labels,
        }
    }
}

fn of_slopes(patch: &Patch<'_>, value: fn(f32) -> f32) -> Option<Pixels> {
    Some(Pixels::Reals(patch.slopes().into_iter().map(value).collect()))
}

fn lake_depth(patch: &Patch<'_>) -> Option<Pixels> {
    let lakes = patch.lakes();
    Some(Pixels::Reals(patch.map(|index| patch.lake_depth(lakes, index))))
}

fn flow(patch: &Patch<'_>) -> Option<Pixels> {
    Some(Pixels::Reals(patch.map(|index| {
        let spot = patch.spots[index];
        let share = (spot.flow - FLOWS[0]) / (FLOWS[1] - FLOWS[0]);
        if spot.height > 0.0 { share.clamp(0.0, 1.0) } else { 0.0 }
    })))
}

fn water(patch: &Patch<'_>) -> Option<Pixels> {
    let sea = patch.map(|index| ramp(1e-6, 0.0, patch.spots[index].height));
    let fresh = patch.fresh_water(|_| 0.0);
    Some(Pixels::Reals(sea.into_iter().zip(fresh).map(|(sea, fresh)| sea.max(fresh)).collect()))
}

fn drainage_area(patch: &Patch<'_>) -> Option<Pixels> {
    let pixel = (patch.frame.pixel() / 1e3) as f32;
    Some(along_streams(patch, pixel * pixel, |reach| reach.area))
}

fn discharge(patch: &Patch<'_>) -> Option<Pixels> {
    Some(along_streams(patch, 0.0, |reach| reach.discharge))
}

/// The greatest `amount` of the streams that cross each pixel of land, or else `least`.
fn along_streams(
    patch: &Patch<'_>,
    least: f32,
    amount: fn(&hexterra_ground::Reach) -> f32,
) -> Pixels {
    let mut amounts = patch.map(|index| if patch.spots[index].height > 0.0 { least } else { -1.0 });
    for river in patch.rivers(0.0) {
        patch.stroke(&river, 1.0, |pixel, cover| {
            if cover >= 0.45 && amounts[pixel] >= 0.0 {
                amounts[pixel] = amounts[pixel].max(amount(&river.reach));
            }
        });
    }
    Pixels::Reals(amounts.into_iter().map(|amount| amount.max(0.0)).collect())
}
