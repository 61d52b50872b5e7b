//! Keeps track of what is taken on a map, so that nothing is written over anything else.

use std::collections::BTreeMap;

use hexterra_grid::DVec2;

/// In points: the side of the squares under which boxes are filed.
const SQUARE: f64 = 24.0;

#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub least: DVec2,
    pub most: DVec2,
}

impl Rect {
    pub fn about(centre: DVec2, reach: DVec2) -> Self {
        Self { least: centre - reach, most: centre + reach }
    }

    pub fn size(self) -> DVec2 {
        self.most - self.least
    }

    pub fn centre(self) -> DVec2 {
        self.least.midpoint(self.most)
    }

    pub fn holds(self, place: DVec2) -> bool {
        place.cmpge(self.least).all() && place.cmple(self.most).all()
    }

    /// A closed ring.
    pub fn outline(self) -> Vec<DVec2> {
        let Self { least, most } = self;
        vec![least, least.with_x(most.x), most, least.with_y(most.y), least]
    }

    fn overlaps(self, other: Self) -> bool {
        self.least.cmplt(other.most).all() && other.least.cmplt(self.most).all()
    }

    fn squares(self) -> impl Iterator<Item = [i32; 2]> {
        let [first, last] =
            [self.least, self.most].map(|corner| (corner / SQUARE).floor().as_ivec2());
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| [x, y]))
    }
}

pub struct Room {
    within: Rect,
    taken: BTreeMap<[i32; 2], Vec<Rect>>,
}

impl Room {
    pub fn new(within: Rect) -> Self {
        Self { within, taken: BTreeMap::new() }
    }

    /// Whether `rect` is on the map, and `gap` points clear of all that is taken.
    pub fn is_free(&self, rect: Rect, gap: f64) -> bool {
        let wider = Rect { least: rect.least - gap, most: rect.most + gap };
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
