//! Writers of meshes.

use std::io::{self, Write};

use hexterra_closeup::Pixels;
use hexterra_formats::mesh;
use hexterra_grid::Grid;
use hexterra_kernels::blur;
use hexterra_render::tint;
use hexterra_terrain::ELEVATION;
use hexterra_vectors::Mesh;

use crate::Job;

/// Heights are blurred by this share of a coarser mesh's spacing, so that it does not alias.
const SMOOTHING: f64 = 0.3;

pub fn obj(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    mesh::write_obj(out, &surface(job).0)
}

pub fn raw(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    mesh::write_raw(out, &surface(job).0)
}

pub fn gltf(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    tinted(job, out, false)
}

pub fn glb(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    tinted(job, out, true)
}

fn tinted(job: &Job, out: &mut dyn Write, is_binary: bool) -> io::Result<()> {
    let (mesh, heights) = surface(job);
    mesh::write_gltf(out, &mesh, &Vec::from_iter(heights.into_iter().map(tint)), is_binary)
}

/// The mesh, and the true height of each cell of it.
fn surface(job: &Job) -> (Mesh, Vec<f32>) {
    let own = &*job.grid;
    let frame = job.window.frame();
    let is_whole_globe = own.surface().wraps() && frame.bounds == own.surface().bounds();
    if let Some(close) = &job.close {
        // Rows of pixels would leave a seam, and crowd at the poles.
        if is_whole_globe && job.set.is_none() && job.info().name == ELEVATION.name() {
            let grid = Grid::new(own.spec().with_spacing(frame.pixel()));
            let heights = close.heights(&grid);
            return (Mesh::new(&grid, &heights, job.options.exaggeration), heights);
        }
        let heights = close.read(&frame, job.info(), Pixels::reals);
        return (Mesh::of_frame(&frame, &heights, job.options.exaggeration), heights);
    }
    let width = own.surface().bounds().size().x * own.surface().map_scale(0.0).x;
    let spacing = job.options.width.map(|across| width / f64::from(across));
    let coarser = spacing
        .filter(|&spacing| spacing > own.spacing())
        .map(|spacing| Grid::new(own.spec().with_spacing(spacing)));
    let heights = match &coarser {
        Some(grid) => {
            let smooth = blur::gaussian(own, job.amounts(), SMOOTHING * grid.spacing());
            blur::interpolate(own, &smooth, grid)
        }
        None => job.amounts().to_vec(),
    };
    (Mesh::new(coarser.as_ref().unwrap_or(own), &heights, job.options.exaggeration), heights)
}
