//! The atlas map: relief, lines and lettering on a page, as SVG, PDF or PNG.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod areas;
mod backdrop;
mod design;
mod furniture;
mod labels;
mod lens;
mod lettering;
mod lines;
mod page;
mod pdf;
mod png;
mod room;
mod svg;

use hexterra_closeup::{Frame, Landscape};
use hexterra_grid::Grid;
use hexterra_render::Projection;
use hexterra_stage::Layers;

pub use design::{Colouring, Design, Paper, Style};
pub use page::Page;

use crate::backdrop::Backdrop;
use crate::lens::Lens;

/// The layers that a map shows if the world has them, beside `elevation`.
pub const LAYERS: [&str; 9] = [
    "lake_depth",
    "features",
    "land_or_sea",
    "upland",
    "cover",
    "places",
    "roads",
    "realms",
    "realm",
];

/// What a map is of.
pub struct Subject<'a> {
    /// Of the layers.
    pub grid: &'a Grid,
    /// `elevation`, and any of [`LAYERS`].
    pub layers: &'a Layers,
    /// The map's pixels.
    pub frame: Frame,
    /// Of the whole globe, in place of the frame's own chart.
    pub projection: Option<Projection>,
    /// The ground between the hexes, if that is to be shown.
    pub landscape: Option<&'a Landscape>,
}

/// Lays out a page. `None` unless the subject has heights.
pub fn compose(subject: &Subject<'_>, design: &Design) -> Option<Page> {
    let size = design.paper.turned_for(subject.frame.size);
    let lens = Lens::new(subject.frame, subject.projection, furniture::room_for_map(size));
    let landscape = subject.landscape.filter(|_| subject.projection.is_none());
    let backdrop = Backdrop::new(subject.grid, subject.layers, landscape, &lens)?;
    let mut page = Page {
        size,
        paper: design.inks().paper,
        map: lens.map,
        picture: backdrop.paint(design),
        figures: Vec::new(),
        texts: Vec::new(),
    };
    lines::graticule(&mut page, &lens, design);
    lines::rivers_and_roads(&mut page, subject.layers, &backdrop, design);
    labels::place(&mut page, subject.layers, &backdrop, design);
    furniture::add(&mut page, &lens, design);
    Some(page)
}
