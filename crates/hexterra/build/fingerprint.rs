//! Fingerprints of crates, for the cache's keys.
//!
//! A fingerprint covers the crate's sources, those of the workspace crates under it, the locked
//! versions of everything else under it, and the compiler. Nobody has to remember to raise a version.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Workspace<'a> {
    root: PathBuf,
    manifest: Table,
    lock: Table,
    watch: &'a dyn Fn(&Path),
}

/// The fingerprint of each workspace crate that the one in `folder` uses. `watch` hears of every
/// path that they depend on.
pub fn of_dependencies(
    folder: &Path,
    compiler: &[u8],
    watch: &dyn Fn(&Path),
) -> Result<BTreeMap<String, blake3::Hash>> {
    let root = folder.join("../..");
    let [manifest, lock] =
        ["Cargo.toml", "Cargo.lock"].map(|file| read_toml(&root.join(file), watch));
    let workspace = Workspace { manifest: manifest?, lock: lock?, root, watch };
    let mut fingerprints = BTreeMap::new();
    for (name, folder) in workspace.dependencies(folder)? {
        let Some(folder) = folder else { continue };
        let mut parts = BTreeSet::new();
        workspace.describe_crate(&name, &folder, &mut parts)?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(compiler).update(Vec::from_iter(parts).join("\n").as_bytes());
        fingerprints.insert(name, hasher.finalize());
    }
    Ok(fingerprints)
}

impl Workspace<'_> {
    /// The names of what the crate in `folder` is built with, and the folders of the workspace's own.
    fn dependencies(&self, folder: &Path) -> Result<Vec<(String, Option<PathBuf>)>> {
        let manifest = read_toml(&folder.join("Cargo.toml"), self.watch)?;
        let path = |base: &Path, entry: &Value| Some(base.join(entry.get("path")?.as_str()?));
        let inherited =
            |name: &str| path(&self.root, self.manifest["workspace"]["dependencies"].get(name)?);
        let listed = manifest.get("dependencies").and_then(Value::as_table).into_iter().flatten();
        Ok(listed
            .map(|(name, entry)| (name.clone(), path(folder, entry).or_else(|| inherited(name))))
            .collect())
    }

    fn describe_crate(
        &self,
        name: &str,
        folder: &Path,
        parts: &mut BTreeSet<String>,
    ) -> Result<()> {
        if !parts.insert(format!("{name} {}", blake3::hash(&fs::read(folder.join("Cargo.toml"))?)))
        {
            return Ok(());
        }
        (self.watch)(&folder.join("src"));
        describe_files(name, &folder.join("src"), parts)?;
        for (dependency, folder) in self.dependencies(folder)? {
            match folder {
                Some(folder) => self.describe_crate(&dependency, &folder, parts)?,
                None => self.describe_locked(&dependency, parts),
            }
        }
        Ok(())
    }

    /// `reference` is a package's name, with its version where the lock file has several.
    fn describe_locked(&self, reference: &str, parts: &mut BTreeSet<String>) {
        for package in self.lock["package"].as_array().into_iter().flatten() {
            let [name, version] =
                ["name", "version"].map(|key| package[key].as_str().unwrap_or(""));
            let meant =
                reference.split(' ').zip([name, version]).all(|(wanted, found)| wanted == found);
            if meant && parts.insert(format!("{name} {version}")) {
                let below =
                    package.get("dependencies").and_then(Value::as_array).into_iter().flatten();
                below.filter_map(Value::as_str).for_each(|next| self.describe_locked(next, parts));
            }
        }
    }
}

/// `label` stands for `folder`, so that where the workspace lies makes no difference.
fn describe_files(label: &str, folder: &Path, parts: &mut BTreeSet<String>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let (path, name) =
            entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().into_owned()))?;
        let editors_own = name.starts_with(['.', '#']) || name.ends_with('~');
        if path.is_dir() {
            describe_files(&format!("{label}/{name}"), &path, parts)?;
        } else if !editors_own {
            parts.insert(format!("{label}/{name} {}", blake3::hash(&fs::read(&path)?)));
        }
    }
    Ok(())
}

fn read_toml(path: &Path, watch: &dyn Fn(&Path)) -> Result<Table> {
    watch(path);
    Ok(fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?.parse()?)
}
