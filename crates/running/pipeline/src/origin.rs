//! Where something was written.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The text of one pipeline.
#[derive(Clone, Debug, Default)]
pub struct Text {
    /// A path, or a built-in's name.
    pub name: String,
    /// What its paths start from. A built-in has none.
    pub folder: Option<PathBuf>,
    pub contents: String,
}

/// A place that a message can point to.
#[derive(Clone, Debug)]
pub enum Origin {
    /// In a pipeline, at this byte.
    Line(Arc<Text>, usize),
    /// On the command line, as typed.
    Argument(String),
}

impl Origin {
    /// What a path that was written here starts from.
    pub(crate) fn folder(&self) -> Option<&Path> {
        match self {
            Self::Line(text, _) => text.folder.as_deref(),
            Self::Argument(_) => Some(Path::new("")),
        }
    }
}

impl Text {
    /// The number, from 1, and the text of the line that has the byte `offset`.
    pub fn line_at(&self, offset: usize) -> (usize, &str) {
        let index = self.contents.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        (index + 1, self.contents.lines().nth(index).unwrap_or_default())
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(text, offset) => {
                let (number, line) = text.line_at(*offset);
                write!(f, "at {}:{number}\n{number} | {:.200}", text.name, line.trim_end())
            }
            Self::Argument(typed) => write!(f, "in {}", typed.replace('\n', " ")),
        }
    }
}
