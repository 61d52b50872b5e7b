//! The `init` command.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use hexterra_engine::{Error, Mistake, Result};

pub fn init(file: &Path, from: &str) -> Result<String> {
    let text = hexterra::internal::builtin(from)?;
    let name = file.display();
    if file.symlink_metadata().is_ok() {
        return Err(Mistake::new(
            format!("{name} exists already"),
            "choose another name, or delete it first",
        )
        .into());
    }
    let write = || -> io::Result<()> {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create_new(file)?.write_all(text.as_bytes())
    };
    write().map_err(|error| Error::writing(file, &error))?;
    Ok(format!("wrote {name}; edit it, and then: hexterra run {name}\n"))
}
