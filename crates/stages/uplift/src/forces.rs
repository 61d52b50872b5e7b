//! What the landforms add up at a cell, before it is given a height.

/// Heights of which the greatest prevails, smoothly: two ranges that meet do not double.
#[derive(Clone, Copy, Default)]
pub struct Prevailing {
    fourth_powers: f32,
}

impl Prevailing {
    pub fn add(&mut self, height: f32) {
        let square = height.max(0.0) * height;
        self.fourth_powers += square * square;
    }

    pub fn height(self) -> f32 {
        self.fourth_powers.sqrt().sqrt()
    }
}

/// What the faults near a cell do to it. Heights are in metres, and the rest is from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Forces {
    /// Kilometres inside the continent's edge, which an active margin redraws.
    pub inland: f32,
    /// How far the margin here is an active one, with no room for a shelf.
    pub active: f32,
    pub ranges: Prevailing,
    /// Shoulders, foreland basins, rift floors and the like, which simply add up on a continent.
    pub warping: f32,
    pub trenches: Prevailing,
    /// The height of young, hot sea floor above old.
    pub ridge_swell: Prevailing,
    /// Arcs and the rises behind them.
    pub arcs: Prevailing,
    /// Fracture zones and axial valleys.
    pub scars: f32,
    pub ruggedness: Prevailing,
    /// The worn ranges of past collisions, and how rugged they are.
    pub old_ranges: Prevailing,
    pub folded: f32,
    /// Kilometres to the nearest closing boundary.
    pub fault_distance: f32,
}
