//! Reads, hashes and decodes the files that parameters name.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use hexterra_formats::read::{Hints, MAX_BYTES, decode};
use hexterra_stage::{File, LayerInfo, Output};
use hexterra_store::{Blob, KeyBuilder};

use super::node::Node;
use crate::{Catalogue, Mistake, Origin};

/// A path, and the step's `columns` and `sample`.
type Request = (PathBuf, [Option<String>; 2]);

pub struct Files<'a> {
    /// The pipeline's folder.
    folder: &'a Path,
    layers: Vec<LayerInfo>,
    /// The first step is read twice, since it may imply the grid.
    loaded: RefCell<Vec<(Request, File)>>,
}

impl<'a> Files<'a> {
    pub fn new(folder: &'a Path, catalogue: &Catalogue) -> Self {
        let written = catalogue.stages.iter().flat_map(|stage| stage.usual_ports().writes);
        let declared = written
            .filter_map(|output| if let Output::New(info) = output { Some(info) } else { None });
        Self {
            folder,
            layers: declared.chain(hexterra_stage::layers::ALL.iter().copied()).collect(),
            loaded: RefCell::default(),
        }
    }

    /// Every file that has been read.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.loaded.borrow().iter().map(|((path, _), _)| path.clone()).collect()
    }

    /// The file that `node` names. `step` is the table that it stands in.
    pub fn load(&self, node: &Node, step: &Node) -> Result<File, Mistake> {
        let path = path_of(self.folder, node)?;
        let hinted = ["columns", "sample"]
            .map(|key| Some(step.get(key)?.text().ok()?.trim().to_lowercase()));
        let request = (path, hinted);
        if let Some((_, file)) = self.loaded.borrow().iter().find(|loaded| loaded.0 == request) {
            return Ok(file.clone());
        }

        let (path, [columns, sample]) = &request;
        let bytes = read(path)?;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let projection = projections_of(path).iter().find_map(|beside| read(beside).ok());
        let hints = Hints {
            extension: &extension,
            projection: projection.as_deref().filter(|_| !extension.starts_with("tif")),
            columns: columns
                .as_ref()
                .and_then(|text| text.parse().ok())
                .filter(|&columns| columns > 0),
            sample: sample.as_deref().filter(|text| text.starts_with(['u', 'i', 'f'])),
            layers: &self.layers,
        };
        let source = decode(&bytes, &hints)
            .map_err(|complaint| Mistake::from(complaint).about(&path.display().to_string()))?;
        // The same bytes decode otherwise under another extension, or with another `.prj`.
        let hash = KeyBuilder::new("file")
            .part(&Blob::of(&bytes))
            .part(&extension)
            .part(&hints.projection)
            .finish();
        let file = File { hash, source: source.into() };
        self.loaded.borrow_mut().push((request, file.clone()));
        Ok(file)
    }
}

/// The path that `node` names, in a pipeline that lies in `folder`.
pub fn path_of(folder: &Path, node: &Node) -> Result<PathBuf, Mistake> {
    let folder = if let Origin::Argument(_) = node.origin { Path::new("") } else { folder };
    let path = folder.join(node.text()?);
    // The pipeline may have been written on Windows.
    Ok(if path.exists() { path } else { folder.join(node.text()?.replace('\\', "/")) })
}

/// Where the coordinate system of a raster may be.
pub fn projections_of(path: &Path) -> [PathBuf; 2] {
    ["prj", "PRJ"].map(|extension| path.with_extension(extension))
}

fn read(path: &Path) -> Result<Vec<u8>, Mistake> {
    let refuse = |cause: String| {
        let remedy =
            "a path is relative to the pipeline's file, or with --set to the current folder";
        Mistake::new(format!("cannot read {}: {cause}", path.display()), remedy)
    };
    match fs::metadata(path).map_err(|error| refuse(error.to_string()))? {
        facts if !facts.is_file() => Err(refuse("it is not a file".into())),
        facts if facts.len() > MAX_BYTES => {
            Err(refuse(format!("it is larger than {} GiB", MAX_BYTES >> 30)))
        }
        _ => fs::read(path).map_err(|error| refuse(error.to_string())),
    }
}
