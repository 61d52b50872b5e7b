//! Finds the summits of the land.

use hexterra_stage::{
    Column, Context, Geometry, Inputs, Length, Look, Outputs, Port, Ports, Result, Shape, Stage,
    Table, parameters,
};
use hexterra_terrain::ELEVATION;

static PEAKS: Port<Table> =
    Port::new("peaks", "", Look::Marks(0xc0392b), "The cells that top all their neighbours.");

parameters! {
    /// See [`Peaks`].
    pub struct Params {
        /// The least height of a peak.
        lowest: Length = "3000 m", "0 m" ..= "100 km";
    }
}

/// The `peaks` stage.
pub struct Peaks;

impl Stage for Peaks {
    const NAME: &str = "peaks";
    const ABOUT: &str = "Finds the summits of the land.";
    const BYTES_PER_CELL: u32 = 0;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        Ports { reads: vec![ELEVATION.required()], writes: vec![PEAKS.output()] }
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let grid = cx.grid;
        let heights = inputs.get(&ELEVATION)?;
        let is_peak = |cell: usize| {
            heights[cell] >= params.lowest.metres as f32
                && grid.neighbours(cell).all(|other| heights[other] < heights[cell])
        };
        let columns = [Column::whole("hex"), Column::real("height", "m")];
        let mut peaks = Table::new(Shape::Point, columns);
        for cell in grid.cells_where(is_peak) {
            let place = grid.surface().to_map(grid.position(cell));
            peaks.push(Geometry::Point(place), [(cell as u32).into(), heights[cell].into()]);
        }
        Ok(Outputs::of(&PEAKS, peaks))
    }
}
