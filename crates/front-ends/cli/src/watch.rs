//! The `watch` command.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Instant;

use hexterra::internal::{CATALOGUE, Source};
use hexterra_engine::{Draft, Error, Mistake, Observer, Result, Run, Stamps};

use crate::terminal::{self, Terminal};
use crate::{arguments, cache, run, summary};

/// Shows a run on the terminal, and stops it once a file has changed.
struct UntilChanged {
    terminal: Terminal,
    changed: OnceLock<PathBuf>,
}

pub fn watch(arguments: &arguments::Watch, terminal: &Terminal) -> Result<String> {
    let (source, world) = (&arguments.pipeline, &arguments.world);
    let own = (Source::of(source) != Source::Builtin).then(|| source.clone());
    match Source::of(source) {
        Source::File => drop(Draft::read(source)?),
        _ if run::amended(source, world)?.named_files(&CATALOGUE).is_empty() => {
            let problem = format!(
                "`{}` is built in and reads no file, so there is nothing to watch",
                source.display()
            );
            return Err(Mistake::new(
                problem,
                "`hexterra init world.toml` writes a pipeline to edit and watch",
            )
            .into());
        }
        _ => {}
    }
    let cache = cache::chosen(world)?;
    loop {
        // Each file is stamped before it is read, so that no change can fall between the two.
        let (started, stamps) = (Instant::now(), Stamps::of(own.clone()));
        let draft = run::amended(source, world);
        let stamps =
            stamps.and(Stamps::of(draft.iter().flat_map(|draft| draft.named_files(&CATALOGUE))));
        let observer = Arc::new(UntilChanged { terminal: *terminal, changed: OnceLock::new() });
        let looking = observer.clone();
        let lookout = thread::spawn(move || looking.look_out(&stamps));

        let report = draft.and_then(|draft| {
            Run::new(draft.check(CATALOGUE)?, cache.clone(), observer.clone())
                .everything(&arguments.out)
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
