//! Realms grow from their capitals, and slow at ranges, great rivers, barrens and the sea.

use hexterra_geography::{Spread, realm_columns, shapes};
use hexterra_grid::NONE;
use hexterra_kernels::noise::Noise;
use hexterra_stage::{Field, Shape, Table};

use crate::country::Country;
use crate::sites::Place;

/// A capital has so many people, or in a small world that share of the largest place's.
const SMALLEST_CAPITAL: (u32, u32) = (12_000, 4);
/// Marshes, feuds and the like make some ground harder to take, by this share either way. It keeps borders from being straight.
const FORTUNE: f32 = 0.75;
/// A realm reaches this many times the least distance between capitals, over level ground.
const REACH: f32 = 3.2;
/// A step at sea costs this many on level land.
const OVERSEAS: f32 = 5.0;
/// Reaching a river of so many cubic metres a second, which is the Rhine's, costs this share of that distance.
const GREAT_RIVER: f32 = 2000.0;
const RIVER_CROSSING: f32 = 0.25;

/// The table of realms, and the one that holds each cell. Capitals are `apart` by so many metres.
pub fn grow(country: &Country<'_>, places: &[Place], apart: f64, key: u64) -> (Table, Vec<u32>) {
    let grid = country.grid;
    let largest = places.first().map_or(0, |place| place.population);
    let least = SMALLEST_CAPITAL.0.min(largest / SMALLEST_CAPITAL.1);
    let is_capital = |&id: &usize| places[id].isolation >= apart && places[id].population >= least;
    let noise = Noise::broad(key, apart / 2.0, 0.7);
    let fortunes = grid.map(|cell| match country.going.is_land(cell) {
        true => 1.0 + FORTUNE * noise.at(grid.position(cell)).clamp(-1.0, 1.0),
        false => 1.0,
    });
    let capitals = Vec::from_iter((0..places.len()).filter(is_capital));
    let step = |from: usize, to: usize| {
        let meets_river = country.flow(from) < GREAT_RIVER && country.flow(to) >= GREAT_RIVER;
        let river = f32::from(meets_river) * RIVER_CROSSING * apart as f32;
        Some(
            country
                .road(from, to)
                .map_or(OVERSEAS * grid.distance(from, to), |road| road * fortunes[to] + river),
        )
    };
    let sources = capitals.iter().map(|&id| (places[id].cell, 0.0));
    let reached = Spread::new(grid, sources, REACH * apart as f32, step).owner;
    let holders = grid.map(|cell| if country.going.is_land(cell) { reached[cell] } else { NONE });

    let mut areas = vec![0.0; capitals.len()];
    for (cell, &realm) in holders.iter().enumerate().filter(|cell| *cell.1 != NONE) {
        areas[realm as usize] += f64::from(grid.area(cell)) / 1e6;
    }
    let mut table = Table::new(Shape::Polygons, realm_columns());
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
