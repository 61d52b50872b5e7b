//! The name of a value that can be changed.

use std::fmt;

use hexterra_stage::Mistake;

/// As `--set`, `[set]` and the viewer write it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// What the pipeline builds on.
    Extends,
    /// The world's seed.
    Seed,
    /// A step's name or `grid`, and one of its keys. Both are in lower case.
    Of(String, String),
}

impl Key {
    /// The owner of the keys of `[grid]`. No step has this name.
    pub const GRID: &str = "grid";

    /// The key `name` of `owner`.
    pub fn of(owner: &str, name: &str) -> Self {
        Self::Of(owner.into(), name.into())
    }

    /// Reads `grid.NAME` or `STEP.NAME`.
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let text = text.trim().to_lowercase();
        let remedy = match text.as_str() {
            "seed" => "use --seed N",
            "extends" => "use --from SOURCE",
            _ => "write grid.NAME or STEP.NAME, as in thermal.passes=5",
        };
        let parts = text.split_once('.').map(|(owner, name)| Self::of(owner, name));
        parts.ok_or_else(|| Mistake::new(format!("`{text}` is not a key"), remedy))
    }

    /// Reads `seed` too.
    pub fn parse_or_seed(text: &str) -> Result<Self, Mistake> {
        if text.trim().eq_ignore_ascii_case("seed") { Ok(Self::Seed) } else { Self::parse(text) }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Extends => f.write_str("extends"),
            Self::Seed => f.write_str("seed"),
            Self::Of(owner, name) => write!(f, "{owner}.{name}"),
        }
    }
}
