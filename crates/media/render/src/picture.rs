//! Chooses the picture that suits a layer.

use hexterra_climate_model::Seasonal;
use hexterra_geo::Placement;
use hexterra_grid::Grid;
use hexterra_stage::{Form, Layer, LayerInfo, Layers, Look, Value};
use hexterra_terrain::ELEVATION;

use crate::colour::{self, INK, NOTHING, rgb};
use crate::legend::Legend;
use crate::relief::Terrain;
use crate::scales::Span;
use crate::{Canvas, Projection, View, composites, marks, scales, weather};

/// Whether a layer has a picture. Only a record may not.
pub fn has_picture(info: &LayerInfo) -> bool {
    info.form != Form::Record || composites::of(&info.name).is_some()
}

/// Whether it can be shown for one month.
pub fn has_months(info: &LayerInfo) -> bool {
    Seasonal::named(&info.name).is_some()
        || composites::of(&info.name).is_some_and(|composite| composite.draw_month.is_some())
}

/// Whether that picture is a chart, and no map.
pub fn is_chart(info: &LayerInfo) -> bool {
    composites::of(&info.name).is_some_and(|composite| composite.is_chart)
}

/// The other layers that the picture of a layer shows.
pub fn companions(info: &LayerInfo) -> &'static [&'static str] {
    match composites::of(&info.name) {
        _ if weather::hides_the_coast(info) => &["elevation"],
        Some(composite) => composite.companions,
        None if info.form == Form::Table || info.look == Look::Colours => &["elevation"],
        None => &[],
    }
}

/// How a picture is finished.
#[derive(Clone, Copy, Debug)]
pub struct Style<'a> {
    /// For a globe, in place of the view's own longitudes and latitudes.
    pub projection: Option<Projection>,
    /// What has no data is left blank.
    pub placement: &'a Placement,
    /// So that two pictures can share a scale.
    pub span: Span,
    /// Counted from 0. A layer of cells is that month's already.
    pub month: Option<usize>,
}

/// Draws the first of `layers`, which go on with those of its [`companions`] that the world has.
/// The legend is left for the caller to set in or beside it.
pub fn picture(view: &View, grid: &Grid, layers: &Layers, style: &Style<'_>) -> (Canvas, Legend) {
    let composite = composites::of(&layers.0[0].info.name);
    let is_map = !is_chart(&layers.0[0].info);
    let projection = style.projection.filter(|_| is_map);
    let size = view.size;
    let view = &projection.map_or(*view, |projection| projection.source(view));
    let (mut canvas, legend) = composite
        .and_then(|composite| match style.month.zip(composite.draw_month) {
            Some((month, draw)) => draw(view, layers, month),
            None => (composite.draw)(view, grid, layers),
        })
        .unwrap_or_else(|| by_its_look(view, grid, layers, style.span));
    if let Some(heights) =
        ELEVATION.among(layers).filter(|_| weather::hides_the_coast(&layers.0[0].info))
    {
        Terrain::new(view, grid, heights).draw_coast(&mut canvas);
    }
    if is_map && !style.placement.voids.is_empty() {
        let void =
            |x, y| style.placement.is_void(grid.surface(), view.centre(y * view.size[0] + x));
        canvas.wash(colour::PAPER, |x, y| f32::from(void(x, y)));
    }
    if let Some(projection) = projection {
        canvas = projection.apply(&canvas, size);
    }
    (canvas, legend)
}

/// A layer's name and unit.
pub fn title(info: &LayerInfo) -> String {
    match &*info.unit {
        "" => info.name.to_string(),
        unit => format!("{}, {unit}", info.name),
    }
}

fn by_its_look(view: &View, grid: &Grid, layers: &Layers, span: Span) -> (Canvas, Legend) {
    let Layer { info, value } = &layers.0[0];
    let title = title(info);
    match (value, &info.look) {
        (Value::Reals(amounts), look) => scales::amounts(view, grid, amounts, (look, span), title),
        (Value::Labels(colours), Look::Colours) => (
            scales::colours(view, grid, colours, ELEVATION.among(layers)),
            scales::colours_legend(&info.name),
        ),
        (Value::Labels(labels), look) => {
            scales::categories(view, grid, labels, (look, span), title)
        }
        (Value::Table(table), look) => {
            let colour = if let Look::Marks(colour) = look { rgb(*colour) } else { INK };
            marks::draw(view, grid, table, ELEVATION.among(layers), colour, title)
        }
        (Value::Record(_), _) => {
            (Canvas::paint(view.size, |_, _| NOTHING), Legend::new(format!("{title} is damaged")))
        }
    }
}
