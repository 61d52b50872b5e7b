//! All that the rest of this crate needs to know of a file format.

use std::io::{self, Write};

use hexterra_formats::geotiff::{Earlier, Index};
use hexterra_pipeline::Step;
use hexterra_stage::Mistake;

use crate::job::Job;
use crate::request::{Kind, Request};
use crate::selection::Selection;
use crate::window::Extent;

/// The slopes that smooth interpolation keeps, and one working layer.
const USUAL_BYTES_PER_CELL: f64 = 28.0;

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
    /// Whether it says what its file is called.
    pub has_name: bool,
    /// Whether the user may keep nothing else, so that it must survive a power cut.
    pub is_irreplaceable: bool,
    /// Whether it gives places in a coordinate system.
    pub has_crs: bool,
    /// Whether `layer` chooses what it holds.
    pub has_layer: bool,
    /// Those of the options for maps and lists that it heeds.
    pub heeds: &'static [&'static str],
    /// Whether it can show the ground between the hexes.
    pub has_detail: bool,
    /// The memory that writing it takes for each cell, beside the layers.
    pub bytes_per_cell: f64,
    /// What the user should hear if the name alone chose it.
    pub remark: Option<&'static str>,
}

/// Writes one file, as a pure function of the job.
pub type Writer = fn(&Job, &mut dyn Write) -> io::Result<()>;

/// The files of one export.
#[derive(Debug)]
pub enum Files {
    One(Writer),
    /// It may copy pieces that were made before, and says where its own lie.
    Pieced(fn(&Job, Earlier<'_>, &mut dyn Write) -> io::Result<Index>),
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
            has_name: false,
            is_irreplaceable: false,
            has_crs: false,
            has_layer: true,
            heeds: &[],
            has_detail: false,
            bytes_per_cell: USUAL_BYTES_PER_CELL,
            remark: None,
        }
    }

    /// The same, with pixels or vertices.
    pub const fn over(self, extent: Extent) -> Self {
        let kind = match extent {
            Extent::Cells | Extent::Vertices => None,
            Extent::Values | Extent::Strips => Some(Kind::Heightmap),
            Extent::Picture | Extent::Frames => Some(Kind::Picture),
        };
        Self { extent, kind, has_detail: !matches!(extent, Extent::Frames), ..self }
    }

    /// The same, with shapes that can be traced in a window.
    pub const fn traced(self) -> Self {
        Self { has_detail: true, ..self }
    }

    /// The same, for GIS tools.
    pub const fn georeferenced(self) -> Self {
        Self { has_crs: true, ..self }
    }

    /// The same, with its own need of memory.
    pub const fn taking(self, bytes_per_cell: f64) -> Self {
        Self { bytes_per_cell, ..self }
    }

    /// The same, heeding these options.
    pub const fn heeding(self, heeds: &'static [&'static str]) -> Self {
        Self { heeds, ..self }
    }

    /// The same, for only some requests.
    pub const fn when(self, is_meant: fn(&Request, &[Step]) -> bool) -> Self {
        Self { is_meant, ..self }
    }
}
