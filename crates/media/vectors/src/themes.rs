//! The shapes that can be traced from a world's cells. Each is one entry in [`THEMES`].

use std::collections::BTreeMap;

use hexterra_geography::{FEATURES, LAND_OR_SEA};
use hexterra_grid::{Grid, NONE};
use hexterra_outlines::Hexes;
use hexterra_stage::{Column, Field, Layers, Row, Shape};
use hexterra_tectonics::PLATE;
use hexterra_terrain::ELEVATION;
use hexterra_water::{DISCHARGE, DRAINAGE_AREA, LAKE_DEPTH, RECEIVER, WATER_KIND};

use crate::window::{self, Scan};
use crate::{Collection, areas, lines, named};

/// What `--layer` can name for a vector file, beside any table.
#[derive(Debug)]
pub struct Theme {
    /// As `--layer` has it.
    pub name: &'static str,
    /// The layers that it is traced from. With none named, it takes all that have cells.
    pub needs: &'static [&'static str],
    /// Those that add to it, if the world has them.
    pub extras: &'static [&'static str],
    /// `None` if one of those is missing.
    pub trace: for<'a> fn(&'a Grid, &'a Layers) -> Option<Collection<'a>>,
    /// The same in a window of the ground between the hexes, if it has such a form.
    pub trace_closely: Option<fn(&Scan<'_>) -> Collection<'static>>,
}

/// The theme that lists every name.
pub const GAZETTEER: &str = "gazetteer";

/// The tables that a window has more of. Each is its first layer.
pub const RUSTIC_THEMES: &[Theme] = &[
    rustic("features", named::features),
    rustic("places", named::places),
    rustic("roads", named::roads),
];

fn table<'a>(grid: &'a Grid, layers: &'a Layers) -> Option<Collection<'a>> {
    Some(Collection::of(layers.0.first()?.holding()?, grid.surface()))
}

const fn rustic(name: &'static str, trace: fn(&Scan<'_>) -> Collection<'static>) -> Theme {
    Theme { name, needs: &[], extras: &[], trace: table, trace_closely: Some(trace) }
}

/// The first is the default.
pub const THEMES: &[Theme] = &[
    Theme { name: "hexes", needs: &[], extras: &[], trace: hexes, trace_closely: None },
    Theme {
        name: "rivers",
        needs: &["receiver", "drainage_area", "discharge"],
        extras: &["water_kind"],
        trace: rivers,
        trace_closely: Some(window::rivers),
    },
    Theme {
        name: "lakes",
        needs: &["lake_depth", "elevation"],
        extras: &[],
        trace: lakes,
        trace_closely: Some(window::lakes),
    },
    Theme {
        name: "coast",
        needs: &["elevation"],
        extras: &[],
        trace: coast,
        trace_closely: Some(window::coast),
    },
    Theme {
        name: "land",
        needs: &["elevation"],
        extras: &["features", "land_or_sea"],
        trace: land,
        trace_closely: None,
    },
    Theme { name: "biomes", needs: &["biome"], extras: &[], trace: biomes, trace_closely: None },
    Theme {
        name: "basins",
        needs: &["basin"],
        extras: &["features"],
        trace: basins,
        trace_closely: None,
    },
    Theme {
        name: GAZETTEER,
        needs: &["features"],
        extras: &["places", "realms", "realm"],
        trace: named::gazetteer,
        trace_closely: Some(named::local_gazetteer),
    },
    Theme { name: "plates", needs: &["plate"], extras: &[], trace: plates, trace_closely: None },
    Theme {
        name: "boundaries",
        needs: &["plate", "boundary"],
        extras: &[],
        trace: boundaries,
        trace_closely: None,
    },
];

fn hexes<'a>(grid: &'a Grid, layers: &'a Layers) -> Option<Collection<'a>> {
    let values = layers.0.iter().map(|layer| layer.info.column());
    let columns = [Column::real("area", "km2")].into_iter().chain(values);
    let rows = (0..grid.cells()).map(|cell| areas::hex(Hexes(grid), layers, cell));
    Some(Collection::numbered(Shape::Polygons, columns, rows))
}

/// Each reach of each river, with its drained area, its discharge, and whether it runs dry.
pub fn rivers<'a>(grid: &'a Grid, layers: &'a Layers) -> Option<Collection<'a>> {
    let rows = lines::rivers(
        Hexes(grid),
        RECEIVER.among(layers)?,
        DRAINAGE_AREA.among(layers)?,
        DISCHARGE.among(layers)?,
        WATER_KIND.among(layers).map(Vec::as_slice),
    );
    Some(Collection::numbered(
        Shape::Line,
        [DRAINAGE_AREA.info.column(), DISCHARGE.info.column(), Column::whole("seasonal")],
        rows,
    ))
}

fn lakes<'a>(grid: &'a Grid, layers: &'a Layers) -> Option<Collection<'a>> {
    let rows = areas::lakes(Hexes(grid), ELEVATION.among(layers)?, LAKE_DEPTH.among(layers)?);
    Some(Collection::numbered(Shape::Polygons, areas::lake_columns(), rows))
}

/// The lines between land and sea.
fn coast<'a>(grid: &'a Grid, layers: &'a Layers) -> Option<Collection<'a>> {
    let heights = ELEVATION.among(layers)?;
    let land = |cell: usize| (heights[cell] > 0.0).then_some(());
    Some(Collection::numbered(
        Shape::Line,
        [],
        lines::borders(Hexes(grid), land, |_, _| Some(vec![])),
    ))
}

fn plates<'a>(grid: &'a Grid, layers: &'a Layers) -> Option<Collection<'a>> {
    let columns = [Column::whole("plate"), Column::real("area", "km2")];
    Some(Collection::numbered(
        Shape::Polygons,
        columns,
        areas::labelled(Hexes(grid), PLATE.among(layers)?, Field::Whole),
    ))
}

/// Each landmass, with its name if it has one.
fn land<'a>(grid: &'a Grid, layers: &'a Layers) -> Option<Collection<'a>> {
    let heights = ELEVATION.among(layers)?;
    let named = FEATURES.among(layers).zip(LAND_OR_SEA.among(layers));
    let name =
        |cell: usize| named.and_then(|(table, ids)| table.text(ids[cell] as usize, "name")).into();
    let is_land = grid.map(|cell| if heights[cell] > 0.0 { 0 } else { NONE });
    Some(measured(Column::text("name"), areas::pieces(Hexes(grid), &is_land, name)))
}

/// Each connected piece of one biome.
fn biomes<'a>(grid: &'a Grid, layers: &'a Layers) -> Option<Collection<'a>> {
    let layer = layers.named("biome")?;
    let rows = areas::pieces(Hexes(grid), layer.holding::<Vec<u32>>()?, |cell| layer.field(cell));
    Some(measured(layer.info.column(), rows))
}

/// Each basin, with the name of its greatest river if that has one.
fn basins<'a>(grid: &'a Grid, layers: &'a Layers) -> Option<Collection<'a>> {
    let basins = layers.named("basin")?.holding::<Vec<u32>>()?;
    let mut names = BTreeMap::new();
    if let Some(table) = FEATURES.among(layers) {
        for id in (0..table.rows.len()).filter(|&id| table.text(id, "kind") == Some("river")) {
            if let Some(basin) = table.whole(id, "hex").and_then(|hex| basins.get(hex as usize)) {
                names.entry(*basin).or_insert(table.text(id, "name"));
            }
        }
    }
    let name = |basin: u32| names.get(&basin).copied().flatten().into();
    Some(measured(Column::text("name"), areas::labelled(Hexes(grid), basins, name)))
}

fn measured(column: Column, rows: Vec<Row>) -> Collection<'static> {
    Collection::numbered(Shape::Polygons, [column, Column::real("area", "km2")], rows)
}

fn boundaries<'a>(grid: &'a Grid, layers: &'a Layers) -> Option<Collection<'a>> {
    let plates = PLATE.among(layers)?;
    let kinds = layers.named("boundary")?;
    // The plate named first is the one that `kind` speaks of.
    let describe = |cell: usize, other: usize| {
        (plates[cell] < plates[other])
            .then(|| vec![plates[cell].into(), plates[other].into(), kinds.field(cell)])
    };
    let kind = Column { name: "kind".into(), ..kinds.info.column() };
    let columns = [Column::whole("plate"), Column::whole("other_plate"), kind];
    let rows = lines::borders(Hexes(grid), |cell| Some(plates[cell]), describe);
    Some(Collection::numbered(Shape::Line, columns, rows))
}

#[cfg(test)]
mod tests {
    use hexterra_grid::{GridSpec, Rotation};
    use hexterra_kernels::noise::Noise;

    use hexterra_stage::{Geometry, Layer, Value};

    use super::*;
    use hexterra_outlines::cut;

    fn covered(collection: Collection<'_>) -> f64 {
        let area = |row: Row| {
            let Some(Geometry::Polygons(polygons)) = row.geometry else { panic!("not polygons") };
            assert!(polygons.iter().all(|rings| cut::area(&rings[0]) > 0.0
                && rings[1..].iter().all(|hole| cut::area(hole) < 0.0)));
            polygons.iter().flatten().map(|ring| cut::area(ring)).sum::<f64>()
        };
        collection.rows.map(area).sum()
    }

    #[test]
    fn hexes_and_plates_each_cover_the_map_exactly_once() {
        let tilted = Rotation { east: 11.0, north: 47.0, clockwise: 5.0 };
        let flat = |wrap| GridSpec::Flat { columns: 21, rows: 16, spacing: 3e5, wrap };
        let globes = [4e5, 4.3e5, 4.6e5].map(|spacing| GridSpec::globe(3e6, spacing));
        for spec in globes.into_iter().chain([globes[0].rotated(tilted), flat(false), flat(true)]) {
            let (grid, whole) = (Grid::new(spec), spec.surface().bounds().size().element_product());
            for (key, spread) in [(1, 0.0), (2, 0.5), (3, 1.0), (4, 3.0)] {
                let noise = Noise::broad(key, 5e6, 0.6);
                let plates = grid.map(|cell| (spread * noise.at(grid.position(cell))).abs() as u32);
                let layers = Layers(vec![Layer {
                    info: PLATE.info.clone(),
                    value: Value::Labels(plates.into()),
                }]);
                for theme in THEMES.iter().filter(|theme| ["hexes", "plates"].contains(&theme.name))
                {
                    let area = covered((theme.trace)(&grid, &layers).unwrap());
                    assert!(
                        (area / whole - 1.0).abs() < 1e-9,
                        "{theme:?} on {spec:?}: {}",
                        area / whole
                    );
                }
            }
        }
    }
}
