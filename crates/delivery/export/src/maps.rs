//! Writers of the atlas map.

use std::io::{self, Write};

use hexterra_atlas::{Design, Page, Subject, compose};

use crate::Job;

/// In pixels. It is A0 at 250 to the inch.
pub const MAX_SIDE: usize = 12_000;

pub fn png(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    page(job)?.write_png(out)
}

pub fn svg(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    page(job)?.write_svg(out)
}

pub fn pdf(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    page(job)?.write_pdf(out)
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
        paper: options.paper,
        title: options.title.clone().map(|title| title.0),
        has_legend: options.legend,
    };
    compose(&subject, &design).ok_or_else(|| io::Error::other("its `elevation` holds no heights"))
}
