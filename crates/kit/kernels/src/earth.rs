//! Earth's hypsometric curve, from ETOPO5 (NOAA, public domain) averaged to 15 arc-minutes, without
//! the ice sheets of Antarctica and Greenland.

use crate::rank::Target;

/// A share, the height in metres that so much of the land stays below, and the depth that so much
/// of the sea stays above.
const CURVE: [(f64, f64, f64); 33] = [
    (0.0, 0.0, 0.0),
    (0.01, 7.0, 8.0),
    (0.025, 22.0, 30.0),
    (0.05, 39.0, 79.0),
    (0.075, 61.0, 204.0),
    (0.1, 76.0, 530.0),
    (0.125, 91.0, 1155.0),
    (0.15, 105.0, 1735.0),
    (0.2, 137.0, 2575.0),
    (0.25, 170.0, 3016.0),
    (0.3, 213.0, 3330.0),
    (0.35, 254.0, 3561.0),
    (0.4, 297.0, 3758.0),
    (0.45, 341.0, 3956.0),
    (0.5, 394.0, 4089.0),
    (0.55, 453.0, 4254.0),
    (0.6, 517.0, 4421.0),
    (0.65, 598.0, 4550.0),
    (0.7, 709.0, 4683.0),
    (0.75, 851.0, 4860.0),
    (0.8, 1015.0, 5010.0),
    (0.85, 1213.0, 5165.0),
    (0.9, 1487.0, 5363.0),
    (0.925, 1737.0, 5469.0),
    (0.95, 2160.0, 5600.0),
    (0.965, 2701.0, 5681.0),
    (0.98, 3979.0, 5825.0),
    (0.99, 4821.0, 5968.0),
    (0.995, 5177.0, 6048.0),
    (0.998, 5429.0, 6443.0),
    (0.999, 5552.0, 6953.0),
    (0.9999, 5877.0, 8388.0),
    (1.0, 6260.0, 9466.0),
];

/// Earth's own land share and curve.
pub fn target() -> Target {
    Target {
        land: 0.29,
        heights: CURVE.iter().map(|&(share, height, _)| (share, height)).collect(),
        depths: CURVE.iter().map(|&(share, _, depth)| (share, depth)).collect(),
    }
}
