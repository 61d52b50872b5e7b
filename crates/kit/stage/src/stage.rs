//! The `Stage` trait, and the form in which the engine holds one.

use hexterra_grid::GridSpec;

use crate::{
    Context, Inputs, Mistake, Outputs, Parameter, Parameters, Ports, Provenance, Result, Settings,
};

/// A pure function from parameters and layers to layers. All that it reads is in its cache key.
pub trait Stage {
    /// Its name in pipelines.
    const NAME: &str;
    /// What it does, for users. The first sentence stands alone in lists.
    const ABOUT: &str;
    /// Whether it draws on [`Context::seed`].
    const SEEDED: bool = false;
    /// Whether it calls [`Context::iteration`], so that a time-lapse can record it.
    const ITERATES: bool = false;
    /// The memory that it needs beside its inputs, outputs included.
    const BYTES_PER_CELL: u32;
    /// For a parameter whose default names a layer: another layer, to use until a step has made that.
    const STAND_INS: &[(&str, &str)] = &[];

    /// Declared with [`parameters!`](crate::parameters).
    type Params: Parameters;

    /// What it reads and writes.
    fn ports(params: &Self::Params) -> Ports;

    /// Refuses, before any work, parameters that suit neither each other nor the grid.
    fn check(_params: &Self::Params, _grid: &GridSpec) -> Result<(), Mistake> {
        Ok(())
    }

    /// The parameters that would change nothing. `has` tells which of its inputs an earlier step makes.
    fn idle(_params: &Self::Params, _has: &dyn Fn(&str) -> bool) -> Vec<Idle> {
        Vec::new()
    }

    /// What it has had to assume, for the user to hear before it runs.
    fn remarks(_params: &Self::Params) -> Vec<String> {
        Vec::new()
    }

    /// The grid that suits its file, for a pipeline that starts with it and chooses no shape.
    fn implied_grid(_params: &Self::Params) -> Option<GridSpec> {
        None
    }

    /// The grid of its outputs, where that is not the grid of its inputs.
    fn output_grid(_params: &Self::Params, grid: &GridSpec) -> GridSpec {
        *grid
    }

    /// What made the world that it reads back, if that is all that it does.
    fn provenance(_params: &Self::Params) -> Option<Provenance> {
        None
    }

    /// Gives the same bytes for the same arguments, on any machine and any number of threads.
    fn run(params: &Self::Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs>;
}

/// Some parameters that do nothing, so that the user who gives one can be told.
#[derive(Clone, Copy, Debug)]
pub struct Idle {
    /// Their names.
    pub keys: &'static [&'static str],
    /// What follows the words "does nothing", such as "on a globe".
    pub why: &'static str,
}

impl Idle {
    /// Those of `cases` that hold. Each is whether it does, the keys, and why.
    pub fn among(cases: &[(bool, &'static [&'static str], &'static str)]) -> Vec<Self> {
        cases.iter().filter(|case| case.0).map(|&(_, keys, why)| Self { keys, why }).collect()
    }
}

type Has<'a> = &'a dyn Fn(&str) -> bool;

/// A [`Stage`] without its type. The functions take settings that were read by `parameters`.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "see `Stage`")]
pub struct Definition {
    pub name: &'static str,
    pub about: &'static str,
    /// A hash of all the code that can affect its results.
    pub fingerprint: &'static str,
    pub seeded: bool,
    pub iterates: bool,
    pub bytes_per_cell: u32,
    pub stand_ins: &'static [(&'static str, &'static str)],
    pub parameters: &'static [Parameter],
    pub ports: fn(&Settings) -> Ports,
    pub check: fn(&Settings, &GridSpec) -> Result<(), Mistake>,
    pub idle: fn(&Settings, Has<'_>) -> Vec<Idle>,
    pub remarks: fn(&Settings) -> Vec<String>,
    pub implied_grid: fn(&Settings) -> Option<GridSpec>,
    pub output_grid: fn(&Settings, &GridSpec) -> GridSpec,
    pub provenance: fn(&Settings) -> Option<Provenance>,
    pub run: fn(&Settings, &Inputs, &Context<'_>) -> Result<Outputs>,
}

impl Definition {
    /// What it reads and writes with its default parameters.
    pub fn usual_ports(&self) -> Ports {
        (self.ports)(&Settings::usual(self.parameters, &[]))
    }

    /// Describes `S`.
    pub const fn of<S: Stage>(fingerprint: &'static str) -> Self {
        fn typed<S: Stage>(settings: &Settings) -> S::Params {
            S::Params::from_settings(settings).expect("settings follow the declaration")
        }
        Self {
            name: S::NAME,
            about: S::ABOUT,
            fingerprint,
            seeded: S::SEEDED,
            iterates: S::ITERATES,
            bytes_per_cell: S::BYTES_PER_CELL,
            stand_ins: S::STAND_INS,
            parameters: S::Params::DECLARED,
            ports: |settings| S::ports(&typed::<S>(settings)),
            check: |settings, grid| S::check(&typed::<S>(settings), grid),
            idle: |settings, has| S::idle(&typed::<S>(settings), has),
            remarks: |settings| S::remarks(&typed::<S>(settings)),
            implied_grid: |settings| S::implied_grid(&typed::<S>(settings)),
            output_grid: |settings, grid| S::output_grid(&typed::<S>(settings), grid),
            provenance: |settings| S::provenance(&typed::<S>(settings)),
            run: |settings, inputs, cx| S::run(&typed::<S>(settings), inputs, cx),
        }
    }
}
