//! What every grid promises, on globes and on flat maps.

use hexterra_grid::{DVec2, DVec3, Grid, GridSpec, Rotation, Smooth, Triangle};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const RADIUS: f64 = 6_371_000.0;

fn globe(divisions: u32) -> Grid {
    Grid::new(GridSpec::Globe { radius: RADIUS, divisions, rotation: Rotation::default() })
}

fn grids() -> Vec<Grid> {
    let flat = |wrap| Grid::new(GridSpec::Flat { columns: 21, rows: 14, spacing: 500.0, wrap });
    vec![
        globe(3),
        globe(4),
        globe(17),
        flat(false),
        flat(true),
        Grid::new(GridSpec::flat(3, 3, 1.0)),
    ]
}

#[test]
fn earth_at_twenty_miles() {
    assert_eq!(GridSpec::globe(RADIUS, 32_186.88).cells(), 566_442);
}

#[test]
fn neighbours_are_mutual_and_at_the_tabulated_distance() {
    for grid in grids() {
        for cell in 0..grid.cells() {
            for (other, distance) in grid.ring(cell).into_iter().zip(grid.distances(cell)) {
                if other != cell {
                    assert!(grid.neighbours(other).any(|back| back == cell));
                    let apart = grid.surface().distance(grid.position(cell), grid.position(other));
                    assert!((f64::from(distance) / apart - 1.0).abs() < 1e-6);
                }
            }
        }
    }
}

#[test]
fn a_globe_has_twelve_pentagons_and_even_hexes() {
    for grid in [globe(5), globe(60), globe(238)] {
        let (hexes, pentagons): (Vec<_>, Vec<_>) =
            (0..grid.cells()).partition(|&cell| grid.neighbours(cell).count() == 6);
        assert_eq!(pentagons.len(), 12);
        let areas = || hexes.iter().map(|&cell| grid.area(cell));
        let ratio = areas().fold(0.0, f32::max) / areas().fold(f32::MAX, f32::min);
        assert!(ratio < 1.25, "{ratio}");
    }
}

#[test]
fn areas_add_up_to_the_surface() {
    for grid in grids() {
        assert!((grid.integrate(|_| 1.0) / grid.surface().area() - 1.0).abs() < 1e-6);
    }
}

#[test]
fn stencils_see_the_same_neighbours() {
    for grid in grids() {
        let ids = grid.map(|cell| cell);
        let mut rings = vec![[0; 6]; grid.cells()];
        grid.stencil(&mut rings, |span, out| {
            let around = span.around(&ids);
            for (i, ring) in out.iter_mut().enumerate() {
                *ring = around.map(|side| side[i]);
            }
        });
        assert_eq!(rings, grid.map(|cell| grid.ring(cell)));
    }
}

#[test]
fn a_centre_lies_in_its_own_cell_and_keeps_its_value() {
    for grid in grids().into_iter().chain([globe(100)]) {
        let values = grid.map(|cell| (cell * 7919 % 101) as f32);
        let smooth = Smooth::new(&grid, &values);
        for cell in 0..grid.cells() {
            assert_eq!(grid.locate(grid.position(cell)).nearest(), cell);
            let error = smooth.at(grid.position(cell)) - values[cell];
            assert!(error.abs() < 0.02, "{error} at {cell} of {:?}", grid.spec());
        }
    }
}

#[test]
fn interpolation_has_no_crease_at_seams_or_poles() {
    let grid = globe(40);
    let wave = |p: DVec3| libm::sin(p.dot(DVec3::new(2.0, 3.0, 1.0)) / RADIUS) as f32;
    let values = grid.map(|cell| wave(grid.position(cell)));
    let smooth = Smooth::new(&grid, &values);
    // Great circles through the poles, in steps of a tenth of a hex.
    for longitude in [0.0, 10.0, 36.0, 180.0] {
        let point = |step: i32| grid.surface().point_at(DVec2::new(longitude, step as f64 * 0.15));
        let line: Vec<f32> = (0..2400).map(|step| smooth.at(point(step))).collect();
        for (step, three) in line.windows(3).enumerate() {
            assert!((three[0] - wave(point(step as i32))).abs() < 0.002);
            // The wave itself bends by up to 1e-4 a step; linear facets would by 1e-3.
            assert!((three[0] - 2.0 * three[1] + three[2]).abs() < 4e-4, "{longitude} {step}");
        }
    }
}

/// The point that the weights give.
fn blend(grid: &Grid, triangle: &Triangle) -> DVec3 {
    (0..3).map(|i| grid.position(triangle.cells[i]) * f64::from(triangle.weights[i])).sum()
}

#[test]
fn another_grids_cells_are_found_where_their_positions_are() {
    let flat = |spacing| Grid::new(GridSpec::flat(70, 9, 500.0).with_spacing(spacing));
    for (one, other) in [(globe(7), globe(70)), (globe(23), globe(5)), (flat(900.0), flat(400.0))] {
        let found = one.carry_to(&other, |_, triangle| blend(&one, triangle));
        let layer = one.map(|cell| (one.position(cell).x / one.spacing()) as f32);
        let smooth = Smooth::new(&one, &layer);
        for (cell, value) in smooth.on(&other).into_iter().enumerate() {
            let point = other.position(cell);
            let expected = blend(&one, &one.locate(point));
            assert!(found[cell].distance(expected) < 1e-4 * one.spacing(), "{cell}");
            assert!((value - smooth.at(point)).abs() < 1e-3, "{cell}");
        }
    }
}

#[test]
fn points_together_get_the_triangles_that_each_gets_alone() {
    for grid in grids() {
        let surface = grid.surface();
        // A slanting path that leaves the map on every side.
        let point = |step: usize| {
            let shares = DVec2::new((step % 97) as f64 / 96.0, step as f64 / 5000.0);
            surface.point_at(1.2 * (shares - 0.5) * surface.bounds().size())
        };
        let mut found = vec![Triangle::default(); 5001];
        grid.locate_each(&mut found, point, |_, triangle| *triangle);
        for (step, together) in found.iter().enumerate() {
            let alone = grid.locate(point(step));
            assert_eq!((together.cells, together.weights), (alone.cells, alone.weights));
        }
    }
}

#[test]
fn a_row_of_pixels_is_found_to_a_thousandth_of_one() {
    let grid = globe(40);
    let surface = grid.surface();
    for (width, step) in [(100, 3.6), (361, 1.0), (2880, 0.125), (200, 0.001)] {
        let pixel = step * surface.map_scale(0.0).x;
        for latitude in (-900..=900).step_by(37).map(|tenths| f64::from(tenths) / 10.0) {
            let point = |x: usize| surface.point_at(DVec2::new(x as f64 * step, latitude));
            let [mut along, mut each] = [(); 2].map(|()| vec![DVec3::ZERO; width]);
            grid.locate_along(&mut along, point, |_, triangle| blend(&grid, triangle));
            grid.locate_each(&mut each, point, |_, triangle| blend(&grid, triangle));
            for x in 0..width {
                assert_eq!(each[x], blend(&grid, &grid.locate(point(x))));
                // The weights themselves are right to a metre or so.
                assert!(along[x].distance(each[x]) < 1e-3 * pixel + 2.0, "{width} {latitude} {x}");
            }
        }
    }
}

#[test]
fn rotation_moves_the_middle_of_the_map() {
    let middle = DVec3::X * RADIUS;
    let seen =
        |rotation, point| GridSpec::globe(RADIUS, 1e6).rotated(rotation).surface().to_map(point);
    let close = |a: DVec2, x, y| a.distance(DVec2::new(x, y)) < 1e-9;
    assert!(close(seen(Rotation { east: 30.0, ..Rotation::default() }, middle), 30.0, 0.0));
    assert!(close(seen(Rotation { north: 40.0, ..Rotation::default() }, middle), 0.0, 40.0));
    let quarter_turn = Rotation { clockwise: 90.0, ..Rotation::default() };
    assert!(close(seen(quarter_turn, DVec3::Z * RADIUS), 90.0, 0.0));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn a_point_is_the_blend_of_its_triangle(n in 20_u32..50, u in 0.0..1.0, v in 0.0..=1.0) {
        let grid = globe(n);
        let point = grid.surface().spread(u, v);
        let blend = blend(&grid, &grid.locate(point));
        prop_assert!(grid.surface().distance(point, blend) < 0.01 * grid.spacing());
        prop_assert!(grid.surface().point_at(grid.surface().to_map(point)).distance(point) < 1e-3);
    }
}
