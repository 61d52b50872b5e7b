//! What every reader says of a broken file, and the limits that it checks first.

use std::fmt::Display;

use hexterra_stage::Mistake;

/// Deflate shrinks nothing by more than this.
pub const MAX_RATIO: usize = 1040;

pub fn damaged(detail: impl Display) -> Mistake {
    Mistake::new(format!("it is damaged or cut short: {detail}"), "copy or save it again")
}
