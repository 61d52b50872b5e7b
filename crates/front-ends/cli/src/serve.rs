//! The `serve` command.

use hexterra_stage::{Error, Result};
use hexterra_viewer::{Opening, Viewer};

use crate::terminal::{self, Terminal};
use crate::{arguments, cache};

pub fn serve(arguments: &arguments::Serve, terminal: &Terminal) -> Result<String> {
    let world = &arguments.world;
    let (cache, _guard) = cache::chosen_or_temporary(world)?;
    let opening = Opening {
        source: &arguments.pipeline,
        from: world.from.as_deref(),
        seed: world.seed,
        set: &world.set,
    };
    let viewer = Viewer::open(&opening, cache, arguments.port)?;
    terminal.print(&format!("{}\n", viewer.address()))?;
    terminal.status("Open that address in a browser. Ctrl-C stops the server.");
    viewer.serve_until(terminal::interrupted)?;
    Err(Error::Cancelled)
}
