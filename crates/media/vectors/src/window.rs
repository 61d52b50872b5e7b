//! Rivers, lakes and the coast in a window of the ground between the hexes, on the window's chart.

use std::collections::BTreeMap;

use hexterra_closeup::{Frame, Landscape, Patch, River};
use hexterra_grid::{DVec2, NONE};
use hexterra_outlines::cut;
use hexterra_stage::Field::Real;
use hexterra_stage::{Geometry, Row, Shape};
use hexterra_water::{DISCHARGE, DRAINAGE_AREA};

use crate::contours::contours;
use crate::{Collection, areas};

/// A window to trace.
pub struct Scan<'a> {
    /// That it looks at.
    pub landscape: &'a Landscape,
    /// Its pixels set how fine the lines are, and how small a stream counts.
    pub frame: Frame,
    /// Hears of each block that is about to be made, and says whether to go on.
    pub proceed: &'a dyn Fn(&Frame) -> bool,
}

impl Scan<'_> {
    fn raster<T: Copy + Default>(&self, pixels: impl Fn(&Patch<'_>) -> Vec<T>) -> Vec<T> {
        self.frame.assemble(|block| {
            (self.proceed)(block).then(|| pixels(&Patch::new(self.landscape, block)))
        })
    }

    fn placed(&self, pixels: impl IntoIterator<Item = DVec2>) -> Vec<DVec2> {
        pixels.into_iter().map(|pixel| self.frame.place(pixel)).collect()
    }
}

/// Each line has the land on its right, as the hexes' coast has.
pub fn coast(scan: &Scan<'_>) -> Collection<'static> {
    let heights = scan.raster(|patch| patch.map(|index| patch.spots[index].height));
    let lines = contours(scan.frame.size, |pixel| heights[pixel]).into_iter();
    let rows = lines.map(|line| Row {
        geometry: Some(Geometry::Line(scan.placed(line.points))),
        fields: Vec::new(),
    });
    Collection::numbered(Shape::Line, [], Vec::from_iter(rows))
}

/// Those parts of them that lie in the window.
pub fn lakes(scan: &Scan<'_>) -> Collection<'static> {
    let waters = scan.raster(|patch| {
        let lakes = patch.lakes();
        patch.map(|index| {
            let height = patch.spots[index].height;
            lakes[index].filter(|_| height > 0.0).map_or([0.0; 2], |level| [level, level - height])
        })
    });
    // A dry margin closes every ring, along the window's edge.
    let [columns, rows] = scan.frame.size;
    let width = columns + 2;
    let water = |pixel: usize| {
        let [x, y] = [pixel % width, pixel / width];
        let [level, depth] = waters[(y.clamp(1, rows) - 1) * columns + x.clamp(1, columns) - 1];
        let is_within = (1..=columns).contains(&x) && (1..=rows).contains(&y);
        [level, if is_within { depth } else { -depth.abs() }]
    };
    let mut labels = vec![NONE; width * (rows + 2)];
    let mut lakes: Vec<([f32; 3], Vec<Vec<DVec2>>)> = Vec::new();
    for shore in contours([width, rows + 2], |pixel| water(pixel)[1]) {
        if labels[shore.inside] == NONE {
            let [mut area, mut deepest] = [0.0; 2];
            let mut unseen = vec![shore.inside];
            while let Some(pixel) = unseen.pop() {
                if labels[pixel] == NONE && water(pixel)[1] > 0.0 {
                    labels[pixel] = lakes.len() as u32;
                    area += scan.frame.ground(pixel / width - 1).element_product() / 1e6;
                    deepest = f64::max(deepest, water(pixel)[1].into());
                    unseen.extend([pixel - 1, pixel + 1, pixel - width, pixel + width]);
                }
            }
            lakes.push(([area as f32, water(shore.inside)[0], deepest as f32], Vec::new()));
        }
        let ring = scan.placed(shore.points.into_iter().rev().map(|pixel| pixel - 1.0));
        let rings = &mut lakes[labels[shore.inside] as usize].1;
        rings.insert(if cut::area(&ring) > 0.0 { 0 } else { rings.len() }, ring);
    }
    let row = |(figures, rings): ([f32; 3], _)| Row {
        geometry: Some(Geometry::Polygons(vec![rings])),
        fields: figures.map(Real).into(),
    };
    Collection::numbered(
        Shape::Polygons,
        areas::lake_columns(),
        Vec::from_iter(lakes.into_iter().map(row)),
    )
}

/// A row runs downstream from a source, a confluence or the window's edge to the next, or to the
/// sea or a lake, with the flow at its end.
pub fn rivers(scan: &Scan<'_>) -> Collection<'static> {
    let frame = &scan.frame;
    let size = DVec2::new(frame.size[0] as f64, frame.size[1] as f64);
    let key = |pixel: DVec2| (pixel * 4096.0).round().to_array().map(|part| part as i64);
    // By their upper ends.
    let mut reaches: BTreeMap<[i64; 2], River> = BTreeMap::new();
    for ([x, y], block) in frame.blocks().take_while(|block| (scan.proceed)(&block.1)) {
        let patch = Patch::new(scan.landscape, &block);
        let corner = DVec2::new(x as f64, y as f64);
        for River { reach, ends } in patch.rivers(patch.least_discharge()) {
            // Placed anew, so that every block gives a point the same bits.
            let whole = [(reach.from, ends[0]), (reach.to, ends[1])]
                .map(|(end, pixel)| frame.pixel_of(end.point, corner.x + pixel.x));
            if let Some(ends) =
                clipped(whole, size).filter(|ends| patch.is_on_land(ends.map(|end| end - corner)))
            {
                reaches.insert(key(ends[0]), River { reach, ends });
            }
        }
    }
    let mut tributaries: BTreeMap<[i64; 2], u32> = BTreeMap::new();
    reaches.values().for_each(|river| *tributaries.entry(key(river.ends[1])).or_default() += 1);
    let goes_on = |at: &[i64; 2]| tributaries.get(at) == Some(&1);
    let row = |first: &River| {
        let next = |river: &&River| reaches.get(&Some(key(river.ends[1])).filter(goes_on)?);
        let course = Vec::from_iter(std::iter::successors(Some(first), next));
        let last = course[course.len() - 1].reach;
        let points = [first.ends[0]].into_iter().chain(course.iter().map(|river| river.ends[1]));
        Row {
            geometry: Some(Geometry::Line(scan.placed(points))),
            fields: vec![Real(last.area), Real(last.discharge)],
        }
    };
    let rows =
        Vec::from_iter(reaches.iter().filter(|river| !goes_on(river.0)).map(|river| row(river.1)));
    Collection::numbered(Shape::Line, [DRAINAGE_AREA.info.column(), DISCHARGE.info.column()], rows)
}

/// The part of a line that lies between 0 and `size`, if it has any length.
fn clipped([from, to]: [DVec2; 2], size: DVec2) -> Option<[DVec2; 2]> {
    let [low, high] = [-from, size - from].map(|edge| edge / (to - from));
    let [enters, leaves] = [low.min(high).max_element(), low.max(high).min_element()];
    let ends = [
        if enters > 0.0 { from.lerp(to, enters) } else { from },
        if leaves < 1.0 { from.lerp(to, leaves) } else { to },
    ];
    (enters.max(0.0) < leaves.min(1.0) && ends[0].distance(ends[1]) > 1e-3).then_some(ends)
}
