//! The routes under `/api/v1` keep their queries, their answers' fields and their statuses.

use std::io::Cursor;

use serde_json::{Value, json};

use super::compare::{assert_fields_kept, assert_values_kept};
use super::release::{self, items, words};
use crate::viewer_client::Server;

fn png_size(bytes: &[u8]) -> (u32, u32) {
    png::Decoder::new(Cursor::new(bytes)).read_info().unwrap().info().size()
}

#[test]
fn state_change_and_save_keep_their_fields() {
    let sandbox = release::sandbox();
    let server = Server::start(&sandbox, "small.toml");
    let released = release::json("answers/state.json");
    let post = |route: &str, body: Value| {
        let verdict = server.post(route, body);
        // The rest of the state depends on how far the run has got.
        assert_fields_kept(
            &released["pipeline"]["steps"],
            &verdict["state"]["pipeline"]["steps"],
            route,
        );
        verdict.get("refusal").unwrap().clone()
    };
    server.settled();
    assert!(post("change", json!({ "values": { "thermal.passes": "many" } })).is_string());
    assert!(post("change", json!({ "values": { "thermal.passes": "5" } })).is_null());
    let state = server.settled();
    assert_fields_kept(&released, &state, "state");
    for pointer in [
        "/pipeline/file",
        "/pipeline/cells",
        "/pipeline/unsaved",
        "/pipeline/steps/2/ground",
        "/progress/plasma/state",
        "/progress/thermal/state",
        "/current",
        "/before",
    ] {
        assert_values_kept(
            released.pointer(pointer).unwrap(),
            state.pointer(pointer).unwrap(),
            pointer,
        );
    }

    let removal = json!({ "values": { "thermal.repose": null, "seed": "9" }, "continues": true });
    assert_eq!(server.set("thermal.repose", "20 deg"), None);
    assert!(post("change", removal).is_null());
    assert!(post("save", json!({})).is_null());
    let saved: Value = toml::from_str(&sandbox.text("small.toml")).unwrap();
    assert_eq!(saved["seed"], 9);
    assert_eq!(saved["step"][2], json!({ "stage": "thermal", "passes": 5 }));
}

#[test]
fn a_saved_world_is_shown_as_it_was() {
    let sandbox = release::sandbox();
    let server = Server::start(&sandbox, "globe.hexworld");
    server.settled();

    let hex = server.get("hex?layer=elevation&x=20&y=10").json();
    let released = release::json("answers/hex.json");
    assert_fields_kept(&released, &hex, "hex");
    for field in ["id", "centre", "outline"] {
        assert_values_kept(&released[field], &hex[field], field);
    }
    for value in items(&released["values"]) {
        let kept = items(&hex["values"]).iter().find(|other| other["name"] == value["name"]);
        assert_values_kept(value, kept.unwrap(), value["name"].as_str().unwrap());
    }

    for layer in ["elevation", "boundary"] {
        let picture = server.get(&format!("picture?layer={layer}&width=64&height=32"));
        assert_eq!(picture.header("content-type"), "image/png");
        assert_eq!(png_size(&picture.body), (64, 32));
        let legend = serde_json::from_str(picture.header("x-legend")).unwrap();
        assert_fields_kept(&release::json(&format!("answers/legend-{layer}.json")), &legend, layer);
        let window =
            server.get(&format!("picture?layer={layer}&width=64&height=32&bounds=0,0,90,45"));
        assert!(window.status == 200 && window.body != picture.body);
    }

    // A pixel to a degree, so that one lies within half a degree of the hex's centre.
    let heights = server.get("heights?layer=elevation&width=360&height=180").body;
    let heights: Vec<f32> = heights.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    assert_eq!(heights.len(), 360 * 180);
    assert!((heights[(89 - 3) * 360 + 180 + 20] - 1624.0).abs() < 50.0);
}

#[test]
fn before_shows_the_last_world_and_a_missing_layer_nothing() {
    let sandbox = release::sandbox();
    let server = Server::start(&sandbox, "small.toml");
    let routes = ["picture?width=32&height=16", "heights?width=32&height=16", "hex?x=5&y=5"];
    let look = |query: &str| routes.map(|route| server.get(&format!("{route}&{query}")));
    server.settled();
    let first = look("layer=elevation").map(|answer| answer.body);
    assert_eq!(look("layer=koppen").map(|answer| answer.status), [204; 3]);

    assert_eq!(server.set("seed", "2"), None);
    server.settled();
    assert!(look("layer=elevation&before=true").map(|answer| answer.body) == first);
    for (second, first) in look("layer=elevation").iter().zip(first) {
        assert!(second.status == 200 && second.body != first);
    }
}

#[test]
fn a_film_is_framed_pngs_and_a_download_is_the_export() {
    let sandbox = release::sandbox();
    let server = Server::start(&sandbox, "small.toml");
    let film = server.get("film?name=thermal").body;
    let mut rest = &film[..];
    let mut frames = 0;
    while let Some((length, after)) = rest.split_first_chunk() {
        let (frame, after) = after.split_at(u32::from_le_bytes(*length) as usize);
        png_size(frame);
        rest = after;
        frames += 1;
    }
    assert!(frames > 1 && rest.is_empty());

    for name in words(&release::json("answers/state.json")["pipeline"]["downloads"]) {
        sandbox.hexterra(&format!("export small.toml {name}"));
        assert!(server.get(&format!("download?name={name}")).body == sandbox.read(name), "{name}");
    }
}
