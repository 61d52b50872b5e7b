//! Writers of the hex map and its key.

use std::io::{self, Write};

use hexterra_page::Paper;
use hexterra_sheet::{Edition, Sheet, write_key, write_scene};

use crate::Job;

pub fn svg(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    sheet(job)?.page(job.title()).write_svg(out)
}

pub fn pdf(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    sheet(job)?.write_pdf(out, job.title(), job.options.paper.unwrap_or(Paper::A4))
}

pub fn scene(job: &Job, out: &mut dyn Write) -> io::Result<Vec<u8>> {
    write_scene(out, &sheet(job)?, job.name.as_deref().unwrap_or_default(), job.title())
}

pub fn key(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    write_key(out, &sheet(job)?)
}

fn sheet(job: &Job) -> io::Result<Sheet<'_>> {
    Sheet::new(
        &job.grid,
        &job.layers,
        Edition { tops: job.options.tops, is_for_players: job.options.players },
    )
}
