//! All that is on a page, in points from its top left corner. Every format draws just this.

use hexterra_grid::DVec2;
use hexterra_render::Canvas;

use crate::lettering::Text;
use crate::room::Rect;

/// A finished map. Its parts are drawn in this order.
pub struct Page {
    pub(crate) size: DVec2,
    pub(crate) paper: u32,
    /// Where the picture lies.
    pub(crate) map: Rect,
    pub(crate) picture: Canvas,
    pub(crate) figures: Vec<Figure>,
    pub(crate) texts: Vec<Text>,
}

impl Page {
    /// Its width and height.
    pub fn size(&self) -> DVec2 {
        self.size
    }

    /// Each text, with the least and the greatest corner of the box round each of its letters.
    pub fn labels(&self) -> Vec<(String, Vec<[DVec2; 2]>)> {
        let corners =
            |text: &Text| text.boxes().iter().map(|rect| [rect.least, rect.most]).collect();
        self.texts.iter().map(|text| (text.words(), corners(text))).collect()
    }
}

/// A line with round ends, or a closed shape if it has a `fill`.
pub struct Figure {
    pub points: Vec<DVec2>,
    pub ink: u32,
    pub width: f64,
    /// The length of each dash and gap.
    pub dash: Option<f64>,
    pub fill: Option<u32>,
}

impl Figure {
    pub fn line(points: Vec<DVec2>, ink: u32, width: f64) -> Self {
        Self { points, ink, width, dash: None, fill: None }
    }

    /// With a corner at the top.
    pub fn regular(centre: DVec2, radius: f64, corners: u32, [ink, fill]: [u32; 2]) -> Self {
        let corner = |index: u32| {
            let turn =
                DVec2::from_angle(std::f64::consts::TAU * f64::from(index) / f64::from(corners));
            centre + turn.rotate(DVec2::NEG_Y) * radius
        };
        Self { fill: Some(fill), ..Self::line((0..corners).map(corner).collect(), ink, 0.5) }
    }
}

pub fn channels(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}
