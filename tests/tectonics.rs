//! Plates, and the landforms at their boundaries.

use hexterra::Layer;

use crate::sandbox::{grow, median, pieces, share};

const OVERRIDING: u32 = 2;
const GOING_UNDER: u32 = 3;

/// Among the plates that cover over a fiftieth of the map, the one whose cells have the least `cost`.
fn plate_with_least(plates: &Layer, cost: impl Fn(&[usize]) -> f64) -> u32 {
    let ids = plates.labels().unwrap();
    let cells = |plate: u32| Vec::from_iter((0..ids.len()).filter(|&cell| ids[cell] == plate));
    let large =
        (0..=*ids.iter().max().unwrap()).filter(|&plate| 50 * cells(plate).len() > ids.len());
    large.min_by(|&a, &b| cost(&cells(a)).total_cmp(&cost(&cells(b)))).unwrap()
}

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

    // One with both kinds of crust, so that either override has work to do.
    let plates = world.layer("plates.plate").unwrap();
    let mixed = plate_with_least(&plates, |cells| {
        let continental = cells.iter().filter(|&&cell| crust.amounts().unwrap()[cell] > 0.5);
        (continental.count() as f64 / cells.len() as f64 - 0.5).abs()
    });
    for (kind, wanted) in [("continental", 1.0), ("oceanic", 0.0)] {
        let mut changed = grow(
            "draft",
            1,
            &format!("plates.oceanic=55%;plates.overrides=[{{plate={mixed},crust='{kind}'}}]"),
        );
        let (plates, after) =
            (changed.layer("plates.plate").unwrap(), changed.layer("plates.crust").unwrap());
        let (chosen, continental) = (
            |cell| plates.labels().unwrap()[cell] == mixed,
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
    // Far from the poles, east is the same way all over it.
    let usual = grow("draft", 1, "").layer("plate").unwrap();
    let sent = plate_with_least(&usual, |cells| {
        cells.iter().map(|&cell| usual.position(cell)[1].abs()).fold(0.0, f64::max)
    });
    let mut world = grow(
        "draft",
        1,
        &format!(
            "plates.overrides=[{{plate={sent},heading='90 deg',speed='50 cm/yr',spin='0 deg'}}]"
        ),
    );
    let (plates, kinds) = (world.layer("plate").unwrap(), world.layer("boundary").unwrap());
    let on_plate = |cell: usize| plates.labels().unwrap()[cell] == sent;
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
    // One world may have no such margin, so the heights of several are pooled.
    let mut behind_margins = Vec::new();
    let mut before_margins = Vec::new();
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
        let band = |kind: u32, hexes: std::ops::RangeInclusive<u32>| {
            let steps =
                hexes_from(&elevation, |cell| kinds[cell] == kind && margin(cell), same_plate);
            let within = |cell: &usize| {
                hexes.contains(&steps[*cell]) && hexes.contains(&from_closing[*cell])
            };
            (0..steps.len()).filter(within).map(|cell| heights[cell]).collect::<Vec<_>>()
        };
        behind_margins.extend(band(OVERRIDING, 4..=6));
        before_margins.extend(band(GOING_UNDER, 0..=0));
    }
    let [range, trench] = [behind_margins, before_margins].map(median);
    assert!(range > 1000.0 && trench < -4500.0, "{range} and {trench}");
}
