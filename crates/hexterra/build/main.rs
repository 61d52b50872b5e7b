//! Lists the stages that `Cargo.toml` names, and hands each crate's fingerprint to the compiler as
//! `FINGERPRINT_<package>`.

mod fingerprint;
mod sources;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() -> sources::Result<()> {
    let variable = |name: &str| env::var_os(name).map(PathBuf::from).ok_or("only cargo runs this");
    let folder = variable("CARGO_MANIFEST_DIR")?;
    let compiler = Command::new(variable("RUSTC")?).arg("--version").output()?.stdout;
    let watch = |path: &Path| println!("cargo::rerun-if-changed={}", path.display());
    for (package, hash) in fingerprint::of_members(&folder.join("../.."), &compiler, &watch)? {
        println!("cargo::rustc-env=FINGERPRINT_{package}={hash}");
    }

    let manifest: toml_edit::DocumentMut =
        fs::read_to_string(folder.join("Cargo.toml"))?.parse()?;
    let dependencies = manifest["dependencies"].as_table().ok_or("no dependencies")?;
    let stages = dependencies.iter().filter(|(_, entry)| entry.get("path").is_some());
    let list: String = stages.map(|(package, _)| definition(package)).collect();
    Ok(fs::write(variable("OUT_DIR")?.join("stages.rs"), format!("&[\n{list}]\n"))?)
}

/// The stage of `hexterra-stream-power` is its type `StreamPower`.
fn definition(package: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let stage: String = package.split('-').skip(1).map(capitalised).collect();
    let module = package.replace('-', "_");
    format!("    Definition::of::<{module}::{stage}>(env!(\"FINGERPRINT_{package}\")),\n")
}
