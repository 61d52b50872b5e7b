//! Hard rock and soft: in patches, in folds that run with a range, and in level beds.

use hexterra_grid::ROUNDER_F32;
use hexterra_kernels::hash;
use hexterra_kernels::shape::{lerp, ramp};

use crate::plot::{Field, blur, field};
use crate::site::{Land, Site};

/// The width of a fold's hard or soft band, in cells. Each level has its own.
const FOLD: f32 = 2.2;
/// How strongly patches differ. They have a deviation of about a third of this.
const PATCHES: f32 = 0.8;
/// The thicknesses in metres of thin beds, and of thick ones.
const BEDS: [f32; 2] = [35.0, 170.0];

/// Smooth noise along one line, from -1 to 1, with a wave every two units or so.
#[inline(always)]
fn bands(key: u64, along: f32) -> f32 {
    // The low bits of this sum count the whole units, with no conversion that would stop the vectors.
    let rounded = (along - 0.5) + ROUNDER_F32;
    let draw = |index: u32| hash::mix_narrow(key, index) as i32 as f32 * (1.0 / 2_147_483_648.0);
    let [before, after] = [draw(rounded.to_bits()), draw(rounded.to_bits() + 1)];
    lerp(before, after, ramp(0.0, 1.0, along - (rounded - ROUNDER_F32)))
}

/// How well each node stands up to erosion, against the usual. Sediment does not at all.
pub fn hardness(site: &Site<'_>, land: &Land) -> Field {
    let grain = site.characters.spread(|character| character.grain);
    let across = site.characters.spread(|character| character.across_grain);
    let patches = blur(site.plot.ripples(4), &[1, 2]);
    let key = u64::from(site.plot.address.level);
    let width = FOLD * site.plot.cell;
    field(|node| {
        let lean = grain[node] * bands(key, across[node] / width) + PATCHES * patches[node];
        let root = 1.0 + 0.5 * lean.max(-1.5);
        root * root * (1.0 - land.sediment[node])
    })
}

/// How much gentler each node is for the level bed that it lies in. Hard beds make scarps, and soft
/// ones benches. `rise` is the ground's over one cell.
pub fn softness(site: &Site<'_>, heights: &Field, rise: &Field) -> Field {
    let strata = site.characters.spread(|character| character.strata);
    let dip = site.characters.spread(|character| character.dip);
    let [thin, thick] = BEDS.map(|thickness| {
        field(
            #[inline(always)]
            |node| {
                // It shows where it is several cells wide, but not dozens.
                let share = rise[node] / thickness;
                let band = bands(thickness as u64, (heights[node] + dip[node]) / thickness);
                ramp(1.0, 0.4, share) * ramp(0.02, 0.1, share) * band
            },
        )
    });
    field(|node| {
        let root = 1.0 + (strata[node] * (thin[node] + thick[node])).clamp(-0.65, 1.0);
        root * root
    })
}
