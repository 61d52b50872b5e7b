//! `hexterra sweep`. A flat map keeps the statistics quick.

use crate::sandbox::{COARSE, Sandbox};

const SWEEP: &str = "sweep island --set grid.columns=48 --set grid.rows=48";

fn column(table: &str, name: &str) -> Vec<String> {
    let rows: Vec<Vec<&str>> = table.lines().map(|row| row.split(',').collect()).collect();
    let at = rows[0].iter().position(|heading| *heading == name).unwrap();
    rows[1..].iter().map(|row| row[at].into()).collect()
}

#[test]
fn ten_thermal_values_run_every_earlier_step_once() {
    for cache in ["", "--no-cache"] {
        let sandbox = Sandbox::new();
        let log = sandbox
            .hexterra(&format!("{SWEEP} --vary thermal.passes=1,2,3,4,5,6,7,8,9,10 -v {cache}"))
            .stderr;
        let runs = |step: &str| {
            log.lines()
                .filter(|line| line.contains(&format!("name=\"{step}\"}}: computing")))
                .count()
        };
        let steps = [
            "poisson",
            "plates",
            "jagged",
            "uplift",
            "ripple",
            "hypsometry",
            "droplet",
            "stream-power",
            "coastal",
            "thermal",
        ];
        assert_eq!(steps.map(runs), [1, 1, 1, 1, 1, 1, 1, 1, 1, 10]);
        assert_eq!(
            column(&sandbox.text("out/sweep.csv"), "thermal.passes").join(" "),
            "1 2 3 4 5 6 7 8 9 10"
        );
        assert_eq!(sandbox.path("cache").exists(), cache.is_empty());
    }
}

#[test]
fn shards_give_the_rows_of_one_sweep() {
    let (sandbox, sweep) =
        (Sandbox::new(), format!("{SWEEP} --seeds 2..4 --vary hypsometry.land=20%,0.4"));
    sandbox.hexterra(&format!("{sweep} --out whole --no-cache"));
    let whole = sandbox.text("whole/sweep.csv");
    assert_eq!(column(&whole, "seed").join(" "), "2 2 3 3 4 4");

    let shards =
        [1, 2].map(|shard| sandbox.command(&format!("{sweep} --shard {shard}/2")).spawn().unwrap());
    assert!(shards.into_iter().all(|shard| shard.wait_with_output().unwrap().status.success()));
    assert_eq!(sandbox.text("out/sweep.csv"), whole);
    assert_eq!(sandbox.read("out/contact-sheet.png"), sandbox.read("whole/contact-sheet.png"));

    sandbox.hexterra(&format!("{sweep} --shard 2/2 --out second"));
    assert!(sandbox.text("second/sweep.csv").lines().eq(whole.lines().step_by(2)));
}

#[test]
fn it_resumes_and_trusts_no_stale_or_damaged_world() {
    let (sandbox, sweep) = (Sandbox::new(), format!("{SWEEP} --seeds 1..4 --no-cache"));
    let killed = sandbox.start(&sweep.replace("--no-cache", "--cache lost"));
    killed.until("world 3 of 4");
    drop(killed);
    let resumed = sandbox.hexterra(&sweep);
    assert!(
        !resumed.stderr.contains("world 2 of") && resumed.stdout.contains("4 of 4 worlds"),
        "{resumed:?}"
    );
    let table = sandbox.text("out/sweep.csv");

    sandbox.write("out/worlds/0002.png", "damaged");
    assert!(sandbox.hexterra(&sweep).stdout.contains("1 of them just now"));
    assert_eq!(sandbox.text("out/sweep.csv"), table);
    assert!(
        sandbox
            .hexterra(&format!("{sweep} --set thermal.passes=1"))
            .stdout
            .contains("4 of them just now")
    );
}

#[test]
fn it_ranks_by_the_figures_that_stats_gives() {
    let sandbox = Sandbox::new();
    let ranked = |order: &str| {
        sandbox.hexterra(&format!(
            "sweep {COARSE} --vary hypsometry.land=24%,40%,30% --rank land_percent{order}"
        ));
        column(&sandbox.text("out/sweep.csv"), "world").join(" ")
    };
    assert_eq!(["", ":lowest", ":earth"].map(ranked), ["2 3 1", "1 3 2", "3 1 2"]);
    let stats =
        sandbox.hexterra(&format!("stats {COARSE} --set hypsometry.land=30% --json")).json();
    for measure in stats["measures"].as_array().unwrap() {
        let swept = &column(&sandbox.text("out/sweep.csv"), measure["key"].as_str().unwrap())[0];
        assert_eq!(swept.parse::<f32>().unwrap(), measure["value"].as_f64().unwrap() as f32);
    }
}

#[test]
fn a_value_is_never_a_formula() {
    let sandbox = Sandbox::new();
    sandbox.hexterra("export island =1+1.tif --set grid.columns=20 --set grid.rows=20");
    sandbox.hexterra("sweep imported --vary import.file==1+1.tif");
    assert_eq!(column(&sandbox.text("out/sweep.csv"), "import.file"), ["'=1+1.tif"]);
}

#[test]
fn mistakes_are_found_before_any_work() {
    let sandbox = Sandbox::new();
    for (options, message) in [
        ("--seeds 8..1", "lower seed first"),
        ("--seeds 0..18446744073709551615", "18446744073709551616 worlds"),
        ("--vary thermal.passes=1,many", "`many` is not a whole number"),
        ("--vary thermal.passes=1,,2", "a value is missing"),
        ("--vary thermal.passes=1 --vary Thermal.passes=2", "varied twice"),
        ("--shard 0/2", "from 1 to N"),
        ("--rank domming", "`doming`"),
        ("--layer height", "no step makes a layer"),
    ] {
        let refused = sandbox.attempt(&format!("{SWEEP} {options}"));
        assert!(
            refused.status == Some(2) && refused.stderr.contains(message),
            "{options}: {refused:?}"
        );
    }
    assert!(sandbox.files_in(".").is_empty());
}
