//! Rivers reach the sea, and branch as real ones do.

use hexterra::{Pipeline, World};
use hexterra_water::WaterKind;

use crate::sandbox::{grow, share};

/// Follows every river, and returns the share of the land under lakes.
pub fn assert_drains(world: &mut World) -> f64 {
    let [layer, depths, areas, receivers] =
        ["elevation", "lake_depth", "drainage_area", "receiver"]
            .map(|name| world.layer(name).unwrap());
    let [heights, depths, areas] = [&layer, &depths, &areas].map(|layer| layer.amounts().unwrap());
    let next = |cell: usize| {
        Some(receivers.labels().unwrap()[cell] as usize).filter(|&to| to < layer.cells())
    };
    let kinds = world.layer("water_kind").unwrap();
    let is_salt_flat = |cell: usize| kinds.labels().unwrap()[cell] == WaterKind::SaltFlat as u32;
    let level = |cell: usize| heights[cell] + depths[cell];
    let (mut land, mut arrived) = (0.0, 0.0);
    for cell in (0..layer.cells()).filter(|&cell| heights[cell] > 0.0) {
        match next(cell) {
            Some(to) => assert!(
                layer.neighbours(cell).any(|other| other == to) && level(to) <= level(cell) + 1e-3
            ),
            None => assert!(
                depths[cell] > 0.0 || is_salt_flat(cell) || layer.neighbours(cell).count() < 6
            ),
        }
        assert!(
            std::iter::successors(Some(cell), |&cell| next(cell)).nth(layer.cells()).is_none(),
            "a loop"
        );
        land += layer.area_km2(cell);
        arrived += if next(cell).is_none_or(|to| heights[to] <= 0.0) {
            f64::from(areas[cell])
        } else {
            0.0
        };
    }
    assert!((arrived / land - 1.0).abs() < 1e-5);
    share(&layer, |cell| depths[cell] > 0.0) / share(&layer, |cell| heights[cell] > 0.0)
}

#[test]
fn every_way_with_depressions_drains_on_both_grids() {
    for grid in ["radius = '3 km'", "shape = 'flat'\ncolumns = 70\nrows = 60"] {
        let run = |way: &str, land: &str| {
            let text = format!(
                "[grid]\nspacing = '200 m'\n{grid}\n[[step]]\nstage = 'plasma'\nroughness = '70%'\nland = '{land}'\n\
                 [[step]]\nstage = 'drainage'\ndepressions = '{way}'"
            );
            let mut world = Pipeline::parse(&text).unwrap().run().unwrap();
            let [before, after] =
                ["plasma.elevation", "elevation"].map(|name| world.layer(name).unwrap());
            let pairs = || before.amounts().unwrap().iter().zip(after.amounts().unwrap());
            assert!(pairs().all(|(before, after)| (*before > 0.0) == (*after > 0.0)));
            (assert_drains(&mut world), pairs().any(|(b, a)| a > b), pairs().any(|(b, a)| a < b))
        };
        let (all_lakes, raised, lowered) = run("keep", "85%");
        assert!(all_lakes > 0.04 && !raised && !lowered);
        assert_eq!(run("fill", "85%"), (0.0, true, false));
        assert_eq!(run("breach", "85%"), (0.0, false, true));
        assert!(matches!(run("unblock", "85%"), (lakes, false, true) if lakes < all_lakes));
        assert!(
            matches!(run("mixed", "85%"), (0.005..0.0151, true, true)),
            "{:?}",
            run("mixed", "85%")
        );
        assert!(run("mixed", "100%").0 < 0.03);
    }
}

#[test]
fn earthlike_rivers_drain_branch_and_wander() {
    let mut world = grow("earthlike", 1, "");
    assert!((0.005..=0.04).contains(&assert_drains(&mut world)));
    let [layer, receivers, elevation] =
        ["drainage_area", "receiver", "elevation"].map(|name| world.layer(name).unwrap());
    let (areas, receivers) = (layer.amounts().unwrap(), receivers.labels().unwrap());
    let mut downstream: Vec<usize> = (0..layer.cells()).filter(|&cell| areas[cell] > 0.0).collect();
    downstream.sort_by(|&a, &b| areas[a].total_cmp(&areas[b]));

    let (mut lengths, mut points, mut straight) =
        (vec![1.0_f64; layer.cells()], Vec::new(), Vec::new());
    for cell in downstream {
        let to = receivers[cell] as usize;
        if to >= layer.cells() {
            continue;
        }
        lengths[to] = lengths[to].max(lengths[cell] + 1.0);
        if f64::from(areas[cell]) >= 20.0 * layer.area_km2(cell) {
            points.push((libm::log(areas[cell].into()), libm::log(lengths[cell])));
            let side = |other: usize| layer.neighbours(to).position(|neighbour| neighbour == other);
            straight
                .extend(side(receivers[to] as usize).map(|out| side(cell) == Some((out + 3) % 6)));
        }
    }
    let mean = |value: &dyn Fn(&(f64, f64)) -> f64| {
        points.iter().map(value).sum::<f64>() / points.len() as f64
    };
    let hack = (mean(&|p| p.0 * p.1) - mean(&|p| p.0) * mean(&|p| p.1))
        / (mean(&|p| p.0 * p.0) - mean(&|p| p.0) * mean(&|p| p.0));
    assert!((0.5..=0.62).contains(&hack), "{hack}");
    assert!(straight.iter().filter(|&&kept| kept).count() as f64 <= 0.7 * straight.len() as f64);

    // The one world of full size that the tests grow also serves to check its draft.
    let draft = grow("draft", 1, "").layer("elevation").unwrap();
    let is_land = |layer: &hexterra::Layer, cell: usize| layer.amounts().unwrap()[cell] > 0.0;
    assert_eq!(elevation.cells(), 566_442);
    assert!(
        share(&elevation, |cell| is_land(&elevation, cell)
            == is_land(&draft, draft.cell_at(elevation.position(cell))))
            >= 0.95
    );
}

#[test]
fn fluvial_comes_to_a_steady_state() {
    let heights = |more: &str| {
        grow("fluvial", 1, &format!("grid.columns=80;grid.rows=80;{more}"))
            .layer("stream-power.elevation")
            .unwrap()
    };
    let (usual, later) =
        (heights(""), heights("stream-power.duration=200Myr;stream-power.steps=500"));
    let pairs = || {
        usual.amounts().unwrap().iter().zip(later.amounts().unwrap()).filter(|pair| *pair.0 > 0.0)
    };
    assert!(
        pairs().map(|(a, b)| (a - b).abs()).sum::<f32>()
            < 0.01 * pairs().map(|pair| pair.0).sum::<f32>()
    );
}
