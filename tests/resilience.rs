//! The cache under kills, damage, company and refusal.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;

use crate::sandbox::{COARSE, Finished, Sandbox};

/// Starts `run -v`, and returns once `lines` lines of its log have contained `word`.
fn run_until(sandbox: &Sandbox, run: &str, word: &str, lines: usize) -> Child {
    let mut child = sandbox.command(&format!("{run} -v")).spawn().unwrap();
    let log = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    log.filter(|line| line.contains(word)).take(lines).for_each(drop);
    child
}

#[test]
fn a_killed_run_resumes_from_its_finished_steps() {
    let sandbox = Sandbox::new();
    let run = "run --set grid.spacing=200km";
    sandbox.hexterra(&format!("{run} --no-cache --out clean"));
    for stored in [1, 4, 7, 12] {
        fs::remove_dir_all(sandbox.path("cache")).ok();
        let mut child = run_until(&sandbox, run, " write: close", stored);
        child.kill().unwrap();
        child.wait().unwrap();

        let report = sandbox.hexterra(&format!("{run} --json"));
        let steps = report.json()["steps"].as_array().unwrap().clone();
        assert!(steps.iter().filter(|step| step["cached"] == true).count() >= stored);
        assert_eq!(
            (report.stderr.as_str(), sandbox.outputs("out")),
            ("", sandbox.outputs("clean"))
        );
        assert_eq!(sandbox.files_in("out").len(), 3);
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_exits_with_130_and_keeps_the_last_exports() {
    let sandbox = Sandbox::new();
    sandbox.hexterra(&format!("run {COARSE}"));
    let before = sandbox.outputs("out");
    let mut child =
        run_until(&sandbox, &format!("run {COARSE} --set droplet.cycles=10000"), "hypsometry", 1);
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(sandbox.outputs("out"), before);
}

#[test]
fn damage_gives_a_warning_and_the_same_result() {
    let sandbox = Sandbox::new();
    let run = format!("run {COARSE}");
    sandbox.hexterra(&format!("{run} --out clean"));
    let damages: [fn(&mut Vec<u8>); 2] =
        [|bytes| bytes.truncate(bytes.len() / 2), |bytes| bytes[7] ^= 1];
    for shelf in ["blobs", "entries", "notes"] {
        for damage in damages {
            for file in sandbox.files_in(&format!("cache/hexterra-v1/{shelf}")) {
                let mut bytes = fs::read(&file).unwrap();
                damage(&mut bytes);
                fs::write(file, bytes).unwrap();
            }
            // An export that is in its place already needs nothing from the cache.
            fs::remove_dir_all(sandbox.path("out")).ok();
            let report = sandbox.hexterra(&format!("{run} --json"));
            assert!(report.stderr.starts_with("warning: ") && report.stderr.contains("is damaged"));
            assert_eq!(report.computed().contains(&"poisson".into()), shelf != "notes");
            assert_eq!(sandbox.outputs("out"), sandbox.outputs("clean"));
            assert!(sandbox.computed(&run).is_empty());
            // Layers that nothing needed are still damaged, until `verify` reads them.
            sandbox.attempt("cache verify");
            sandbox.hexterra(&run);
            sandbox.hexterra("cache verify");
        }
    }
    fs::write(&sandbox.files_in("cache/hexterra-v1/blobs")[0], "spoilt").unwrap();
    assert_eq!(sandbox.attempt("cache verify").status, Some(1));
}

#[test]
fn four_processes_share_one_cache_and_one_output_folder() {
    let sandbox = Sandbox::new();
    let children: Vec<Child> =
        (0..4).map(|_| sandbox.command(&format!("run {COARSE}")).spawn().unwrap()).collect();
    for child in children {
        let finished = Finished::from(child.wait_with_output().unwrap());
        assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
    }
    sandbox.hexterra("cache verify");
    sandbox.hexterra(&format!("run {COARSE} --no-cache --out clean"));
    assert_eq!(sandbox.outputs("out"), sandbox.outputs("clean"));
}

#[test]
fn a_cache_that_cannot_be_written_gives_one_warning() {
    let sandbox = Sandbox::new();
    // Unlike a folder's permissions, this refuses root too.
    sandbox.write("cache", "a file in the way");
    let finished = sandbox.hexterra(&format!("run {COARSE}"));
    assert_eq!(finished.stderr.lines().count(), 1);
    assert!(finished.stderr.starts_with("warning: cannot write to the cache"));
    sandbox.hexterra(&format!("run {COARSE} --no-cache --out clean"));
    assert_eq!(sandbox.outputs("out"), sandbox.outputs("clean"));
}
