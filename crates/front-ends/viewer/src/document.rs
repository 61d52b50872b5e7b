//! The pipeline's file, and the changes to it that are not yet saved.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use hexterra::internal::CATALOGUE;
use hexterra_export::{Export, cannot_write, replace_file};
use hexterra_formats::text::decode;
use hexterra_pipeline::{
    Draft, Key, Loader, Pipeline, Source, Stamps, Steps, edit, path_from, read_bytes,
};
use hexterra_stage::{Mistake, Result, Setting};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// New values as a user types them. `None` removes the key.
pub type Changes = BTreeMap<Key, Option<String>>;

/// What the command line says. All but `source` start as unsaved changes.
pub struct Opening<'a> {
    /// A pipeline file, a saved world or a built-in.
    pub source: &'a Path,
    /// In place of what that extends.
    pub from: Option<&'a Path>,
    /// In place of its own.
    pub seed: Option<u64>,
    /// As `--set` gives them.
    pub set: &'a [(String, String)],
}

#[derive(Clone)]
pub struct Document {
    /// Where Save writes. For a built-in, no file is there yet.
    path: PathBuf,
    /// What the file held when it was last good, if there is one.
    on_disk: Option<Vec<u8>>,
    text: String,
    /// The values of that text. See [`settled_values`].
    saved: BTreeMap<Key, String>,
    changes: Changes,
    /// The files that the command line named, which may lie anywhere.
    trusted: Vec<PathBuf>,
    /// Of its own file when that was last read, and of its bases and the files that they name.
    own_stamp: Stamps,
    stamps: Stamps,
}

/// The pipeline as it stands, with its changes.
pub struct Checked {
    pub pipeline: Pipeline,
    pub exports: Vec<Export>,
    /// Its own file's values as they are written, and those that stand where it has none.
    pub written: BTreeMap<Key, String>,
    pub inherited: BTreeMap<Key, String>,
    /// The keys that Save would change.
    pub unsaved: Vec<String>,
    pub file: PathBuf,
    pub is_new: bool,
}

impl Document {
    pub fn open(&Opening { source, from, seed, set }: &Opening<'_>) -> Result<(Self, Checked)> {
        let is_file = Source::of(source) == Source::File;
        let own_stamp = Stamps::of(is_file.then(|| source.into()));
        let on_disk = is_file.then(|| read_bytes(source)).transpose()?;
        let mut given = Loader::new(CATALOGUE).open(source, from)?;
        let text = on_disk
            .as_deref()
            .map_or_else(|| given.in_full(Path::new("")), |bytes| Ok(decode(bytes)))?;
        // Checked first as any command would, so that a mistake is reported at its argument.
        set.iter().try_for_each(|(key, value)| given.set(key, value))?;
        let pipeline = given.check()?;

        // An argument's path starts from the current folder, and a pipeline's from its own.
        let path = if is_file { source.into() } else { unused_name() };
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut changes = Changes::from_iter(seed.map(|seed| (Key::Seed, Some(seed.to_string()))));
        if let Some(from) = from.filter(|_| is_file) {
            let is_builtin = Source::of(from) == Source::Builtin;
            changes.insert(
                Key::Extends,
                Some(path_from(if is_builtin { Path::new("") } else { folder }, from)),
            );
        }
        for (key, value) in set {
            let key = Key::parse(key)?;
            let value = match names_a_file(&pipeline, &key) {
                true => path_from(folder, Path::new(value.trim_matches(['"', '\'']))),
                false => value.clone(),
            };
            changes.insert(key, Some(value));
        }
        let stamps = Stamps::default();
        let mut document = Self {
            path,
            on_disk,
            text,
            saved: BTreeMap::new(),
            changes,
            trusted: Vec::new(),
            own_stamp,
            stamps,
        };
        document.trusted =
            document.draft(&document.changes, &mut Loader::new(CATALOGUE))?.named_files();
        let checked = document.change(Changes::new())?;
        Ok((document, checked))
    }

    /// Of all the files that the pipeline was made from.
    pub fn stamps(&self) -> [Stamps; 2] {
        [self.own_stamp.clone(), self.stamps.clone()]
    }

    fn edited(&self, changes: &Changes) -> Result<String, Mistake> {
        edit(&self.text, &Vec::from_iter(changes.clone()))
    }

    fn draft(&self, changes: &Changes, loader: &mut Loader) -> Result<Draft, Mistake> {
        loader.parse(&self.path, &self.edited(changes)?)
    }

    /// Without the unsaved changes, but on the same base.
    fn unchanged(&self, loader: &mut Loader) -> Result<Draft, Mistake> {
        let mut changes = self.changes.clone();
        changes.retain(|key, _| *key == Key::Extends);
        self.draft(&changes, loader)
    }

    /// Adds `more` to the changes, unless the pipeline would then be wrong.
    pub fn change(&mut self, more: Changes) -> Result<Checked, Mistake> {
        let mut loader = Loader::new(CATALOGUE);
        let saved = self.unchanged(&mut loader)?;
        let before = settled_values(&saved)?;
        let mut changes = self.changes.clone();
        changes.extend(more);
        changes.retain(|key, value| *key == Key::Extends || before.get(key) != value.as_ref());

        let draft = self.draft(&changes, &mut loader)?;
        let known = saved.named_files();
        for file in draft.named_files() {
            if !known.contains(&file) && !self.trusted.contains(&file) && !self.holds(&file) {
                let problem = "the page can choose only a file within the pipeline's folder";
                let remedy = "copy the file there, or name it in the pipeline with an editor";
                return Err(Mistake::new(problem, remedy));
            }
            loader.stamps.add(&file);
        }
        let pipeline = draft.check()?;
        let checked = Checked {
            exports: Export::all_of(&pipeline)?,
            pipeline,
            written: draft.own_values()?.into_iter().collect(),
            inherited: draft.inherited_values()?.into_iter().collect(),
            unsaved: changes.keys().map(Key::to_string).collect(),
            file: self.path.clone(),
            is_new: self.on_disk.is_none(),
        };
        self.stamps = loader.stamps;
        self.saved = before;
        self.changes = changes;
        Ok(checked)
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
        let bytes = read_bytes(&self.path)?;
        let mut reloaded = Self { text: decode(&bytes), on_disk: Some(bytes), ..self.clone() };
        let mut loader = Loader::new(CATALOGUE);
        let draft = reloaded.unchanged(&mut loader);
        // A base that is missing or wrong is followed until it is mended.
        self.stamps = loader.stamps;
        let draft = draft?;
        draft.named_files().iter().for_each(|file| self.stamps.add(file));

        let new = settled_values(&draft)?;
        reloaded.changes.retain(|key, _| {
            let stage =
                if let Key::Of(step, _) = key { Key::of(step, "stage") } else { key.clone() };
            [key, &stage].iter().all(|key| self.saved.get(key) == new.get(key))
        });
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
        let text = self.edited(&self.changes)?;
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
                .map_err(|error| cannot_write(&self.path, &error))?,
        }
        (self.on_disk, self.text, self.changes) = (Some(bytes), text, Changes::new());
        Ok(self.reload()?)
    }
}

/// The file's own values, and the stage of every step: an unsaved change lasts while these stay.
fn settled_values(draft: &Draft) -> Result<BTreeMap<Key, String>, Mistake> {
    let is_stage = |entry: &(Key, String)| matches!(&entry.0, Key::Of(_, name) if name == "stage");
    Ok(draft.values()?.into_iter().filter(is_stage).chain(draft.own_values()?).collect())
}

fn names_a_file(pipeline: &Pipeline, key: &Key) -> bool {
    let Key::Of(owner, name) = key else { return false };
    let setting =
        pipeline.steps.step(owner).ok().and_then(|step| pipeline.steps[step].settings.get(name));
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
