//! How long a hex takes to cross.

use hexterra_geography::RoadKind;

/// In kilometres an hour: a laden walker on a good road, and a boat.
const MARCHING: f64 = 4.8;
const SAILING: f64 = 6.0;

/// On foot or by boat, along the hex's best `road` if it has one.
pub fn hours(metres: f64, terrain: &str, road: Option<RoadKind>) -> f64 {
    let across_country = match terrain {
        "sea" | "lake" => return metres / 1e3 / SAILING,
        "plains" | "farmland" => 4.0,
        "clearing" | "scrub" | "salt flat" => 3.4,
        "hills" | "desert" | "tundra" => 2.8,
        "forest" | "moor" => 2.4,
        "wooded hills" => 2.0,
        _ => 1.2,
    };
    // The share of the loss that a road makes good.
    let paving = match road {
        Some(RoadKind::Highway) => 0.75,
        Some(RoadKind::Road) => 0.6,
        Some(RoadKind::Track) => 0.3,
        Some(RoadKind::SeaLane) | None => 0.0,
    };
    metres / 1e3 / (across_country + paving * (MARCHING - across_country))
}
