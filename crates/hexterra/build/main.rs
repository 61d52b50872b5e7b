//! Hands the fingerprint of each stage, and of the engine, to the compiler as `FINGERPRINT_<crate>`.

mod fingerprint;

use std::env;
use std::path::Path;
use std::process::Command;

fn main() -> fingerprint::Result<()> {
    let variable = |name: &str| env::var_os(name).ok_or("only cargo runs this");
    let compiler = Command::new(variable("RUSTC")?).arg("--version").output()?.stdout;
    let watch = |path: &Path| println!("cargo::rerun-if-changed={}", path.display());
    for (name, hash) in
        fingerprint::of_dependencies(variable("CARGO_MANIFEST_DIR")?.as_ref(), &compiler, &watch)?
    {
        println!("cargo::rustc-env=FINGERPRINT_{}={hash}", name.replace('-', "_"));
    }
    Ok(())
}
