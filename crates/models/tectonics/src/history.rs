//! What the past has left in a world: the age of its sea floor, and the seams in its continents.

use hexterra_grid::{GridSpec, Rotation, Surface, Vec3};
use hexterra_stage::{Packed, Record};
use serde::{Deserialize, Serialize};

/// In metres: the depth of a ridge's crest, and how much deeper old floor lies.
const CREST: f32 = -2500.0;
const SUBSIDENCE: f32 = 3300.0;
/// In millions of years. Floor sinks with the root of its age at first, and by this it has sunk most of the way.
const SETTLING_TIME: f32 = 100.0;

/// The mean of Earth's, in millions of years.
pub const USUAL_FLOOR_AGE: f32 = 63.0;

/// The height of sea floor that has cooled for `age` million years (after Stein and Stein 1992).
#[inline(always)]
pub fn depth_at_age(age: f32) -> f32 {
    let time = age.max(0.0) / SETTLING_TIME;
    CREST - SUBSIDENCE * (time / (1.0 + time * time * time * time).sqrt().sqrt()).sqrt()
}

/// It is empty where the plates were made in one shot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// Those of the globe that holds the ages.
    pub divisions: u32,
    /// In millions of years. A continent has the age of the floor at its nearest shore.
    #[serde(skip)]
    pub floor_ages: Vec<f32>,
    /// In no order.
    pub sutures: Vec<Suture>,
}

/// A line along which two continents have met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suture {
    /// Millions of years since they stopped closing, or 0 if they have not.
    pub age: f32,
    /// In no order, and about a cell of the ages' globe apart.
    pub stitches: Vec<Stitch>,
}

/// A point on a suture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stitch {
    /// The unit vector from the planet's centre.
    pub up: Vec3,
    /// The unit vector across the suture.
    pub across: Vec3,
    /// The kilometres of crust that the collision has swallowed here, on a planet of Earth's size.
    pub shortening: f32,
}

impl History {
    /// The grid of the ages on `surface`, if there are any.
    pub fn grid(&self, surface: &Surface) -> Option<GridSpec> {
        let &Surface::Sphere { radius, .. } = surface else { return None };
        self.globe(radius)
    }

    fn globe(&self, radius: f64) -> Option<GridSpec> {
        let grid =
            GridSpec::Globe { radius, divisions: self.divisions, rotation: Rotation::default() };
        (self.divisions >= GridSpec::MIN_SIDE).then_some(grid)
    }
}

/// Its block has a float for each age.
impl Record for History {
    const KIND: &str = "history";

    fn pack(&self) -> Packed {
        Packed::new(Self::KIND, self, bytemuck::cast_slice(&self.floor_ages).to_vec())
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let history =
            Self { floor_ages: bytemuck::pod_collect_to_vec(&packed.block), ..packed.fields()? };
        let fits =
            history.globe(1.0).map_or(0, |grid| grid.cells()) == history.floor_ages.len() as u64;
        (fits && history.floor_ages.iter().all(|age| age.is_finite())).then_some(history)
    }
}
