//! Names features, places and realms in invented languages.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! A name is drawn from the hex that its bearer stands on, so a change elsewhere leaves it alone.

mod cultures;
mod decency;
mod imitation;
mod language;
mod register;
mod subjects;
mod tongues;

use hexterra_geo::{PLACEMENT, Placement};
use hexterra_geography::{CULTURE, FEATURES, FeatureKind, Going, PLACES, PlaceKind, REALMS};
use hexterra_grid::GridSpec;
use hexterra_stage::{
    Context, Field, Inputs, Mistake, Outputs, Points, Port, Ports, Result, Stage, Table, Text,
    Words, did_you_mean, parameters,
};
use hexterra_terrain::ELEVATION;

use crate::cultures::Cultures;
use crate::imitation::{FEWEST_WORDS, Imitation};
use crate::subjects::Subject;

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
            reads: [ELEVATION.required(), PLACEMENT.optional()].into_iter().chain(tables).collect(),
            writes: named.into_iter().chain([CULTURE.output()]).collect(),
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
        let kinds = Vec::from_iter(features.chain(places).chain([subjects::REALM]));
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
        let mut cultures = Cultures::new(&Going::new(grid, inputs.get(&ELEVATION)?), cx.seed);
        let usual = Placement::usual(grid.surface());
        let placement = inputs.optional(&PLACEMENT)?.unwrap_or(&usual);
        for (index, culture) in params.cultures.iter().enumerate() {
            let point = placement.point_given(grid.surface(), &culture.at);
            let point = point.map_err(|mistake| mistake.in_item("cultures", index))?;
            cultures.teach(grid.locate(point).nearest(), Imitation::new(&culture.words.0));
        }

        let mut tables = Vec::new();
        for port in TABLES {
            tables.extend(inputs.optional(port)?.map(|table| (port, table.clone())));
        }
        let mut subjects =
            Vec::from_iter(tables.iter().flat_map(|(_, table)| Subject::all_of(table, grid)));
        register::name(&mut subjects, &cultures, cx.seed.key("names"));
        let notes = params.renames.iter().filter_map(|rename| {
            let kind = rename.kind.as_ref().map(|kind| &*kind.0);
            register::rename(&mut subjects, kind, &rename.from.0, &rename.to.0)
        });
        let mut outputs = Outputs { notes: notes.collect(), ..Outputs::default() };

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
        Ok(outputs.and(&CULTURE, cultures.on_land))
    }
}
