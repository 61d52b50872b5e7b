//! All that is on a page, in points from its top left corner. Every format draws just this.

use hexterra_grid::DVec2;
use hexterra_render::Canvas;

use crate::lettering::Text;
use crate::room::Rect;

/// Colours are `0xRRGGBB`.
pub struct Page {
    /// Its width and height.
    pub size: DVec2,
    /// Its colour.
    pub paper: u32,
    /// What lies under all else, and where.
    pub picture: Option<(Rect, Canvas)>,
    /// Drawings that are used many times, each about its own origin.
    pub stamps: Vec<Vec<Figure>>,
    /// From the bottom up.
    pub groups: Vec<Group>,
}

/// What an editor can show or hide together. Its parts are drawn in this order.
#[derive(Default)]
pub struct Group {
    /// Its id in an SVG.
    pub name: &'static str,
    /// The number of a stamp, and where it goes.
    pub stamped: Vec<(usize, DVec2)>,
    /// Lines and shapes.
    pub figures: Vec<Figure>,
    /// Names.
    pub texts: Vec<Text>,
}

impl Page {
    /// In the order in which they are drawn.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.groups.iter().flat_map(|group| &group.texts)
    }

    /// Makes it just `rect`, which may reach beyond it.
    pub fn crop(&mut self, rect: Rect) {
        self.size = rect.size();
        let picture = self.picture.iter_mut().flat_map(|(own, _)| [&mut own.least, &mut own.most]);
        let drawn = self.groups.iter_mut().flat_map(|Group { stamped, figures, texts, .. }| {
            let letters = texts
                .iter_mut()
                .flat_map(|text| &mut text.letters)
                .map(|letter| &mut letter.origin);
            let points = figures.iter_mut().flat_map(|figure| &mut figure.points);
            stamped.iter_mut().map(|stamp| &mut stamp.1).chain(points).chain(letters)
        });
        picture.chain(drawn).for_each(|point| *point -= rect.least);
    }

    /// Those of `group`, stamped or not, each with how far it is moved.
    pub(crate) fn figures<'a>(
        &'a self,
        group: &'a Group,
    ) -> impl Iterator<Item = (&'a Figure, DVec2)> {
        let stamp = |&(number, at): &(usize, DVec2)| {
            self.stamps[number].iter().map(move |figure| (figure, at))
        };
        group
            .stamped
            .iter()
            .flat_map(stamp)
            .chain(group.figures.iter().map(|figure| (figure, DVec2::ZERO)))
    }
}

impl Group {
    /// An empty one.
    pub fn named(name: &'static str) -> Self {
        Self { name, ..Self::default() }
    }
}

/// A line with round ends, or a closed shape if it has a `fill`.
#[derive(Clone)]
#[expect(missing_docs, reason = "by name")]
pub struct Figure {
    pub points: Vec<DVec2>,
    pub ink: u32,
    pub width: f64,
    /// The length of each dash and gap.
    pub dash: Option<f64>,
    pub fill: Option<u32>,
}

impl Figure {
    /// Unbroken.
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

/// `line` with its corners cut so many `times` (Chaikin 1974). The ends stay.
pub fn rounded(line: Vec<DVec2>, times: u32) -> Vec<DVec2> {
    (0..times).fold(line, |line, _| {
        let cuts =
            line.windows(2).flat_map(|two| [0.25, 0.75].map(|share| two[0].lerp(two[1], share)));
        line.first().copied().into_iter().chain(cuts).chain(line.last().copied()).collect()
    })
}

/// Red, green and blue.
pub fn channels(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}
