//! A region's rivers and lakes are its parent's, whatever the window's edges cut off.

use hexterra_flow::{Network, Outlets};
use hexterra_grid::{Grid, NONE};
use hexterra_stage::{Inputs, Result};
use hexterra_terrain::{ELEVATION, SURROUNDINGS};
use hexterra_water::{COURSES, Courses};

/// The region's courses and their network, if its heights are as they were cut, and lakes cover at
/// most `share` of its land.
pub fn courses<'a>(
    grid: &Grid,
    inputs: &'a Inputs,
    share: f64,
) -> Result<Option<(&'a Courses, Network)>> {
    let heights = inputs.get(&ELEVATION)?;
    let (Some(courses), Some(surroundings)) =
        (inputs.optional(&COURSES)?, inputs.optional(&SURROUNDINGS)?)
    else {
        return Ok(None);
    };
    // A saved world may say anything.
    let leads_on = |(cell, &to): (usize, &u32)| {
        to == NONE || grid.neighbours(cell).any(|other| other == to as usize)
    };
    if surroundings.around(grid, heights).is_none()
        || courses.receiver.len() != grid.cells()
        || !courses.receiver.iter().enumerate().all(leads_on)
        || grid.area_where(|cell| courses.lake_depth[cell] > 0.0)
            > share * grid.area_where(|cell| heights[cell] > 0.0)
    {
        return Ok(None);
    }
    Ok(Some((courses, Network::of(grid, courses.receiver.clone(), &Outlets::SEA_AND_EDGES))))
}
