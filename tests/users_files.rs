//! What becomes of the files that are there when hexterra writes.

use std::fs;

use crate::sandbox::{COARSE, Sandbox};

fn export(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.hexterra(&format!("export earthlike {arguments} {COARSE}")).stderr
}

fn names(sandbox: &Sandbox, folder: &str) -> String {
    let files = sandbox.files_in(folder);
    Vec::from_iter(files.iter().map(|file| file.file_name().unwrap().to_string_lossy())).join(" ")
}

#[test]
fn no_command_writes_over_what_it_reads() {
    let sandbox = Sandbox::new();
    export(&sandbox, "map.png --as heightmap --width 60");
    let map = sandbox.read("map.png");
    for (input, command) in [
        ("a.png", "stats imported --plot ./a.png"),
        ("out/difference.png", "diff imported imported"),
        ("out/contact-sheet.png", "sweep imported"),
        ("out/worlds/0002.png", "sweep imported --seeds 1..2"),
    ] {
        sandbox.write(input, &map);
        let refused = sandbox.attempt(&format!("{command} --set import.file={input}"));
        assert!(refused.stderr.contains("would be overwritten"), "{command}: {}", refused.stderr);
        assert!(refused.status == Some(2) && sandbox.read(input) == map, "{command}");
    }
}

#[test]
fn a_saved_world_is_kept_once_when_another_takes_its_name() {
    let sandbox = Sandbox::new();
    let save = |seed: u64| export(&sandbox, &format!("saves/w.hexworld --seed {seed}"));
    assert_eq!(save(1) + &save(1), "");
    let first = sandbox.read("saves/w.hexworld");
    assert!(save(2).contains("w.old-1.hexworld"));
    // These come from the cache.
    assert!(save(1).contains("w.old-2.hexworld") && save(2).contains("w.old-1.hexworld"));
    assert_eq!(names(&sandbox, "saves"), "w.hexworld w.old-1.hexworld w.old-2.hexworld");
    assert!(sandbox.read("saves/w.old-1.hexworld") == first);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_outlast_the_contents() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    sandbox.write("shared/private.tif", "old");
    sandbox.write("first.tif", "old");
    let private = sandbox.path("shared/private.tif");
    fs::set_permissions(&private, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("shared/private.tif", sandbox.path("link.tif")).unwrap();
    symlink("shared/later.tif", sandbox.path("dangling.tif")).unwrap();
    fs::hard_link(sandbox.path("first.tif"), sandbox.path("second.tif")).unwrap();
    for (name, other) in
        [("link", "shared/private"), ("dangling", "shared/later"), ("second", "first")]
    {
        export(&sandbox, &format!("{name}.tif"));
        assert!(sandbox.read(&format!("{other}.tif")).starts_with(b"II*"), "{name}");
    }
    assert!(sandbox.path("link.tif").is_symlink() && sandbox.path("dangling.tif").is_symlink());
    assert_eq!(private.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn what_described_the_old_file_goes_with_it() {
    let sandbox = Sandbox::new();
    export(&sandbox, "maps/a.tif");
    sandbox.write("maps/a.tif.aux.xml", "statistics");
    sandbox.write("maps/a.tif.ovr", "overviews");
    export(&sandbox, "maps/a.tif");
    assert_eq!(names(&sandbox, "maps"), "a.qml a.tif a.tif.aux.xml a.tif.ovr");
    export(&sandbox, "maps/a.tif --layer koppen");
    assert!(sandbox.text("maps/a.qml").contains("paletted"));
    assert!(sandbox.text("maps/a.tif.aux.xml").contains("<Category>Af</Category>"));
    export(&sandbox, "maps/a.tif --layer temperature");
    assert_eq!(names(&sandbox, "maps"), "a.tif");

    sandbox.write("maps/a.qml", "the user's own");
    export(&sandbox, "maps/a.tif");
    assert_eq!(sandbox.text("maps/a.qml"), "the user's own");

    export(&sandbox, "game/a.png --as heightmap --width 40");
    export(&sandbox, "game/a.r16 --width 20");
    assert!(sandbox.text("game/a.png.json").contains("\"width\": 40,"));
    export(&sandbox, "game/a.png --width 40");
    assert_eq!(names(&sandbox, "game"), "a.png a.r16 a.r16.json");
}

#[test]
fn a_shorter_time_lapse_leaves_no_frames_of_a_longer() {
    let sandbox = Sandbox::new();
    sandbox.write("film/notes.png", "");
    for frames in [5, 2] {
        export(
            &sandbox,
            &format!("film/##.png --layer thermal.frames --frames {frames} --width 40"),
        );
    }
    assert_eq!(names(&sandbox, "film"), "00.png 01.png notes.png");
}

#[cfg(unix)]
#[test]
fn a_terminated_export_leaves_nothing() {
    use std::os::unix::process::ExitStatusExt;
    let sandbox = Sandbox::new();
    let command = format!("export earthlike out/a.tif --width 100000 --no-cache -v {COARSE}");
    let running = sandbox.start(&command);
    running.until("step{name=\"drainage\"}: close");
    while sandbox.files_in("out").is_empty() {}
    assert_eq!(running.signal("TERM").signal(), Some(15));
    assert_eq!(names(&sandbox, "out"), "");
}
