//! Exit statuses.

pub const FAILURE: u8 = 1;
pub const MISTAKE: u8 = 2;
pub const INTERRUPTED: u8 = 130;
