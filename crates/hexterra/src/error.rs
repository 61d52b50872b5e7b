//! The one error type.

use std::fmt;

/// Why a pipeline could not be read or run. It displays the cause and, for bad input, the remedy.
#[derive(Debug)]
pub struct Error(hexterra_stage::Error);

impl Error {
    pub(crate) fn new(cause: impl Into<hexterra_stage::Error>) -> Self {
        Self(cause.into())
    }

    /// Whether the pipeline or an argument is at fault, as opposed to the machine.
    pub fn is_bad_input(&self) -> bool {
        matches!(self.0, hexterra_stage::Error::Mistake(_))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
