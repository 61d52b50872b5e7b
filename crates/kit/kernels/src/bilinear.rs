//! Reading a raster of the whole globe between its pixels.

use hexterra_grid::DVec2;

/// Blends the four pixels round `at`, whose whole numbers are their centres. Columns wrap, and the
/// first and last rows hold beyond them. `at.x` must not be negative.
#[inline(always)]
pub fn wrapping<T>(
    [columns, rows]: [usize; 2],
    at: DVec2,
    pixel: impl Fn(usize, usize) -> T,
    lerp: impl Fn(T, T, f32) -> T,
) -> T {
    let x = at.x;
    let y = at.y.max(0.0);
    let corner = |east: usize, south: usize| {
        pixel((x as usize + east) % columns, (y as usize + south).min(rows - 1))
    };
    let along = |south: usize| lerp(corner(0, south), corner(1, south), x.fract() as f32);
    lerp(along(0), along(1), y.fract() as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::lerp;

    #[test]
    fn columns_wrap_and_rows_hold() {
        let pixels = [[0.0, 4.0, 8.0], [20.0, 24.0, 28.0]];
        let read = |x, y| wrapping([3, 2], DVec2::new(x, y), |x, y| pixels[y][x], lerp);
        assert_eq!([read(0.25, 0.5), read(2.75, 0.0), read(4.0, 1.0)], [11.0, 2.0, 24.0]);
        assert_eq!([read(1.0, -0.5), read(1.0, 1.5)], [4.0, 24.0]);
    }
}
