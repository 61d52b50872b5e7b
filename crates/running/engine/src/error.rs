//! What can go wrong. A user's mistake says where it is, and what would be accepted.

use std::path::Path;
use std::{fmt, io};

use hexterra_stage::Complaint;

/// The result of anything that the engine does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run did not finish.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user can mend it.
    #[error(transparent)]
    Mistake(#[from] Mistake),
    /// The system refused something, or hexterra is at fault.
    #[error("{0}")]
    Failure(String),
    /// Someone asked it to stop.
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    /// A path that cannot work is the user's mistake; a full disk is not.
    pub fn writing(path: &Path, error: &io::Error) -> Self {
        use io::ErrorKind::*;
        let problem = format!("cannot write {}: {error}", path.display());
        match error.kind() {
            NotFound | NotADirectory | IsADirectory | AlreadyExists | InvalidFilename
            | InvalidInput | PermissionDenied | ReadOnlyFilesystem => {
                Mistake::new(problem, "choose another place").into()
            }
            _ => Self::Failure(problem),
        }
    }
}

/// Where something was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// In a pipeline.
    Line {
        /// A path, or a built-in's name.
        file: String,
        /// From 1.
        number: usize,
        /// The line itself.
        text: String,
    },
    /// On the command line, as typed.
    Argument(String),
}

/// Bad input.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Mistake {
    origin: Option<Box<Origin>>,
    complaint: Complaint,
}

impl Mistake {
    /// See [`Complaint::new`].
    pub fn new(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Complaint::new(problem, remedy).into()
    }

    /// What is wrong and what would be accepted, without the place.
    pub fn complaint(&self) -> &Complaint {
        &self.complaint
    }

    /// Says where it is, unless that is known already.
    pub fn at(mut self, origin: &Origin) -> Self {
        self.origin.get_or_insert_with(|| Box::new(origin.clone()));
        self
    }

    /// Names the step or key that it concerns.
    pub fn about(mut self, subject: &str) -> Self {
        self.complaint.problem = format!("{subject}: {}", self.complaint.problem);
        self
    }
}

impl From<Complaint> for Mistake {
    fn from(complaint: Complaint) -> Self {
        Self { origin: None, complaint }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", printable(&self.complaint.problem))?;
        match self.origin.as_deref() {
            Some(Origin::Line { file, number, text }) => {
                writeln!(f, "  at {file}:{number}\n  {number} | {}", printable(text.trim_end()))?;
            }
            Some(Origin::Argument(typed)) => writeln!(f, "  in {}", printable(typed))?,
            None => {}
        }
        write!(f, "  help: {}", printable(&self.complaint.remedy))
    }
}

/// Keeps a binary file, opened by mistake, from flooding or steering the terminal.
fn printable(text: &str) -> String {
    const LONGEST: usize = 600;
    text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// A remedy for the unknown name `typed`: the closest of `known`, or else all of them.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    const CLOSE: f64 = 0.75;
    let mut names: Vec<String> = Vec::new();
    for name in known {
        if !names.iter().any(|listed| listed == name.as_ref()) {
            names.push(name.as_ref().into());
        }
    }
    let likeness = |name: &str| strsim::jaro(&typed.to_lowercase(), name);
    match names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(name) if likeness(name) > CLOSE => format!("did you mean `{name}`?"),
        Some(_) => format!("choose from {}", names.join(", ")),
        None => "remove it: there are none".into(),
    }
}
