//! The `hexterra` command: arguments, progress, messages and exit codes.

mod arguments;
mod cache;
mod diff;
mod files;
mod init;
mod run;
mod serve;
mod size;
mod stages;
mod stats;
mod status;
mod summary;
mod sweep;
mod sweep_options;
mod terminal;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use hexterra::internal::CATALOGUE;
use hexterra_stage::{Error, Result};

use crate::arguments::{Arguments, Command};
use crate::terminal::Terminal;

/// Layers come and go by the megabyte. The system's allocator hands each back, and pays for its pages anew.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let terminal = Terminal::start(arguments.verbose, arguments.quiet);
    let result = execute(arguments.command, &terminal).and_then(|text| terminal.print(&text));
    let Err(error) = result else { return ExitCode::SUCCESS };
    terminal.error(&error);
    ExitCode::from(match error {
        Error::Mistake(_) => status::MISTAKE,
        Error::Failure(_) => status::FAILURE,
        Error::Cancelled => status::INTERRUPTED,
    })
}

/// Returns what goes to standard output.
fn execute(command: Command, terminal: &Terminal) -> Result<String> {
    if let Some(world) = command.world() {
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(world.threads.unwrap_or(0).into());
        threads
            .build_global()
            .map_err(|error| Error::Failure(format!("cannot start the threads: {error}")))?;
        tracing::info!(threads = rayon::current_num_threads(), vectors = ?hexterra_grid::simd_level(), "starting");
    }
    match command {
        Command::Serve(arguments) => serve::serve(&arguments, terminal),
        Command::Watch(arguments) => watch::watch(&arguments, terminal),
        Command::Sweep(arguments) => sweep::sweep(&arguments, terminal),
        Command::Diff(arguments) => diff::diff(&arguments, terminal),
        Command::Schema => Ok(format!(
            "{:#}\n",
            hexterra_pipeline::schema(&CATALOGUE, hexterra_export::export_schema())
        )),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "hexterra", &mut script);
            Ok(String::from_utf8_lossy(&script).into())
        }
        Command::Run(arguments) => run::run(&arguments, terminal),
        Command::Export(arguments) => run::export(&arguments, terminal),
        Command::Plan(arguments) => run::plan(&arguments, terminal),
        Command::Stats(arguments) => stats::stats(&arguments, terminal),
        Command::Init(arguments) => init::init(&arguments).map(|text| terminal.unless_quiet(text)),
        Command::Stages { name } => stages::describe(name.as_deref()),
        Command::Cache { place, action } => cache::tend(&place, &action, terminal),
    }
}
