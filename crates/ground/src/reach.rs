//! A stream as the ground's users see it: its channel, and the water that the hexes give it.

use crate::channel::End;

/// A river's width in metres, over the root of its mean discharge (Moody and Troutman 2002).
const WIDTH_PER_ROOT_DISCHARGE: f32 = 7.2;

/// A short stretch of a stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    /// Its upper end.
    pub from: End,
    /// Its lower end, which is the upper end of another unless the water stops there.
    pub to: End,
    /// The land that it drains, in square kilometres.
    pub area: f32,
    /// In cubic metres a second.
    pub discharge: f32,
}

/// The smallest [`Reach`] that is wanted. By default, all are.
#[derive(Clone, Copy, Default)]
#[expect(missing_docs, reason = "as a reach has them")]
pub struct Least {
    pub area: f32,
    pub discharge: f32,
}

impl Reach {
    /// Of its water, in metres.
    pub fn width(&self) -> f32 {
        WIDTH_PER_ROOT_DISCHARGE * self.discharge.sqrt()
    }
}
