//! The routes, which `docs/viewer.md` lists.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use hexterra_grid::DVec2;
use hexterra_stage::{Error, Mistake, Result};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use tokio_util::io::ReaderStream;

use crate::history::Way;
use crate::names::Near;
use crate::queries::{Change, Comparison, Frame, Looking};
use crate::studio::{Shown, Studio, sentence};
use crate::world::Grown;
use crate::{downloads, guard, marks, names, page, worker};

/// A list of strokes comes whole.
const MAX_BODY_BYTES: usize = 1 << 22;
/// A request for the next state is answered after this long even if there is none.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
/// Pictures and exports take memory, so only so many are made at once.
static LOOKS: Semaphore = Semaphore::const_new(4);

type Shared = State<Arc<Studio>>;

pub fn router(studio: Arc<Studio>) -> Router {
    let api = Router::new()
        .route("/state", get(state))
        .route("/change", post(change))
        .route("/undo", post(|studio, body| travel(studio, body, Way::Back)))
        .route("/redo", post(|studio, body| travel(studio, body, Way::Forth)))
        .route("/marks", get(marks))
        .route("/names", get(names))
        .route("/save", post(save))
        .route("/picture", get(picture))
        .route("/heights", get(heights))
        .route("/hex", get(hex))
        .route("/film", get(film))
        .route("/download", get(download))
        .route("/view", get(view));
    Router::new()
        .nest("/api/v1", api)
        .fallback_service(get(page::file))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn(guard::only_our_page))
        .with_state(studio)
}

/// Runs `work` off the server's thread.
async fn answer<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|panic| Err(Error::Failure(panic.to_string())))
    {
        Ok(body) => body.into_response(),
        Err(error @ Error::Mistake(_)) => {
            (StatusCode::BAD_REQUEST, sentence(&error)).into_response()
        }
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, sentence(&error)).into_response(),
    }
}

async fn answer_in_turn<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    let turn = LOOKS.acquire().await;
    answer(move || (work(), turn).0).await
}

#[derive(Deserialize)]
struct Since {
    after: Option<u64>,
}

async fn state(State(studio): Shared, Query(Since { after }): Query<Since>) -> Response {
    let mut version = studio.version.subscribe();
    tokio::time::timeout(LONGEST_WAIT, version.wait_for(|&now| Some(now) != after)).await.ok();
    Json(studio.describe()).into_response()
}

/// A refusal is an ordinary answer to a user's typing, and so no error of HTTP.
fn verdict(studio: &Studio, result: Result<()>) -> Result<Response> {
    #[derive(Serialize)]
    struct Verdict {
        refusal: Option<String>,
        state: Shown,
    }
    let refusal = result.err().map(|error| sentence(&error));
    Ok(Json(Verdict { refusal, state: studio.describe() }).into_response())
}

async fn change(State(studio): Shared, Json(change): Json<Change>) -> Response {
    let continues = change.continues;
    let make = move |studio: &Studio| studio.change(change.edit()?, continues);
    answer(move || verdict(&studio, make(&studio))).await
}

async fn travel(State(studio): Shared, _: Json<Nothing>, way: Way) -> Response {
    answer(move || verdict(&studio, studio.travel(way))).await
}

async fn marks(State(studio): Shared) -> Response {
    answer_in_turn(move || {
        let world = studio.state().current.clone();
        let none = Ok(StatusCode::NO_CONTENT.into_response());
        world.map_or(none, |world| Ok(Json(marks::describe(&world.run)?).into_response()))
    })
    .await
}

async fn names(State(studio): Shared, Query(near): Query<Near>) -> Response {
    answer_in_turn(move || {
        let world = studio.state().current.clone();
        let none = Ok(StatusCode::NO_CONTENT.into_response());
        world.map_or(none, |world| Ok(Json(names::describe(&world, &near)?).into_response()))
    })
    .await
}

#[derive(Deserialize)]
struct Nothing {}

/// It takes JSON so that no form can post to it.
async fn save(State(studio): Shared, _: Json<Nothing>) -> Response {
    answer(move || verdict(&studio, studio.save())).await
}

async fn look(
    studio: Arc<Studio>,
    looking: Looking,
    work: impl FnOnce(&Grown, &str) -> Result<Response> + Send + 'static,
) -> Response {
    answer_in_turn(move || {
        looking.at(&studio).map_or(Ok(StatusCode::NO_CONTENT.into_response()), |world| {
            work(&world, &looking.layer)
        })
    })
    .await
}

async fn picture(
    State(studio): Shared,
    Query(looking): Query<Looking>,
    Query(frame): Query<Frame>,
) -> Response {
    studio.state().watched.clone_from(&looking.layer);
    let (comparison, other) = (looking.compare, looking.other(&studio));
    look(studio.clone(), looking, move |world, layer| {
        let (png, legend) = match (comparison, other.as_deref()) {
            (Some(Comparison::Difference), None) => {
                return Ok(StatusCode::NO_CONTENT.into_response());
            }
            (Some(Comparison::Difference), Some(other)) => {
                world.difference(other, layer, &frame.shot()?)?
            }
            (_, other) => world.picture(layer, &frame.shot()?, other)?,
        };
        studio.note_picture(world);
        let ascii = |unit: u16| {
            if unit < 0x7f { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") }
        };
        let legend: String = legend.to_string().encode_utf16().map(ascii).collect();
        Ok(([("content-type", "image/png".into()), ("x-legend", legend)], png).into_response())
    })
    .await
}

async fn heights(
    State(studio): Shared,
    Query(looking): Query<Looking>,
    Query(frame): Query<Frame>,
) -> Response {
    look(studio, looking, move |world, layer| {
        Ok(bytemuck::cast_slice::<_, u8>(&world.heights(layer, &frame.shot()?)?)
            .to_vec()
            .into_response())
    })
    .await
}

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

async fn hex(
    State(studio): Shared,
    Query(looking): Query<Looking>,
    Query(Point { x, y }): Query<Point>,
) -> Response {
    let at = Some(DVec2::new(x, y))
        .filter(|at| at.is_finite())
        .ok_or_else(|| Mistake::new("that is no place", "use finite numbers"));
    look(studio, looking, move |world, layer| Ok(Json(world.hex(layer, at?)?).into_response()))
        .await
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

async fn film(State(studio): Shared, Query(Named { name }): Query<Named>) -> Response {
    answer_in_turn(move || downloads::film(&worker::filming_run(&studio), &name)).await
}

async fn download(State(studio): Shared, Query(Named { name }): Query<Named>) -> Response {
    answer_in_turn(move || downloads::make(&studio.side_run(), &name).map(attachment)).await
}

async fn view(
    State(studio): Shared,
    Query(Named { name }): Query<Named>,
    Query(looking): Query<Looking>,
    Query(frame): Query<Frame>,
) -> Response {
    answer_in_turn(move || {
        downloads::view(&studio.side_run(), &name, &looking.layer, &frame.shot()?).map(attachment)
    })
    .await
}

fn attachment(file: std::fs::File) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::CONTENT_DISPOSITION, "attachment"),
    ];
    let stream = ReaderStream::with_capacity(tokio::fs::File::from_std(file), 1 << 18);
    (headers, Body::from_stream(stream)).into_response()
}
