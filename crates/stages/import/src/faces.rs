//! The faces between the lines of a drawing, and which of them are land.

use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use hexterra_grid::NONE;

/// As shares of the picture: a smaller face is the loop of a letter, and a smaller one on land is no lake.
const SMALLEST: f64 = 8e-5;
const SMALLEST_LAKE: f64 = 6e-4;
/// This share of the outline of a lake or a bay is a line with one face beyond it.
const LAKE_SHORE: f64 = 0.85;
/// A frame or a sheet encloses this share of the picture, fills this of its own box, and this of it is further faces.
const FRAME: [f64; 3] = [0.4, 0.82, 0.04];

pub struct Faces {
    /// For each pixel. A line is shared out between the faces beside it.
    pub numbers: Vec<u32>,
    pub count: usize,
    width: usize,
}

/// In pixels.
#[derive(Clone, Default)]
struct Border {
    length: u32,
    /// What lies on a line, and is no gap.
    drawn: u32,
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
    pub fn land(&self, is_line: &[f32]) -> (Vec<bool>, Vec<bool>) {
        let own = self.extents();
        let whole = self.numbers.len() as f64;
        let Some(outside) = (0..self.count).max_by_key(|&face| own[face].on_edge) else {
            return (Vec::new(), Vec::new());
        };
        let borders = self.borders(is_line);
        let nested = nested(&borders, outside);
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
        let mut parents = vec![outside; self.count];
        nested.iter().for_each(|&(face, around)| parents[face] = around);
        // A country has several neighbours, and what lies between symbols has no whole outline.
        let is_water = |face: usize| {
            let outer = || borders[face].iter().filter(|(other, _)| parents[**other] != face);
            let length: f64 = outer().map(|(_, border)| f64::from(border.length)).sum();
            let shore = borders[face][&parents[face]].drawn;
            own[face].area > SMALLEST_LAKE * whole && f64::from(shore) > LAKE_SHORE * length
        };
        let mut is_land = vec![false; self.count];
        let mut is_map = vec![false; self.count];
        is_map[sea] = true;
        for &(face, around) in nested.iter().filter(|pair| pair.0 != sea) {
            is_map[face] = is_map[around];
            is_land[face] = is_map[face] && !(is_land[around] && is_water(face));
        }
        (is_land, is_map)
    }

    /// For each face, with each of its neighbours.
    fn borders(&self, is_line: &[f32]) -> Vec<BTreeMap<usize, Border>> {
        let mut borders: Vec<BTreeMap<usize, Border>> = vec![BTreeMap::new(); self.count];
        for (pixel, &face) in self.numbers.iter().enumerate() {
            for other in self.neighbours(pixel).filter(|&other| self.numbers[other] != face) {
                let border =
                    borders[face as usize].entry(self.numbers[other] as usize).or_default();
                border.length += 1;
                border.drawn += u32::from(is_line[pixel] + is_line[other] > 0.0);
            }
        }
        borders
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

/// From `outside` inwards, each face with the one round it: that with which it shares most of
/// its outline, so that a bay behind a narrow mouth lies within the land.
fn nested(borders: &[BTreeMap<usize, Border>], outside: usize) -> Vec<(usize, usize)> {
    let mut is_placed = vec![false; borders.len()];
    let mut nested = Vec::new();
    let mut longest = BinaryHeap::from([(0, outside, outside)]);
    while let Some((_, face, around)) = longest.pop() {
        if !std::mem::replace(&mut is_placed[face], true) {
            nested.extend((face != outside).then_some((face, around)));
            // All that the open sea touches widely is land, however long its borders are.
            let weight = if face == outside { 8 } else { 1 };
            longest.extend(
                borders[face].iter().map(|(&other, border)| (weight * border.length, other, face)),
            );
        }
    }
    nested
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
