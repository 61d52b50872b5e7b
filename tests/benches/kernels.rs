//! Times one kernel, or a Rust peer's, and prints JSON. `tests/benches/run` calls it beside the others.
//!
//! The arguments are the kernel's name and a file of raw float32: a surface of 1024 x 1024 cells,
//! or for `cog` an image of 4096 x 2048.

use std::error::Error;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::BufWriter;
use std::ops::Range;
use std::time::Instant;

use hexterra_droplet::{Rain, Showers};
use hexterra_flow::{Law, Network, Outlets, Steering};
use hexterra_formats::geotiff::{self, Header, Pixels};
use hexterra_geo::Crs;
use hexterra_grid::{Grid, GridSpec};
use hexterra_kernels::blur;
use hexterra_kernels::noise::Noise;
use hexterra_stage::{Context, Data, Inputs, Parameters, Seed, Stage};
use hexterra_terrain::ELEVATION;
use hexterra_thermal::Thermal;
use serde_json::{Value, json};
use symbios_ground::{HeightMap, HydraulicErosion, ThermalErosion};

const SIDE: usize = 1024;
const CELL_METRES: f64 = 30.0;
const IMAGE: [usize; 2] = [4096, 2048];
const THERMAL_PASSES: u32 = 50;
const REPEATS: usize = 5;

/// It returns how many units of work it did.
type Kernel = fn(&Grid, &[f32]) -> f64;
const KERNELS: [(&str, Kernel); 5] = [
    ("flow", flow),
    ("stream-power", stream_power),
    ("droplet", droplet),
    ("thermal", thermal),
    ("blur", blur),
];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [name, file] = &arguments[..] else {
        println!("run this through tests/benches/run");
        return Ok(());
    };
    let values: Vec<f32> =
        fs::read(file)?.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let flat = Grid::new(GridSpec::flat(SIDE as u32, SIDE as u32, CELL_METRES));
    let report = match name.as_str() {
        "symbios-droplet" => timed(|| peer_droplet(&values)),
        "symbios-thermal" => timed(|| peer_thermal(&values)),
        "cog" => timed(|| cog(&values, &format!("{file}.tif")).expect("the folder is writable")),
        "globe" => globe_against(&flat),
        _ => {
            let (_, kernel) =
                KERNELS.iter().find(|kernel| kernel.0 == name).ok_or("there is no such kernel")?;
            timed(|| kernel(&flat, &values))
        }
    };
    println!("{report}");
    Ok(())
}

/// The median, after one run that is not timed.
fn timed(work: impl Fn() -> f64) -> Value {
    let units = work();
    let once = |_| {
        let started = Instant::now();
        black_box(work());
        started.elapsed().as_secs_f64()
    };
    let mut seconds: [f64; REPEATS] = std::array::from_fn(once);
    seconds.sort_by(f64::total_cmp);
    json!({ "seconds": seconds[REPEATS / 2], "units": units })
}

/// Each kernel on a globe and on a flat map of as many cells, with the same kind of ground.
fn globe_against(flat: &Grid) -> Value {
    let globe = Grid::new(GridSpec::globe(
        (flat.surface().area() / std::f64::consts::PI).sqrt() / 2.0,
        CELL_METRES,
    ));
    let noise = Noise::new(1, 8000.0, 2.0 * CELL_METRES, 0.56);
    let grounds = [&globe, flat]
        .map(|grid| (grid, grid.map(|cell| 2000.0 + 1000.0 * noise.at(grid.position(cell)))));
    let on_both = |(name, kernel): (&str, Kernel)| {
        (
            name.to_owned(),
            json!(grounds.each_ref().map(|(grid, heights)| timed(|| kernel(grid, heights)))),
        )
    };
    Value::Object(KERNELS.into_iter().map(on_both).collect())
}

fn flow(grid: &Grid, heights: &[f32]) -> f64 {
    let network = Network::new(grid, heights, &Outlets::SEA_AND_EDGES, Steering::Steepest);
    let (filled, drained) =
        rayon::join(|| network.filled(heights), || network.accumulate(vec![1.0; grid.cells()]));
    let at_outlets =
        drained.iter().zip(&network.receivers).filter(|(_, to)| **to == hexterra_grid::NONE);
    assert_eq!(
        at_outlets.map(|(cells, _)| cells).sum::<f64>(),
        grid.cells() as f64,
        "all water must arrive"
    );
    black_box(filled).len() as f64
}

/// A thousand years with K = 2e-5, m = 0.4 and n = 1, as the peer is given.
fn stream_power(grid: &Grid, heights: &[f32]) -> f64 {
    let law = Law { erosion: 2e-5 * 1000.0, m: 0.4, n: 1.0, deposition: 0.0, limit: None };
    let (network, mut after) = (
        Network::new(grid, heights, &Outlets::SEA_AND_EDGES, Steering::Wandering(1)),
        heights.to_vec(),
    );
    law.step(grid, &network, &mut after, &vec![0.0; grid.cells()], None);
    black_box(after).len() as f64
}

/// One cycle with the stage's defaults, carving included. Only steps that were taken count.
fn droplet(grid: &Grid, heights: &[f32]) -> f64 {
    let params = hexterra_droplet::Params::with(&[]);
    let (rain, mut heights) = (Rain::from(&params), heights.to_vec());
    Network::new(grid, &heights.clone(), &Outlets::SEA_AND_EDGES, Steering::Wandering(1))
        .breach(&mut heights, params.carve.metres as f32);
    let mut showers = Showers::new(grid, &heights, &rain);
    (0..params.droplets).map(|shower| showers.fall(&mut heights, shower.into()).steps as f64).sum()
}

fn thermal(grid: &Grid, heights: &[f32]) -> f64 {
    let params = Parameters::with(&[("passes", &THERMAL_PASSES.to_string())]);
    let inputs = Inputs(vec![(ELEVATION.name().into(), Some(heights.to_vec().into_value()))]);
    black_box(
        Thermal::run(&params, &inputs, &Context::new(grid, Seed::default()))
            .expect("nothing cancels it"),
    );
    f64::from(THERMAL_PASSES) * grid.cells() as f64
}

fn blur(grid: &Grid, heights: &[f32]) -> f64 {
    black_box(blur::gaussian(grid, heights, 3.0 * grid.spacing())).len() as f64
}

fn peer_map(heights: &[f32]) -> HeightMap {
    let mut map = HeightMap::new(SIDE, SIDE, CELL_METRES as f32);
    map.data_mut().copy_from_slice(heights);
    map
}

/// It does not say how many steps it took. So no droplet is let stall, and each is credited with
/// its whole life, even one that runs off the map.
fn peer_droplet(heights: &[f32]) -> f64 {
    let (erosion, mut map) = (
        HydraulicErosion { num_drops: 100_000, vel_threshold: -1.0, ..HydraulicErosion::new(1) },
        peer_map(heights),
    );
    erosion.erode(&mut map);
    black_box(map);
    f64::from(erosion.num_drops * erosion.max_steps)
}

fn peer_thermal(heights: &[f32]) -> f64 {
    let (step, mut map) = (libm::tan(33.0_f64.to_radians()) * CELL_METRES, peer_map(heights));
    ThermalErosion::new()
        .with_iterations(THERMAL_PASSES)
        .with_talus_angle(step as f32)
        .erode(&mut map);
    black_box(map);
    f64::from(THERMAL_PASSES) * heights.len() as f64
}

/// Returns the file's bytes.
fn cog(pixels: &[f32], file: &str) -> std::io::Result<f64> {
    let bounds = GridSpec::globe(1.0, 0.1).surface().bounds();
    let header = Header {
        size: IMAGE,
        bounds,
        crs: &Crs::Degrees,
        nodata: None,
        bands: &["elevation"],
        unit: "m",
        items: &[],
    };
    let rows = |rows: Range<usize>| pixels[rows.start * IMAGE[0]..rows.end * IMAGE[0]].to_vec();
    geotiff::write(
        &mut BufWriter::new(File::create(file)?),
        &header,
        Pixels::Reals(&rows, f32::NAN),
        geotiff::Earlier::NOTHING,
    )?;
    Ok(fs::metadata(file)?.len() as f64)
}
