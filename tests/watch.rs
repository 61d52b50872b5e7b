//! `hexterra watch`.

use std::fs;

use crate::sandbox::Sandbox;

const WORLD: &str =
    "[grid]\nspacing = '400 km'\n[[step]]\nstage = 'plasma'\n[[step]]\nstage = 'hypsometry'\n";

#[test]
fn it_follows_edits_and_outlasts_a_bad_one() {
    let sandbox = Sandbox::new();
    let save_by_renaming = |name: &str, text: &str| {
        sandbox.write("swap", text);
        fs::rename(sandbox.path("swap"), sandbox.path(name)).unwrap();
    };
    sandbox.write("world.toml", WORLD);
    let watch = sandbox.start("watch world.toml");
    watch.until("Watching");
    let first = sandbox.outputs("out");

    save_by_renaming("world.toml", &format!("{WORLD}land = 50\n"));
    watch.until("a share of 50 is more than the whole");
    watch.until("Watching");
    assert_eq!(sandbox.outputs("out"), first);

    // A file that it names is watched before it exists, and when it changes.
    sandbox.write("world.toml", format!("{WORLD}curve = 'curve.csv'\n"));
    watch.until("cannot read curve.csv");
    let mut seen = vec![first];
    for middle in [900, 100] {
        save_by_renaming("curve.csv", &format!("share,height\n0.8,{middle}\n1,4000\n"));
        watch.until("curve.csv changed");
        watch.until("Watching");
        assert!(!seen.contains(&sandbox.outputs("out")));
        seen.push(sandbox.outputs("out"));
    }

    // An edit stops a run that would take minutes.
    sandbox.write(
        "world.toml",
        format!("{WORLD}[[step]]\nstage = 'droplet'\ncycles = 10000\ndroplets = 10000\n"),
    );
    watch.until("world.toml changed");
    fs::remove_file(sandbox.path("world.toml")).unwrap();
    watch.until("cannot read world.toml");
    sandbox.write("world.toml", WORLD);
    watch.until("world.toml changed");
    watch.until("Watching");
    assert_eq!(sandbox.outputs("out"), first);
    #[cfg(unix)]
    assert_eq!(watch.interrupt(), Some(130));
}

#[test]
fn it_needs_something_to_watch() {
    for (source, message) in
        [("earthlike", "nothing to watch"), ("lost.toml", "cannot read lost.toml")]
    {
        let refused = Sandbox::new().attempt(&format!("watch {source}"));
        assert!(refused.status == Some(2) && refused.stderr.contains(message), "{refused:?}");
    }
}
