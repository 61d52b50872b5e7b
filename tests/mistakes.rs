//! Bad input stops before any work, with exit status 2, the place and the remedy.

use hexterra::Pipeline;
use hexterra::internal::CATALOGUE;
use hexterra_export::Export;
use hexterra_kernels::hash;
use hexterra_pipeline::Loader;

use crate::sandbox::Sandbox;

fn refused(sandbox: &Sandbox, arguments: &str, words: &[&str]) {
    let finished = sandbox.attempt(arguments);
    assert_eq!(
        (finished.status, finished.stdout.as_str()),
        (Some(2), ""),
        "{arguments}\n{}",
        finished.stderr
    );
    assert!(
        words.iter().all(|word| finished.stderr.contains(word)),
        "{words:?} in\n{}",
        finished.stderr
    );
    assert!(!sandbox.path("cache").exists() && !sandbox.path("out").exists());
}

#[test]
fn a_mistake_in_a_file_names_its_line() {
    let sandbox = Sandbox::new();
    let start = "[[step]]\nstage = \"plasma\"\n";
    // The mistake is on the last line.
    for (ending, words) in [
        ("[[step]]\nstage = \"termal\"", "did you mean `thermal`?"),
        ("[[step]]\nstage = \"thermal\"\npases = 3", "did you mean `passes`?"),
        ("[[step]]\nstage = \"thermal\"\nrepose = \"95 deg\"", "accepts 1 deg to 89 deg"),
        ("[[step]]\nstage = \"thermal\"\npasses = 2.5", "not a whole number"),
        ("[[step]]\nstage = \"thermal\"\nfixed = \"mask\"", "add mask ="),
        ("[[step]]\nstage = \"rescale\"", "such as `hypsometry`"),
        ("[[step]]\nstage = \"plasma\"", "a name of its own"),
        (
            "[[step]]\nstage = \"blur\"\ninputs = { elevation = \"plasm.elevation\" }",
            "did you mean `plasma`?",
        ),
        ("relief = nan", "not a finite number"),
        ("relief = \"1e999 m\"", "not a finite number"),
        ("relief = \"3 deg\"", "not a unit of length"),
        ("relief = 3000", "has no unit"),
        ("relief = 3 km", "relief = \"3 km\""),
        ("relief = “3 km”", "straight quotes"),
        ("land = 29", "write \"29%\" or 0.29"),
        ("land = .5", "land = 0.5"),
        ("[[export]]\nfile = \"../x.tif\"", "leaves the output folder"),
        ("[[export]]\nfile = \"/tmp/x.tif\"", "leaves the output folder"),
        ("[[export]]\nfile = '..\\x.tif'", "leaves the output folder"),
        ("[[export]]\nfile = \"C:\\Users\\x.tif\"", "single quotes"),
        ("[[export]]\nfile = \"x.bmp\"", "no known format"),
        ("[[export]]\nfile = \"x.tif\"\nlayer = \"elevaton\"", "did you mean `elevation`?"),
        ("[grid]\ncolumns = 9", "only a flat grid"),
        ("[grid]\nspacing = \"10 m\"", "GB of memory"),
        ("[gird]", "did you mean `grid`?"),
    ] {
        sandbox.write("bad.toml", format!("{start}{ending}\n"));
        refused(
            &sandbox,
            "run bad.toml",
            &[&format!("bad.toml:{}\n", 2 + ending.lines().count()), words, "help: "],
        );
    }
    sandbox.write("new.toml", format!("format = 2\nweather = true\n{start}"));
    refused(&sandbox, "run new.toml", &["new.toml:1\n", "upgrade hexterra"]);
}

#[test]
fn a_mistake_on_the_command_line_names_its_argument() {
    let sandbox = Sandbox::new();
    sandbox.write("taken", "mine");
    for (arguments, words) in [
        ("run earthlik", "did you mean `earthlike`?"),
        ("run missing.toml", "cannot read missing.toml"),
        ("run --set termal.passes=1", "--set termal.passes=1"),
        ("run --set thermal.passes=-1", "accepts 0 to"),
        ("run --set thermal.passes", "KEY=VALUE"),
        ("run --set seed=4", "--seed"),
        ("run --set poisson.radius=1km", "use at least"),
        ("run --set plates.overrides=[{crust=\"oceanic\"}]", "needs a value"),
        ("run --until therml", "did you mean `thermal`?"),
        ("run --out taken", "cannot write"),
        ("run --threads 0", "--threads"),
        ("plan --set grid.spacing=1cm", "too large"),
        ("export earthlike x.tif --width 1000000", "too large"),
        ("export earthlike x.tif --width 0", "--width 0"),
        ("export earthlike x.tif --bounds 0,50,10,40", "enclose nothing"),
        ("export earthlike x.tif --bounds 0,0,10,95", "beyond the map"),
        ("export earthlike x.tif --layer sites", "as a .png"),
        ("export earthlike x.gif --layer uplift.frames", "droplet.frames"),
        ("stages dropplet", "did you mean `droplet`?"),
        ("init taken", "exists already"),
        ("cache prune --max-size lots", "500MB"),
    ] {
        refused(&sandbox, arguments, &[words]);
    }
    assert_eq!(sandbox.read("taken"), b"mine");
}

#[test]
fn a_map_in_place_of_a_pipeline_is_told_how_to_be_read() {
    let sandbox = Sandbox::new();
    for file in ["map.tif", "map.png"] {
        sandbox.hexterra(&format!(
            "export draft {file} --width 40 --set grid.spacing=900km --no-cache"
        ));
        refused(&sandbox, &format!("export {file} new.png"), &["not a pipeline", "import.file"]);
    }
}

#[test]
fn flat_ground_cannot_be_given_a_sea_level() {
    let text = "[grid]\nspacing = '900 km'\n[[step]]\nstage = 'poisson'\n[[step]]\nstage = 'plates'\ncount = 1\n\
        crust = 'whole-plates'\n[[step]]\nstage = 'uplift'\nmodel = 'summed'\n[[step]]\nstage = 'hypsometry'";
    let error = Pipeline::parse(text).unwrap().run().err().unwrap();
    assert!(error.is_bad_input() && error.to_string().contains("perfectly flat"));
}

#[test]
fn no_mangled_pipeline_panics() {
    let scraps = [
        "\"",
        "[",
        "]]",
        "{",
        "=",
        "\n",
        ".",
        "-",
        "é",
        "\u{0}",
        "1e400",
        "0x",
        "[[step]]\n",
        "inputs.a=",
        "step=3\n",
        "#",
    ];
    let mut refusals = 0;
    for trial in 0..3000 {
        let pick = |draw: u64, count: usize| hash::mix(trial, draw) as usize % count;
        let lines = CATALOGUE.builtins[pick(0, CATALOGUE.builtins.len())]
            .1
            .lines()
            .filter(|line| !line.starts_with('#'));
        let mut text: Vec<char> = lines.flat_map(|line| line.chars().chain(['\n'])).collect();
        let at = pick(1, text.len());
        text.splice(at..text.len().min(at + pick(2, 12)), scraps[pick(3, scraps.len())].chars());
        let checked = Loader::new(CATALOGUE)
            .parse("mangled".as_ref(), &String::from_iter(text))
            .and_then(|draft| draft.check().and_then(|pipeline| Export::all_of(&pipeline)));
        refusals += checked
            .err()
            .map_or(0, |mistake| usize::from(mistake.to_string().contains("at mangled:")));
    }
    assert!(refusals > 2500, "{refusals}");
}
