//! Maps as people draw them: ink, photographs of it, SVG and tints.

use hexterra::{Layer, Pipeline, World};

use crate::sandbox::{Sandbox, median};

/// Circles, as x, y and radius in pixels of a picture of 720 x 360.
const CONTINENT: [f32; 3] = [230.0, 180.0, 100.0];
const ISLAND: [f32; 3] = [520.0, 150.0, 50.0];
const INLAND_SEA: [f32; 3] = [200.0, 170.0, 22.0];
const BLUE: [f32; 3] = [70.0, 130.0, 200.0];
const GREEN: [f32; 3] = [106.0, 160.0, 80.0];

/// Negative within it.
fn outside([x, y]: [f32; 2], [east, south, radius]: [f32; 3]) -> f32 {
    ((x - east) * (x - east) + (y - south) * (y - south)).sqrt() - radius
}

fn is_land(pixel: [f32; 2]) -> bool {
    outside(pixel, CONTINENT).min(outside(pixel, ISLAND)) < 0.0 && outside(pixel, INLAND_SEA) > 0.0
}

fn png(colour: impl Fn([f32; 2]) -> [f32; 3]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 720, 360);
    encoder.set_color(png::ColorType::Rgb);
    let pixel = |index: u32| colour([(index % 720) as f32, (index / 720) as f32]);
    let samples = Vec::from_iter((0..720 * 360).flat_map(pixel).map(|level| level as u8));
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    bytes
}

fn painted(pixel: [f32; 2]) -> [f32; 3] {
    if is_land(pixel) { GREEN } else { BLUE }
}

fn grown(name: &str, contents: impl AsRef<[u8]>, settings: &str) -> World {
    let sandbox = Sandbox::new();
    sandbox.write(name, contents);
    let file = sandbox.path(name);
    let text = format!(
        "extends = 'sketch'\nremove = ['climate', 'biomes']\n[set]\ngrid.spacing = '100 km'\nimport.file = '{}'\n{settings}",
        file.display()
    );
    Pipeline::parse(&text).unwrap().run().unwrap()
}

fn heights(name: &str, contents: impl AsRef<[u8]>, settings: &str) -> Layer {
    grown(name, contents, settings).layer("elevation").unwrap()
}

fn pixel_of(layer: &Layer, cell: usize) -> [f32; 2] {
    let [lon, lat] = layer.position(cell);
    [2.0 * (lon + 180.0) as f32, 2.0 * (90.0 - lat) as f32]
}

/// The hexes that are not as drawn, against those of drawn land.
fn misread(layer: &Layer) -> f32 {
    let drawn = |cell: &usize| is_land(pixel_of(layer, *cell));
    let is_wrong = |cell: &usize| drawn(cell) != (layer.amounts().unwrap()[*cell] > 0.0);
    let cells = || 0..layer.cells();
    cells().filter(is_wrong).count() as f32 / cells().filter(drawn).count() as f32
}

#[test]
fn outlines_on_paper_in_a_photograph_and_in_svg_give_their_land() {
    let ink = |pixel: [f32; 2]| {
        // The pen was lifted for three pixels.
        let is_gap = (pixel[0] - CONTINENT[0]).abs() < 1.5 && pixel[1] < 100.0;
        let on = |circle| outside(pixel, circle).abs() < 1.2;
        if [CONTINENT, ISLAND, INLAND_SEA].into_iter().any(on) && !is_gap { 0.25 } else { 1.0 }
    };
    let photograph = |[x, y]: [f32; 2]| {
        let is_on_sheet =
            (x - 360.0 + 0.04 * y).abs() < 270.0 && (y - 190.0 + 0.04 * x).abs() < 125.0;
        let grain = 8.0 * hexterra_kernels::hash::unit(0, (720.0 * y + x) as u64);
        let colour = if is_on_sheet { [240.0, 228.0, 200.0] } else { [85.0, 55.0, 30.0] };
        colour.map(|level| level * ink([x, y]) * (1.0 - x / 1800.0) + grain)
    };
    let on_squares = |[x, y]: [f32; 2]| {
        let paper =
            if x % 14.0 == 0.0 || y % 14.0 == 0.0 { [170.0, 185.0, 205.0] } else { [245.0; 3] };
        if ink([x, y]) < 1.0 { [160.0; 3] } else { paper }
    };
    let with_countries = |[x, y]: [f32; 2]| {
        let from_the_capital = outside([x, y], [ISLAND[0], ISLAND[1], 20.0]);
        let is_spoke =
            (y - ISLAND[1]).abs() < 1.2 && from_the_capital > 0.0 && is_land([x, y]) && x > 400.0;
        [255.0 * if is_spoke || from_the_capital.abs() < 1.2 { 0.25 } else { ink([x, y]) }; 3]
    };
    let svg = |style: &str| {
        let ring = |[x, y, r]: [f32; 3]| format!("M{x} {} a{r} {r} 0 1 0 0.01 0z", y - r);
        let path = [CONTINENT, ISLAND, INLAND_SEA].map(ring).join(" ");
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 720 360'><path d='{path}' {style}/></svg>"
        )
    };
    for (name, contents) in [
        ("ink.png", png(|pixel| [255.0 * ink(pixel); 3])),
        ("photograph.png", png(photograph)),
        ("squares.png", png(on_squares)),
        ("countries.png", png(with_countries)),
        (
            "on-white.svg",
            svg("fill-rule='evenodd'")
                .replace("<path", "<rect width='720' height='360' fill='white'/><path")
                .into(),
        ),
        ("lines.svg", svg("fill='none' stroke='black'").into()),
        ("shapes.svg", svg("fill-rule='evenodd'").into()),
    ] {
        let share = misread(&heights(name, contents, ""));
        assert!(share < 0.03, "{name}: {share}");
    }
}

#[test]
fn tints_and_a_legend_give_lowland_hills_and_mountains() {
    let zone = |pixel: [f32; 2]| [45.0, 20.0].map(|r| outside(pixel, [275.0, 190.0, r]) < 0.0);
    let legend = "import.legend = [{ colour = '#4682c8', means = 'sea' }, { colour = '#f00', means = 'lowland' }, \
        { colour = '#0f0', means = 'hills' }, { colour = '#000', means = 'mountains' }]";
    for (colours, settings) in [
        ([GREEN, [225.0, 213.0, 160.0], [139.0, 90.0, 43.0]], ""),
        ([[255.0, 0.0, 0.0], [0.0, 255.0, 0.0], [0.0; 3]], legend),
    ] {
        let rank = |pixel| zone(pixel).into_iter().filter(|&is_in| is_in).count();
        let picture = png(|pixel| if is_land(pixel) { colours[rank(pixel)] } else { BLUE });
        let layer = heights("map.png", picture, settings);
        let [low, hills, mountains] = [0, 1, 2].map(|wanted| {
            let pixels = (0..layer.cells()).map(|cell| (cell, pixel_of(&layer, cell)));
            let own = pixels.filter(|&(_, pixel)| is_land(pixel) && rank(pixel) == wanted);
            median(own.map(|(cell, _)| layer.amounts().unwrap()[cell]))
        });
        assert!(
            low < 500.0 && (500.0..1500.0).contains(&hills) && mountains > 1500.0,
            "{low} {hills} {mountains}"
        );
    }
}

#[test]
fn a_smooth_coast_can_be_made_ragged() {
    let [smooth, ragged] =
        [0, 1].map(|amount| heights("map.png", png(painted), &format!("import.ragged = {amount}")));
    let coast = |layer: &Layer| {
        let is_dry = |cell: usize| layer.amounts().unwrap()[cell] > 0.0;
        let land = (0..layer.cells()).filter(|&cell| is_dry(cell));
        land.flat_map(|cell| layer.neighbours(cell)).filter(|&other| !is_dry(other)).count() as f32
    };
    assert!(coast(&ragged) > 1.3 * coast(&smooth), "{} {}", coast(&ragged), coast(&smooth));
    assert!(misread(&ragged) < 0.15);
}

#[test]
fn an_islet_changes_the_world_only_near_it() {
    let islet = [430.0, 290.0, 4.0];
    let with_islet = png(|pixel| if outside(pixel, islet) < 0.0 { GREEN } else { painted(pixel) });
    let [before, after] = [png(painted), with_islet].map(|picture| heights("map.png", picture, ""));
    let [old, new] = [&before, &after].map(|layer| layer.amounts().unwrap());
    assert!(new[after.cell_at([35.0, -55.0])] > 0.0);
    let land = Vec::from_iter((0..old.len()).filter(|&cell| old[cell] > 0.0));
    let moved = land.iter().filter(|&&cell| (new[cell] - old[cell]).abs() >= 20.0).count();
    assert!(100 * moved < land.len(), "{moved} of {}", land.len());
}
