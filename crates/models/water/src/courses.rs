//! The water of a region, as the ground that it was cut from has it.

use hexterra_stage::{Packed, Record};
use serde::{Deserialize, Serialize};

/// Each has a value for every cell, and means what the layer of its name does.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "see above")]
pub struct Courses {
    pub receiver: Vec<u32>,
    pub drainage_area: Vec<f32>,
    pub discharge: Vec<f32>,
    pub lake_depth: Vec<f32>,
}

/// Its block has each of the four in turn.
#[derive(Serialize, Deserialize)]
struct SavedCourses {
    cells: usize,
}

impl Record for Courses {
    const KIND: &str = "courses";

    fn pack(&self) -> Packed {
        let [areas, discharge, depths] = [&self.drainage_area, &self.discharge, &self.lake_depth]
            .map(|reals| bytemuck::cast_slice::<f32, u8>(reals));
        let block = [bytemuck::cast_slice(&self.receiver), areas, discharge, depths].concat();
        Packed::new(Self::KIND, &SavedCourses { cells: self.receiver.len() }, block)
    }

    fn unpack(packed: &Packed) -> Option<Self> {
        let length = packed.fields::<SavedCourses>()?.cells.checked_mul(4)?;
        let part = |index: usize| packed.block.get(length.checked_mul(index)?..)?.get(..length);
        let reals = |index: usize| {
            let reals: Vec<f32> = bytemuck::pod_collect_to_vec(part(index)?);
            reals.iter().all(|real| real.is_finite()).then_some(reals)
        };
        Some(Self {
            receiver: bytemuck::pod_collect_to_vec(part(0)?),
            drainage_area: reals(1)?,
            discharge: reals(2)?,
            lake_depth: reals(3)?,
        })
    }
}
