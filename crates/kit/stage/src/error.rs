//! What can go wrong. A user's mistake says where it is, and what would be accepted.

use std::fmt;

/// The result of anything that hexterra does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why some work did not finish.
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

/// Bad input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Mistake {
    /// What is wrong.
    pub problem: String,
    /// What would be accepted.
    pub remedy: String,
    /// The one to change, where a stage knows it.
    pub parameter: Option<&'static str>,
    /// If that is a list: the index of the table in it.
    pub item: Option<usize>,
    /// The lines that show where it was written.
    place: Option<String>,
}

impl Mistake {
    /// Both parts start in lower case and have no full stop.
    pub fn new(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            remedy: remedy.into(),
            parameter: None,
            item: None,
            place: None,
        }
    }

    /// A mistake in the value of `parameter`.
    pub fn of(
        parameter: &'static str,
        problem: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self::new(problem, remedy).in_parameter(parameter)
    }

    /// Says that it is in the value of `parameter`.
    pub fn in_parameter(self, parameter: &'static str) -> Self {
        Self { parameter: Some(parameter), ..self }
    }

    /// Says that it is in one table of the list `parameter`.
    pub fn in_item(self, parameter: &'static str, index: usize) -> Self {
        Self { item: Some(index), ..self.in_parameter(parameter) }
    }

    /// What every reader says of a broken file.
    pub fn damaged(detail: impl fmt::Display) -> Self {
        Self::new(format!("it is damaged or cut short: {detail}"), "copy or save it again")
    }

    /// Says where it is, unless that is known already.
    pub fn at(mut self, place: &impl fmt::Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }

    /// Names the step, key or file that it concerns.
    pub fn about(mut self, subject: &str) -> Self {
        self.problem = format!("{subject}: {}", self.problem);
        self
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", printable(&self.problem))?;
        for line in self.place.iter().flat_map(|place| place.lines()) {
            writeln!(f, "  {}", printable(line))?;
        }
        write!(f, "  help: {}", printable(&self.remedy))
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
