//! The layers that go into an export. Each function takes the request's `layer`, in lower case.

use hexterra_closeup::{Fine, Landscape, follows_ground};
use hexterra_formats::table::USUAL_LAYERS;
use hexterra_grid::GridSpec;
use hexterra_pipeline::{LayerId, Step, Steps};
use hexterra_render::{companions, has_picture};
use hexterra_sheet::{KEYED_LAYERS, MAX_CELLS, NEEDED_LAYERS, OTHER_LAYERS};
use hexterra_stage::{Form, LayerInfo, Look, Mistake, did_you_mean};
use hexterra_vectors::{GAZETTEER, RUSTIC_THEMES, THEMES, Theme};

use crate::request::{ATLAS, FRAMES, SHEET};

type Selected = Result<Selection, Mistake>;

#[derive(Clone, Debug)]
pub struct Selection {
    /// The step that made the first layer, or that is filmed.
    pub step: usize,
    /// The layer asked for, and then those that go with it.
    pub layers: Vec<LayerId>,
    /// What is traced from them.
    pub theme: Option<&'static Theme>,
    /// Whether it shows the ground between the hexes.
    pub is_close: bool,
    /// If so, how its layer is worked out for each pixel.
    pub fine: Option<&'static Fine>,
}

impl Selection {
    fn of(steps: &[Step], layers: impl IntoIterator<Item = LayerId>) -> Self {
        let layers = Vec::from_iter(layers);
        Self {
            step: layers.first().map_or(steps.len() - 1, |layer| layer.step),
            layers,
            theme: None,
            is_close: false,
            fine: None,
        }
    }

    /// The meaning of the layer or mask asked for. A time-lapse has none.
    pub fn info<'a>(&self, steps: &'a [Step]) -> Option<&'a LayerInfo> {
        let mask = self.fine.and_then(|fine| Some(&fine.mask.as_ref()?.0));
        mask.or(self.layers.first().map(|&layer| steps.info(layer)))
    }

    /// The same with the ground between the hexes, or with the `mask` of it.
    pub fn closely(
        mut self,
        steps: &[Step],
        asked: Option<&str>,
        mask: Option<&'static Fine>,
    ) -> Selected {
        let main = self.layers[0];
        let info = steps.info(main);
        let is_named = asked == Some(ATLAS) || info.form == Form::Table;
        if self.theme.map_or(!info.form.has_cells(), |theme| theme.trace_closely.is_none()) {
            let name = self.theme.map_or(&*info.name, |theme| theme.name);
            let remedy = "leave `at` and `detail` out, or choose a layer of cells, or rivers, lakes, coast, features, places or roads";
            return Err(Mistake::new(format!("`{name}` has no close-up"), remedy));
        }
        self.is_close = true;
        self.fine = mask.or(Fine::named(&info.name).filter(|_| follows_ground(&info.name)));
        let needs = self.fine.map_or(&[][..], |fine| fine.needs);
        let rustic = Landscape::countryside_layers().filter(|_| is_named);
        let names = Vec::from_iter(
            Landscape::ground_layers()
                .chain(rustic)
                .chain(needs.iter().copied())
                .chain(["placement"]),
        );
        if !is_named {
            self.layers.truncate(1);
        }
        let more = Vec::from_iter(
            beside(steps, asked, main, &names).filter(|id| !self.layers.contains(id)),
        );
        self.layers.extend(more);
        let has = |name: &str| self.layers.iter().any(|&layer| steps.info(layer).name == name);
        let mut wanted = ["elevation"].iter().chain(if mask.is_some() { needs } else { &[] });
        match wanted.find(|name| !has(name)) {
            Some(name) => {
                let remedy = "add the step that makes it; see `hexterra stages`";
                Err(Mistake::new(format!("this close-up needs the layer `{name}`"), remedy))
            }
            None => Ok(self),
        }
    }
}

pub fn everything(steps: &[Step], asked: Option<&str>) -> Selected {
    match asked {
        None => Ok(Selection::of(steps, steps.final_layers())),
        Some(_) => Err(Mistake::new("a saved world has every layer", "leave `layer` out")),
    }
}

/// One layer with a value for each cell.
pub fn cells(steps: &[Step], asked: Option<&str>) -> Selected {
    let layer = steps.layer(asked.unwrap_or("elevation"))?;
    let info = steps.info(layer);
    let remedy = match info.form {
        Form::Reals | Form::Labels => return Ok(Selection::of(steps, [layer])),
        Form::Table => "use a .geojson, .fgb, .csv or .png",
        Form::Record if has_picture(info) => "draw it, as a .png",
        Form::Record => "a .hexworld keeps it",
    };
    Err(Mistake::new(format!("`{}` has no value for each cell", info.name), remedy))
}

pub fn heights(steps: &[Step], asked: Option<&str>) -> Selected {
    let selection = cells(steps, asked)?;
    match steps.info(selection.layers[0]) {
        info if info.form == Form::Reals => Ok(selection),
        info => Err(Mistake::new(format!("`{}` holds no heights", info.name), "use `elevation`")),
    }
}

pub fn picture(steps: &[Step], asked: Option<&str>) -> Selected {
    let main = steps.layer(asked.unwrap_or("elevation"))?;
    let info = steps.info(main);
    if !has_picture(info) {
        return Err(Mistake::new(
            format!("`{}` has no picture", info.name),
            "a .hexworld keeps it",
        ));
    }
    // Rivers that were routed before the heights last changed would not lie in their valleys.
    let is_current = |id: &LayerId| info.look != Look::Relief || id.step >= main.step;
    let others = beside(steps, asked, main, companions(info)).filter(is_current);
    Ok(Selection::of(steps, [main].into_iter().chain(others)))
}

pub fn printed_sheet(steps: &[Step], asked: Option<&str>) -> Selected {
    let other = || {
        Mistake::new(
            "only the atlas map and a hex map are written as a PDF",
            "use --layer atlas or --layer sheet",
        )
    };
    match asked {
        Some(SHEET) => sheet(steps, asked),
        Some(_) => Err(other()),
        None => sheet(steps, asked).map_err(|_| other()),
    }
}

pub fn gazetteer(steps: &[Step], asked: Option<&str>) -> Selected {
    match asked {
        None | Some(GAZETTEER) => shapes(steps, Some(GAZETTEER)),
        Some(_) => {
            Err(Mistake::new("only the gazetteer is written as Markdown", "leave `layer` out"))
        }
    }
}

pub fn atlas(steps: &[Step], _: Option<&str>) -> Selected {
    let main = heights(steps, None)?.layers[0];
    Ok(Selection::of(
        steps,
        [main].into_iter().chain(beside(steps, None, main, &hexterra_atlas::LAYERS)),
    ))
}

pub fn hex_table(steps: &[Step], asked: Option<&str>) -> Selected {
    let usual = USUAL_LAYERS.into_iter().find(|name| steps.latest(name).is_some());
    let main = cells(steps, asked.or(usual))?.layers[0];
    Ok(Selection::of(steps, [main].into_iter().chain(beside(steps, asked, main, &USUAL_LAYERS))))
}

/// A table, or what a theme is traced from.
pub fn shapes(steps: &[Step], asked: Option<&str>) -> Selected {
    let name = asked.unwrap_or(THEMES[0].name);
    let is_table = |id: &LayerId| steps.info(*id).form == Form::Table;
    if let Some(table) = steps.layer(name).ok().filter(is_table) {
        let theme = RUSTIC_THEMES.iter().find(|theme| theme.name == steps.info(table).name);
        return Ok(Selection { theme, ..Selection::of(steps, [table]) });
    }
    let theme = THEMES.iter().find(|theme| theme.name == name).ok_or_else(|| {
        let tables = steps.layers().filter(|(id, _)| is_table(id)).map(|(_, info)| &*info.name);
        let names = THEMES.iter().map(|theme| theme.name).chain(tables);
        Mistake::new(format!("there are no vectors called `{name}`"), did_you_mean(name, names))
    })?;
    let needed = |need: &&str| {
        let remedy = "add the step that makes it; see `hexterra stages`";
        let lacking = || Mistake::new(format!("`{name}` needs the layer `{need}`"), remedy);
        steps.latest(need).ok_or_else(lacking)
    };
    let layers: Vec<LayerId> = match theme.needs {
        [] => {
            steps.final_layers().into_iter().filter(|&id| steps.info(id).form.has_cells()).collect()
        }
        needs => needs.iter().map(needed).collect::<Result<_, _>>()?,
    };
    let extras = theme.extras.iter().filter_map(|name| steps.latest(name));
    Ok(Selection { theme: Some(theme), ..Selection::of(steps, layers.into_iter().chain(extras)) })
}

pub fn sheet(steps: &[Step], _: Option<&str>) -> Selected {
    let grid = steps[steps.len() - 1].output_grid;
    if !matches!(grid, GridSpec::Flat { .. }) || grid.cells() > MAX_CELLS {
        let problem = format!("a hex map needs a flat grid of at most {MAX_CELLS} hexes");
        return Err(Mistake::new(problem, "add a `region` step, as the `hexcrawl` pipeline does"));
    }
    let needed: Option<Vec<_>> = NEEDED_LAYERS.iter().map(|name| steps.latest(name)).collect();
    let needed = needed.ok_or_else(|| {
        let remedy = "end with `climate` and `biomes` steps";
        Mistake::new("a hex map needs `terrain` on its own grid", remedy)
    })?;
    let others = KEYED_LAYERS.iter().chain(&OTHER_LAYERS).filter_map(|name| steps.latest(name));
    Ok(Selection::of(steps, needed.into_iter().chain(others)))
}

pub fn frames(steps: &[Step], asked: Option<&str>) -> Selected {
    let layer = asked.unwrap_or(FRAMES);
    let found = match layer.split_once('.') {
        Some((name, _)) => Some(steps.step(name)?).filter(|&step| steps[step].stage.iterates),
        None => steps.iter().rposition(|step| step.stage.iterates),
    };
    found.map(|step| Selection { step, ..Selection::of(steps, []) }).ok_or_else(|| {
        let filmable = steps.iter().filter(|step| step.stage.iterates);
        let remedy =
            match filmable.map(|step| format!("{}.{FRAMES}", step.name)).collect::<Vec<_>>() {
                names if names.is_empty() => "add an erosion step".into(),
                names => format!("choose from {}", names.join(", ")),
            };
        Mistake::new(format!("`{layer}`: only a step that iterates has frames"), remedy)
    })
}

/// Those of `names` that the world has beside `main`. `STEP.NAME` means the world as it was after that step.
fn beside<'a>(
    steps: &'a [Step],
    asked: Option<&str>,
    main: LayerId,
    names: &'a [&'static str],
) -> impl Iterator<Item = LayerId> + use<'a> {
    let world =
        if asked.is_some_and(|name| name.contains('.')) { &steps[..=main.step] } else { steps };
    let others = names.iter().filter(move |name| **name != steps.info(main).name);
    others.filter_map(|name| world.latest(name))
}
