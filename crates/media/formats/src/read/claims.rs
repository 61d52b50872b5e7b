//! What a raster and its sidecars say of it, and the heights that its values then stand for.

use hexterra_crs::System;
use hexterra_geo::{Georeference, Pixels};
use hexterra_grid::{Bounds, DVec2};
use hexterra_stage::Dimension;

use super::affine::Affine;

/// Beyond this many metres a height is a nodata value that its file does not declare.
const MAX_HEIGHT: f32 = 1e9;
/// Others that files often leave undeclared. Each is one if no value is within [`ALONE`] of it.
const USUAL_MARKS: [f32; 5] = [-9999.0, -32_767.0, -32_768.0, -99_999.0, -999_999.0];
const ALONE: f32 = 1000.0;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

#[derive(Clone, Debug, Default)]
pub struct Claims {
    pub affine: Option<Affine>,
    pub system: Option<System>,
    /// These two apply to values as they are stored...
    pub nodata: Option<f64>,
    pub scale: Option<f64>,
    /// ...and this is added, to give heights in the `unit`.
    pub offset: Option<f64>,
    pub unit: Option<String>,
    /// Whether its values only number some shapes.
    pub is_mask: bool,
    /// Whether hexterra wrote it. Only then are the rest given.
    pub is_ours: bool,
    /// Of the planet, in metres.
    pub radius: Option<f64>,
    /// On the ground, in metres.
    pub extent: Option<DVec2>,
    /// The heights of black and of white.
    pub range: Option<[f64; 2]>,
    /// The first pixel and the length of each run without data.
    pub void_runs: Vec<[usize; 2]>,
    /// What it leaves open, for the user to hear.
    pub assumptions: Vec<String>,
}

impl Claims {
    /// Where `size` pixels with these `bounds` lie.
    pub fn georeference(&mut self, bounds: Bounds, size: [usize; 2]) -> Georeference {
        let mut system = self.system.clone().filter(System::is_known).unwrap_or_else(|| {
            let guess = System::guess(&bounds, Affine::over(bounds, size).pixel());
            let unit = if guess.is_known() { "degrees" } else { "metres" };
            if self.extent.is_none() {
                self.assumptions.push(format!("it has no coordinate system and no .prj, so its coordinates are taken as {unit}; `pixel` overrules their size"));
            }
            guess
        });
        if let Some(radius) = self.radius.filter(|radius| (1.0..1e9).contains(radius)) {
            system = system.with_radius(radius);
        }
        if self.is_ours && system.is_plain_metres() {
            system = system.unprojected();
        }
        let measured = system.georeference(bounds, &mut self.assumptions);
        let stated = self.extent.filter(|extent| extent.is_finite() && extent.min_element() > 0.0);
        Georeference { extent: stated.unwrap_or(measured.extent), ..measured }
    }

    /// Turns stored values into metres, where the file says how, and marks those without data.
    pub fn apply(&self, pixels: &mut Pixels) {
        self.mark_voids(pixels);
        let declares_heights = self.scale.is_some_and(|scale| scale != 1.0)
            || self.offset.is_some_and(|offset| offset != 0.0)
            || self.unit.is_some();
        if pixels.colours.is_none() {
            if declares_heights {
                pixels.white = None;
            }
            pixels.range = self.range.or(pixels.range);
        }
        if pixels.white.is_none() {
            let metres = self.metres_per_unit(&mut pixels.assumptions);
            let scale = self.scale.unwrap_or(1.0) * metres;
            let offset = self.offset.unwrap_or(0.0) * metres;
            for value in &mut pixels.values {
                let height = (f64::from(*value) * scale + offset) as f32;
                *value = if height.abs() > MAX_HEIGHT { f32::NAN } else { height };
            }
        }
        // A mark that is a real height, once scaled, would punch holes in the export.
        let is_free =
            |mark: &f64| pixels.white.is_none() && !pixels.values.contains(&(*mark as f32));
        pixels.nodata = pixels.nodata.map(|mark| Some(mark).filter(is_free).unwrap_or(f64::NAN));
    }

    fn mark_voids(&self, pixels: &mut Pixels) {
        let Pixels { values, colours, .. } = pixels;
        for &[first, length] in &self.void_runs {
            values.iter_mut().skip(first).take(length).for_each(|value| *value = f32::NAN);
        }
        pixels.nodata = self.nodata;
        if let Some(mark) = self.nodata {
            // A colour is nodata where all its channels are.
            let is_grey = |pixel: usize| {
                let is_grey = |[red, green, blue]: [u8; 3]| red == green && green == blue;
                pixels.white.is_none() || colours.as_ref().is_none_or(|all| is_grey(all[pixel]))
            };
            for (pixel, value) in values.iter_mut().enumerate() {
                // The type's own rounding applies to the mark as well.
                if *value == mark as f32 && is_grey(pixel) {
                    *value = f32::NAN;
                }
            }
        }
        for mark in USUAL_MARKS.into_iter().filter(|_| pixels.white.is_none()) {
            let is_near =
                |value: &f32| !USUAL_MARKS.contains(value) && (value - mark).abs() < ALONE;
            if values.contains(&mark) && !values.iter().any(is_near) {
                values
                    .iter_mut()
                    .filter(|value| **value == mark)
                    .for_each(|value| *value = f32::NAN);
                pixels.nodata.get_or_insert(mark.into());
                pixels.assumptions.push(format!("{mark} lies far from all other values, so it is taken as nodata, although the file does not say so"));
            }
        }
    }

    /// The band's own unit goes before its vertical system's, which still says which way is up.
    fn metres_per_unit(&self, assumptions: &mut Vec<String>) -> f64 {
        let of_system = self.system.as_ref().map_or(1.0, |system| system.metres_per_height);
        let Some(unit) = self.unit.as_ref().map(|unit| unit.trim().to_lowercase()) else {
            return of_system;
        };
        let named = match &*unit.replace(['_', '-'], " ") {
            "us survey foot" | "us survey feet" | "ftus" | "us ft" | "foot us" => Some(SURVEY_FOOT),
            "international foot" | "international feet" => Dimension::conversion("ft", "m"),
            "dm" | "decimetre" | "decimeter" => Some(0.1),
            "fathom" | "fathoms" => Some(1.8288),
            unit => Dimension::conversion(unit, "m"),
        };
        if named.is_none() && !unit.is_empty() {
            assumptions.push(format!(
                "its unit `{unit}` is no length, so its values are taken as they are"
            ));
        }
        named.map_or(of_system, |metres| metres.copysign(of_system))
    }
}
