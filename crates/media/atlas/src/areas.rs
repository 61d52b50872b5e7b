//! Finds where on the page an area's name could lie: deep within it, and along its grain (Imhof 1975).

use std::collections::BTreeMap;

use hexterra_grid::{DVec2, NONE, parallel};
use hexterra_kernels::sort;
use hexterra_page::{Pen, Text};

use crate::backdrop::Backdrop;

/// In points: the page is looked at in squares of this side.
const SAMPLE: f64 = 3.0;
/// The places that are tried for one name.
const TRIES: usize = 40;
/// An area that is less than this many times as long as wide has a level name.
const ELONGATED: f64 = 1.7;
/// The most that a name's ends stand off its chord, as a share of its length.
const SAG: f64 = 0.12;
/// The share of a name's letters that must lie on their area.
const WITHIN: f64 = 0.8;

/// The hex under each sample of the map, row by row.
pub struct Samples {
    cells: Vec<Option<usize>>,
    columns: usize,
    origin: DVec2,
}

/// The part of one area that is on the page.
pub struct Area<'a> {
    samples: &'a Samples,
    labels: &'a [u32],
    id: u32,
    /// From the deepest and most central outwards.
    pub places: Vec<DVec2>,
}

impl Samples {
    pub fn new(backdrop: &Backdrop<'_>) -> Self {
        let map = backdrop.lens.map;
        let [columns, rows] = (map.size() / SAMPLE).to_array().map(|count| (count as usize).max(1));
        let mut samples = Self { cells: Vec::new(), columns, origin: map.least };
        samples.cells = parallel::tabulate(columns * rows, |index| {
            Some(backdrop.grid.locate(backdrop.lens.point(samples.place(index))?).nearest())
        });
        samples
    }

    fn place(&self, index: usize) -> DVec2 {
        self.origin
            + (DVec2::new((index % self.columns) as f64, (index / self.columns) as f64) + 0.5)
                * SAMPLE
    }

    /// The square points of those on a hex that passes `test`.
    pub fn extent_where(&self, test: impl Fn(usize) -> bool) -> f64 {
        self.cells.iter().flatten().filter(|&&cell| test(cell)).count() as f64 * SAMPLE * SAMPLE
    }

    /// Each of `labels` that shows.
    pub fn areas<'a>(&'a self, labels: &'a [u32]) -> BTreeMap<u32, Area<'a>> {
        let ids =
            Vec::from_iter(self.cells.iter().map(|cell| cell.map_or(NONE, |cell| labels[cell])));
        let mut depths = vec![f64::MAX; ids.len()];
        for is_back in [false, true] {
            let at = |step: usize| if is_back { ids.len() - 1 - step } else { step };
            for step in 0..ids.len() {
                let before = [
                    step.checked_sub(1).filter(|_| step % self.columns > 0),
                    step.checked_sub(self.columns),
                ];
                let depth = |before: Option<usize>| {
                    before
                        .filter(|&it| ids[at(it)] == ids[at(step)])
                        .map_or(0.0, |it| depths[at(it)])
                };
                depths[at(step)] =
                    depths[at(step)].min(SAMPLE + depth(before[0]).min(depth(before[1])));
            }
        }
        let mut members: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for index in (0..ids.len()).filter(|&index| ids[index] != NONE) {
            members.entry(ids[index]).or_default().push(index);
        }
        let area = |(id, mut indices): (u32, Vec<usize>)| {
            let middle = indices.iter().map(|&index| self.place(index)).sum::<DVec2>()
                / indices.len() as f64;
            sort::by(&mut indices, |&index| {
                0.15 * self.place(index).distance(middle) - depths[index]
            });
            (
                id,
                Area {
                    samples: self,
                    labels,
                    id,
                    places: indices.into_iter().map(|index| self.place(index)).collect(),
                },
            )
        };
        members.into_iter().map(area).collect()
    }
}

impl Area<'_> {
    /// The side of a square as large, in points.
    pub fn side(&self) -> f64 {
        (self.places.len() as f64).sqrt() * SAMPLE
    }

    fn holds(&self, place: DVec2) -> bool {
        let Samples { cells, columns, origin } = self.samples;
        let [x, y] = ((place - *origin) / SAMPLE).to_array().map(|count| count as usize);
        let cell = cells.get(y * columns + x).copied().flatten().filter(|_| x < *columns);
        cell.is_some_and(|cell| self.labels[cell] == self.id)
    }

    /// The ways to write `name` on it, from the best down.
    pub fn names(&self, name: &str, pen: Pen) -> impl Iterator<Item = Text> {
        let length = pen.width(name);
        let is_within = |text: &Text| {
            let within = text.boxes().into_iter().filter(|rect| self.holds(rect.centre())).count();
            within as f64 >= WITHIN * text.letters.len() as f64
        };
        let stride = (self.places.len() / (2 * TRIES)).max(1);
        let middles = self.places.iter().step_by(stride).take(TRIES);
        middles
            .filter_map(move |&middle| pen.curved(name, self.spine(middle, length)))
            .filter(is_within)
    }

    /// A parabola along the area, over `length` points about `middle`.
    fn spine(&self, middle: DVec2, length: f64) -> impl Fn(f64) -> DVec2 + use<> {
        let sparse =
            self.places.iter().step_by(self.places.len() / 2000 + 1).map(|&place| place - middle);
        let near = Vec::from_iter(sparse.filter(|offset| offset.length() < 0.65 * length));
        // Squared as complex numbers, offsets on opposite sides agree.
        let grain: DVec2 = near.iter().map(|offset| offset.rotate(*offset)).sum();
        let spread: f64 = near.iter().map(|offset| offset.length_squared()).sum();
        let is_long = spread + grain.length() > ELONGATED * ELONGATED * (spread - grain.length());
        let heading = if is_long {
            (grain + DVec2::X * grain.length()).normalize_or(DVec2::NEG_Y)
        } else {
            DVec2::X
        };
        let squares = || {
            near.iter().map(|offset| {
                (offset.dot(heading) * offset.dot(heading), offset.dot(heading.perp()))
            })
        };
        let fitted = squares().map(|(square, aside)| square * aside).sum::<f64>()
            / squares().map(|(square, _)| square * square).sum::<f64>().max(1e-9);
        let most = if is_long { 4.0 * SAG / length.max(1.0) } else { 0.0 };
        let bend = fitted.clamp(-most, most);
        move |along| middle + heading * along + heading.perp() * bend * along * along
    }
}
