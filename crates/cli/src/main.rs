//! The `hexterra` command: arguments, progress, messages and exit codes.

mod arguments;
mod cache;
mod init;
mod run;
mod size;
mod stages;
mod stats;
mod summary;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use hexterra_engine::{Error, Result};

use crate::arguments::{Arguments, Command};
use crate::terminal::Terminal;

const FAILURE: u8 = 1;
const MISTAKE: u8 = 2;
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let terminal = Terminal::start(arguments.verbose, arguments.quiet);
    let result = execute(arguments.command, &terminal).and_then(|text| terminal.print(&text));
    let Err(error) = result else { return ExitCode::SUCCESS };
    terminal.error(&error);
    ExitCode::from(match error {
        Error::Mistake(_) => MISTAKE,
        Error::Failure(_) => FAILURE,
        Error::Cancelled => INTERRUPTED,
    })
}

/// Returns what goes to standard output.
fn execute(command: Command, terminal: &Terminal) -> Result<String> {
    match command {
        Command::Run(arguments) => run::run(&arguments, terminal),
        Command::Export(arguments) => run::export(&arguments, terminal),
        Command::Plan(arguments) => run::plan(&arguments, terminal),
        Command::Stats(arguments) => stats::stats(&arguments, terminal),
        Command::Init { file, from } => {
            init::init(&file, &from).map(|text| terminal.unless_quiet(text))
        }
        Command::Stages { name } => stages::describe(name.as_deref()),
        Command::Cache { place, action } => cache::tend(&place, &action, terminal),
    }
}
