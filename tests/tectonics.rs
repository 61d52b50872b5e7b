//! Plates, and the landforms at their boundaries.

use hexterra::Layer;

use crate::sandbox::{grow, pieces, share};

const OVERRIDING: u32 = 2;
const GOING_UNDER: u32 = 3;

#[test]
fn every_plate_is_in_one_piece() {
    let flat = "grid.columns=90;grid.rows=90;grid.spacing=11km";
    for (builtin, grid) in [
        ("draft", "grid.spacing=150km".into()),
        ("island", flat.into()),
        ("island", format!("{flat};grid.wrap=true")),
    ] {
        for seed in 1..3 {
            let plates =
                grow(builtin, seed, &format!("{grid};jagged.amount=12%;jagged.roughness=70%"))
                    .layer("plate")
                    .unwrap();
            let mut found: Vec<u32> = pieces(&plates, |cell| plates.labels().unwrap()[cell])
                .iter()
                .map(|piece| piece.1)
                .collect();
            found.sort_unstable();
            assert!(
                found.len() > 2 && found.windows(2).all(|pair| pair[0] != pair[1]),
                "{builtin} {seed}"
            );
        }
    }
}

#[test]
fn the_oceanic_share_is_met_and_one_plate_can_be_overridden() {
    let mut world = grow("draft", 1, "plates.oceanic=55%");
    let crust = world.layer("plates.crust").unwrap();
    assert!((share(&crust, |cell| crust.amounts().unwrap()[cell] <= 0.5) - 0.55).abs() < 0.01);

    for (kind, wanted) in [("continental", 1.0), ("oceanic", 0.0)] {
        let mut changed = grow(
            "draft",
            1,
            &format!("plates.oceanic=55%;plates.overrides=[{{plate=2,crust='{kind}'}}]"),
        );
        let (plates, after) =
            (changed.layer("plates.plate").unwrap(), changed.layer("plates.crust").unwrap());
        let (chosen, continental) = (
            |cell| plates.labels().unwrap()[cell] == 2,
            |layer: &Layer, cell: usize| layer.amounts().unwrap()[cell] > 0.5,
        );
        assert!(
            (share(&after, |cell| chosen(cell) && continental(&after, cell))
                / share(&after, chosen)
                - wanted)
                .abs()
                < 0.05
        );
        assert!(
            share(&after, |cell| !chosen(cell)
                && continental(&after, cell) != continental(&crust, cell))
                < 0.01
        );
    }
}

#[test]
fn a_plate_sent_east_closes_ahead_and_opens_behind() {
    let mut world = grow(
        "draft",
        1,
        "plates.overrides=[{plate=6,heading='90 deg',speed='50 cm/yr',spin='0 deg'}]",
    );
    let (plates, kinds) = (world.layer("plate").unwrap(), world.layer("boundary").unwrap());
    let on_plate = |cell: usize| plates.labels().unwrap()[cell] == 6;
    let mean_kind = |east: f64| {
        let facing = (0..plates.cells()).filter(|&cell| {
            let [lon, lat] = plates.position(cell);
            on_plate(cell)
                && kinds.labels().unwrap()[cell] != u32::MAX
                && !on_plate(plates.cell_at([lon + east, lat]))
        });
        let closing: Vec<bool> =
            facing.map(|cell| kinds.labels().unwrap()[cell] >= OVERRIDING).collect();
        closing.iter().filter(|&&closing| closing).count() as f64 / closing.len() as f64
    };
    assert!(
        mean_kind(3.0) > 0.7 && mean_kind(-3.0) < 0.3,
        "{} {}",
        mean_kind(3.0),
        mean_kind(-3.0)
    );
}

/// How many hexes each cell is from the nearest that passes `is_source`, without leaving `within`.
fn hexes_from(
    layer: &Layer,
    is_source: impl Fn(usize) -> bool,
    within: impl Fn(usize, usize) -> bool,
) -> Vec<u32> {
    let mut steps = vec![u32::MAX; layer.cells()];
    let mut pending: std::collections::VecDeque<usize> =
        (0..layer.cells()).filter(|&cell| is_source(cell)).collect();
    pending.iter().for_each(|&cell| steps[cell] = 0);
    while let Some(cell) = pending.pop_front() {
        for next in layer.neighbours(cell) {
            if steps[next] == u32::MAX && within(cell, next) {
                steps[next] = steps[cell] + 1;
                pending.push_back(next);
            }
        }
    }
    steps
}

#[test]
fn ranges_stand_on_the_overriding_side_of_closing_boundaries() {
    for seed in 1..5 {
        let mut world = grow("earthlike", seed, "grid.spacing=62.5km");
        let [elevation, crust, kinds, plates] =
            ["elevation", "crust", "boundary", "plate"].map(|name| world.layer(name).unwrap());
        let (heights, crust) = (elevation.amounts().unwrap(), crust.amounts().unwrap());
        let (kinds, plates) = (kinds.labels().unwrap(), plates.labels().unwrap());

        let from_closing = hexes_from(
            &elevation,
            |cell| [OVERRIDING, GOING_UNDER].contains(&kinds[cell]),
            |_, _| true,
        );
        let high = |cell: usize| heights[cell] > 2000.0;
        assert!(
            share(&elevation, |cell| high(cell) && from_closing[cell] <= 16)
                / share(&elevation, high)
                >= 0.7,
            "{seed}"
        );

        // A margin has a continent within 300 km on the upper plate, and none on the lower.
        let same_plate = |a: usize, b: usize| plates[a] == plates[b];
        let from_continent = hexes_from(&elevation, |cell| crust[cell] > 0.6, same_plate);
        let margin = |cell: usize| {
            let fits = |cell: usize| (from_continent[cell] <= 5) == (kinds[cell] == OVERRIDING);
            fits(cell)
                && elevation.neighbours(cell).any(|other| {
                    !same_plate(cell, other)
                        && kinds[other] + kinds[cell] == OVERRIDING + GOING_UNDER
                        && fits(other)
                })
        };
        let median_height = |kind: u32, hexes: std::ops::RangeInclusive<u32>| {
            let steps =
                hexes_from(&elevation, |cell| kinds[cell] == kind && margin(cell), same_plate);
            let mut band: Vec<f32> = (0..steps.len())
                .filter(|&cell| hexes.contains(&steps[cell]) && hexes.contains(&from_closing[cell]))
                .map(|cell| heights[cell])
                .collect();
            band.sort_by(f32::total_cmp);
            band[band.len() / 2]
        };
        let (range, trench) = (median_height(OVERRIDING, 4..=6), median_height(GOING_UNDER, 0..=0));
        assert!(range > 1000.0 && trench < -4500.0, "{seed}: {range} and {trench}");
    }
}
