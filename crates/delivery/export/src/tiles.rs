//! Cuts one export into several files.

use std::ops::Range;
use std::path::{Path, PathBuf};

use hexterra_stage::Mistake;

use crate::request::Request;

/// More would be a slip of the finger.
const MOST_TILES: usize = 4096;

/// Columns and rows of files, counted from the north-west.
#[derive(Clone, Copy, Debug)]
pub struct Tiles([usize; 2]);

impl Tiles {
    /// What `tiles` says, if it is given.
    pub fn of(request: &Request) -> Result<Option<Self>, Mistake> {
        let Some(node) = request.table.get("tiles") else { return Ok(None) };
        let text = node.text()?.to_lowercase();
        let count =
            |text: &str| text.trim().parse().ok().filter(|count| (1..=MOST_TILES).contains(count));
        match text
            .split_once(['x', '×', ','])
            .and_then(|(columns, rows)| count(columns).zip(count(rows)))
        {
            Some((columns, rows)) if columns * rows <= MOST_TILES => {
                Ok(Some(Self([columns, rows])))
            }
            _ => Err(node.mistake(
                format!("tiles: `{text}` is no number of columns and rows"),
                format!("write COLUMNSxROWS, such as 3x2, for at most {MOST_TILES} files"),
            )),
        }
    }

    pub fn count(self) -> usize {
        self.0[0] * self.0[1]
    }

    /// Whether each has a pixel of its own, in a window of `size`.
    pub fn fit(self, size: [usize; 2]) -> bool {
        self.0[0] <= size[0] && self.0[1] <= size[1]
    }

    pub fn name(self, file: &Path, index: usize) -> PathBuf {
        let mut name = file.file_stem().unwrap_or_default().to_owned();
        name.push(format!("_x{}_y{}.", index % self.0[0], index / self.0[0]));
        name.push(file.extension().unwrap_or_default());
        file.with_file_name(name)
    }

    /// The columns and rows of one, in a window of `size`. Those that `share` their borders are all
    /// of one size, as game engines want, so the last may reach a little past the window.
    pub fn pixels(self, size: [usize; 2], index: usize, share: bool) -> [Range<usize>; 2] {
        let place = [index % self.0[0], index / self.0[0]];
        [0, 1].map(|axis| {
            let (side, count, place) = (size[axis], self.0[axis], place[axis]);
            let step = (side - 1).div_ceil(count).max(1);
            if share {
                place * step..(place + 1) * step + 1
            } else {
                place * side / count..(place + 1) * side / count
            }
        })
    }
}
