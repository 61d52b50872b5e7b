//! The files that commands write themselves, whole or not at all.

use std::io::Write;
use std::path::Path;

use hexterra_export::{cannot_write, replace_file};
use hexterra_formats::image::write_png;
use hexterra_render::Canvas;
use hexterra_stage::Result;

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file(path, |mut file| file.write_all(bytes))
}

pub fn write_picture(path: &Path, picture: &Canvas) -> Result<()> {
    let mut bytes = Vec::new();
    write_png(&mut bytes, picture.size, &[&picture.rgb])
        .map_err(|error| cannot_write(path, &error))?;
    write_bytes(path, &bytes)
}
