//! The pipeline's file, and the changes to it that are not yet saved.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{self, Path, PathBuf};

use hexterra::internal::{CATALOGUE, Source, builtin, draft};
use hexterra_engine::{Draft, Error, Mistake, Pipeline, Result, Stamps, replace_file};
use hexterra_formats::text::decode;
use hexterra_stage::Setting;

use crate::edit::{self, Changes};

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone)]
pub struct Document {
    /// Where Save writes. For a built-in, no file is there yet.
    path: PathBuf,
    /// What the file held when it was last good, if there is one.
    on_disk: Option<Vec<u8>>,
    text: String,
    changes: Changes,
    /// The files that the command line named, which may lie anywhere.
    trusted: Vec<PathBuf>,
    /// Of its own file when that was last read, and of those that it names.
    own_stamp: Stamps,
    stamps: Stamps,
}

/// The pipeline as it stands, with its changes.
pub struct Checked {
    pub pipeline: Pipeline,
    /// Its values as they are written, by key.
    pub written: BTreeMap<String, String>,
    /// The keys that Save would change.
    pub unsaved: Vec<String>,
    pub file: PathBuf,
    pub is_new: bool,
}

impl Document {
    pub fn open(
        source: &Path,
        seed: Option<u64>,
        set: &[(String, String)],
    ) -> Result<(Self, Checked)> {
        // Checked first as any command would, so that a mistake is reported at its argument.
        let mut given = draft(source)?;
        set.iter().try_for_each(|(key, value)| given.set(key, value))?;
        let pipeline = given.check(CATALOGUE)?;

        let own_stamp = Stamps::of((Source::of(source) == Source::File).then(|| source.into()));
        let (path, on_disk, text) = match Source::of(source) {
            Source::File => {
                let bytes = Draft::read(source)?;
                (source.into(), Some(bytes.clone()), decode(&bytes))
            }
            Source::Builtin => (unused_name(), None, builtin(&source.to_string_lossy())?.into()),
            Source::SavedWorld => {
                let file = toml_edit::Value::from(&*source.to_string_lossy());
                (
                    unused_name(),
                    None,
                    format!("format = 1\n\n[[step]]\nstage = \"import\"\nfile = {file}\n"),
                )
            }
        };
        let change = |(key, value): &(String, String)| {
            let key = key.trim().to_lowercase();
            // An argument's path starts from the current folder, and a pipeline's from its own.
            let moved = names_a_file(&pipeline, &key) && path.parent() != Some(Path::new(""));
            let whole = path::absolute(value.trim_matches(['"', '\''])).ok().filter(|_| moved);
            (key, Some(whole.map_or(value.clone(), |path| path.display().to_string())))
        };
        let changes = set
            .iter()
            .map(change)
            .chain(seed.map(|seed| ("seed".into(), Some(seed.to_string()))))
            .collect();
        let mut document = Self {
            path,
            on_disk,
            text,
            changes,
            trusted: Vec::new(),
            own_stamp,
            stamps: Stamps::default(),
        };
        document.trusted = document.draft(&document.changes)?.named_files(&CATALOGUE);
        let checked = document.change(Changes::new())?;
        Ok((document, checked))
    }

    /// Of all the files that the pipeline was made from.
    pub fn stamps(&self) -> Stamps {
        self.own_stamp.clone().and(self.stamps.clone())
    }

    fn draft(&self, changes: &Changes) -> Result<Draft, Mistake> {
        Draft::of_file(&self.path, &edit::apply(&self.text, changes)?)
    }

    /// Adds `more` to the changes, unless the pipeline would then be wrong.
    pub fn change(&mut self, more: Changes) -> Result<Checked, Mistake> {
        let saved = self.draft(&Changes::new())?;
        let (mut changes, before) =
            (self.changes.clone(), BTreeMap::from_iter(saved.assignments()));
        changes.extend(more);
        changes.retain(|key, value| before.get(key) != value.as_ref());

        let draft = self.draft(&changes)?;
        let (files, known) = (draft.named_files(&CATALOGUE), saved.named_files(&CATALOGUE));
        if files
            .iter()
            .any(|file| !known.contains(file) && !self.trusted.contains(file) && !self.holds(file))
        {
            let remedy = "copy the file there, or name it in the pipeline with an editor";
            return Err(Mistake::new(
                "the page can choose only a file within the pipeline's folder",
                remedy,
            ));
        }
        let stamps = Stamps::of(files);
        let pipeline = draft.check(CATALOGUE)?;
        (self.stamps, self.changes) = (stamps, changes);
        Ok(Checked {
            pipeline,
            written: draft.assignments().into_iter().collect(),
            unsaved: self.changes.keys().cloned().collect(),
            file: self.path.clone(),
            is_new: self.on_disk.is_none(),
        })
    }

    /// Whether `file` is within the pipeline's folder, once links are followed. One that is missing
    /// is judged by its own folder, so that the answer tells nothing of what exists outside.
    fn holds(&self, file: &Path) -> bool {
        let resolved = |path: &Path| Path::new(".").join(path).canonicalize().ok();
        let place = if file.symlink_metadata().is_ok() { Some(file) } else { file.parent() };
        let (place, folder) = (place.and_then(resolved), self.path.parent().and_then(resolved));
        place.zip(folder).is_some_and(|(place, folder)| place.starts_with(folder))
    }

    /// Takes in what an editor has done to the file. Where both changed a value, the editor's wins.
    pub fn reload(&mut self) -> Result<Checked, Mistake> {
        self.stamps = self.stamps.renewed();
        self.own_stamp = Stamps::of(self.on_disk.is_some().then(|| self.path.clone()));
        if self.on_disk.is_none() {
            return self.change(Changes::new());
        }
        let bytes = Draft::read(&self.path)?;
        let (text, values) =
            (decode(&bytes), |draft: Draft| BTreeMap::from_iter(draft.assignments()));
        let (old, new) =
            (values(self.draft(&Changes::new())?), values(Draft::of_file(&self.path, &text)?));
        let untouched = |key: &String| {
            let stage = format!("{}.stage", key.split('.').next().unwrap_or_default());
            old.get(key) == new.get(key) && old.get(&stage) == new.get(&stage)
        };
        let changes =
            self.changes.clone().into_iter().filter(|change| untouched(&change.0)).collect();
        let mut reloaded = Self { on_disk: Some(bytes), text, changes, ..self.clone() };
        let checked = reloaded.change(Changes::new())?;
        *self = reloaded;
        Ok(checked)
    }

    /// Writes the changes into the file as it now is, whatever an editor has done to it.
    pub fn save(&mut self) -> Result<Checked> {
        if self.on_disk.is_some() && !self.path.exists() {
            self.on_disk = None;
        } else if self.on_disk.is_none() && self.path.symlink_metadata().is_ok() {
            self.path = unused_name();
        }
        self.reload()
            .map_err(|mistake| mistake.about("not saved, since the file was edited meanwhile"))?;
        let text = edit::apply(&self.text, &self.changes)?;
        let bytes = styled_like(self.on_disk.as_deref().unwrap_or_default(), &text);
        match self.path.canonicalize() {
            Ok(_) if self.changes.is_empty() => {}
            Ok(target) => replace_file(&target, |mut file| {
                let permissions = fs::metadata(&target)?.permissions();
                if permissions.readonly() {
                    return Err(std::io::ErrorKind::PermissionDenied.into());
                }
                file.set_permissions(permissions).and_then(|()| file.write_all(&bytes))
            })?,
            Err(_) => File::create_new(&self.path)
                .and_then(|mut file| file.write_all(&bytes))
                .map_err(|error| Error::writing(&self.path, &error))?,
        }
        (self.on_disk, self.text, self.changes) = (Some(bytes), text, Changes::new());
        Ok(self.reload()?)
    }
}

fn names_a_file(pipeline: &Pipeline, key: &str) -> bool {
    let setting = key.split_once('.').and_then(|(owner, name)| {
        pipeline.steps.iter().find(|step| step.name == owner)?.settings.get(name)
    });
    matches!(setting, Some(Setting::File(_)))
}

fn unused_name() -> PathBuf {
    let name = |number: u32| {
        PathBuf::from(if number == 1 {
            "world.toml".into()
        } else {
            format!("world-{number}.toml")
        })
    };
    (1..).map(name).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// `text` in UTF-8, with the line ends and the byte order mark of `original`.
fn styled_like(original: &[u8], text: &str) -> Vec<u8> {
    let mark = if original.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
    format!("{mark}{}", text.replace('\n', if original.contains(&b'\r') { "\r\n" } else { "\n" }))
        .into()
}
