//! The `watch` command.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Instant;

use hexterra::internal::CATALOGUE;
use hexterra_engine::{Observer, Run};
use hexterra_export::Export;
use hexterra_pipeline::{Draft, Loader, Source, Stamps, read_bytes};
use hexterra_stage::{Error, Mistake, Result};

use crate::terminal::{self, Terminal};
use crate::{arguments, cache, run, summary};

/// Shows a run on the terminal, and stops it once a file has changed.
struct UntilChanged {
    terminal: Terminal,
    changed: OnceLock<PathBuf>,
}

pub fn watch(arguments: &arguments::Watch, terminal: &Terminal) -> Result<String> {
    let source = &arguments.pipeline;
    if Source::of(source) == Source::File {
        read_bytes(source)?;
    }
    let cache = cache::chosen(&arguments.world)?;
    loop {
        let started = Instant::now();
        let mut loader = Loader::new(CATALOGUE);
        let draft = run::amended(&mut loader, source, &arguments.world);
        let mut stamps = loader.stamps;
        draft.iter().flat_map(Draft::named_files).for_each(|file| stamps.add(&file));
        if stamps.paths().next().is_none() {
            draft?;
            let name = source.display();
            let problem =
                format!("`{name}` is built in and reads no file, so there is nothing to watch");
            let remedy = "`hexterra init world.toml` writes a pipeline to edit and watch";
            return Err(Mistake::new(problem, remedy).into());
        }
        let observer = Arc::new(UntilChanged { terminal: *terminal, changed: OnceLock::new() });
        let looking = observer.clone();
        let lookout = thread::spawn(move || looking.look_out(&stamps));

        let report = draft.and_then(|draft| {
            let pipeline = draft.check()?;
            let exports = Export::all_of(&pipeline)?;
            let run = Run::new(pipeline, cache.clone(), observer.clone());
            hexterra_export::run_all(&run, &exports, &arguments.out)
        });
        match report {
            Ok(report) => terminal
                .print(&terminal.unless_quiet(summary::table(&report, Some(started.elapsed()))))?,
            Err(Error::Cancelled) => {}
            Err(error) => terminal.error(&error),
        }
        if observer.proceed(0.0) {
            terminal.status("Watching for changes. Ctrl-C stops.");
        }
        lookout.join().ok();
        let changed = observer.changed.get().ok_or(Error::Cancelled)?;
        terminal.status(&format!("\n{} changed", changed.display()));
    }
}

impl UntilChanged {
    fn look_out(&self, stamps: &Stamps) {
        while !terminal::interrupted() {
            if let Some(path) = stamps.changed() {
                self.changed.get_or_init(|| path);
                return;
            }
            thread::sleep(Stamps::INTERVAL);
        }
    }
}

impl Observer for UntilChanged {
    fn started(&self, name: &str) {
        self.terminal.started(name);
    }

    fn proceed(&self, done: f64) -> bool {
        self.terminal.proceed(done) && self.changed.get().is_none()
    }

    fn note(&self, message: &str) {
        self.terminal.note(message);
    }

    fn warning(&self, message: &str) {
        self.terminal.warning(message);
    }
}
