//! Progress, warnings and logs on standard error, results on standard output, and Ctrl-C.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;
use std::{fs, process, thread};

use hexterra_engine::Observer;
use hexterra_stage::{Error, Result};
use hexterra_store::Partial;
use indicatif::{ProgressBar, ProgressStyle};
use tracing::Level;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::uptime;

const BAR_STEPS: u64 = 1000;
/// After Ctrl-C, a step has this long to stop by itself. Being cut off does the cache no harm.
const GRACE: Duration = Duration::from_millis(400);

static CANCELLED: AtomicBool = AtomicBool::new(false);
/// The bar of the step in hand. It draws itself only on a terminal.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

static SCRATCH: OnceLock<PathBuf> = OnceLock::new();

/// Whether the user has pressed Ctrl-C.
pub fn interrupted() -> bool {
    CANCELLED.load(Relaxed)
}

/// A process that is cut off drops no guards.
pub fn delete_if_cut_off(folder: &Path) {
    SCRATCH.set(folder.into()).ok();
}

fn clear_up() {
    replace_bar(None);
    Partial::abandon_all();
    SCRATCH.get().map(fs::remove_dir_all);
}

fn on_ctrl_c() {
    CANCELLED.store(true, Relaxed);
    thread::sleep(GRACE);
    clear_up();
    process::exit(crate::status::INTERRUPTED.into());
}

/// Without a handler, a signal still ends the process.
#[cfg(unix)]
fn listen_for_signals() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    thread::spawn(move || {
        if signals.forever().next() == Some(SIGINT) {
            on_ctrl_c();
        }
        clear_up();
        // Whoever sent it expects the process to die of it.
        signal_hook::low_level::emulate_default_handler(SIGTERM)
    });
}

#[cfg(not(unix))]
fn listen_for_signals() {
    ctrlc::set_handler(on_ctrl_c).ok();
}

#[derive(Clone, Copy)]
pub struct Terminal {
    quiet: bool,
    shows_bars: bool,
}

impl Terminal {
    pub fn start(verbose: u8, quiet: bool) -> Self {
        if verbose > 0 {
            tracing_subscriber::fmt()
                .with_max_level(if verbose > 1 { Level::DEBUG } else { Level::INFO })
                .with_span_events(FmtSpan::CLOSE)
                .with_timer(uptime())
                .with_target(false)
                .with_writer(io::stderr)
                .log_internal_errors(false)
                .init();
        }
        listen_for_signals();
        Self { quiet, shows_bars: !quiet && verbose == 0 }
    }

    pub fn unless_quiet(&self, text: String) -> String {
        if self.quiet { String::new() } else { text }
    }

    /// Says how things are going, on standard error.
    pub fn status(&self, line: &str) {
        replace_bar(None);
        if !self.quiet {
            say(line);
        }
    }

    /// A reader that has had enough, such as `head`, is no failure.
    pub fn print(&self, text: &str) -> Result<()> {
        replace_bar(None);
        match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Error::Failure(format!("cannot print: {error}")))
            }
            _ if CANCELLED.load(Relaxed) => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    pub fn error(&self, error: &Error) {
        replace_bar(None);
        say(&format!("error: {error}"));
    }
}

impl Observer for Terminal {
    fn started(&self, name: &str) {
        if self.shows_bars {
            replace_bar(None);
            let style = ProgressStyle::with_template("{msg:16} [{bar:32}] {percent:>3}% {elapsed}");
            let style = style.expect("the template is valid").progress_chars("=> ");
            let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_message(name.to_owned());
            bar.enable_steady_tick(Duration::from_millis(100));
            replace_bar(Some(bar));
        }
    }

    fn proceed(&self, done: f64) -> bool {
        if let Some(bar) = current_bar() {
            bar.set_position((done * BAR_STEPS as f64) as u64);
        }
        !CANCELLED.load(Relaxed)
    }

    fn note(&self, message: &str) {
        if !self.quiet {
            say(&format!("note: {message}"));
        }
    }

    fn warning(&self, message: &str) {
        current_bar()
            .unwrap_or_else(ProgressBar::hidden)
            .suspend(|| say(&format!("warning: {message}")));
    }
}

fn current_bar() -> Option<ProgressBar> {
    BAR.lock().ok()?.clone()
}

fn replace_bar(new: Option<ProgressBar>) {
    if let Some(old) = BAR.lock().ok().and_then(|mut bar| std::mem::replace(&mut *bar, new)) {
        old.finish_and_clear();
    }
}

/// Unlike `eprintln!`, it does not panic when nobody is listening.
fn say(line: &str) {
    writeln!(io::stderr(), "{line}").ok();
}
