//! The atlas map: relief, lines and lettering on a page.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod areas;
mod backdrop;
mod design;
mod furniture;
mod labels;
mod legend;
mod lens;
mod lines;
mod tints;

use hexterra_closeup::{Frame, Landscape};
use hexterra_geography::{FEATURES, PLACES, ROADS};
use hexterra_grid::{DVec2, Grid, parallel};
use hexterra_page::Page;
use hexterra_render::Projection;
use hexterra_stage::{Layers, Table};

pub use design::{Colouring, Design, Style};

use crate::backdrop::Backdrop;
use crate::lens::Lens;

/// The layers that a map shows if the world has them, beside `elevation`.
pub const LAYERS: [&str; 10] = [
    "natural_colour",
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

/// In points: a close-up has the kinds of thing that stand at least this far apart.
const CLOSEST: f64 = 32.0;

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

/// What a map names and draws.
struct Tables<'a> {
    features: &'a Table,
    places: &'a Table,
}

/// Lays out a page. `None` unless the subject has heights.
pub fn compose(subject: &Subject<'_>, design: &Design) -> Option<Page> {
    let [columns, rows] = subject.frame.size.map(|side| side as f64);
    let size = design.paper.turned_for(DVec2::new(columns, rows));
    let lens = Lens::new(subject.frame, subject.projection, furniture::room_for_map(size));
    let landscape = subject.landscape.filter(|_| subject.projection.is_none());
    let backdrop = Backdrop::new(subject.grid, subject.layers, landscape, &lens, design)?;
    let seen = landscape
        .filter(|_| backdrop.has_rivers)
        .and_then(|it| it.look(subject.frame.sight(CLOSEST / lens.pixel)));
    let nothing = Table::new(None, []);
    let [features, places, roads] = match &seen {
        Some(seen) => [&seen.features, &seen.places, &seen.roads],
        None => {
            [&FEATURES, &PLACES, &ROADS].map(|port| port.among(subject.layers).unwrap_or(&nothing))
        }
    };
    let tables = Tables { features, places };
    let (picture, (labels, rivers, (roads, drawn))) = parallel::join(
        || backdrop.paint(design),
        || {
            (
                labels::place(subject.layers, &tables, &backdrop, design),
                lines::rivers(features, &backdrop, design),
                lines::roads(roads, &lens, design),
            )
        },
    );
    let (labels, named) = labels;
    let mut groups = vec![
        lines::graticule(&lens, design),
        rivers,
        roads,
        labels,
        furniture::frame(size, &lens, design),
    ];
    groups.extend(design.has_legend.then(|| legend::of(&named, &drawn, &backdrop, size, design)));
    Some(Page {
        size,
        paper: design.inks().paper,
        picture: Some((lens.map, picture)),
        stamps: Vec::new(),
        groups,
    })
}
