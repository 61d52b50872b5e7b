//! One month of a layer of the weather, or all twelve.

use hexterra_climate_model::{CLIMATE, MONTH_NAMES, MONTHS, Seasonal};
use hexterra_grid::Grid;
use hexterra_pipeline::{Step, Steps};
use hexterra_render::has_months;
use hexterra_stage::{Data, Layers, Mistake};

use crate::request::Request;
use crate::selection::Selection;
use crate::window::Extent;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Month {
    /// Counted from 0.
    One(usize),
    /// As the bands of a GeoTIFF.
    All,
}

impl Month {
    /// What `request` says, if anything.
    pub fn of(request: &Request) -> Result<Option<Self>, Mistake> {
        let Some(node) = request.table.get("month") else { return Ok(None) };
        let text = node.text()?.trim().to_lowercase();
        let is_named = |name: &&str| text.len() >= 3 && name.to_lowercase().starts_with(&text);
        match (text.parse::<usize>(), MONTH_NAMES.iter().position(is_named)) {
            (Ok(number @ 1..=MONTHS), _) => Ok(Some(Self::One(number - 1))),
            (_, Some(month)) => Ok(Some(Self::One(month))),
            _ if text == "all" => Ok(Some(Self::All)),
            _ => Err(node
                .mistake(format!("`{text}` is no month"), "use 1 to 12, a month's name, or all")),
        }
    }

    /// Refuses what has no months, and adds to `selection` the climate that gives them.
    pub fn prepare(
        self,
        (format, extent): (&str, Extent),
        selection: &mut Selection,
        steps: &[Step],
    ) -> Result<(), Mistake> {
        let is_raster = matches!(extent, Extent::Strips | Extent::Values | Extent::Picture);
        let Some(info) = selection.info(steps).filter(|_| is_raster) else {
            return Err(Mistake::new(format!("a {format} has no months"), "use a .tif or a .png"));
        };
        if !has_months(info) {
            let remedy =
                "choose temperature or precipitation, or climate or pressure for a picture";
            return Err(Mistake::new(format!("`{}` has no months", info.name), remedy));
        }
        if self == Self::All && extent != Extent::Strips {
            return Err(Mistake::new(
                "only a GeoTIFF of values holds all twelve months",
                "use a .tif, or choose one month",
            ));
        }
        if Seasonal::named(&info.name).is_some() {
            let lacking =
                || Mistake::new("months need the layer `climate`", "add a `climate` step");
            let climate = steps[..=selection.step].latest(CLIMATE.name()).ok_or_else(lacking)?;
            selection
                .layers
                .extend(Some(climate).filter(|climate| !selection.layers.contains(climate)));
        }
        Ok(())
    }

    pub fn one(self) -> Option<usize> {
        if let Self::One(month) = self { Some(month) } else { None }
    }
}

/// `layers`, with the first as it is in `month`, if it has a value for each cell.
pub fn narrowed(grid: &Grid, mut layers: Layers, month: usize) -> Layers {
    let seasonal = Seasonal::named(&layers.0[0].info.name);
    if let (Some(seasonal), Some(yearly), Some(climate)) =
        (seasonal, layers.0[0].holding::<Vec<f32>>(), CLIMATE.among(&layers))
    {
        layers.0[0].value = seasonal.in_month(grid, yearly, climate, month).into_value();
    }
    layers
}
