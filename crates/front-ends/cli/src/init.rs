//! The `init` command.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use hexterra::internal::CATALOGUE;
use hexterra_export::cannot_write;
use hexterra_pipeline::{Key, Loader, Source, edit, path_from};
use hexterra_stage::{Mistake, Result};

use crate::arguments::Init;

const ADVICE: &str = "
# Values to change, such as thermal.passes = 5. `hexterra plan --full` shows what there is.
[set]
";

pub fn init(Init { file, from, full }: &Init) -> Result<String> {
    let name = file.display();
    if file.symlink_metadata().is_ok() {
        let remedy = "choose another name, or delete it first";
        return Err(Mistake::new(format!("{name} exists already"), remedy).into());
    }
    let folder = file.parent().unwrap_or(Path::new(""));
    let mut loader = Loader::new(CATALOGUE);
    let text = match loader.builtin(&from.to_string_lossy()) {
        // In full, so that a later release cannot change its steps.
        Ok(builtin) => builtin.in_full(folder)?,
        Err(_) => {
            let base = loader.open(from, None)?;
            if Source::of(from) == Source::SavedWorld {
                base.check()?;
            }
            let extends = (Key::Extends, Some(path_from(folder, from)));
            if *full { base.in_full(folder)? } else { edit("format = 1\n", &[extends])? + ADVICE }
        }
    };
    let write = || -> io::Result<()> {
        fs::create_dir_all(folder)?;
        File::create_new(file)?.write_all(text.as_bytes())
    };
    write().map_err(|error| cannot_write(file, &error))?;
    Ok(format!("wrote {name}; edit it, and then: hexterra run {name}\n"))
}
