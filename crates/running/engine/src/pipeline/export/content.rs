//! The layers that go into an export.

use hexterra_formats::sheet;
use hexterra_formats::table::USUAL_LAYERS;
use hexterra_grid::GridSpec;
use hexterra_render::companions;
use hexterra_stage::{Form, Look};
use hexterra_vectors::Theme;

use super::{FRAMES, Product};
use crate::pipeline::{LayerId, Step, final_layers, find_layer, find_step, latest};
use crate::{Mistake, did_you_mean};

#[derive(Clone, Debug)]
pub struct Content {
    /// The step that made the first layer, or that is filmed.
    pub step: usize,
    /// The layer asked for, and then those shown beside it.
    pub layers: Vec<LayerId>,
    /// Of a vector file.
    pub theme: Theme,
}

/// `asked` is the export's `layer`, in lower case.
pub fn choose(steps: &[Step], asked: Option<&str>, product: Product) -> Result<Content, Mistake> {
    let mut theme = Theme::Hexes;
    let layers = match product {
        _ if product.is_time_lapse() => {
            return Ok(Content {
                step: filmed_step(steps, asked.unwrap_or(FRAMES))?,
                layers: vec![],
                theme,
            });
        }
        Product::World if asked.is_some() => {
            return Err(Mistake::new("a saved world has every layer", "leave `layer` out"));
        }
        Product::Sheet | Product::SheetKey => sheet_layers(steps)?,
        Product::World => final_layers(steps),
        _ if product.is_vector() => {
            let (name, names) = (asked.unwrap_or("hexes"), Theme::ALL.map(|theme| theme.1));
            let unknown = || {
                Mistake::new(
                    format!("there are no vectors called `{name}`"),
                    did_you_mean(name, names),
                )
            };
            let (found, _, needs) =
                Theme::ALL.into_iter().find(|theme| theme.1 == name).ok_or_else(unknown)?;
            theme = found;
            let per_cell = |id: &LayerId| steps[id.step].outputs[id.output].form != Form::Record;
            let lacking = |need: &str| {
                Mistake::new(
                    format!("`{name}` needs the layer `{need}`"),
                    "add the step that makes it; see `hexterra stages`",
                )
            };
            match theme {
                Theme::Hexes => final_layers(steps).into_iter().filter(per_cell).collect(),
                _ => needs
                    .iter()
                    .map(|need| latest(steps, need).ok_or_else(|| lacking(need)))
                    .collect::<Result<_, _>>()?,
            }
        }
        _ => shown_layers(steps, asked, product)?,
    };
    Ok(Content { step: layers.first().map_or(steps.len() - 1, |layer| layer.step), layers, theme })
}

fn sheet_layers(steps: &[Step]) -> Result<Vec<LayerId>, Mistake> {
    let grid = steps[steps.len() - 1].output.grid;
    if !matches!(grid, GridSpec::Flat { .. }) || grid.cells() > sheet::MAX_CELLS {
        let problem = format!("a hex map needs a flat grid of at most {} hexes", sheet::MAX_CELLS);
        return Err(Mistake::new(problem, "add a `region` step, as the `hexcrawl` pipeline does"));
    }
    let lacking = || {
        Mistake::new(
            "a hex map needs `terrain` on its own grid",
            "end with `climate` and `biomes` steps",
        )
    };
    let needed = sheet::NEEDED_LAYERS.iter().map(|name| latest(steps, name).ok_or_else(lacking));
    needed
        .chain(sheet::OTHER_LAYERS.iter().filter_map(|name| latest(steps, name)).map(Ok))
        .collect()
}

fn filmed_step(steps: &[Step], layer: &str) -> Result<usize, Mistake> {
    let found = match layer.split_once('.') {
        Some((name, _)) => Some(find_step(steps, name)?).filter(|&step| steps[step].stage.iterates),
        None => steps.iter().rposition(|step| step.stage.iterates),
    };
    found.ok_or_else(|| {
        let filmable = steps.iter().filter(|step| step.stage.iterates);
        let remedy =
            match filmable.map(|step| format!("{}.{FRAMES}", step.name)).collect::<Vec<_>>() {
                names if names.is_empty() => "add an erosion step".into(),
                names => format!("choose from {}", names.join(", ")),
            };
        Mistake::new(format!("`{layer}`: only a step that iterates has frames"), remedy)
    })
}

fn shown_layers(
    steps: &[Step],
    asked: Option<&str>,
    product: Product,
) -> Result<Vec<LayerId>, Mistake> {
    let any_column = || USUAL_LAYERS.iter().find_map(|name| latest(steps, name));
    let main = match (asked, product, any_column()) {
        (None, Product::Table, Some(column)) => column,
        _ => find_layer(steps, asked.unwrap_or("elevation"))?,
    };
    let info = steps[main.step].outputs[main.output];
    if info.form == Form::Record && product != Product::Picture {
        return Err(Mistake::new(
            format!("`{}` has no value for each cell", info.name),
            "draw it, as a .png",
        ));
    }
    if info.form != Form::Reals && (product.is_heightmap() || product.is_mesh()) {
        return Err(Mistake::new(format!("`{}` holds no heights", info.name), "use `elevation`"));
    }
    // `STEP.NAME` shows the world as it was after that step.
    let world =
        if asked.is_some_and(|name| name.contains('.')) { &steps[..=main.step] } else { steps };
    let beside = match product {
        Product::Table => &USUAL_LAYERS,
        Product::Picture => companions(&info),
        _ => &[],
    };
    // Rivers that were routed before the heights last changed would not lie in their valleys.
    let current = |id: &LayerId| {
        product == Product::Table || info.look != Look::Relief || id.step >= main.step
    };
    let others =
        beside.iter().filter(|name| **name != info.name).filter_map(|name| latest(world, name));
    Ok([main].into_iter().chain(others.filter(current)).collect())
}
