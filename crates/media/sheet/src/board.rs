//! The hexes of a sheet. With pointy tops they are the world's own. With flat tops they are a grid
//! that is laid over those, with its rows running south, and each has the values of the nearest.

use hexterra_geo::{Crs, LATTICE_NUMBER, PLACEMENT};
use hexterra_grid::{DVec2, Grid, GridSpec, ROW_PITCH};
use hexterra_stage::Layers;

use crate::Tops;

/// The lattice's numbers start again here.
const NUMBERS: i64 = 1000;

pub struct Board {
    /// Never wrapped. Its map coordinates are the board's.
    pub grid: Grid,
    pub tops: Tops,
    /// For each hex: the world's cell.
    pub cells: Vec<usize>,
    /// From the world's map to the chart that its neighbours share.
    pub to_chart: DVec2,
    /// Its middle, on the world's map as that is turned.
    middle: DVec2,
    /// Along one of its rows, and the count of those.
    size: [i64; 2],
    /// The same counts for its first hex, and whether they are the planet's.
    first: [i64; 2],
    is_on_lattice: bool,
}

/// Changes rows for columns. It is its own inverse.
fn turned(tops: Tops, place: DVec2) -> DVec2 {
    match tops {
        Tops::Pointy => place,
        Tops::Flat => -DVec2::new(place.y, place.x),
    }
}

impl Board {
    pub fn new(world: &Grid, layers: &Layers, tops: Tops) -> Self {
        let GridSpec::Flat { columns, rows, spacing, .. } = world.spec() else {
            unreachable!("a globe is refused when the export is read")
        };
        let placement = PLACEMENT
            .among(layers)
            .filter(|placement| matches!(placement.crs, Crs::Azimuthal { .. }));
        let to_chart = placement
            .map_or(DVec2::ZERO, |placement| placement.place(world.surface(), DVec2::ZERO));
        let numbers = LATTICE_NUMBER.among(layers);
        // A flat-topped board leaves room to move on to its lattice.
        let fitting = |count: f64| (count as u32).saturating_sub(1).max(GridSpec::MIN_SIDE);
        let size = match tops {
            Tops::Pointy => [columns, rows],
            Tops::Flat => {
                [f64::from(rows) * ROW_PITCH, f64::from(columns) / ROW_PITCH].map(fitting)
            }
        };
        let grid = Grid::new(GridSpec::flat(size[0], size[1], spacing));
        let (middle, first) = match (numbers, tops) {
            (None, _) => (DVec2::ZERO, [1, 1]),
            (Some(numbers), Tops::Pointy) => {
                (DVec2::ZERO, [i64::from(numbers[0]) / NUMBERS, i64::from(numbers[0]) % NUMBERS])
            }
            (Some(_), Tops::Flat) => {
                // Odd rows are shifted, so the first must be even.
                let period = DVec2::new(spacing, -2.0 * spacing * ROW_PITCH);
                let own = turned(tops, to_chart) + grid.position(0).truncate();
                let first = (own / period).round();
                (first * period - own, [first.x as i64, 2 * first.y as i64])
            }
        };
        let cells = grid.map(|hex| match tops {
            Tops::Pointy => hex,
            Tops::Flat => {
                let place = turned(tops, grid.position(hex).truncate() + middle);
                world.locate(world.surface().point_at(place)).nearest()
            }
        });
        Self {
            grid,
            tops,
            cells,
            to_chart,
            middle,
            size: size.map(i64::from),
            first,
            is_on_lattice: numbers.is_some(),
        }
    }

    /// From the world's map to its own.
    pub fn place(&self, map: DVec2) -> DVec2 {
        turned(self.tops, map) - self.middle
    }

    /// The centre of `hex` on the world's map.
    pub fn on_map(&self, hex: usize) -> DVec2 {
        turned(self.tops, self.grid.position(hex).truncate() + self.middle)
    }

    fn counts(&self, hex: usize) -> [i64; 2] {
        [hex as i64 % self.size[0], hex as i64 / self.size[0]]
    }

    /// Of the page: rightwards and downwards.
    fn upright(&self, [along, across]: [f64; 2]) -> DVec2 {
        match self.tops {
            Tops::Pointy => DVec2::new(along, across),
            Tops::Flat => DVec2::new(across, along),
        }
    }

    /// In hexes from the top left corner of the box round them all.
    pub fn centre(&self, hex: usize) -> DVec2 {
        let [along, across] = self.counts(hex);
        self.upright([
            along as f64 + 0.5 + 0.5 * (across % 2) as f64,
            across as f64 * ROW_PITCH + 0.5 / ROW_PITCH,
        ])
    }

    /// Of that box, in hexes.
    pub fn extent(&self) -> DVec2 {
        self.upright([
            self.size[0] as f64 + 0.5,
            (self.size[1] - 1) as f64 * ROW_PITCH + 1.0 / ROW_PITCH,
        ])
    }

    /// Its column and then its row: on the planet's lattice, or else from 01 in the north-west.
    pub fn number(&self, hex: usize) -> String {
        self.number_at(self.counts(hex))
    }

    fn number_at(&self, counts: [i64; 2]) -> String {
        let digits = self.size[0].max(self.size[1]).to_string().len().max(2);
        let own = [0, 1].map(|axis| (self.first[axis] + counts[axis]) as f64);
        let period =
            if self.is_on_lattice { 10_i64.pow(digits as u32).min(NUMBERS) } else { i64::MAX };
        let [column, row] =
            self.upright(own).to_array().map(|count| (count as i64).rem_euclid(period));
        format!("{column:0digits$}{row:0digits$}")
    }

    /// The ways to a hex's neighbours, clockwise.
    pub fn directions(&self) -> [&'static str; 6] {
        match self.tops {
            Tops::Pointy => {
                ["north_east", "east", "south_east", "south_west", "west", "north_west"]
            }
            Tops::Flat => {
                ["north", "north_east", "south_east", "south", "south_west", "north_west"]
            }
        }
    }

    /// The numbers of those. On the planet's lattice, they go on to the next sheet.
    pub fn neighbours(&self, hex: usize) -> [Option<String>; 6] {
        let [along, across] = self.counts(hex);
        let odd = across % 2;
        let steps = match self.tops {
            Tops::Pointy => [[odd, -1], [1, 0], [odd, 1], [odd - 1, 1], [-1, 0], [odd - 1, -1]],
            Tops::Flat => [[-1, 0], [odd - 1, 1], [odd, 1], [1, 0], [odd, -1], [odd - 1, -1]],
        };
        steps.map(|step| {
            let counts = [along + step[0], across + step[1]];
            let is_on_it = [0, 1].iter().all(|&axis| (0..self.size[axis]).contains(&counts[axis]));
            (is_on_it || self.is_on_lattice).then(|| self.number_at(counts))
        })
    }
}
