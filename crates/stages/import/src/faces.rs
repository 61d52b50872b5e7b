//! The faces between the lines of a drawing, and which of them are land.

use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use hexterra_grid::NONE;

/// As shares of the picture: a smaller face is the loop of a letter, and a smaller one on land is no lake.
const SMALLEST: f64 = 8e-5;
const SMALLEST_LAKE: f64 = 6e-4;
/// A frame or a sheet encloses this share of the picture, fills this of its own box, and this of it is further faces.
const FRAME: [f64; 3] = [0.4, 0.82, 0.04];

pub struct Faces {
    /// For each pixel. A line is shared out between the faces beside it.
    pub numbers: Vec<u32>,
    count: usize,
    width: usize,
}

#[derive(Clone)]
struct Extent {
    area: f64,
    /// The least and the greatest column and row.
    corners: [[usize; 2]; 2],
    on_edge: usize,
}

impl Faces {
    /// Both are 1 on a line. `near_line` is that beside one too, which closes small gaps.
    pub fn between(is_line: &[f32], near_line: &[f32], width: usize) -> Self {
        let mut faces = Self { numbers: vec![NONE; is_line.len()], count: 0, width };
        let is_open = |pixel: usize| is_line[pixel] == 0.0;
        faces.number(|pixel| near_line[pixel] == 0.0, 1);
        faces.grow(is_open);
        faces.number(is_open, (SMALLEST * is_line.len() as f64) as usize);
        faces.grow(|_| true);
        faces
    }

    /// For each face: whether it is land, and whether it lies within any frame.
    pub fn land(&self) -> (Vec<bool>, Vec<bool>) {
        let own = self.extents();
        let whole = self.numbers.len() as f64;
        let Some(outside) = (0..self.count).max_by_key(|&face| own[face].on_edge) else {
            return (Vec::new(), Vec::new());
        };
        let nested = self.nested(outside);
        let mut enclosed = own.clone();
        for &(face, around) in nested.iter().rev() {
            let Extent { area, corners: [least, most], .. } = enclosed[face];
            enclosed[around].area += area;
            [least, most].into_iter().for_each(|corner| enclosed[around].reach(corner));
        }
        let is_framed = |face: usize| {
            let Extent { area, corners: [least, most], .. } = enclosed[face];
            let in_box = ((most[0] - least[0] + 1) * (most[1] - least[1] + 1)) as f64;
            area > FRAME[0] * whole
                && area > FRAME[1] * in_box
                && area - own[face].area > FRAME[2] * area
        };
        let mut sea = outside;
        for &(face, around) in &nested {
            sea = if around == sea && is_framed(face) { face } else { sea };
        }
        let mut is_land = vec![false; self.count];
        let mut is_map = vec![false; self.count];
        is_map[sea] = true;
        for &(face, around) in nested.iter().filter(|pair| pair.0 != sea) {
            is_map[face] = is_map[around];
            is_land[face] =
                is_map[face] && !(is_land[around] && own[face].area > SMALLEST_LAKE * whole);
        }
        (is_land, is_map)
    }

    /// From `outside` inwards, each face with the one round it: that with which it shares most of
    /// its outline, so that a bay behind a narrow mouth lies within the land.
    fn nested(&self, outside: usize) -> Vec<(usize, usize)> {
        let mut shared: Vec<BTreeMap<usize, u32>> = vec![BTreeMap::new(); self.count];
        for (pixel, &face) in self.numbers.iter().enumerate() {
            for other in self
                .neighbours(pixel)
                .map(|other| self.numbers[other])
                .filter(|&other| other != face)
            {
                *shared[face as usize].entry(other as usize).or_default() += 1;
            }
        }
        let mut is_placed = vec![false; self.count];
        let mut nested = Vec::new();
        let mut longest = BinaryHeap::from([(0, outside, outside)]);
        while let Some((_, face, around)) = longest.pop() {
            if !std::mem::replace(&mut is_placed[face], true) {
                nested.extend((face != outside).then_some((face, around)));
                // All that the open sea touches widely is land, however long its borders are.
                let weight = |length: u32| if face == outside { 8 * length } else { length };
                longest.extend(
                    shared[face].iter().map(|(&other, &length)| (weight(length), other, face)),
                );
            }
        }
        nested
    }

    fn extents(&self) -> Vec<Extent> {
        let none = Extent { area: 0.0, corners: [[usize::MAX; 2], [0; 2]], on_edge: 0 };
        let mut extents = vec![none; self.count];
        for (pixel, &face) in self.numbers.iter().enumerate().filter(|pair| *pair.1 != NONE) {
            let extent = &mut extents[face as usize];
            extent.area += 1.0;
            extent.reach([pixel % self.width, pixel / self.width]);
            extent.on_edge += usize::from(self.neighbours(pixel).count() < 4);
        }
        extents
    }

    fn neighbours(&self, pixel: usize) -> impl Iterator<Item = usize> + use<> {
        let (x, width) = (pixel % self.width, self.width);
        let below = Some(pixel + width).filter(|&below| below < self.numbers.len());
        [
            (x > 0).then(|| pixel - 1),
            (x + 1 < width).then_some(pixel + 1),
            pixel.checked_sub(width),
            below,
        ]
        .into_iter()
        .flatten()
    }

    /// Makes a face of each patch of at least `least` pixels that pass `test` and have none.
    fn number(&mut self, test: impl Fn(usize) -> bool, least: usize) {
        let mut too_small = Vec::new();
        for first in 0..self.numbers.len() {
            if self.numbers[first] == NONE && test(first) {
                self.numbers[first] = self.count as u32;
                let patch = self.flood([first].into(), &test);
                match patch.len() < least {
                    true => too_small.extend(patch),
                    false => self.count += 1,
                }
            }
        }
        too_small.into_iter().for_each(|pixel| self.numbers[pixel] = NONE);
    }

    /// Gives the pixels that pass `test` to the nearest face.
    fn grow(&mut self, test: impl Fn(usize) -> bool) {
        let is_on_rim = |&pixel: &usize| {
            self.numbers[pixel] != NONE
                && self.neighbours(pixel).any(|other| self.numbers[other] == NONE)
        };
        self.flood((0..self.numbers.len()).filter(is_on_rim).collect(), &test);
    }

    /// Returns all that it has visited.
    fn flood(&mut self, mut pending: VecDeque<usize>, test: &impl Fn(usize) -> bool) -> Vec<usize> {
        let mut visited = Vec::new();
        while let Some(pixel) = pending.pop_front() {
            visited.push(pixel);
            for other in self.neighbours(pixel) {
                if self.numbers[other] == NONE && test(other) {
                    self.numbers[other] = self.numbers[pixel];
                    pending.push_back(other);
                }
            }
        }
        visited
    }
}

impl Extent {
    fn reach(&mut self, place: [usize; 2]) {
        let [least, most] = self.corners;
        self.corners = [
            [0, 1].map(|axis| least[axis].min(place[axis])),
            [0, 1].map(|axis| most[axis].max(place[axis])),
        ];
    }
}
