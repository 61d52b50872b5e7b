//! Keeps track of what is taken on a page, so that nothing is written over anything else.

use std::collections::BTreeMap;

use hexterra_grid::DVec2;

/// In points: the side of the squares under which boxes are filed.
const SQUARE: f64 = 24.0;

/// Upright.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "its corners")]
pub struct Rect {
    pub least: DVec2,
    pub most: DVec2,
}

impl Rect {
    /// It reaches so far each way.
    pub fn about(centre: DVec2, reach: DVec2) -> Self {
        Self { least: centre - reach, most: centre + reach }
    }

    /// Its width and height.
    pub fn size(self) -> DVec2 {
        self.most - self.least
    }

    /// Its middle.
    pub fn centre(self) -> DVec2 {
        self.least.midpoint(self.most)
    }

    /// Its edges count.
    pub fn holds(self, place: DVec2) -> bool {
        place.cmpge(self.least).all() && place.cmple(self.most).all()
    }

    /// The least that holds `points`.
    pub fn round(points: impl IntoIterator<Item = DVec2>) -> Self {
        let none = Self { least: DVec2::MAX, most: DVec2::MIN };
        points.into_iter().fold(none, |rect, point| Self {
            least: rect.least.min(point),
            most: rect.most.max(point),
        })
    }

    /// So much larger on every side.
    pub fn grown(self, by: f64) -> Self {
        Self { least: self.least - by, most: self.most + by }
    }

    /// A closed ring.
    pub fn outline(self) -> Vec<DVec2> {
        let Self { least, most } = self;
        vec![least, least.with_x(most.x), most, least.with_y(most.y), least]
    }

    /// Touching does not count.
    pub fn overlaps(self, other: Self) -> bool {
        self.least.cmplt(other.most).all() && other.least.cmplt(self.most).all()
    }

    fn squares(self) -> impl Iterator<Item = [i32; 2]> {
        let [first, last] =
            [self.least, self.most].map(|corner| (corner / SQUARE).floor().as_ivec2());
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| [x, y]))
    }
}

/// See the module's header.
pub struct Room {
    within: Rect,
    taken: BTreeMap<[i32; 2], Vec<Rect>>,
}

impl Room {
    /// With nothing taken.
    pub fn new(within: Rect) -> Self {
        Self { within, taken: BTreeMap::new() }
    }

    /// Whether `rect` is within it, and `gap` points clear of all that is taken.
    pub fn is_free(&self, rect: Rect, gap: f64) -> bool {
        let wider = rect.grown(gap);
        let mut near = wider.squares().filter_map(|square| self.taken.get(&square)).flatten();
        self.within.holds(rect.least)
            && self.within.holds(rect.most)
            && near.all(|&other| !wider.overlaps(other))
    }

    /// Takes all of `rects` if all are free, and says whether it did.
    pub fn take(&mut self, rects: &[Rect], gap: f64) -> bool {
        let are_free = rects.iter().all(|&rect| self.is_free(rect, gap));
        for &rect in rects.iter().filter(|_| are_free) {
            rect.squares().for_each(|square| self.taken.entry(square).or_default().push(rect));
        }
        are_free
    }
}
