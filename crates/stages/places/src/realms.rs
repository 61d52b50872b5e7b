//! Realms grow from their capitals, and slow at ranges, great rivers, barrens and the sea.

use hexterra_geography::{Spread, shapes};
use hexterra_grid::NONE;
use hexterra_stage::{Column, Field, Shape, Table};

use crate::country::Country;
use crate::sites::Place;

const SMALLEST_CAPITAL: u32 = 12_000;
/// A realm reaches this many times the least distance between capitals, over level ground.
const REACH: f32 = 3.2;
/// A step at sea costs this many on level land.
const OVERSEAS: f32 = 5.0;
/// Reaching a river of so many cubic metres a second, which is the Rhine's, costs this share of that distance.
const GREAT_RIVER: f32 = 2000.0;
const RIVER_CROSSING: f32 = 0.25;

/// The table of realms, and the one that holds each cell. Capitals are `apart` by so many metres.
pub fn grow(country: &Country<'_>, places: &[Place], apart: f64) -> (Table, Vec<u32>) {
    let grid = country.grid;
    let is_capital =
        |&id: &usize| places[id].isolation >= apart && places[id].population >= SMALLEST_CAPITAL;
    let capitals = Vec::from_iter((0..places.len()).filter(is_capital));
    let step = |from: usize, to: usize| {
        let meets_river = country.flow(from) < GREAT_RIVER && country.flow(to) >= GREAT_RIVER;
        let river = f32::from(meets_river) * RIVER_CROSSING * apart as f32;
        Some(country.road(from, to).map_or(OVERSEAS * grid.distance(from, to), |road| road + river))
    };
    let sources = capitals.iter().map(|&id| (places[id].cell, 0.0));
    let reached = Spread::new(grid, sources, REACH * apart as f32, step).owner;
    let holders = grid.map(|cell| if country.going.is_land(cell) { reached[cell] } else { NONE });

    let mut areas = vec![0.0; capitals.len()];
    for (cell, &realm) in holders.iter().enumerate().filter(|cell| *cell.1 != NONE) {
        areas[realm as usize] += f64::from(grid.area(cell)) / 1e6;
    }
    let [capital, hex] = ["capital", "hex"].map(Column::whole);
    let columns = [Column::text("name"), capital, Column::real("area", "km2"), hex];
    let mut table = Table::new(Shape::Polygons, columns);
    // Each holds at least its capital's hex, so none is skipped.
    for (realm, polygons) in shapes(grid, &holders) {
        let id = capitals[realm];
        let hex = places[id].cell as u32;
        table.push(
            polygons,
            [Field::Empty, (id as u32).into(), (areas[realm] as f32).into(), hex.into()],
        );
    }
    (table, holders)
}
