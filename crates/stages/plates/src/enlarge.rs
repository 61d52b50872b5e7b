//! Carries plates from the atlas to the world's own grid, without the atlas's hexagons.

use hexterra_grid::Grid;
use hexterra_kernels::shape::bump;

/// How far a cell of the atlas has a vote, in its spacings. Every corner of a triangle does.
const VOTING_REACH: f32 = 1.7;

/// Each cell of `grid` goes to the plate that has most of the atlas round it.
pub fn plates(atlas: &Grid, charted: &[u32], grid: &Grid) -> Vec<u32> {
    let reach = VOTING_REACH * atlas.spacing() as f32;
    atlas.carry_to(grid, |cell, triangle| {
        let plates = triangle.cells.map(|corner| charted[corner]);
        if plates == [plates[0]; 3] {
            return plates[0];
        }
        let nearest = triangle.nearest();
        let point = grid.position(cell);
        let vote = |voter: usize| bump(0.0, reach, atlas.position(voter).distance(point) as f32);
        let votes = |plate: u32| {
            let voters = atlas.neighbours(nearest).chain([nearest]);
            voters.filter(|&voter| charted[voter] == plate).map(vote).sum::<f32>()
        };
        let parties = plates.map(|plate| (votes(plate), plate));
        parties.into_iter().fold(parties[0], |a, b| if b.0 > a.0 { b } else { a }).1
    })
}
