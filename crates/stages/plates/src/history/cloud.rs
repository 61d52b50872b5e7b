//! Some points, laid out so that vectors can tell which of them a block comes near.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use hexterra_grid::{DVec3, simd_level};

const ABREAST: usize = 16;

/// Lengths are in kilometres.
pub struct Cloud {
    axes: Vec<[[f32; ABREAST]; 3]>,
    /// How far within a ball each point has to lie. Those that only fill a vector never do.
    margins: Vec<[f32; ABREAST]>,
}

impl Cloud {
    /// Their margins are 0.
    pub fn new(points: &[DVec3]) -> Self {
        let mut axes = vec![[[0.0; ABREAST]; 3]; points.len().div_ceil(ABREAST)];
        for ([x, y, z], points) in axes.iter_mut().zip(points.chunks(ABREAST)) {
            for (lane, point) in points.iter().enumerate() {
                (x[lane], y[lane], z[lane]) = point.as_vec3().into();
            }
        }
        let mut margins = vec![[0.0; ABREAST]; axes.len()];
        margins.as_flattened_mut()[points.len()..].fill(f32::INFINITY);
        Self { axes, margins }
    }

    #[inline]
    pub fn set_margin(&mut self, point: usize, margin: f32) {
        self.margins.as_flattened_mut()[point] = margin;
    }

    /// The numbers of the points that lie within a ball by more than their margins.
    pub fn within(&self, centre: DVec3, radius: f32) -> Vec<usize> {
        let centre = centre.as_vec3();
        let mut found = Vec::new();
        dispatch!(simd_level(), simd => {
            for (group, (axes, margins)) in self.axes.iter().zip(&self.margins).enumerate() {
                let away = |axis: usize| f32x16::load_array(simd, axes[axis]) - centre[axis];
                let [x, y, z] = [away(0), away(1), away(2)];
                let room = (-f32x16::load_array(simd, *margins) + radius).max(0.0);
                let mut lanes = (x * x + y * y + z * z).simd_lt(room * room).to_bitmask();
                found.extend((0..lanes.count_ones()).map(|_| {
                    let lane = lanes.trailing_zeros() as usize;
                    lanes &= lanes - 1;
                    group * ABREAST + lane
                }));
            }
        });
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_margin_shrinks_or_widens_the_ball_for_its_own_point() {
        let mut cloud = Cloud::new(&Vec::from_iter((0..37).map(|x| DVec3::X * f64::from(x))));
        assert_eq!(cloud.within(DVec3::ZERO, 2.5), [0, 1, 2]);
        cloud.set_margin(15, 3.0);
        cloud.set_margin(36, -18.0);
        assert_eq!(cloud.within(DVec3::X * 16.0, 2.5), [14, 16, 17, 18, 36]);
    }
}
