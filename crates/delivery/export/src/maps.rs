//! Writers of the atlas map.

use std::io::{self, Write};

use hexterra_atlas::{Design, Subject, compose};
use hexterra_grid::DVec2;
use hexterra_page::{Leaf, Page, Rect};

use crate::Job;
use crate::request::ATLAS_PAPER;

/// In pixels. It is A0 at 250 to the inch.
pub const MAX_SIDE: usize = 12_000;

pub fn png(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    let page = page(job)?;
    page.write_png(out, page.fineness().unwrap_or(1.0))
}

pub fn svg(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    page(job)?.write_svg(out)
}

pub fn pdf(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    let page = page(job)?;
    let shown = Rect { least: DVec2::ZERO, most: page.size };
    page.write_pdf(out, &[Leaf { size: page.size, shown, margin: 0.0 }])
}

fn page(job: &Job) -> io::Result<Page> {
    let options = &job.options;
    let subject = Subject {
        grid: &job.grid,
        layers: &job.layers,
        frame: job.window.frame(),
        projection: job.window.projection,
        landscape: job.close.as_ref().map(|close| &*close.landscape),
    };
    let design = Design {
        style: options.style,
        colouring: options.colour,
        paper: options.paper.unwrap_or(ATLAS_PAPER),
        title: job.title().map(String::from),
        has_legend: options.legend,
    };
    compose(&subject, &design).ok_or_else(|| io::Error::other("its `elevation` holds no heights"))
}
