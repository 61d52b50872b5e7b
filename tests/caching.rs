//! Only what changed is rerun, and the bytes are the same either way.

use crate::sandbox::{COARSE, Finished, Sandbox};

const NOTHING: [&str; 0] = [];

#[test]
fn one_change_reruns_that_step_and_what_follows() {
    let sandbox = Sandbox::new();
    let run = format!("run {COARSE} --set thermal.repose=5deg");
    assert!(sandbox.computed(&run).contains(&"poisson".into()));
    assert_eq!(sandbox.computed(&run), NOTHING);
    let first = sandbox.outputs("out");

    let changed = format!("{run} --set thermal.passes=5");
    let expected = [
        "thermal",
        "rescale",
        "drainage",
        "edit",
        "climate",
        "rivers",
        "biomes",
        "elevation.tif",
        "relief.png",
    ];
    assert_eq!(sandbox.computed(&changed.replace("run", "plan")), expected);
    let report = sandbox.hexterra(&format!("{changed} --json"));
    assert_eq!(report.computed(), expected);
    let steps = report.json()["steps"].clone();
    let thermal = steps.as_array().unwrap().iter().find(|step| step["name"] == "thermal").unwrap();
    assert_eq!(thermal["reason"], "passes: 20 -> 5");
    assert_ne!(sandbox.outputs("out")[0], first[0]);

    assert_eq!(sandbox.computed(&run), NOTHING);
    assert_eq!(sandbox.outputs("out"), first);
}

#[test]
fn how_a_pipeline_is_written_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "plain.toml",
        "[grid]\nshape = 'flat'\ncolumns = 40\nrows = 30\nspacing = '20 mi'\n\
         [[step]]\nstage = 'plasma'\nrelief = '2 km'\nland = 0.6\n[[step]]\nstage = 'blur'\nsigma = '1 hex'\n",
    );
    let otherwise = "\u{feff}# Mine.\nformat = 1\nseed = 1\n[[step]]\nland = \"60 %\" # most\nrelief = \"2000M\"\n\
         Stage = \"Plasma\"\nisland = false\n[[step]]\nsigma = \"20 Miles\"\nstage = \"blur\"\nname = \"blur\"\n\
         inputs = { elevation = \"plasma.elevation\" }\n[grid]\nrows = 30\nspacing = \"32.18688km\"\ncolumns = 40\nshape = \"FLAT\"\n";
    sandbox.write("windows.toml", otherwise.replace('\n', "\r\n"));
    sandbox.write(
        "notepad.toml",
        otherwise.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(sandbox.computed("run plain.toml").len(), 4);
    assert_eq!(sandbox.computed("run windows.toml"), NOTHING);
    assert_eq!(sandbox.computed("run notepad.toml"), NOTHING);
}

#[test]
fn a_rerun_that_gives_the_same_bytes_leaves_later_steps_cached() {
    let sandbox = Sandbox::new();
    sandbox.hexterra(&format!("run {COARSE}"));
    // `peak` is idle while `droplet` rescales. The GeoTIFF's metadata does name it.
    assert_eq!(
        sandbox.computed(&format!("run {COARSE} --set droplet.peak=1km")),
        ["droplet", "elevation.tif"]
    );
}

#[test]
fn exports_are_the_same_on_any_number_of_threads_cached_or_not() {
    let sandbox = Sandbox::new();
    let flat = "--set grid.columns=120 --set grid.rows=100";
    for world in ["earthlike --set grid.spacing=150km".into(), format!("island {flat}")] {
        let outputs =
            ["--threads 1 --no-cache", "--threads 2", "--threads 7 --no-cache", "--threads 7"].map(
                |how| {
                    std::fs::remove_dir_all(sandbox.path("out")).ok();
                    sandbox.hexterra(&format!("run {world} {how}"));
                    sandbox.hexterra(&format!("export {world} hexes.csv {how}"));
                    (sandbox.outputs("out"), blake3::hash(&sandbox.read("hexes.csv")))
                },
            );
        assert!(outputs.iter().all(|output| *output == outputs[0]), "{world}");
    }
}

#[test]
fn every_instruction_set_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    for world in
        ["earthlike --set grid.spacing=120km", "island --set grid.columns=120 --set grid.rows=100"]
    {
        let [widest, avx2, baseline] = ["", "avx2", "baseline"].map(|level| {
            let run = |command: String| {
                let finished: Finished =
                    sandbox.command(&command).env("HEXTERRA_SIMD", level).output().unwrap().into();
                assert_eq!(finished.status, Some(0));
                finished
                    .stderr
                    .lines()
                    .find_map(|line| Some(line.split_once("vectors=")?.1.to_owned()))
                    .unwrap()
            };
            run(format!("export {world} world.hexworld --no-cache -v"));
            (
                run(format!("run {world} --no-cache -v")),
                (sandbox.outputs("out"), blake3::hash(&sandbox.read("world.hexworld"))),
            )
        });
        assert_eq!([widest.1, avx2.1], [baseline.1; 2], "{world}");
        #[cfg(target_arch = "x86_64")]
        assert_eq!(avx2.0.starts_with("Avx2"), is_x86_feature_detected!("avx2"), "{}", avx2.0);
        #[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
        assert_eq!(widest.0 != baseline.0, is_x86_feature_detected!("sse4.2"), "{}", widest.0);
    }
}

#[test]
fn a_large_export_is_left_alone_until_it_is_altered_however_quietly() {
    let sandbox = Sandbox::new();
    let export = format!("export earthlike map.tif {COARSE} --width 1024 -v");
    let path = sandbox.path("map.tif");
    let modified = || path.metadata().unwrap().modified().unwrap();
    sandbox.hexterra(&export);
    let (good, written) = (sandbox.read("map.tif"), modified());
    let is_unread = || sandbox.hexterra(&export).stderr.contains("untouched, and so not read");
    assert_eq!(is_unread(), cfg!(unix));
    assert_eq!(modified(), written);

    let backdate =
        || std::fs::File::options().write(true).open(&path).unwrap().set_modified(written);
    backdate().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert_eq!([is_unread(), is_unread()], [false, cfg!(unix)]);
    assert_eq!(modified(), written);

    let mut altered = good.clone();
    altered[good.len() / 2] ^= 1;
    sandbox.write("map.tif", altered);
    backdate().unwrap();
    assert!(!is_unread());
    assert!(sandbox.read("map.tif") == good);
}

#[test]
fn plan_and_no_cache_write_no_cache() {
    let sandbox = Sandbox::new();
    sandbox.hexterra("plan");
    assert!(sandbox.files_in("").is_empty());
    sandbox.hexterra(&format!("run {COARSE} --no-cache"));
    assert_eq!(sandbox.files_in(""), [sandbox.path("out")]);
}

#[test]
fn the_cache_goes_where_it_is_told_and_keeps_under_its_cap() {
    let sandbox = Sandbox::new();
    let size = |folder: &str| -> u64 {
        let shelves = sandbox.files_in(&format!("{folder}/hexterra-v1"));
        let files = shelves.iter().flat_map(|shelf| sandbox.files_in(shelf.to_str().unwrap()));
        files.map(|file| file.metadata().unwrap().len()).sum()
    };
    let run = |more: &str| {
        let mut command = sandbox.command(&format!("run {COARSE} {more}"));
        assert!(
            command
                .env("HEXTERRA_CACHE", "far")
                .env("HEXTERRA_CACHE_MAX_SIZE", "6 MB")
                .status()
                .unwrap()
                .success()
        );
    };
    (1..5).for_each(|seed| run(&format!("--seed {seed}")));
    assert!((4_000_000..=6_000_000).contains(&size("far")), "{}", size("far"));
    assert_eq!(sandbox.computed(&format!("plan {COARSE} --seed 4 --cache far")), NOTHING);
    assert!(
        sandbox.computed(&format!("plan {COARSE} --seed 1 --cache far")).contains(&"plates".into())
    );

    // A run that writes nothing heeds a lower cap too.
    let mut unchanged = sandbox.command(&format!("run {COARSE} --seed 4 --cache far"));
    assert!(unchanged.env("HEXTERRA_CACHE_MAX_SIZE", "3 MB").status().unwrap().success());
    assert!(size("far") <= 3_000_000);

    run("--cache near");
    sandbox.write("near/mine.txt", "mine");
    sandbox.hexterra("cache prune --max-size 300kB --cache near");
    assert!((1..=300_000).contains(&size("near")));
    sandbox.hexterra("cache clear --cache near");
    assert_eq!(sandbox.files_in("near"), [sandbox.path("near/mine.txt")]);
}

#[test]
fn after_a_stroke_a_geotiff_compresses_only_the_tiles_that_it_touches() {
    /// Eight by four, and the overviews'.
    const TILES: usize = 32 + 8 + 2 + 1;
    let sandbox = Sandbox::new();
    let reused = |width_km: u32| {
        let stroke =
            format!("{{tool='raise',points=[[20,20]],width='{width_km}km',height='900m'}}");
        let options = format!("{COARSE} --width 2048 --set edit.strokes=[{stroke}]");
        let log = sandbox.hexterra(&format!("export earthlike map.tif {options} -v")).stderr;
        sandbox.hexterra(&format!("export earthlike cold.tif {options} --no-cache"));
        assert!(sandbox.read("map.tif") == sandbox.read("cold.tif"));
        let counts = log
            .lines()
            .find_map(|line| line.split_once("pieces unchanged=false reused="))
            .unwrap()
            .1;
        counts.strip_suffix(&format!(" of={TILES}")).unwrap().parse::<usize>().unwrap()
    };
    assert_eq!(reused(900), 0);
    assert_eq!(reused(1000), TILES - 4);

    let last = blake3::hash(&sandbox.read("map.tif"));
    let mut damaged = sandbox.read("map.tif");
    *damaged.last_mut().unwrap() ^= 1;
    sandbox.write(&format!("cache/hexterra-v1/blobs/{last}"), damaged);
    assert_eq!(reused(1100), 0);
}

#[test]
fn a_geotiff_whose_layers_are_as_they_were_is_only_described_anew() {
    let sandbox = Sandbox::new();
    let is_unchanged = |options: &str| {
        let export = |file: &str| format!("export earthlike {file} {COARSE} --width 600 {options}");
        let log = sandbox.hexterra(&export("map.tif -v")).stderr;
        sandbox.hexterra(&export("cold.tif --cache other"));
        std::fs::remove_dir_all(sandbox.path("other/hexterra-v1/notes")).unwrap();
        assert!(sandbox.read("map.tif") == sandbox.read("cold.tif"), "{options}");
        log.contains("pieces unchanged=true reused=9 of=9")
    };
    assert!(!is_unchanged(""));
    assert!(is_unchanged("--set climate.tilt=10deg"));
    assert!(!is_unchanged("--set climate.tilt=10deg --layer temperature"));
    assert!(!is_unchanged("--layer temperature"));
}

#[test]
fn one_more_stroke_is_drawn_alone_and_gives_the_bytes_of_a_cold_run() {
    let sandbox = Sandbox::new();
    let tools = ["land", "range", "lake", "river", "raise", "lake", "smooth", "plateau"];
    // They cross, so each depends on those before it. A lake far out at sea has a note.
    let stroke = |number: usize, width: u32| {
        let [x, y] = [number * 7 % 20, number * 5 % 16];
        let tool = tools[number % tools.len()];
        format!("{{ tool = '{tool}', points = [[{x}, {y}], [{y}, 20]], width = '{width} km' }}")
    };
    let all = Vec::from_iter((0..20).map(|number| stroke(number, 900)));
    let with = |index: usize, count: usize| {
        let mut strokes = all[..count].to_vec();
        strokes[index] = stroke(index, 700);
        strokes
    };
    // With how many of them are not drawn again.
    let drawings = [
        (all[..16].to_vec(), None),
        (all[..17].to_vec(), Some(15)),
        (with(16, 17), Some(16)),
        (all.clone(), Some(16)),
        (with(15, 20), Some(15)),
        (with(3, 20), None),
    ];
    for (strokes, kept) in drawings {
        let text = format!("extends = 'earthlike'\n[set]\nedit.strokes = [{}]", strokes.join(", "));
        sandbox.write("drawn.toml", text);
        let [resumed, cold] = ["resumed.csv -v", "cold.csv --no-cache"].map(|target| {
            let log = sandbox.hexterra(&format!("export drawn.toml {target} {COARSE}")).stderr;
            let notes = log.lines().filter_map(|line| line.split_once("edit: stroke"));
            (Vec::from_iter(notes.map(|note| note.1.to_owned())), log.clone())
        });
        let turns = resumed.1.split_once("checkpoint turns=").map(|found| &found.1[..2]);
        assert_eq!(turns.map(|turns| turns.parse().unwrap()), kept);
        assert!(sandbox.read("resumed.csv") == sandbox.read("cold.csv"));
        assert!(!cold.0.is_empty());
        assert_eq!(resumed.0, cold.0);
    }
}
