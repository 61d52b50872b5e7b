//! All that a writer sees. The export's key covers every part of it.

use std::sync::{Arc, OnceLock};

use hexterra_climate_model::MONTH_NAMES;
use hexterra_closeup::{Frame, Pixels, Seen, Sight};
use hexterra_grid::Grid;
use hexterra_render::{Canvas, Legend, Span, Style, View};
use hexterra_stage::{Layer, LayerInfo, Layers, Provenance, SavedWorld};
use hexterra_vectors::Theme;

use crate::close::Close;
use crate::month::Month;
use crate::request::Options;
use crate::window::Window;

/// What the tiles of one export have in common.
pub(crate) struct TileSet {
    pub windows: Vec<Window>,
    /// The least and the greatest value in them all, once that is known.
    pub range: OnceLock<(f32, f32)>,
}

/// An export with its layers at hand.
#[derive(Clone)]
pub struct Job {
    /// Of every layer.
    pub grid: Arc<Grid>,
    /// The one asked for, and then those that go with it. A time-lapse has frames instead.
    pub layers: Layers,
    /// For a picture that shares its scale with another. No file has one.
    pub span: Span,
    /// Of the layer or mask asked for.
    pub(crate) info: Option<LayerInfo>,
    /// If it shows the ground between the hexes.
    pub(crate) close: Option<Arc<Close>>,
    /// If it is one tile of several.
    pub(crate) set: Option<Arc<TileSet>>,
    pub(crate) month: Option<Month>,
    pub(crate) frames: Vec<Canvas>,
    pub(crate) theme: Option<&'static Theme>,
    pub(crate) window: Window,
    pub(crate) options: Options,
    /// Of its file, if the format states that.
    pub(crate) name: Option<String>,
    /// What made the world, and the first layer's name in it, if the format states them.
    pub(crate) provenance: Option<(Provenance, String)>,
}

impl Job {
    /// The picture of its layers in any `view`, and the legend apart.
    pub fn draw(&self, view: &View) -> (Canvas, Legend) {
        let _span = tracing::info_span!("draw").entered();
        if let Some(close) = &self.close {
            let projection = self.window.projection;
            let View { size, bounds } =
                projection.map_or(*view, |projection| projection.source(view));
            let (canvas, legend) = close.draw(
                &Frame { chart: self.window.chart, bounds, size },
                self.info(),
                self.span,
            );
            let projected = projection.map(|projection| projection.apply(&canvas, view.size));
            return self.dated((projected.unwrap_or(canvas), legend));
        }
        let style = Style {
            projection: self.window.projection,
            placement: &self.window.placement,
            span: self.span,
            month: self.month.and_then(Month::one),
        };
        self.dated(hexterra_render::picture(view, &self.grid, &self.layers, &style))
    }

    /// With its month in the legend.
    fn dated(&self, (canvas, mut legend): (Canvas, Legend)) -> (Canvas, Legend) {
        if let Some(Month::One(month)) = self.month {
            legend.title = format!("{}: {}", MONTH_NAMES[month], legend.title);
        }
        (canvas, legend)
    }

    /// The picture of any `frame` of the ground between the hexes, if it shows that.
    pub fn draw_closely(&self, frame: &Frame) -> Option<(Canvas, Legend)> {
        Some(self.dated(self.close.as_ref()?.draw(frame, self.info(), self.span)))
    }

    /// The amounts of its layer in such a frame.
    pub fn read_closely(&self, frame: &Frame) -> Option<Vec<f32>> {
        Some(self.close.as_ref()?.read(frame, self.info(), Pixels::reals))
    }

    /// What has a name in `sight`, if it is a close-up of a named world's tables.
    pub fn look(&self, sight: Sight) -> Option<Seen> {
        self.close.as_ref()?.landscape.look(sight)
    }

    pub(crate) fn info(&self) -> &LayerInfo {
        self.info.as_ref().expect("only a time-lapse has no layer")
    }

    pub(crate) fn title(&self) -> Option<&str> {
        self.options.title.as_ref().map(|title| &*title.0)
    }

    pub(crate) fn main(&self) -> &Layer {
        &self.layers.0[0]
    }

    pub(crate) fn amounts(&self) -> &[f32] {
        self.main().holding::<Vec<f32>>().expect("anything else is refused when the export is read")
    }

    pub(crate) fn provenance(&self) -> &(Provenance, String) {
        self.provenance.as_ref().expect("the format says that it has one")
    }

    pub(crate) fn world(&self) -> SavedWorld {
        let provenance = self.provenance().0.clone();
        SavedWorld { grid: self.grid.spec(), provenance, layers: self.layers.clone() }
    }
}
