//! Rivers, the coast and roads.

use std::collections::BTreeSet;

use hexterra_grid::{DVec2, ROW_PITCH};
use hexterra_kernels::{hash, sort};
use hexterra_page::{Figure, Group, rounded};
use hexterra_stage::{Field, Geometry};

use crate::sheet::{HEX, Sheet};
use crate::symbols::{self, WATER};

/// In cubic metres a second: less is a creek, and is left off the map. Players know of any river with that much more.
const SMALLEST_RIVER: f32 = 1.0;
const FAMOUS_RIVER: f32 = 60.0;
/// In hexes: the side of the box about its centre through which a river passes.
const STRAYING: f64 = 0.42;
/// In hexes: a named stream that is any shorter is neither drawn nor labelled.
pub const SHORTEST_STREAM: usize = 5;
const SHORE: u32 = 0x27496b;

pub fn rivers(sheet: &Sheet<'_>) -> Group {
    let mut group = Group::named("rivers");
    let ways = sheet.ways();
    // By place alone, so that rivers meet, and go on from sheet to sheet.
    let strayed = |&hex: &usize| {
        let on_chart = (sheet.board.on_map(hex) + sheet.board.to_chart) / sheet.world.spacing();
        let [x, y] = (on_chart * 4.0 + 0.1).round().to_array().map(|count| count as i64 as u64);
        let draws = [0, 1].map(|axis| f64::from(hash::unit(x, y << 1 | axis)) - 0.5);
        sheet.centre(hex) + DVec2::from(draws) * STRAYING * HEX
    };
    let mut wet = BTreeSet::new();
    let mut draw = |hexes: &[usize], discharge: f32| {
        let width = HEX * f64::from(0.016 + 0.015 * discharge.sqrt().sqrt()).min(0.15);
        let known = hexes.split(|&hex| !sheet.is_known[hex] && discharge < FAMOUS_RIVER);
        let courses = known
            .filter(|hexes| hexes.len() > 1)
            .map(|hexes| rounded(hexes.iter().map(strayed).collect(), 2));
        group.figures.extend(courses.map(|course| Figure::line(course, WATER, width)));
    };
    // A world without drainage has no rivers.
    for row in
        hexterra_vectors::rivers(sheet.world, sheet.layers).into_iter().flat_map(|all| all.rows)
    {
        let (Some(Geometry::Line(line)), [_, _, Field::Real(discharge), ..]) =
            (&row.geometry, &row.fields[..])
        else {
            continue;
        };
        let line = Vec::from_iter(line.iter().map(|&map| sheet.board.place(map)));
        for hexes in ways.stretches(&line).into_iter().filter(|_| *discharge >= SMALLEST_RIVER) {
            draw(&hexes, *discharge);
            wet.extend(hexes);
        }
    }
    // What has a name is drawn however small it is, down to where it meets another.
    for stream in sheet.features.iter().filter(|one| one.hexes.len() >= SHORTEST_STREAM) {
        let own = stream
            .hexes
            .iter()
            .position(|hex| wet.contains(hex))
            .map_or(stream.hexes.len(), |meeting| meeting + 1);
        draw(&stream.hexes[..own], SMALLEST_RIVER / 4.0);
        wet.extend(&stream.hexes[..own]);
    }
    group
}

pub fn coast(sheet: &Sheet<'_>) -> Group {
    let mut group = Group::named("coast");
    let grid = &sheet.board.grid;
    let is_sea = |hex: &usize| sheet.terrain(*hex) == "sea";
    for hex in (0..grid.cells()).filter(|hex| !is_sea(hex)) {
        for sea in grid.neighbours(hex).filter(is_sea) {
            let [inner, outer] = [hex, sea].map(|hex| sheet.centre(hex));
            let half = (outer - inner).perp() / (4.0 * ROW_PITCH);
            group.figures.push(Figure::line(
                [-half, half].map(|end| inner.midpoint(outer) + end).into(),
                SHORE,
                1.2,
            ));
        }
    }
    group
}

/// Where several share a way, only the greatest is drawn.
pub fn roads(sheet: &Sheet<'_>) -> Group {
    let mut group = Group::named("roads");
    let mut roads = Vec::from_iter(&sheet.roads);
    sort::by(&mut roads, |road| (road.kind as u8).into());
    let mut trodden = BTreeSet::new();
    for road in roads {
        let steps = road
            .hexes
            .windows(2)
            .map(|two| (two, trodden.insert([two[0].min(two[1]), two[0].max(two[1])])));
        for run in Vec::from_iter(steps).split(|step| !step.1).filter(|run| !run.is_empty()) {
            let hexes = [run[0].0[0]].into_iter().chain(run.iter().map(|step| step.0[1]));
            group.figures.push(symbols::road(
                road.kind,
                rounded(hexes.map(|hex| sheet.centre(hex)).collect(), 2),
            ));
        }
    }
    group.figures.reverse();
    group
}
