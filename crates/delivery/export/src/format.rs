//! All that the rest of this crate needs to know of a file format.

use std::io::{self, Write};

use hexterra_pipeline::Step;
use hexterra_stage::Mistake;

use crate::job::Job;
use crate::request::{Kind, Request};
use crate::selection::Selection;
use crate::window::Extent;

#[derive(Debug)]
pub struct Format {
    /// Unique, since it is in the cache's key.
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Tells it from later formats of the same extension.
    pub is_meant: fn(&Request, &[Step]) -> bool,
    /// What `as` may say of it.
    pub kind: Option<Kind>,
    pub extent: Extent,
    /// The most pixels along a side.
    pub max_side: usize,
    /// Finds its layers, given the request's `layer`.
    pub select: fn(&[Step], Option<&str>) -> Result<Selection, Mistake>,
    pub files: Files,
    /// Whether it says what made the world, and so changes with the pipeline's text.
    pub has_provenance: bool,
    /// Whether the user may keep nothing else, so that it must survive a power cut.
    pub is_irreplaceable: bool,
    /// Given the layer's name. It is put beside the file, unless the user has one there.
    pub style: fn(&str) -> Option<Style>,
}

/// The extension and the contents of a file that tells another program how to draw an export.
pub type Style = (&'static str, Vec<u8>);

/// Writes one file, as a pure function of the job.
pub type Writer = fn(&Job, &mut dyn Write) -> io::Result<()>;

/// The files of one export.
#[derive(Debug)]
pub enum Files {
    One(Writer),
    /// It returns the text of a second file, whose name has `.json` added.
    WithSidecar(fn(&Job, &mut dyn Write) -> io::Result<Vec<u8>>),
    /// One for each frame, given its number.
    Numbered(fn(&Job, usize, &mut dyn Write) -> io::Result<()>),
}

impl Format {
    /// One file that covers every cell.
    pub const fn new(
        name: &'static str,
        extensions: &'static [&'static str],
        select: fn(&[Step], Option<&str>) -> Result<Selection, Mistake>,
        files: Files,
    ) -> Self {
        Self {
            name,
            extensions,
            is_meant: |_, _| true,
            kind: None,
            extent: Extent::Cells,
            max_side: usize::MAX,
            select,
            files,
            has_provenance: false,
            is_irreplaceable: false,
            style: |_| None,
        }
    }

    /// The same, with pixels or vertices.
    pub const fn over(self, extent: Extent) -> Self {
        let kind = match extent {
            Extent::Cells | Extent::Vertices => None,
            Extent::Values | Extent::Strips => Some(Kind::Heightmap),
            Extent::Picture | Extent::Frames => Some(Kind::Picture),
        };
        Self { extent, kind, ..self }
    }

    /// The same, for only some requests.
    pub const fn when(self, is_meant: fn(&Request, &[Step]) -> bool) -> Self {
        Self { is_meant, ..self }
    }
}
