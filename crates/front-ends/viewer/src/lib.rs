//! The local page of `hexterra serve`.
//!
//! Internal to hexterra: use the `hexterra` crate.
//!
//! The page's changes are applied to the text of the pipeline, and that text is what runs. So what
//! is seen is exactly what Save writes.

mod controls;
mod document;
mod downloads;
mod file;
mod guard;
mod history;
mod implied;
mod marks;
mod names;
mod page;
mod queries;
mod routes;
mod studio;
mod version;
mod worker;
mod world;

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use hexterra_engine::CacheSettings;
use hexterra_stage::{Error, Mistake, Result};

use crate::document::Document;
pub use crate::document::Opening;
use crate::studio::Studio;

/// How often the server asks whether to stop.
const STOP_POLL: Duration = Duration::from_millis(50);

/// A server that has its port, and has not begun to answer.
pub struct Viewer {
    listener: TcpListener,
    studio: Arc<Studio>,
}

impl Viewer {
    /// Checks the pipeline, and takes `port` on the loopback address.
    pub fn open(opening: &Opening<'_>, cache: CacheSettings, port: u16) -> Result<Self> {
        let (document, checked) = Document::open(opening)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let remedy = "choose another with --port N, or any free one with --port 0";
            match error.kind() {
                ErrorKind::AddrInUse => {
                    Mistake::new(format!("port {port} is already in use"), remedy).into()
                }
                ErrorKind::PermissionDenied => {
                    Mistake::new(format!("port {port} is reserved"), remedy).into()
                }
                _ => Error::Failure(format!("cannot listen on port {port}: {error}")),
            }
        })?;
        Ok(Self { listener, studio: Arc::new(Studio::new(document, checked, cache)) })
    }

    /// What to open in a browser.
    pub fn address(&self) -> String {
        self.listener.local_addr().map(|address| format!("http://{address}/")).unwrap_or_default()
    }

    /// Answers requests until `stop` says so.
    pub fn serve_until(self, stop: fn() -> bool) -> Result<()> {
        let Self { listener, studio } = self;
        let (growing, watching) = (studio.clone(), studio.clone());
        thread::spawn(move || worker::grow_worlds(&growing));
        thread::spawn(move || watching.follow_files());
        let serve = || -> io::Result<()> {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            listener.set_nonblocking(true)?;
            runtime.block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener)?;
                let server =
                    tokio::spawn(axum::serve(listener, routes::router(studio)).into_future());
                while !stop() && !server.is_finished() {
                    tokio::time::sleep(STOP_POLL).await;
                }
                io::Result::Ok(())
            })?;
            runtime.shutdown_background();
            Ok(())
        };
        serve().map_err(|error| Error::Failure(format!("the server stopped: {error}")))
    }
}
