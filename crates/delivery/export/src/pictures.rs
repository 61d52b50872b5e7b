//! Writers of pictures and time-lapses.

use std::io::{self, Write};

use hexterra_formats::image::{write_gif, write_png};

use crate::Job;

pub fn picture(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    let (mut canvas, legend) = job.draw(&job.window.view);
    if job.options.legend {
        legend.draw(&mut canvas);
    }
    write_png(out, canvas.size, &[&canvas.rgb])
}

pub fn frame(job: &Job, number: usize, out: &mut dyn Write) -> io::Result<()> {
    write_png(out, job.window.view.size, &[&job.frames[number].rgb])
}

pub fn animation(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    write_png(out, job.window.view.size, &pixels(job))
}

pub fn gif(job: &Job, out: &mut dyn Write) -> io::Result<()> {
    write_gif(out, job.window.view.size, &pixels(job))
}

fn pixels(job: &Job) -> Vec<&[u8]> {
    job.frames.iter().map(|frame| &frame.rgb[..]).collect()
}
