//! Basins and stream orders, from the tree of receivers. The sea has neither.

use hexterra_flow::Network;
use hexterra_grid::{Grid, NONE};

pub fn basins(grid: &Grid, network: &Network, heights: &[f32]) -> Vec<u32> {
    let mut mouths = grid.map(|cell| if heights[cell] > 0.0 { cell as u32 } else { NONE });
    for (cell, receiver) in network.links().rev().filter(|link| heights[link.1] > 0.0) {
        mouths[cell] = mouths[receiver];
    }
    mouths
}

pub fn orders(grid: &Grid, network: &Network, heights: &[f32]) -> Vec<u32> {
    // The two highest orders that flow into each cell.
    let mut highest = vec![[0_u8; 2]; grid.cells()];
    let order = |[first, second]: [u8; 2]| first + u8::from(first == second);
    for (cell, receiver) in network.links() {
        let arriving = order(highest[cell]);
        let [first, second] = highest[receiver];
        highest[receiver] = [first.max(arriving), second.max(first.min(arriving))];
    }
    grid.map(|cell| if heights[cell] > 0.0 { order(highest[cell]).into() } else { NONE })
}

#[cfg(test)]
mod tests {
    use hexterra_flow::Outlets;
    use hexterra_grid::GridSpec;

    use super::*;

    #[test]
    fn order_rises_only_where_equals_meet() {
        // 0 and 1 meet at 3, which 4 joins at 7; 2 runs to 5; 6 and 8 are sea.
        let grid = Grid::new(GridSpec::flat(3, 3, 1.0));
        let outlets = Outlets { open_edges: false, ..Outlets::SEA_AND_EDGES };
        let network = Network::of(&grid, vec![3, 3, 5, 7, 7, 8, NONE, 6, NONE], &outlets);
        let heights = [1., 1., 1., 1., 1., 1., 0., 1., 0.];
        assert_eq!(orders(&grid, &network, &heights), [1, 1, 1, 2, 1, 1, NONE, 2, NONE]);
        assert_eq!(basins(&grid, &network, &heights), [7, 7, 5, 7, 7, 5, NONE, 7, NONE]);
    }
}
