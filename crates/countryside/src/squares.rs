//! Squares of about one size that are fixed to a world: rows from south to north, each cut into as many as fit.

use std::f64::consts::PI;

use hexterra_grid::{Bounds, DVec2, DVec3, Surface};
use hexterra_kernels::hash;

use crate::Sight;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square {
    row: u32,
    column: u32,
}

pub struct Lattice<'a> {
    surface: &'a Surface,
    /// In metres.
    pub side: f64,
    bounds: Bounds,
    rows: u32,
}

impl Square {
    pub fn luck(self, key: u64) -> u64 {
        hash::mix(key, u64::from(self.row) << 32 | u64::from(self.column))
    }
}

impl<'a> Lattice<'a> {
    pub fn new(surface: &'a Surface, side: f64) -> Self {
        let bounds = surface.bounds();
        let rows = (bounds.size().y * surface.map_scale(0.0).y / side).round().max(1.0) as u32;
        Self { surface, side, bounds, rows }
    }

    fn northing(&self, row: u32) -> f64 {
        self.bounds.south + self.bounds.size().y * (f64::from(row) + 0.5) / f64::from(self.rows)
    }

    fn columns(&self, row: u32) -> u32 {
        let metres = self.bounds.size().x * self.surface.map_scale(self.northing(row)).x;
        (metres / self.side).round().max(1.0) as u32
    }

    pub fn middle(&self, Square { row, column }: Square) -> DVec3 {
        let share = (f64::from(column) + 0.5) / f64::from(self.columns(row));
        self.surface.point_at(DVec2::new(
            self.bounds.west + share * self.bounds.size().x,
            self.northing(row),
        ))
    }

    /// From 0 to 1 each way across the map.
    fn shares(&self, point: DVec3) -> DVec2 {
        (self.surface.to_map(point) - DVec2::new(self.bounds.west, self.bounds.south))
            / self.bounds.size()
    }

    pub fn at(&self, point: DVec3) -> Square {
        let shares = self.shares(point);
        let among = |share: f64, count: u32| ((share * f64::from(count)) as u32).min(count - 1);
        let row = among(shares.y, self.rows);
        Square { row, column: among(shares.x, self.columns(row)) }
    }

    /// Those whose middles are in `sight`, in order.
    pub fn within(&self, sight: Sight) -> Vec<Square> {
        // Round a pole, a sight holds whole parallels.
        let reach = (PI * sight.radius / self.side) as i64 + 2;
        let own = i64::from(self.at(sight.centre).row);
        let easting = self.shares(sight.centre).x;
        let mut squares = Vec::new();
        for row in (own - reach).max(0)..(own + reach).min(self.rows.into()) {
            let count = i64::from(self.columns(row as u32));
            let first = (easting * count as f64) as i64 - reach;
            let columns =
                (first..first + count.min(2 * reach)).map(|column| column.rem_euclid(count));
            squares.extend(columns.map(|column| Square { row: row as u32, column: column as u32 }));
        }
        squares.retain(|&square| sight.holds(self.middle(square)));
        squares.sort_unstable();
        squares
    }
}

#[cfg(test)]
mod tests {
    use hexterra_grid::GridSpec;

    use super::*;

    #[test]
    fn a_sight_has_every_square_in_it_at_the_poles_and_at_180_degrees() {
        let surface = GridSpec::globe(1e6, 1e5).surface();
        let lattice = Lattice::new(&surface, 5e4);
        let row = |row: u32| (0..lattice.columns(row)).map(move |column| Square { row, column });
        for place in [[0.0, 90.0], [179.0, 5.0], [-100.0, -75.0], [30.0, 60.0]] {
            let sight = Sight { centre: surface.point_at(place.into()), radius: 3e5, finest: 0.0 };
            let all = (0..lattice.rows)
                .flat_map(row)
                .filter(|&square| sight.holds(lattice.middle(square)));
            let found = lattice.within(sight);
            assert!(found.len() > 100 && all.eq(found.iter().copied()));
            assert!(found.iter().all(|&square| lattice.at(lattice.middle(square)) == square));
        }
    }
}
