//! Between the world, the map's pixels and the page.

use hexterra_closeup::Frame;
use hexterra_grid::{DVec2, DVec3, Surface};
use hexterra_page::{Rect, rounded};
use hexterra_render::Projection;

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

    /// The same for the middle of each pixel of a `row`.
    pub fn points(&self, row: usize) -> Vec<Option<DVec3>> {
        let places = (0..self.frame.size[0])
            .map(|x| self.map.least + (DVec2::new(x as f64, row as f64) + 0.5) * self.pixel);
        let Some(projection @ (Projection::EqualEarth(_) | Projection::Mercator(_))) =
            self.projection
        else {
            return places.map(|place| self.point(place)).collect();
        };
        // Their rows are parallels, along which longitude is even.
        let middle = self.map.centre().with_y(self.map.least.y + (row as f64 + 0.5) * self.pixel);
        let degrees = |place: DVec2| {
            Some(
                projection
                    .inverse((place - self.map.centre()) / self.unit(projection))?
                    .map(f64::to_degrees),
            )
        };
        let ends = degrees(middle).zip(degrees(middle + DVec2::X));
        let Some((own, next)) = ends else { return places.map(|_| None).collect() };
        let east = |place: DVec2| (place.x - middle.x) * (next.x - own.x);
        let parallel = self.surface().parallel(own.y);
        // Turning each meridian from the last is far quicker than a sine and a cosine.
        let turn = self.surface().meridian((next.x - own.x) * self.pixel);
        let mut meridian = self.surface().meridian(own.x + east(self.map.least - 0.5 * self.pixel));
        let point = |place: DVec2| {
            meridian = turn.rotate(meridian);
            (east(place).abs() <= 180.0).then(|| self.surface().join(meridian, parallel))
        };
        places.map(point).collect()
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
            if run.len() < 2 || !Rect::round(run.iter().copied()).grown(STEP).overlaps(self.map) {
                continue;
            }
            let smooth = rounded(run, rounding);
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
