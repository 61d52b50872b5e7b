//! Fingerprints of crates, for the cache's keys, so that nobody has to remember to raise a version.
//!
//! One covers the compiler and, for the crate and all that it is built with on any target: the
//! workspace's own sources and manifests, the locked versions of the rest, and the features that any
//! manifest asks of them. Tests, and what only they use, are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item, Table};

use super::sources::{self, Result};

const FOR_TESTS: [&str; 4] = ["dev-dependencies", "test", "bench", "example"];

/// A package, as far as it can affect what is built with it.
#[derive(Default)]
struct Package {
    facts: BTreeSet<String>,
    uses: BTreeSet<String>,
}

/// By name. Where the lock file has several versions of one, all count.
type Packages = BTreeMap<String, Package>;

/// The fingerprint of each package below the API's floor, in the workspace at `root`. `watch` hears
/// of every path that they depend on.
pub fn of_members(
    root: &Path,
    compiler: &[u8],
    watch: &dyn Fn(&Path),
) -> Result<BTreeMap<String, blake3::Hash>> {
    let manifest = read_toml(&root.join("Cargo.toml"), watch)?;
    let workspace = &manifest["workspace"];
    let mut packages = locked(&read_toml(&root.join("Cargo.lock"), watch)?);
    let mut everywhere =
        entries(workspace.get("package")).map(|(_, item)| item.to_string()).collect::<String>();
    for (name, entry) in entries(workspace.get("dependencies")) {
        note_features(&mut packages, name, entry);
    }

    let patches = entries(manifest.get("patch")).flat_map(|(_, registry)| entries(Some(registry)));
    let patched = patches.filter_map(|(_, entry)| Some(root.join(entry.get("path")?.as_str()?)));
    let mut members = Vec::new();
    for folder in member_folders(root, workspace)?.into_iter().chain(patched) {
        let mut manifest = read_toml(&folder.join("Cargo.toml"), watch)?;
        leave_out_tests(&mut manifest);
        // A feature may turn on another crate's.
        everywhere.extend(manifest.get("features").map(Item::to_string));
        let mut uses = BTreeSet::new();
        for (name, entry) in dependencies(&manifest) {
            let inherited = workspace.get("dependencies").and_then(|all| all.get(name));
            let name =
                package_of(inherited.map_or(name, |inherited| package_of(name, inherited)), entry);
            note_features(&mut packages, name, entry);
            uses.insert(name.to_owned());
        }
        let name = manifest["package"]["name"].as_str().ok_or("a package has no name")?;
        if name != "hexterra" && !uses.contains("hexterra") && folder.join("src").is_dir() {
            let sources = sources::hash(&folder, source_roots(&folder, &manifest), watch)?;
            let package = packages.entry(name.into()).or_default();
            package.facts.extend([manifest.to_string().trim().into(), sources.to_string()]);
            package.uses = uses;
            members.push(name.to_owned());
        }
    }
    let fingerprint = |name: String| {
        let mut hasher = blake3::Hasher::new();
        hasher.update(compiler).update(everywhere.as_bytes());
        for (name, package) in reached(&packages, &name) {
            hasher.update(format!("{name} {:?}\n", package.facts).as_bytes());
        }
        (name, hasher.finalize())
    };
    Ok(members.into_iter().map(fingerprint).collect())
}

/// `name`, and all that it is built with.
fn reached<'a>(packages: &'a Packages, name: &'a str) -> BTreeMap<&'a str, &'a Package> {
    let mut found = BTreeMap::new();
    let mut waiting = vec![name];
    while let Some(name) = waiting.pop() {
        if let Some(package) = packages.get(name)
            && found.insert(name, package).is_none()
        {
            waiting.extend(package.uses.iter().map(String::as_str));
        }
    }
    found
}

fn locked(lock: &DocumentMut) -> Packages {
    let mut packages = Packages::new();
    for entry in lock["package"].as_array_of_tables().into_iter().flatten() {
        let text = |key: &str| entry.get(key).and_then(Item::as_str).unwrap_or_default();
        let package = packages.entry(text("name").into()).or_default();
        package.facts.insert(["version", "source", "checksum"].map(text).join(" "));
        let uses = entry.get("dependencies").and_then(Item::as_array).into_iter().flatten();
        package.uses.extend(uses.filter_map(|used| Some(used.as_str()?.split(' ').next()?.into())));
    }
    packages
}

/// Cargo builds a package once, with every feature that anyone asks of it.
fn note_features(packages: &mut Packages, name: &str, entry: &Item) {
    let asked = ["features", "default-features"].into_iter().filter_map(|key| entry.get(key));
    let package = packages.entry(package_of(name, entry).into()).or_default();
    package.facts.extend(asked.map(|features| features.to_string().trim().into()));
}

fn package_of<'a>(name: &'a str, entry: &'a Item) -> &'a str {
    entry.get("package").and_then(Item::as_str).unwrap_or(name)
}

fn member_folders(root: &Path, workspace: &Item) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for member in
        workspace["members"].as_array().into_iter().flatten().filter_map(|one| one.as_str())
    {
        match member.strip_suffix("/*") {
            Some(floor) => {
                folders.extend(fs::read_dir(root.join(floor))?.flatten().map(|one| one.path()))
            }
            None => folders.push(root.join(member)),
        }
    }
    folders.retain(|folder| folder.join("Cargo.toml").is_file());
    folders.sort();
    Ok(folders)
}

fn leave_out_tests(manifest: &mut Table) {
    manifest.retain(|key, _| !FOR_TESTS.contains(&key));
    let targets = manifest.get_mut("target").and_then(Item::as_table_mut);
    for (_, target) in targets.into_iter().flat_map(Table::iter_mut) {
        target.as_table_mut().into_iter().for_each(leave_out_tests);
    }
}

fn dependencies(manifest: &DocumentMut) -> impl Iterator<Item = (&str, &Item)> {
    let targets = entries(manifest.get("target")).map(|(_, target)| target);
    let tables = targets.chain([manifest.as_item()]);
    tables
        .flat_map(|table| [table.get("dependencies"), table.get("build-dependencies")])
        .flat_map(entries)
}

/// The files and folders in which its library and its build script lie.
fn source_roots(folder: &Path, manifest: &DocumentMut) -> Vec<PathBuf> {
    let named =
        [manifest.get("lib").and_then(|lib| lib.get("path")), manifest["package"].get("build")];
    let files =
        named.into_iter().flatten().filter_map(Item::as_str).chain(["src/lib.rs", "build.rs"]);
    let roots = files.map(|file| folder.join(file.split('/').next().unwrap_or(file)));
    roots.filter(|root| root.exists()).collect()
}

fn entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    table.and_then(Item::as_table_like).into_iter().flat_map(|table| table.iter())
}

fn read_toml(path: &Path, watch: &dyn Fn(&Path)) -> Result<DocumentMut> {
    watch(path);
    Ok(fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?.parse()?)
}
