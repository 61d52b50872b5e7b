//! Names features, places and realms in invented languages.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! A name is drawn from the hex that its bearer stands on, so a change elsewhere leaves it alone.

mod cultures;
mod register;

use hexterra_geo::{PLACEMENT, Placement};
use hexterra_geography::{
    CULTURE, FEATURES, FeatureKind, Going, Languages, NAMING, Naming, PLACES, PlaceKind,
    REALM_KIND, REALMS, Renaming, Subject,
};
use hexterra_grid::GridSpec;
use hexterra_languages::{FEWEST_WORDS, Theme, fingerprint};
use hexterra_stage::{
    Context, Field, Inputs, Mistake, Outputs, Points, Port, Ports, Result, SavedGrid, Stage, Table,
    Text, Words, did_you_mean, parameters,
};
use hexterra_terrain::ELEVATION;

parameters! {
    /// A language of your own.
    pub struct Culture {
        /// Any place where it is spoken: longitude and latitude in degrees, or x and y on a flat map.
        at: Points;
        /// Names like these are made. Twenty or more give the best.
        words: Words;
    }
}

parameters! {
    /// One change of name.
    pub struct Rename {
        /// The whole name that it was given, in any letter case.
        from: Text;
        /// The whole name that it is to have.
        to: Text;
        /// Its kind, such as `river`, `town` or `realm`, if others share its name.
        kind: Option<Text>;
    }
}

parameters! {
    /// See [`Names`].
    pub struct Params {
        /// Word lists that replace the languages of some places.
        cultures: Vec<Culture>;
        /// Names of your own, in order.
        renames: Vec<Rename>;
    }
}

static TABLES: [&Port<Table>; 3] = [&FEATURES, &PLACES, &REALMS];

/// The `names` stage.
pub struct Names;

impl Stage for Names {
    const NAME: &str = "names";
    const ABOUT: &str = "Names the features, places and realms, in invented languages that spread over the land. \
        Neighbouring languages are related, and they stop at seas and ranges.";
    const SEEDED: bool = true;
    const BYTES_PER_CELL: u32 = 40;
    type Params = Params;

    fn ports(_: &Params) -> Ports {
        let tables = TABLES.map(Port::optional);
        let named = TABLES.map(|table| table.following(table));
        Ports {
            reads: [ELEVATION.required(), PLACEMENT.optional(), NAMING.optional()]
                .into_iter()
                .chain(tables)
                .collect(),
            writes: named.into_iter().chain([CULTURE.output(), NAMING.output()]).collect(),
        }
    }

    fn check(params: &Params, _: &GridSpec) -> Result<(), Mistake> {
        for (index, culture) in params.cultures.iter().enumerate() {
            if culture.words.0.len() < FEWEST_WORDS {
                let remedy = format!("give at least {FEWEST_WORDS}, with commas between");
                return Err(Mistake::new("these are too few words for a language", remedy)
                    .in_item("cultures", index));
            }
        }
        let features = FeatureKind::ALL.iter().map(|kind| kind.word());
        let places = PlaceKind::ALL.iter().map(|kind| kind.word());
        let kinds = Vec::from_iter(features.chain(places).chain([REALM_KIND]));
        for (index, rename) in params.renames.iter().enumerate() {
            if let Some(Text(kind)) = &rename.kind
                && !kinds.contains(&&*kind.to_lowercase())
            {
                let problem = format!("nothing is of the kind `{kind}`");
                return Err(
                    Mistake::new(problem, did_you_mean(kind, &kinds)).in_item("renames", index)
                );
            }
        }
        Ok(())
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let grid = cx.grid;
        let fresh = Naming {
            grid: SavedGrid::of(grid.spec()),
            key: cx.seed.key("names") as u32,
            word_lists: Vec::new(),
            renames: Vec::new(),
        };
        // A world that is named already keeps its languages.
        let mut naming = inputs.optional(&NAMING)?.cloned().unwrap_or(fresh);
        let untaught = Languages::new(grid, &naming);
        let cultures = cultures::spread(&Going::new(grid, inputs.get(&ELEVATION)?), &untaught);
        let spoken = |cell: usize| untaught.spoken(cultures[cell], grid.position(cell));
        let usual = Placement::usual(grid.surface());
        let placement = inputs.optional(&PLACEMENT)?.unwrap_or(&usual);
        for (index, culture) in params.cultures.iter().enumerate() {
            let point = placement.point_given(grid.surface(), &culture.at);
            let point = point.map_err(|mistake| mistake.in_item("cultures", index))?;
            let number = spoken(grid.locate(point).nearest());
            naming.word_lists.push((number as u32, culture.words.0.clone()));
        }
        let languages = Languages::new(grid, &naming);

        let mut tables = Vec::new();
        for port in TABLES {
            tables.extend(inputs.optional(port)?.map(|table| (port, table.clone())));
        }
        let mut subjects =
            Vec::from_iter(tables.iter().flat_map(|(_, table)| Subject::all_of(table, grid)));
        let say = |cell: usize, theme: Theme, luck: u64| languages.word(spoken(cell), theme, luck);
        let taught = fingerprint(&format!("{:?}", naming.word_lists));
        let language = |cell: usize| (naming.key, taught, spoken(cell));
        register::name(&mut subjects, language, say, naming.key.into(), cx);
        let mut outputs = Outputs::default();
        for Rename { from, to, kind } in &params.renames {
            let kind = kind.as_ref().map(|kind| kind.0.to_lowercase());
            let renaming = Renaming { from: from.0.to_lowercase(), to: to.0.clone(), kind };
            outputs.notes.extend(register::rename(&mut subjects, &renaming, &from.0));
            naming.renames.push(renaming);
        }

        let mut names =
            subjects.into_iter().map(|subject| subject.name.map_or(Field::Empty, Field::Text));
        for (port, mut table) in tables {
            let column = table.column("name");
            for (row, name) in table.rows.iter_mut().zip(&mut names) {
                if let Some(column) = column {
                    row.fields[column] = name;
                }
            }
            outputs = outputs.and(port, table);
        }
        Ok(outputs.and(&CULTURE, cultures).and(&NAMING, naming))
    }
}
