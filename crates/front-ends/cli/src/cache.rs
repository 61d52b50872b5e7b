//! Where the cache is, and the `cache` command.

use std::{env, io};

use hexterra_engine::{CacheSettings, Observer};
use hexterra_stage::{Error, Mistake, Result};
use hexterra_store::{Store, Usage};
use tempfile::TempDir;

use crate::arguments::{CacheAction, CachePlace, Common};
use crate::size;
use crate::terminal::{self, Terminal};

const FOLDER_VARIABLE: &str = "HEXTERRA_CACHE";
const CAP_VARIABLE: &str = "HEXTERRA_CACHE_MAX_SIZE";

pub fn settings(place: &CachePlace) -> Result<CacheSettings> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let folder =
        place.cache.clone().or(variable(FOLDER_VARIABLE).map(Into::into)).unwrap_or("cache".into());
    let max_bytes =
        variable(CAP_VARIABLE).map_or(Ok(CacheSettings::DEFAULT_MAX_BYTES), |value| {
            let value = value.to_string_lossy();
            size::parse(&value).map_err(|remedy| {
                Mistake::new(format!("{CAP_VARIABLE} is `{value}`, which is no size"), remedy)
            })
        })?;
    Ok(CacheSettings { folder, max_bytes })
}

pub fn chosen(world: &Common) -> Result<Option<CacheSettings>> {
    (!world.no_cache).then(|| settings(&world.place)).transpose()
}

/// For a command that lives on sharing steps between runs. Under `--no-cache` they go to a folder
/// of its own, which is deleted with the guard.
pub fn chosen_or_temporary(world: &Common) -> Result<(CacheSettings, Option<TempDir>)> {
    let usual = settings(&world.place)?;
    if !world.no_cache {
        return Ok((usual, None));
    }
    let guard = tempfile::tempdir()
        .map_err(|error| Error::Failure(format!("cannot make a temporary folder: {error}")))?;
    terminal::delete_if_cut_off(guard.path());
    Ok((CacheSettings { folder: guard.path().into(), ..usual }, Some(guard)))
}

pub fn tend(place: &CachePlace, action: &CacheAction, terminal: &Terminal) -> Result<String> {
    let settings = settings(place)?;
    let store = Store::new(&settings.folder);
    let failed = |error: io::Error| {
        Error::Failure(format!("cannot use the cache in {}: {error}", store.root().display()))
    };
    let describe = |usage: Usage| format!("{} entries, {}", usage.entries, size::show(usage.bytes));
    let before = store.usage().map_err(failed)?;
    match action {
        CacheAction::Info => {
            let (folder, cap) = (store.root().display(), size::show(settings.max_bytes));
            return Ok(format!("folder  {folder}\nholds   {}\ncap     {cap}\n", describe(before)));
        }
        CacheAction::Verify => {
            let faults = store.verify().map_err(failed)?;
            faults.iter().for_each(|fault| terminal.warning(&fault.to_string()));
            return match faults.len() {
                0 => Ok(terminal.unless_quiet(format!("{}: all intact\n", describe(before)))),
                count => Err(Error::Failure(format!(
                    "files that failed the check: {count}; the next run makes them again"
                ))),
            };
        }
        CacheAction::Prune { max_size } => {
            store.prune(max_size.unwrap_or(settings.max_bytes)).map_err(failed)?
        }
        CacheAction::Clear => store.clear().map_err(failed)?,
    }
    let after = store.usage().map_err(failed)?;
    let freed = size::show(before.bytes.saturating_sub(after.bytes));
    Ok(terminal.unless_quiet(format!("freed {freed}; left: {}\n", describe(after))))
}
