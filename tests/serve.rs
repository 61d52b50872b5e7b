//! What the server of `hexterra serve` allows, and what it saves. `browser/` tests its page.

use std::fs;

use hexterra::Pipeline;
use serde_json::{Value, json};

use crate::ground::{PLANET, layer, with_planet};
use crate::sandbox::{Sandbox, greatest};
use crate::viewer_client::Server;

const WORLD: &str = "# Mine\n[grid]\nspacing = '400 km'\n\n[[step]]\nstage = 'plasma'\n\n[[step]]\nstage = 'hypsometry'\nland = 0.3 # wet\n";
const CURVE: &str = "share,height\n0.5,300\n1,4000\n";

#[test]
fn it_answers_only_its_own_page_and_within_bounds() {
    let sandbox = Sandbox::new();
    sandbox.write("world.toml", WORLD);
    let server = Server::start(&sandbox, "world.toml");
    let (host, port) = (&server.host, server.host.strip_prefix("127.0.0.1:").unwrap());
    for (headers, status) in [
        (format!("Host: {host}\r\nOrigin: http://{host}\r\nSec-Fetch-Site: same-origin"), 200),
        (format!("Host: localhost:{port}"), 200),
        (format!("Host: other.example:{port}"), 403),
        (format!("Host: localhost.other.example:{port}"), 403),
        (format!("Host: {host}\r\nOrigin: http://other.example"), 403),
        (format!("Host: {host}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("Host: {host}\r\nOrigin: null"), 403),
        (format!("Host: {host}\r\nSec-Fetch-Site: cross-site"), 403),
        ("Accept: */*".into(), 403),
    ] {
        for request in ["GET /api/v1/state", "POST /api/v1/save"] {
            assert_eq!(
                server.ask(request, Some(&headers), "{}").status,
                status,
                "{request} {headers}"
            );
        }
    }

    server.settled();
    for (request, status) in [
        ("/", 200),
        ("/../world.toml", 404),
        ("/api/v1/picture?layer=elevation&width=9&height=9", 200),
        ("/api/v1/picture?layer=elevation&width=9&height=9&bounds=-1e11,-1e11,1e11,1e11", 200),
        ("/api/v1/picture?layer=elevation&width=9&height=9&bounds=0,0,1e-300,1e-300", 400),
        ("/api/v1/picture?layer=elevation&width=9&height=9&bounds=0,0,nan,1", 400),
        ("/api/v1/picture?layer=elevation&width=99999&height=9", 400),
        ("/api/v1/picture?layer=nothing&width=9&height=9", 204),
        ("/api/v1/heights?layer=elevation&width=0&height=9", 400),
        ("/api/v1/hex?layer=elevation&x=1e300&y=-900", 200),
        ("/api/v1/hex?layer=elevation&x=inf&y=0", 400),
        ("/api/v1/film?name=hypsometry", 400),
        ("/api/v1/download?name=hexes.csv", 200),
        ("/api/v1/download?name=../stolen.csv", 400),
    ] {
        assert_eq!(server.ask(&format!("GET {request}"), None, "").status, status, "{request}");
    }
    assert_eq!(server.ask("POST /api/v1/change", None, &" ".repeat((4 << 20) + 1)).status, 413);
    assert!(server.set("export.file", "elsewhere.tif").is_some());

    let second = sandbox.attempt(&format!("serve world.toml --port {port}"));
    assert!(
        second.status == Some(2)
            && second.stderr.contains(&format!("port {port} is already in use"))
    );
    #[cfg(unix)]
    assert_eq!(server.process.interrupt(), Some(130));
}

#[test]
fn the_page_chooses_no_file_outside_the_folder() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("mine/curves")).unwrap();
    sandbox.write("mine/world.toml", WORLD);
    ["mine/curves/own.csv", "secret.csv", "given.csv"]
        .iter()
        .for_each(|name| sandbox.write(name, CURVE));
    let mut outside = vec![
        "../secret.csv",
        "..\\secret.csv",
        "curves/../../secret.csv",
        "'../secret.csv'",
        "../missing.csv",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(sandbox.path("secret.csv"), sandbox.path("mine/link.csv"))
            .unwrap();
        outside.push("link.csv");
    }
    let server = Server::start(&sandbox, "mine/world.toml --set hypsometry.curve=given.csv");
    for path in outside.into_iter().chain(sandbox.path("secret.csv").to_str()) {
        assert!(
            server.set("hypsometry.curve", path).unwrap().contains("within the pipeline's folder"),
            "{path}"
        );
    }
    assert_eq!(server.set("hypsometry.land", "40%"), None);
    assert_eq!(server.set("hypsometry.curve", "curves/own.csv"), None);
    assert!(server.set("hypsometry.curve", "lost.csv").unwrap().contains("cannot read"));
}

#[test]
fn saving_keeps_the_style_of_the_file_and_an_editors_value() {
    let sandbox = Sandbox::new();
    let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    sandbox.write("world.toml", on_windows(WORLD));
    let server = Server::start(&sandbox, "world.toml");
    assert_eq!(
        [server.set("hypsometry.land", "0.5"), server.set("grid.spacing", "500 km")],
        [None, None]
    );
    let edited = WORLD.replace("0.3", "0.1");
    sandbox.write("world.toml", on_windows(&edited));
    assert_eq!(server.save(), None);
    assert_eq!(sandbox.text("world.toml"), on_windows(&edited.replace("'400 km'", "\"500 km\"")));
}

#[test]
fn a_builtin_is_saved_under_a_new_name() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "draft --seed 9 --set grid.spacing=400km");
    sandbox.write("world.toml", "# Written meanwhile");
    assert_eq!(server.save(), None);
    assert_eq!(sandbox.text("world.toml"), "# Written meanwhile");
    sandbox.hexterra("run world-2.toml --out saved");
    sandbox.hexterra("run draft --seed 9 --set grid.spacing=400km");
    assert_eq!(sandbox.outputs("saved"), sandbox.outputs("out"));
}

fn step_names(report: &Value) -> Vec<&str> {
    report["steps"].as_array().unwrap().iter().map(|step| step["name"].as_str().unwrap()).collect()
}

#[test]
fn a_bases_steps_are_moved_and_removed_in_the_users_file_alone() {
    let sandbox = Sandbox::new();
    let mine = "# Mine\nextends = 'draft'\n[set]\ngrid.spacing = '500 km'\nthermal.passes = 3\n";
    sandbox.write("world.toml", mine);
    let server = Server::start(&sandbox, "world.toml");
    let state = server.settled();
    let slot = |step: &Value| json!({ "name": step["name"], "stage": step["stage"] });
    let mut steps = Vec::from_iter(state["pipeline"]["steps"].as_array().unwrap().iter().map(slot));
    steps.retain(|step| step["name"] != "coastal");
    let thermal = steps.iter().position(|step| step["name"] == "thermal").unwrap();
    steps[thermal - 2..=thermal].rotate_right(1);
    let wanted = json!({ "steps": steps });
    assert_eq!(server.post("change", wanted.clone())["refusal"], Value::Null);
    assert_eq!(server.save(), None);
    let plan = sandbox.hexterra("plan world.toml --json").json();
    assert_eq!(step_names(&plan), step_names(&wanted));
    assert!(sandbox.hexterra("plan world.toml --full").stdout.contains("passes = 3"));

    server.post("undo", json!({}));
    assert_eq!(server.save(), None);
    assert_eq!(sandbox.text("world.toml"), mine);
}

#[test]
fn a_stroke_on_a_saved_world_brings_the_steps_that_follow_it() {
    let sandbox = Sandbox::new();
    sandbox.hexterra("export draft campaign.hexworld --set grid.spacing=500km");
    let server = Server::start(&sandbox, "campaign.hexworld");
    let island = "[{ tool = 'land', points = [[0, 0]], width = '2000 km' }]";
    assert_eq!(server.set("edit.strokes", island), None);
    assert_eq!(server.save(), None);
    let plan = sandbox.hexterra("plan world.toml --json").json();
    assert_eq!(step_names(&plan), ["import", "edit", "climate", "drainage", "biomes"]);
}

#[test]
fn the_ground_is_grown_again_only_if_the_hexes_under_it_change() {
    let sandbox = Sandbox::new();
    let later = "[[step]]\nstage = 'climate'\n[[step]]\nstage = 'detail'\n";
    sandbox.write("world.toml", format!("{WORLD}{later}"));
    let tile = |server: &Server, layer: &str| {
        server.settled();
        let frame = "detail=true&width=64&height=64&bounds=0,0,40,40";
        let answer = server.get(&format!("picture?layer={layer}&{frame}"));
        assert_eq!(answer.status, 200);
        answer.body
    };
    let changes = [
        ("climate.tilt", "60deg", "precipitation", 1),
        ("hypsometry.land", "0.6", "elevation", 2),
        ("detail.variant", "1", "elevation", 2),
    ];
    for (key, value, layer, grounds) in changes {
        let server = Server::start(&sandbox, "world.toml -v");
        let before = tile(&server, layer);
        assert_eq!(server.set(key, value), None);
        let after = tile(&server, layer);
        let fresh = Server::start(&sandbox, &format!("world.toml --set {key}={value}"));
        assert!(after != before && after == tile(&fresh, layer), "{key}");
        let said = server.process.last_words().concat();
        assert_eq!(said.matches("growing the ground").count(), grounds, "{key}");
    }
}

#[test]
fn a_stroke_inland_leaves_the_seas_and_other_lands_surveyed_and_named() {
    let sandbox = Sandbox::new();
    let world = "extends = 'atlas'\n[set]\ngrid.spacing = '200 km'\n";
    sandbox.write("world.toml", world);
    let heights = Pipeline::parse(world).unwrap().run().unwrap().layer("elevation").unwrap();
    let is_land = |hex: usize| heights.amounts().unwrap()[hex] > 0.0;
    let mut inland = Vec::from_iter((0..heights.cells()).map(is_land));
    for _ in 0..4 {
        inland =
            (0..inland.len()).map(|hex| heights.neighbours(hex).all(|it| inland[it])).collect();
    }
    let place = heights.position(inland.iter().position(|&is_inland| is_inland).unwrap());
    let stroke = format!("[{{ tool = 'range', points = [{place:?}], width = '400 km' }}]");
    sandbox.write("drawn.toml", format!("{world}edit.strokes = {stroke}"));
    let names = |server: &Server| {
        server.settled();
        server.get("names").json()
    };

    let server = Server::start(&sandbox, "world.toml -vv");
    let before = names(&server);
    assert_eq!(server.set("edit.strokes", &stroke), None);
    let after = names(&server);
    assert!(after != before && after == names(&Server::start(&sandbox, "drawn.toml --cache cold")));
    let said = server.process.last_words();
    let counts =
        said.iter().filter_map(|line| line.split_once("parts made=")?.1.split_once(" of="));
    let counts = Vec::from_iter(
        counts.map(|(made, all)| [made, all].map(|n| n.trim().parse::<u32>().unwrap())),
    );
    // The seas and the lands in either order, the three layers' outlines, and the words.
    let &[.., one, other, outlines, [words, subjects]] = &counts[..] else { panic!("{said:?}") };
    let [seas, lands] = [one.min(other), one.max(other)];
    assert!(seas == [0, 1] && lands[0] == 1 && lands[1] > 10 && outlines[0] < 3, "{counts:?}");
    assert!(20 * words < subjects, "{counts:?}");
}

#[test]
fn a_stroke_remakes_only_the_ground_near_it_and_with_the_bytes_of_a_cold_run() {
    let sandbox = with_planet();
    sandbox.write("world.toml", PLANET);
    let flows = layer(&sandbox, "discharge");
    let far = flows.position(greatest(&flows));
    let near = [far[0] - 180.0 * far[0].signum(), -far[1]];
    let looks = |server: &Server, [x, y]: [f64; 2]| {
        server.settled();
        let bounds = format!("{},{},{},{}", x - 1.0, y - 1.0, x + 1.0, y + 1.0);
        let frame = format!("layer=elevation&detail=true&width=128&height=128&bounds={bounds}");
        ["heights", "picture"].map(|route| server.get(&format!("{route}?{frame}")).body)
    };
    // It is the world's new summit too.
    let stroke =
        format!("[{{ tool = 'range', points = [{near:?}], width = '200 km', height = '9 km' }}]");
    sandbox.write("drawn.toml", format!("{PLANET}edit.strokes = {stroke}"));
    let cold = Server::start(&sandbox, "drawn.toml");
    let remade = [near, far].map(|place| {
        let server = Server::start(&sandbox, "world.toml -vv");
        let before = looks(&server, place);
        assert_eq!(server.set("edit.strokes", &stroke), None);
        let after = looks(&server, place);
        assert!(after == looks(&cold, place) && (after[0] == before[0]) == (place == far));
        let said = server.process.last_words().concat();
        let since = said.rsplit("growing the ground").next().unwrap();
        let [made, kept] = ["making a tile", "keeping a tile"].map(|it| since.matches(it).count());
        made as f32 / (made + kept) as f32
    });
    assert!(remade[0] > 0.5 && remade[1] < 0.25, "{remade:?}");
}
