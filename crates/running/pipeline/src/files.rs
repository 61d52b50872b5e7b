//! The files that parameters name.

use std::cell::RefCell;
use std::path::{self, Path, PathBuf};

use hexterra_formats::read::{open, sidecars};
use hexterra_stage::{File, Mistake, Settings};

use crate::Catalogue;
use crate::node::Node;

/// Opens each file once for each step that names it.
pub struct Files<'a> {
    catalogue: &'a Catalogue,
    /// The first step is read twice, since it may imply the grid.
    opened: RefCell<Vec<(PathBuf, Settings, File)>>,
}

impl<'a> Files<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, opened: RefCell::default() }
    }

    /// Every file that has been read, or looked for beside one.
    pub fn paths(&self) -> Vec<PathBuf> {
        let with_sidecars =
            |(path, ..): &(PathBuf, _, _)| [vec![path.clone()], sidecars(path)].concat();
        self.opened.borrow().iter().flat_map(with_sidecars).collect()
    }

    /// The file that `node` names. `settings` are the step's others, which may say how to read it.
    pub fn open(&self, node: &Node, settings: &Settings) -> Result<File, Mistake> {
        let path = path_of(node)?;
        let mut opened = self.opened.borrow_mut();
        if let Some((.., file)) = opened.iter().find(|one| one.0 == path && one.1 == *settings) {
            return Ok(file.clone());
        }
        let file = open(&path, settings, &self.catalogue.layers())?;
        opened.push((path, settings.clone(), file.clone()));
        Ok(file)
    }
}

/// The path that `node` names, from the current folder.
pub fn path_of(node: &Node) -> Result<PathBuf, Mistake> {
    let folder = node.origin.folder().unwrap_or(Path::new(""));
    let path = folder.join(node.text()?);
    // The pipeline may have been written on Windows.
    Ok(if path.exists() { path } else { folder.join(node.text()?.replace('\\', "/")) })
}

/// How a pipeline in `folder` names `path`. Both start from the current folder.
pub fn path_from(folder: &Path, path: &Path) -> String {
    // A link on the way would make `..` lead elsewhere.
    let real = |folder: &Path| {
        let folder = Path::new(".").join(folder);
        folder.canonicalize().or_else(|_| path::absolute(&folder)).ok()
    };
    let relative =
        || pathdiff::diff_paths(real(path.parent()?)?.join(path.file_name()?), real(folder)?);
    let stays = path.is_absolute() || folder.as_os_str().is_empty();
    let moved = if stays { None } else { relative() };
    moved.as_deref().unwrap_or(path).to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}
