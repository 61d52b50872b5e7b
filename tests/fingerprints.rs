//! A fingerprint covers exactly the code that can affect a result.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use hexterra::internal::CATALOGUE;
use hexterra_pipeline::{Catalogue, Loader};
use tempfile::TempDir;

use crate::sandbox::{Sandbox, workspace};

#[path = "../crates/hexterra/build/fingerprint.rs"]
mod fingerprint;
#[path = "../crates/hexterra/build/sources.rs"]
mod sources;

const BLUR: &str = "crates/stages/blur";

fn prints(root: &Path, compiler: &str) -> BTreeMap<String, blake3::Hash> {
    fingerprint::of_members(root, compiler.as_bytes(), &|_| {}).unwrap()
}

/// Of the Rust files, only those that are `wanted` get their text, since reading it is slow.
fn copy(from: &Path, to: &Path, wanted: fn(&Path) -> bool) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().flatten() {
            copy(&entry.path(), &to.join(entry.file_name()), wanted);
        }
    } else if from.extension().is_some_and(|extension| extension == "rs") && !wanted(from) {
        fs::write(to, "").unwrap();
    } else {
        fs::copy(from, to).unwrap();
    }
}

/// A copy of the workspace, and its fingerprints when they were last taken.
struct Edited(TempDir, BTreeMap<String, blake3::Hash>);

impl Edited {
    fn new() -> Self {
        Self::with(|file| file.starts_with(workspace().join(BLUR)))
    }

    fn with(sources: fn(&Path) -> bool) -> Self {
        let root = tempfile::tempdir().unwrap();
        for part in ["Cargo.toml", "Cargo.lock", "crates"] {
            copy(&workspace().join(part), &root.path().join(part), sources);
        }
        let prints = prints(root.path(), "rustc");
        Self(root, prints)
    }

    /// The crates whose fingerprints the edit changes. The file need not exist.
    fn edit(&mut self, file: &str, edit: impl Fn(String) -> String) -> Vec<String> {
        let path = self.0.path().join(file);
        let old = fs::read_to_string(&path).unwrap_or_default();
        assert_ne!(edit(old.clone()), old);
        fs::write(&path, edit(old)).unwrap();
        let before = std::mem::replace(&mut self.1, prints(self.0.path(), "rustc"));
        let changed = self.1.iter().filter(|(name, print)| before[*name] != **print);
        changed.map(|(name, _)| name.replace("hexterra-", "")).collect()
    }

    fn append(&mut self, file: &str, text: &str) -> Vec<String> {
        self.edit(file, |old| old + text)
    }
}

fn stages_among(mut crates: Vec<String>) -> Vec<String> {
    crates.retain(|name| CATALOGUE.stage(name).is_ok());
    crates
}

#[test]
fn an_edit_reaches_what_is_built_on_it_and_no_further() {
    let mut copy = Edited::new();
    assert_eq!(Edited::with(|_| true).1, prints(workspace(), "rustc"));
    assert_ne!(copy.1["hexterra-blur"], prints(copy.0.path(), "another")["hexterra-blur"]);

    let mut touch = |file: &str| copy.append(&format!("crates/{file}"), "// edited\n");
    assert_eq!(touch("stages/thermal/src/slide.rs"), ["thermal"]);
    assert_eq!(
        touch("media/render/src/colour.rs"),
        ["atlas", "export", "page", "render", "sheet", "stats"]
    );
    assert_eq!(
        stages_among(touch("models/climate/src/year.rs")),
        ["biomes", "climate", "features", "places", "region"]
    );
    let by_decoder = touch("media/formats/src/read/tiff.rs");
    assert!(by_decoder.contains(&"formats".into()) && stages_among(by_decoder).is_empty());
    let by_flow = touch("kit/flow/src/network.rs");
    assert!(by_flow.contains(&"droplet".into()) && !by_flow.contains(&"uplift".into()));
}

#[test]
fn versions_features_targets_and_included_files_count() {
    let mut copy = Edited::new();
    let has_blur = |changed: Vec<String>| changed.contains(&"blur".into());
    let newer = |name: &'static str| {
        move |lock: String| {
            lock.replace(
                &format!("\"{name}\"\nversion = \""),
                &format!("\"{name}\"\nversion = \"1"),
            )
        }
    };
    assert!(has_blur(copy.edit("Cargo.lock", newer("libm"))));
    assert!(has_blur(
        copy.edit("Cargo.toml", |root| root.replace(r#"["libm", "serde"]"#, r#"["serde"]"#))
    ));
    // Cargo builds one `glam` for all who use it.
    let feature = "[target.'cfg(target_os = \"macos\")'.dependencies]\nglam = { workspace = true, features = ['fast-math'] }\n";
    assert!(has_blur(copy.append("crates/front-ends/cli/Cargo.toml", feature)));

    assert!(!has_blur(copy.edit("Cargo.lock", newer("gif"))));
    let renamed =
        "[target.'cfg(windows)'.dependencies]\nfilm = { package = 'gif', version = '*' }\n";
    copy.append(&format!("{BLUR}/Cargo.toml"), renamed);
    assert!(has_blur(copy.edit("Cargo.lock", newer("gif"))));

    for (file, code) in [
        ("a.csv", r#"const A: &str = include_str!("../../a.csv");"#),
        (
            "b.bin",
            r#"fn b() { include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../b.bin")); }"#,
        ),
        ("c.rs", r#"#[path = "../../c.rs"] mod c;"#),
    ] {
        let file = format!("crates/stages/{file}");
        assert!(copy.append(&file, "// one\n").is_empty());
        copy.append(&format!("{BLUR}/src/lib.rs"), code);
        assert_eq!(copy.append(&file, "// two\n"), ["blur"]);
    }
}

#[test]
fn an_edit_to_a_test_changes_nothing() {
    let mut copy = Edited::new();
    let lib = format!("{BLUR}/src/lib.rs");
    assert!(
        copy.append(&lib, "\n/// Æ\n#[cfg(test)]\nmod more {\n    fn one() { \"}\"; }\n}\n")
            .is_empty()
    );
    assert!(copy.edit(&lib, |text| text.replace("one()", "two()")).is_empty());
    assert!(copy.append(&lib, "\n#[cfg(test)]\npub(crate) mod cases;\n").is_empty());
    assert!(copy.append(&format!("{BLUR}/src/cases.rs"), "fn case() {}").is_empty());
    assert!(copy.append("crates/kit/flow/tests/flow.rs", "// edited\n").is_empty());
    assert!(copy.append(&format!("{BLUR}/Cargo.toml"), "\n[[test]]\nname = 'more'\n").is_empty());
    let for_tests = "\n[dev-dependencies.libm]\nversion = '1'\nfeatures = ['unstable']\n";
    assert!(copy.append(&format!("{BLUR}/Cargo.toml"), for_tests).is_empty());
    assert_eq!(copy.append(&lib, "fn after_the_tests() {}"), ["blur"]);
}

#[test]
fn the_readers_are_in_the_key_of_each_step_that_has_a_file() {
    let sandbox = Sandbox::new();
    sandbox.write("dem.r16", [7; 2 * 8 * 8]);
    let steps = |catalogue: Catalogue| {
        let text = "step = [{ stage = 'import', file = 'dem.r16' }, { stage = 'blur' }]";
        let draft = Loader::new(catalogue).parse(&sandbox.path("world.toml"), text).unwrap();
        Vec::from_iter(draft.check().unwrap().steps.into_iter().map(|step| step.fingerprint))
    };
    let [old, new] =
        [CATALOGUE, Catalogue { reader_fingerprint: "edited", ..CATALOGUE }].map(steps);
    assert!(old[0] != new[0] && old[1] == new[1]);
}
