//! The files of the page, compiled into the binary.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "icon.svg",
    "style.css",
    "api.js",
    "controls.js",
    "dom.js",
    "editor.js",
    "film.js",
    "gestures.js",
    "inspector.js",
    "legend.js",
    "main.js",
    "map.js",
    "scale.js",
    "scene.js",
    "solid.js",
    "steps.js",
    "terrain.js",
    "tiles.js",
    "camera.js",
    "stage.css",
    "tools.css",
    "places.js",
    "overlay.js",
    "painter.js",
    "strokes.js",
    "toolbar.js",
    "plates.js",
    "lists.js",
    "arrange.js",
    "downloads.js",
    "pictures.js",
    "sight.js",
    "months.js",
    "labels.js",
    "names.js",
    "search.js",
    "names.css"
];

pub async fn file(uri: Uri) -> Response {
    let asked = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let Some(&(name, contents)) = FILES.iter().find(|file| file.0 == asked) else {
        return (StatusCode::NOT_FOUND, "there is no such page").into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], contents).into_response()
}
