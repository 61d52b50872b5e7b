//! Each tool makes its landform, anywhere on the planet, and leaves the rest of the world alone.

use hexterra::{Layer, Pipeline};
use hexterra_grid::{DMat3, DVec2, DVec3, Surface};
use tempfile::TempDir;

use crate::sandbox::median;

const TOOLS: [&str; 9] =
    ["raise", "lower", "range", "plateau", "land", "sea", "lake", "river", "smooth"];
/// Across 180 degrees, over a pole, and elsewhere.
const LINES: [[[f64; 2]; 2]; 3] = [
    [[173.0, 12.0], [-174.0, 20.0]],
    [[30.0, 84.0], [-150.0, 83.0]],
    [[-22.0, -35.0], [-9.0, -27.0]],
];
const WIDTH: f64 = 400e3;

/// A world that is grown once, and then drawn on.
struct Planet {
    pipeline: String,
    cache: TempDir,
}

struct Drawn {
    ground: Layer,
    lakes: Layer,
    receivers: Layer,
}

impl Planet {
    fn new(seed: u64, spacing: &str) -> Self {
        let pipeline = format!(
            "extends = 'earthlike'\nseed = {seed}\nremove = ['climate', 'biomes']\n[set]\ngrid.spacing = '{spacing}'\n"
        );
        Self { pipeline, cache: tempfile::tempdir().unwrap() }
    }

    fn with(&self, strokes: &[String]) -> Drawn {
        let text = format!("{}edit.strokes = [{}]", self.pipeline, strokes.join(", "));
        let mut world = Pipeline::parse(&text).unwrap().cache(self.cache.path()).run().unwrap();
        let [ground, lakes, receivers] =
            ["elevation", "lake_depth", "receiver"].map(|name| world.layer(name).unwrap());
        Drawn { ground, lakes, receivers }
    }
}

impl Drawn {
    fn height(&self, cell: usize) -> f32 {
        self.ground.amounts().unwrap()[cell]
    }

    fn downstream(&self, cell: usize) -> impl Iterator<Item = usize> {
        let next = |&cell: &usize| {
            let to = self.receivers.labels().unwrap()[cell] as usize;
            (self.height(cell) > 0.0 && to < self.ground.cells()).then_some(to)
        };
        std::iter::successors(Some(cell), next)
    }
}

fn stroke(tool: &str, line: [[f64; 2]; 2], width: f64, height: f32) -> String {
    format!("{{ tool = '{tool}', points = {line:?}, width = '{width} m', height = '{height} m' }}")
}

fn point(place: [f64; 2]) -> DVec3 {
    EARTH.point_at(DVec2::from(place))
}

const EARTH: Surface = Surface::Sphere { radius: 6371e3, to_geographic: DMat3::IDENTITY };

/// The metres from each cell to `line`.
fn distances(layer: &Layer, line: [[f64; 2]; 2]) -> Vec<f64> {
    let [from, to] = line.map(point);
    let beads =
        Vec::from_iter((0..=100).map(|step| EARTH.settle(from.lerp(to, f64::from(step) / 100.0))));
    let away = |cell| {
        let own = point(layer.position(cell));
        let nearest =
            beads.iter().min_by(|a, b| a.distance_squared(own).total_cmp(&b.distance_squared(own)));
        EARTH.distance(own, *nearest.unwrap())
    };
    (0..layer.cells()).map(away).collect()
}

fn assert_tools_hold(planet: &Planet) {
    for line in LINES {
        let plain = planet.with(&[]);
        let island = [stroke("land", line, 3.0 * WIDTH, 600.0)];
        let on_island = planet.with(&island);
        let away = &distances(&plain.ground, line);
        let within = |metres: f64| (0..away.len()).filter(move |&cell| away[cell] < metres);
        let middle = EARTH.to_map(EARTH.settle(point(line[0]).midpoint(point(line[1]))));
        let middle = plain.ground.cell_at(middle.into());
        for tool in TOOLS {
            let (under, before) = match tool {
                "river" | "smooth" | "sea" => (&island[..], &on_island),
                _ => (&[][..], &plain),
            };
            let height = if tool == "lake" { 80.0 } else { 2500.0 };
            let after = planet.with(&[under, &[stroke(tool, line, WIDTH, height)]].concat());
            let case = format!("{tool} along {line:?} of\n{}", planet.pipeline);
            let moved = |cell: usize| after.height(cell) - before.height(cell);
            let is_kept = |cell: usize| away[cell] < WIDTH + 300e3 || moved(cell) == 0.0;
            assert!((0..away.len()).all(is_kept), "{case}");

            let axis = || within(0.2 * WIDTH);
            let assert_near = |found: f32, wanted: f32| {
                assert!((found / wanted - 1.0).abs() < 0.2, "{found} m with {case}");
            };
            match tool {
                "raise" => assert_near(median(axis().map(moved)), height),
                "lower" => assert_near(median(axis().map(moved)), -height),
                "range" => {
                    let heights = within(WIDTH / 2.0).map(|cell| after.height(cell));
                    assert_near(heights.fold(0.0, f32::max), height);
                }
                "plateau" => assert_near(median(axis().map(|cell| after.height(cell))), height),
                "land" => assert!(axis().all(|cell| after.height(cell) > 0.0), "{case}"),
                "sea" => assert!(axis().all(|cell| after.height(cell) < 0.0), "{case}"),
                "lake" => assert!(after.lakes.amounts().unwrap()[middle] > 0.0, "{case}"),
                "river" => {
                    let [source, mouth] = line.map(|place| after.ground.cell_at(place));
                    assert!(after.downstream(source).any(|cell| cell == mouth), "{case}");
                }
                _ => {
                    let roughness = |world: &Drawn| -> f32 {
                        let step = |cell, other| (world.height(cell) - world.height(other)).abs();
                        let steps = |cell| {
                            world.ground.neighbours(cell).map(move |other| step(cell, other))
                        };
                        axis().flat_map(steps).sum()
                    };
                    assert!(roughness(&after) < 0.8 * roughness(before), "{case}");
                }
            }
        }
    }
}

#[test]
fn every_tool_holds_on_drafts() {
    (1..=3).for_each(|seed| assert_tools_hold(&Planet::new(seed, "100 mi")));
}

#[test]
fn every_tool_holds_on_finer_hexes() {
    assert_tools_hold(&Planet::new(4, "70 km"));
}

#[test]
#[ignore = "a minute or two"]
fn every_tool_holds_on_whole_worlds() {
    (5..=8).for_each(|seed| assert_tools_hold(&Planet::new(seed, "20 mi")));
}
