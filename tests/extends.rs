//! One pipeline on top of another.

use crate::sandbox::{COARSE, Sandbox};
use crate::viewer_client::Server;

const BASE: &str = "# The base
seed = 3
[grid]
spacing = '400 km'

# Noise
[[step]]
stage = 'plasma'

[[step]]
stage = 'hypsometry'
land = '30%' # wet

[[step]]
stage = 'thermal'
passes = 2

[[export]]
file = 'base.csv'
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("base.toml", BASE);
    sandbox
}

fn steps(sandbox: &Sandbox, arguments: &str) -> String {
    let plan = sandbox.hexterra(&format!("plan {arguments} --json")).json();
    let names = plan["steps"].as_array().unwrap().iter().map(|step| step["name"].as_str().unwrap());
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn it_shares_the_cache_of_the_same_pipeline_written_out() {
    let sandbox = Sandbox::new();
    sandbox.hexterra("init full.toml");
    let full = sandbox.text("full.toml");
    let coastal = full.find("# Waves").unwrap()..full.find("# Landslides").unwrap();
    let full = full
        .replace(&full[coastal], "")
        .replace("seed = 1", "seed = 7")
        .replace("29%", "35%")
        .replace("20 mi", "310 km")
        .replace("# Sea level", "[[step]]\nstage = 'blur'\nname = 'softer'\n# Sea level");
    sandbox.write("full.toml", full);
    sandbox.write(
        "short.toml",
        "format = 1\nextends = 'earthlike'\nseed = 7\nremove = ['coastal']\n\
         [set]\nhypsometry.land = '35%'\ngrid.spacing = '310 km'\n\
         [[step]]\nstage = 'blur'\nname = 'softer'\nafter = 'ripple'\n",
    );
    sandbox.hexterra("run full.toml --set softer.layer=uplift");
    assert_eq!(sandbox.computed("run short.toml"), [""; 0]);
    sandbox.write("printed.toml", sandbox.hexterra("plan short.toml --full").stdout);
    assert_eq!(sandbox.computed("run printed.toml"), [""; 0]);
}

#[test]
fn steps_go_where_they_are_put_in_the_order_written() {
    let sandbox = sandbox();
    sandbox.write(
        "own.toml",
        "extends = 'base.toml'\nremove = 'Thermal'\nstep = [
          { stage = 'blur', name = 'last' },
          { stage = 'blur', name = 'a', after = 'plasma' },
          { stage = 'blur', name = 'b', after = 'PLASMA' },
          { stage = 'thermal', before = 'last' },
          { stage = 'blur', name = 'c', before = 'last' },
        ]",
    );
    assert_eq!(steps(&sandbox, "own.toml"), "plasma a b hypsometry thermal c last");
}

#[test]
fn a_revised_layer_has_its_own_name_whatever_was_read_as_it() {
    let sandbox = Sandbox::new();
    let step = "stage = 'blur'\nafter = 'ripple'\ninputs.elevation = 'ripple.uplift'";
    sandbox.write("own.toml", format!("extends = 'draft'\n[[step]]\n{step}"));
    sandbox.hexterra("export own.toml a.tif --layer blur.elevation --set grid.spacing=400km");
}

#[test]
fn later_values_win_and_own_exports_replace_the_bases() {
    let sandbox = sandbox();
    sandbox.write(
        "middle.toml",
        "extends = 'base.toml'\n[set]\n'thermal.passes' = 3\nhypsometry.mountains = 2",
    );
    sandbox.write("top.toml", "extends = 'middle.toml'\nremove = ['hypsometry.land']\n[grid]\nshape = 'flat'\n[[export]]\nfile = 'own.png'");
    let full = |arguments: &str| sandbox.hexterra(&format!("plan --full {arguments}")).stdout;
    let middle = full("middle.toml");
    for line in
        ["seed = 3\n", "# Noise\n[[step]]", "# wet\nland = \"30%\"", "passes = 3\n", "base.csv"]
    {
        assert!(middle.contains(line), "{line} in {middle}");
    }
    let top = full("top.toml --set thermal.passes=4 --seed 18446744073709551615");
    for line in
        ["seed = \"18446744073709551615\"", "mountains = 2", "passes = 4\n", "400 km", "own.png"]
    {
        assert!(top.contains(line), "{line} in {top}");
    }
    assert!(!top.contains("land =") && !top.contains("base.csv"));

    // The base's radius means nothing to a flat map.
    sandbox.write("flat.toml", "extends = 'earthlike'\nset.grid.shape = 'flat'");
    sandbox.hexterra("plan flat.toml");
}

#[test]
fn each_path_starts_from_the_file_that_has_it() {
    let sandbox = Sandbox::new();
    sandbox.write("maps/dem.r16", [7; 2 * 8 * 8]);
    sandbox.write("maps/base.toml", "[[step]]\nstage = 'import'\nfile = 'dem.r16'");
    sandbox.hexterra("init work/own.toml --from maps/base.toml");
    assert!(sandbox.text("work/own.toml").contains("extends = \"../maps/base.toml\""));
    sandbox.hexterra("init work/whole.toml --from work/own.toml --full");
    assert!(sandbox.text("work/whole.toml").contains("file = \"../maps/dem.r16\""));
    sandbox.hexterra("run work/own.toml");
    assert_eq!(sandbox.computed("run work/whole.toml"), [""; 0]);
    let over_base = sandbox.attempt("export work/own.toml maps/dem.r16");
    assert!(over_base.stderr.contains("would be overwritten"));
}

#[test]
fn a_saved_world_gets_the_sheet_that_its_pipeline_would_have() {
    let sandbox = Sandbox::new();
    sandbox.hexterra(&format!("export earthlike campaign.hexworld --seed 5 {COARSE} --no-cache"));
    let ran = sandbox.computed("run hexcrawl --from campaign.hexworld");
    assert_eq!(
        ran[..11].join(" "),
        "import features places names region region-drainage region-climate region-rivers countryside region-biomes hexcrawl.svg"
    );
    sandbox.hexterra(&format!("export hexcrawl direct.svg --seed 5 {COARSE}"));
    assert!(sandbox.read("out/hexcrawl.svg") == sandbox.read("direct.svg"));

    sandbox.hexterra("init --from campaign.hexworld");
    assert_eq!(steps(&sandbox, "world.toml"), "import");
    assert_eq!(steps(&sandbox, "world.toml --from draft"), steps(&sandbox, "earthlike"));
}

#[test]
fn a_mistake_names_its_file_and_line() {
    let sandbox = sandbox();
    sandbox.write("back.toml", "\n\nextends = './own.toml'");
    sandbox.write("wrong.toml", BASE.replace("passes = 2", "passes = -2"));
    let step = "extends = 'base.toml'\n[[step]]\nstage = 'blur'\n";
    for (text, place, words) in [
        ("extends = 'back.toml'", "back.toml:3", "circle: own.toml -> back.toml -> "),
        ("\nextends = 'own.toml'", "own.toml:2", "circle"),
        ("\nextends = 'gone.toml'", "own.toml:2", "cannot read gone.toml"),
        ("\nextends = 'gone.hexworld'", "own.toml:2", "cannot read gone.hexworld"),
        ("\nextends = 'earthlik'", "own.toml:2", "did you mean `earthlike`"),
        ("extends = 'wrong.toml'", "wrong.toml:16", "thermal.passes"),
        (
            "extends = 'base.toml'\nremove = [\n'plasma',\n'termal']",
            "own.toml:4",
            "did you mean `thermal`",
        ),
        ("extends = 'base.toml'\nremove = ['thermal.pases']", "own.toml:2", "`thermal.passes`"),
        ("extends = 'base.toml'\n[set]\n\nblur.sigma = 1", "own.toml:4", "no step `blur`"),
        ("extends = 'base.toml'\n[set]\nthermal.pases = 1", "own.toml:3", "did you mean `passes`"),
        ("extends = 'base.toml'\n[set]\nseed = 1", "own.toml:3", "above the first heading"),
        ("extends = 'base.toml'\n[[step]]\nstage = 'thermal'", "own.toml:2", "under [set]"),
        (&format!("{step}after = 'plasm'"), "own.toml:4", "did you mean `plasma`"),
        (&format!("{step}before = 'nothing'"), "own.toml:4", "no step `nothing`"),
        (&format!("{step}after = 'plasma'\nbefore = 'thermal'"), "own.toml:5", "both"),
    ] {
        sandbox.write("own.toml", text);
        let refusal = sandbox.attempt("plan own.toml");
        assert_eq!(refusal.status, Some(2), "{text}");
        let said = refusal.stderr;
        assert!(said.contains(&format!("{place}\n")) && said.contains(words), "{text}\n{said}");
    }
    for link in 0..40 {
        sandbox.write(&format!("{link}.toml"), format!("extends = '{}.toml'", link + 1));
    }
    assert!(sandbox.attempt("plan 0.toml").stderr.contains("over 32 pipelines"));
    assert!(sandbox.attempt("plan island --from draft").stderr.contains("extends nothing"));
}

#[test]
fn watch_follows_the_base_even_while_it_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("own.toml", "extends = 'base.toml'");
    let watch = sandbox.start("watch own.toml");
    watch.until("cannot read base.toml");
    sandbox.write("base.toml", BASE);
    watch.until("wrote");
    sandbox.write("base.toml", BASE.replace("passes = 2", "passes = 12"));
    watch.until("passes: 2 -> 12");
}

#[test]
fn the_viewer_follows_the_base_and_saves_only_the_own_file() {
    let sandbox = sandbox();
    let own = "# Mine\nextends = 'base.toml'\n\n[[step]]\nstage = 'blur'\n";
    sandbox.write("own.toml", own);
    let server = Server::start(&sandbox, "own.toml");
    assert_eq!(server.set("thermal.passes", "7"), None);
    assert_eq!(server.set("blur.sigma", "500 km"), None);
    assert!(server.set("extends", "earthlike").is_some());

    let base = BASE.replace("30%", "41%");
    sandbox.write("base.toml", &base);
    while !server.settled().to_string().contains("\"fallback\":\"41%\"") {}
    assert_eq!(server.save(), None);
    let saved =
        own.replace("[[step]]", "[set]\nthermal.passes = 7\n\n[[step]]") + "sigma = \"500 km\"\n";
    assert_eq!([sandbox.text("own.toml"), sandbox.text("base.toml")], [saved, base]);
}
