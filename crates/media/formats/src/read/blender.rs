//! Blender's text `.raw` meshes: a triangle or a quadrilateral a line, with Z up. Seen from above,
//! a mesh is a heightmap.

use hexterra_crs::System;
use hexterra_geo::{Crs, Pixels};
use hexterra_grid::{Bounds, DVec2, DVec3};
use hexterra_stage::Mistake;

use super::affine::Affine;
use super::claims::Claims;
use super::image::Image;
use super::pixels::checked_size;
use crate::text::number;

/// A face may be tested against this many pixels on average, so that no file takes forever.
const MAX_OVERDRAW: usize = 400;

/// Its size follows from its faces, so all of it is read at once.
pub fn open(text: &str) -> Result<Image, Mistake> {
    let mut triangles: Vec<[DVec3; 3]> = Vec::new();
    for (line, at) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let numbers: Option<Vec<f64>> = line
            .split_whitespace()
            .map(|field| number(field).filter(|value| value.abs() < 1e9))
            .collect();
        let Some(numbers) = numbers.filter(|numbers| [9, 12].contains(&numbers.len())) else {
            return Err(Mistake::new(
                format!("line {at} is not a face"),
                "each line has the 9 or 12 coordinates of one face",
            ));
        };
        let corners: Vec<DVec3> = numbers.chunks_exact(3).map(DVec3::from_slice).collect();
        triangles.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
    }
    let corners = || triangles.iter().flatten().map(|corner| corner.truncate());
    let [least, most] =
        [DVec2::min, DVec2::max].map(|pick| corners().reduce(pick).unwrap_or_default());
    let extent = most - least;
    let no_ground = || {
        Mistake::new(
            "seen from above, its faces do not make a terrain",
            "export a landscape, with Z up",
        )
    };
    if extent.min_element() < 1e-6 {
        return Err(no_ground());
    }
    // About a pixel for each vertex, and on a regular grid exactly that.
    let distinct = [0, 1].map(|axis| {
        let mut places: Vec<i64> = corners()
            .map(|corner| ((corner[axis] - least[axis]) / extent[axis] * 1e5).round() as i64)
            .collect();
        places.sort_unstable();
        places.dedup();
        places.len() as f64 - 1.0
    });
    let squares = triangles.len() as f64 / 2.0;
    let gaps = if distinct[0] * distinct[1] <= squares {
        DVec2::from_array(distinct)
    } else {
        (extent * (squares / extent.element_product()).sqrt())
            .ceil()
            .min(DVec2::splat(squares.ceil()))
    };
    let (size, pixel) = (checked_size(gaps.x as u64 + 1, gaps.y as u64 + 1)?, extent / gaps);

    let (mut values, mut budget) =
        (vec![f32::NAN; size[0] * size[1]], MAX_OVERDRAW * triangles.len());
    for triangle in &triangles {
        let [a, b, c] = triangle.map(|corner| (corner.truncate() - least) / pixel);
        let (from, to) =
            ((a.min(b).min(c) - 0.01).ceil(), (a.max(b).max(c) + 0.01).floor().min(gaps));
        for (x, y) in (from.y as usize..=to.y as usize)
            .flat_map(|y| (from.x as usize..=to.x as usize).map(move |x| (x, y)))
        {
            budget = budget.checked_sub(1).ok_or_else(no_ground)?;
            let point = DVec2::new(x as f64, y as f64);
            let weights = DVec3::from_array(
                [(b, c), (c, a), (a, b)].map(|(p, q)| (p - point).perp_dot(q - point)),
            ) / (b - a).perp_dot(c - a);
            if weights.is_finite() && weights.min_element() >= -0.01 {
                let value = &mut values[(size[1] - 1 - y) * size[0] + x];
                *value = value
                    .max(weights.dot(DVec3::from_array(triangle.map(|corner| corner.z))) as f32);
            }
        }
    }
    let (least, most) = (least - pixel / 2.0, most + pixel / 2.0);
    let bounds = Bounds { west: least.x, south: least.y, east: most.x, north: most.y };
    let assumption =
        "the mesh's unit is taken as a metre; `pixel`, `lowest` and `highest` rescale it";
    let claims = Claims {
        affine: Some(Affine::over(bounds, size)),
        system: Some(System::of(Crs::Metres).unprojected()),
        assumptions: vec![assumption.into()],
        ..Claims::default()
    };
    let memory = (size_of_val(&values[..]) + size_of_val(&triangles[..]) + 2 * text.len()) as u64;
    let decode =
        Box::new(move |_: &_, _: &_| Ok(Pixels { values: values.clone(), ..Pixels::default() }));
    Ok(Image { size, claims, has_colours: false, memory, decode })
}
