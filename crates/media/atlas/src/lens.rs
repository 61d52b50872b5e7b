//! Between the world, the map's pixels and the page.

use hexterra_closeup::Frame;
use hexterra_grid::{DVec2, DVec3, Surface};
use hexterra_render::Projection;

use crate::room::Rect;

/// In points: a line is followed in steps no longer than this, so that it ends at the map's edge.
const STEP: f64 = 1.5;

pub struct Lens {
    pub frame: Frame,
    pub projection: Option<Projection>,
    /// Where the frame lies on the page.
    pub map: Rect,
    /// The points in a pixel.
    pub pixel: f64,
}

impl Lens {
    /// As large as it can be in `room`.
    pub fn new(frame: Frame, projection: Option<Projection>, room: Rect) -> Self {
        let pixels = DVec2::new(frame.size[0] as f64, frame.size[1] as f64);
        let pixel = (room.size() / pixels).min_element();
        Self { frame, projection, map: Rect::about(room.centre(), pixels * pixel / 2.0), pixel }
    }

    pub fn surface(&self) -> &Surface {
        self.frame.chart.surface()
    }

    /// The points in one unit of `projection`, with the page's y downwards.
    fn unit(&self, projection: Projection) -> DVec2 {
        DVec2::new(1.0, -1.0) * (self.map.size() / projection.reach()).min_element() / 2.0
    }

    /// What lies at a `place` of the page, if the map does.
    pub fn point(&self, place: DVec2) -> Option<DVec3> {
        let Some(projection) = self.projection else {
            let on_chart = self.frame.place((place - self.map.least) / self.pixel);
            return self.map.holds(place).then(|| self.frame.chart.point(on_chart));
        };
        let radians = projection.inverse((place - self.map.centre()) / self.unit(projection))?;
        Some(self.surface().point_at(radians.map(f64::to_degrees)))
    }

    /// Where these map coordinates fall, on the map or off it. The globe's far side falls nowhere.
    pub fn place(&self, map: DVec2) -> Option<DVec2> {
        let Some(projection) = self.projection else {
            let pixel =
                self.frame.pixel_of(self.surface().point_at(map), self.frame.size[0] as f64 / 2.0);
            return Some(self.map.least + pixel * self.pixel);
        };
        Some(
            self.map.centre()
                + projection.forward(map.map(f64::to_radians))? * self.unit(projection),
        )
    }

    /// The metres in a point, from west to east in the middle of the map.
    pub fn scale(&self) -> f64 {
        let ends =
            [-0.5, 0.5].map(|aside| self.point(self.map.centre() + DVec2::X * aside * self.pixel));
        ends[0].zip(ends[1]).map_or(1.0, |(west, east)| west.distance(east) / self.pixel)
    }

    /// The stretches of a line that are on the map, with its corners cut `rounding` times.
    pub fn stretches(
        &self,
        places: impl IntoIterator<Item = Option<DVec2>>,
        rounding: u32,
    ) -> Vec<Vec<DVec2>> {
        let places = Vec::from_iter(places);
        let is_near = |a: DVec2, b: DVec2| a.distance(b) < self.map.size().max_element() / 2.0;
        let unbroken = places.chunk_by(|a, b| a.zip(*b).is_some_and(|(a, b)| is_near(a, b)));
        let mut stretches = Vec::new();
        for run in unbroken.map(|run| Vec::from_iter(run.iter().flatten().copied())) {
            let most = run.iter().fold(DVec2::MIN, |most, &place| most.max(place));
            let least = run.iter().fold(DVec2::MAX, |least, &place| least.min(place));
            if run.len() < 2 || most.cmplt(self.map.least).any() || least.cmpgt(self.map.most).any()
            {
                continue;
            }
            let smooth = (0..rounding).fold(run, |run, _| rounded(&run));
            let steps = smooth.windows(2).flat_map(|two| {
                let count = (two[0].distance(two[1]) / STEP).ceil().max(1.0);
                (0..count as u32).map(move |step| two[0].lerp(two[1], f64::from(step) / count))
            });
            let steps = Vec::from_iter(steps.chain(smooth.last().copied()));
            let within = steps.split(|&place| !self.map.holds(place));
            stretches.extend(within.filter(|stretch| stretch.len() > 1).map(Vec::from));
        }
        stretches
    }
}

/// One round of Chaikin's corner cutting. The ends stay.
fn rounded(line: &[DVec2]) -> Vec<DVec2> {
    let cuts = line.windows(2).flat_map(|two| [0.25, 0.75].map(|share| two[0].lerp(two[1], share)));
    line.first().copied().into_iter().chain(cuts).chain(line.last().copied()).collect()
}
