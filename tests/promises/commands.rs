//! Every command and flag still does its job, and the exit statuses keep their meanings.

use std::fs;

use super::compare::column;
use super::release::{self, each, items, words};
use crate::sandbox::Sandbox;
use crate::viewer_client::Server;

const PNG: &[u8] = b"\x89PNG";

/// Lets `command` grow its world once, whether or not it would then end.
fn grow_with(sandbox: &Sandbox, command: &str, flags: &str) {
    match command.split_once(' ').unwrap() {
        ("serve", source) => drop(Server::start(sandbox, &format!("{source} {flags}")).settled()),
        ("watch", _) => drop(sandbox.start(&format!("{command} {flags}")).until("Watching")),
        _ => drop(sandbox.hexterra(&format!("{command} {flags}"))),
    }
}

#[test]
fn every_command_that_grows_a_world_takes_the_flags_of_a_world() {
    for command in [
        "run small.toml",
        "export small.toml hexes.csv",
        "stats small.toml",
        "sweep small.toml",
        "diff small.toml small.toml",
        "watch small.toml",
        "serve small.toml",
    ] {
        let sandbox = release::sandbox();
        grow_with(&sandbox, command, "--no-cache --threads 1");
        grow_with(&sandbox, command, "--seed 5 --set plasma.relief=2km --cache kept --threads 2");
        assert!(!sandbox.path("cache").exists(), "{command}");

        // What it left in the cache shows which world it grew.
        let would_run = |flags: &str| {
            sandbox
                .computed(&format!("plan small.toml --cache kept {flags}"))
                .contains(&"plasma".into())
        };
        assert!(!would_run("--seed 5 --set plasma.relief=2km --threads 1"), "{command}");
        assert!(would_run("--seed 5 --set plasma.relief=2km --no-cache"), "{command}");
        assert!(would_run("--seed 5") && would_run("--set plasma.relief=2km"), "{command}");
    }
}

#[test]
fn run_stops_and_writes_where_it_is_told_and_is_as_loud_as_it_is_asked() {
    let sandbox = release::sandbox();
    let report = sandbox.hexterra("run small.toml --until hypsometry --out maps --json").json();
    assert_eq!(each(&report["steps"], "name"), ["plasma", "hypsometry"]);
    assert!(sandbox.read("maps/relief.png").starts_with(PNG) && !sandbox.path("out").exists());

    for command in ["run small.toml -q", "--quiet run small.toml"] {
        let quiet = sandbox.hexterra(command);
        assert_eq!(quiet.stdout + &quiet.stderr, "");
    }
    let log_lines = |flag: &str| {
        let finished = sandbox.hexterra(&format!("run small.toml --json --no-cache {flag}"));
        assert!(finished.json().is_object(), "the log belongs on standard error");
        finished.stderr.lines().count()
    };
    assert!(["-v", "--verbose", "-vv"].iter().all(|flag| log_lines(flag) > log_lines("")));
}

#[test]
fn without_a_pipeline_it_is_earthlike() {
    let sandbox = Sandbox::new();
    let plan = sandbox.hexterra("plan --json").json();
    assert_eq!(plan, sandbox.hexterra("plan earthlike --json").json());
    assert_eq!(plan["cells"], 566_442);
    sandbox.hexterra("init");
    assert_eq!(sandbox.hexterra("plan world.toml --json").json()["steps"], plan["steps"]);
}

#[test]
fn init_starts_from_each_builtin_and_never_overwrites() {
    let sandbox = release::sandbox();
    for builtin in release::builtins() {
        let file = format!("mine-{}.toml", builtin.name);
        sandbox.hexterra(&format!("init {file} --from {}", builtin.name));
        let plan = sandbox
            .hexterra(&format!("plan {file} --json {}", release::set_flags(&builtin.coarse)));
        assert_eq!(plan.json()["cells"], builtin.contents["cells"], "{file}");
    }
    assert_eq!(sandbox.attempt("init small.toml").status, Some(2));
    assert_eq!(sandbox.read("small.toml"), release::read("inputs/small.toml"));
}

#[test]
fn sweep_varies_ranks_and_shards() {
    let sandbox = release::sandbox();
    let worlds = |flags: &str| {
        sandbox.hexterra(&format!(
            "sweep small.toml --seeds 3..3 --vary hypsometry.land=15%,60%,30% {flags}"
        ));
        column(&sandbox.text("out/sweep.csv"), "world").join(" ")
    };
    assert_eq!(worlds("--shard 1/2"), "1 3");
    assert_eq!(worlds("--rank land_percent"), "2 3 1");
    assert_eq!(worlds("--rank land_percent:highest"), "2 3 1");
    assert_eq!(worlds("--rank land_percent:lowest"), "1 3 2");
    assert_eq!(worlds("--rank land_percent:earth"), "3 1 2");
    assert!(sandbox.read("out/contact-sheet.png").starts_with(PNG));

    worlds("--shard 1/3 --rank score --layer discharge --out other");
    assert!(sandbox.read("other/worlds/0001.png") != sandbox.read("out/worlds/0001.png"));
}

#[test]
fn stats_diff_and_watch_write_where_they_are_told() {
    let sandbox = release::sandbox();
    sandbox.hexterra("stats globe.hexworld --plot curve.png");
    sandbox.hexterra("diff small.toml small.toml --change seed=2 --out compared");
    sandbox.start("watch small.toml --out watched").until("Watching");
    for file in ["curve.png", "compared/difference.png", "watched/relief.png"] {
        assert!(sandbox.read(file).starts_with(PNG), "{file}");
    }
}

#[test]
fn the_commands_that_describe_hexterra_name_all_that_they_named() {
    let sandbox = Sandbox::new();
    let released = release::json("schema.json");
    let assert_names_keys = |name: &str, table: &serde_json::Value| {
        let page = sandbox.hexterra(&format!("stages {name}")).stdout;
        for (key, parameter) in table["properties"].as_object().unwrap() {
            let is_parameter = parameter["description"].as_str().unwrap().contains("Accepts");
            assert!(!is_parameter || page.contains(key), "{name}.{key}");
        }
    };
    assert_names_keys("grid", &released["properties"]["grid"]);
    assert_names_keys("export", &released["properties"]["export"]["items"]);

    let list = sandbox.hexterra("stages").stdout;
    let schema = sandbox.hexterra("schema").json();
    let stages = words(&schema["properties"]["step"]["items"]["properties"]["stage"]["enum"]);
    for case in items(&released["properties"]["step"]["items"]["allOf"]) {
        let stage = case["then"]["properties"]["stage"]["const"].as_str().unwrap();
        assert!(list.contains(stage) && stages.contains(&stage), "{stage}");
        assert_names_keys(stage, &case["then"]);
    }

    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(
            sandbox.hexterra(&format!("completions {shell}")).stdout.contains("no-legend"),
            "{shell}"
        );
    }
    for flag in ["--version", "-V"] {
        assert!(sandbox.hexterra(flag).stdout.starts_with("hexterra "));
    }
    for asking in ["--help", "-h", "help"] {
        assert!(sandbox.hexterra(asking).stdout.contains("sweep"));
    }
}

#[test]
fn the_cache_is_looked_after_by_commands_and_variables() {
    let sandbox = release::sandbox();
    let is_cached = || sandbox.computed("plan small.toml --cache kept").is_empty();
    for emptying in ["cache prune --max-size 1kB --cache kept", "cache --cache kept clear"] {
        sandbox.hexterra("run small.toml --cache kept");
        sandbox.hexterra("cache verify --cache kept");
        sandbox.hexterra("cache prune --cache kept");
        assert!(is_cached());
        sandbox.hexterra(emptying);
        assert!(!is_cached(), "{emptying}");
    }
    assert!(sandbox.hexterra("cache info --cache kept").stdout.contains("kept"));

    for (cap, fits) in [("1kB", false), ("500MB", true)] {
        let mut run = sandbox.command("run small.toml");
        run.env("HEXTERRA_CACHE", "kept").env("HEXTERRA_CACHE_MAX_SIZE", cap);
        assert!(run.output().unwrap().status.success());
        assert_eq!(is_cached(), fits, "{cap}");
    }
}

/// The cache's layout is private, so this knows nothing of it.
fn spoil_all_within(sandbox: &Sandbox, folder: &str) {
    for path in sandbox.files_in(folder) {
        match path.is_dir() {
            true => spoil_all_within(sandbox, path.to_str().unwrap()),
            false => fs::write(path, "spoilt").unwrap(),
        }
    }
}

#[test]
fn a_mistake_exits_with_2_another_failure_with_1_and_ctrl_c_with_130() {
    let sandbox = release::sandbox();
    for mistake in ["run lost.toml", "run --no-such-flag", "plan --set thermal.no_such_key=1"] {
        let refused = sandbox.attempt(mistake);
        assert_eq!(refused.status, Some(2), "{mistake}");
        assert!(refused.stdout.is_empty() && !refused.stderr.is_empty(), "{mistake}");
    }

    sandbox.hexterra("run small.toml");
    spoil_all_within(&sandbox, "cache");
    assert_eq!(sandbox.attempt("cache verify").status, Some(1));

    #[cfg(unix)]
    assert_eq!(Server::start(&sandbox, "small.toml").process.interrupt(), Some(130));
}
