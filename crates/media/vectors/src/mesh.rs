//! The triangles between hex centres, as a surface in metres.

use hexterra_closeup::Frame;
use hexterra_grid::{DVec2, DVec3, Grid, Surface, Vec3};
use hexterra_outlines::Hexes;

/// Z is up, or through a globe's north pole, and X is east, or through longitude 0.
pub struct Mesh {
    /// One for each cell or pixel.
    pub vertices: Vec<Vec3>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Lifts each centre by its height times `exaggeration`.
    pub fn new(grid: &Grid, heights: &[f32], exaggeration: f64) -> Self {
        let hexes = Hexes(grid);
        let vertices = grid.map(|cell| {
            let lift = exaggeration * f64::from(heights[cell]);
            let vertex: DVec3 = match *grid.surface() {
                Surface::Sphere { radius, to_geographic } => {
                    to_geographic * grid.position(cell) * (1.0 + lift / radius)
                }
                _ => hexes.centre(cell).extend(lift),
            };
            vertex.as_vec3()
        });
        let mut triangles = Vec::with_capacity(2 * grid.cells());
        for cell in 0..grid.cells() {
            let around: Vec<Option<usize>> =
                hexes.sides(cell).map(|side| hexes.across(side)).collect();
            for (side, &first) in around.iter().enumerate() {
                // The lowest of its three cells lists a triangle.
                if let (Some(first), Some(second)) = (first, around[(side + 1) % around.len()])
                    && cell < first.min(second)
                {
                    triangles.push([cell, second, first].map(|corner| corner as u32));
                }
            }
        }
        Self { vertices, triangles }
    }

    /// Lifts the centre of each pixel. A window in metres lies flat.
    pub fn of_frame(frame: &Frame, heights: &[f32], exaggeration: f64) -> Self {
        let [width, height] = frame.size;
        let vertex = |(pixel, &height): (usize, &f32)| {
            let lift = exaggeration * f64::from(height);
            let place =
                frame.place(DVec2::new((pixel % width) as f64, (pixel / width) as f64) + 0.5);
            match (*frame.chart.surface(), frame.chart.centre()) {
                (Surface::Sphere { radius, to_geographic }, None) => {
                    to_geographic * frame.chart.point(place) * (1.0 + lift / radius)
                }
                _ => place.extend(lift),
            }
        };
        let halves = |first: usize| {
            let [a, b, c, d] = [first, first + width, first + width + 1, first + 1];
            // Along the diagonal that is nearer to level, which is how crests and streams run.
            let halves = match (heights[a] - heights[c]).abs() <= (heights[b] - heights[d]).abs() {
                true => [[a, b, c], [a, c, d]],
                false => [[a, b, d], [b, c, d]],
            };
            halves.map(|triangle| triangle.map(|corner| corner as u32))
        };
        Self {
            vertices: heights
                .iter()
                .enumerate()
                .map(vertex)
                .map(|vertex| vertex.as_vec3())
                .collect(),
            triangles: (0..height - 1)
                .flat_map(|y| y * width..(y + 1) * width - 1)
                .flat_map(halves)
                .collect(),
        }
    }

    /// A unit normal for each vertex.
    pub fn normals(&self) -> Vec<Vec3> {
        let mut sums = vec![DVec3::ZERO; self.vertices.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| self.vertices[corner as usize].as_dvec3());
            triangle.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
        }
        sums.into_iter().map(|sum| sum.normalize_or(DVec3::Z).as_vec3()).collect()
    }
}
