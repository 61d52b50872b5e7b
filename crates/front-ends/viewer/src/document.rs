//! The pipeline's text as it was saved, and as the page has changed it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hexterra::internal::CATALOGUE;
use hexterra_export::Export;
use hexterra_formats::text::decode;
use hexterra_pipeline::{
    Draft, Key, Loader, Pipeline, Source, Stamps, Steps, edit, path_from, read_bytes,
};
use hexterra_stage::{Mistake, Result, Setting};

use crate::history::{History, Snapshot, Way};
use crate::version::{Edit, Version};
use crate::{file, implied};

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

pub struct Document {
    /// Where Save writes. For a built-in, no file is there yet.
    path: PathBuf,
    /// What the file held when it was last good, if there is one.
    on_disk: Option<Vec<u8>>,
    /// The text of that, and what it says.
    saved: (String, Version),
    /// With the unsaved changes.
    text: String,
    /// What that says.
    said: Version,
    /// What every text is taken to extend, in place of what it says.
    from: Option<String>,
    history: History,
    /// The files that the command line or the file has named, which may lie anywhere.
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
    /// The keys that Save would change, and `steps` if it would change those.
    pub unsaved: Vec<String>,
    pub file: PathBuf,
    pub is_new: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    /// Of unsaved changes that the file no longer allows.
    pub notice: Option<String>,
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
        let path = if is_file { source.into() } else { file::unused_name() };
        let folder = path.parent().unwrap_or(Path::new(""));
        let from = from.filter(|_| is_file).map(|from| {
            let is_builtin = Source::of(from) == Source::Builtin;
            path_from(if is_builtin { Path::new("") } else { folder }, from)
        });
        let mut changes = Vec::from_iter(seed.map(|seed| (Key::Seed, Some(seed.to_string()))));
        for (key, value) in set {
            let key = Key::parse(key)?;
            let value = match names_a_file(&pipeline, &key) {
                true => path_from(folder, Path::new(value.trim_matches(['"', '\'']))),
                false => value.clone(),
            };
            changes.push((key, Some(value)));
        }
        let mut document = Self {
            text: edit(&text, &changes)?,
            saved: (text.clone(), Version::default()),
            path,
            on_disk,
            from,
            said: Version::default(),
            history: History::default(),
            trusted: Vec::new(),
            own_stamp,
            stamps: Stamps::default(),
        };
        document.trusted = document.draft(&document.text)?.named_files();
        let checked = document.take_in(text)?;
        Ok((document, checked))
    }

    /// Of all the files that the pipeline was made from.
    pub fn stamps(&self) -> [Stamps; 2] {
        [self.own_stamp.clone(), self.stamps.clone()]
    }

    /// Makes `change` to `pipeline`, unless that would then be wrong. One that `continues` the last is undone with it.
    pub fn change(
        &mut self,
        mut change: Edit,
        pipeline: &Pipeline,
        continues: bool,
    ) -> Result<Checked, Mistake> {
        implied::complete(&mut change, || self.draft(&self.text), pipeline)?;
        let old = self.text.clone();
        let checked = self.adopt(self.edited(&old, &change)?)?;
        if self.text != old && !(continues && self.history.can_go(Way::Back)) {
            self.history.record(old);
        }
        Ok(self.with_history(checked))
    }

    /// Undoes or redoes the next change that still makes a difference.
    pub fn travel(&mut self, way: Way) -> Result<Checked, Mistake> {
        let old = self.text.clone();
        while let Some(Snapshot { text, rewrites }) = self.history.take(way) {
            let text = rewrites.iter().try_fold(text, |ours, rewrite| {
                let [base, theirs] = &**rewrite;
                self.edited(
                    theirs,
                    &self.version(&ours)?.carried(&self.version(base)?, &self.version(theirs)?),
                )
            });
            if let Ok(checked) = text.and_then(|text| self.adopt(text))
                && self.text != old
            {
                self.history.leave(way, old);
                return Ok(self.with_history(checked));
            }
        }
        self.adopt(old)
    }

    /// Takes in what an editor has done to the file. Where both changed a value, the editor's wins.
    pub fn reload(&mut self) -> Result<Checked, Mistake> {
        self.stamps = self.stamps.renewed();
        self.own_stamp = Stamps::of(self.on_disk.is_some().then(|| self.path.clone()));
        let bytes = self.on_disk.as_ref().map(|_| read_bytes(&self.path)).transpose()?;
        let checked =
            self.take_in(bytes.as_deref().map_or_else(|| self.saved.0.clone(), decode))?;
        self.on_disk = bytes;
        Ok(checked)
    }

    /// Takes in what an editor has done, ready to [save](Self::save).
    pub fn prepare_to_save(&mut self) -> Result<Checked, Mistake> {
        if self.on_disk.is_some() && !self.path.exists() {
            self.on_disk = None;
        } else if self.on_disk.is_none() && self.path.symlink_metadata().is_ok() {
            self.path = file::unused_name();
        }
        self.reload()
            .map_err(|mistake| mistake.about("not saved, since the file was edited meanwhile"))
    }

    /// Writes the changes into the file as it now is, whatever an editor has done to it.
    pub fn save(&mut self) -> Result<Checked> {
        self.prepare_to_save()?;
        let text = self.on_its_base(&self.text)?;
        if self.on_disk.is_none() || text != self.saved.0 {
            let original = self.on_disk.as_deref().unwrap_or_default();
            self.on_disk = Some(file::write(&self.path, original, &text)?);
        }
        self.saved = (text.clone(), self.said.clone());
        self.text = text;
        Ok(self.reload()?)
    }

    /// Makes `theirs` the saved text, and carries the unsaved changes over to it.
    fn take_in(&mut self, theirs: String) -> Result<Checked, Mistake> {
        let is_rewritten = theirs != self.saved.0;
        if is_rewritten && self.on_its_base(&self.saved.0)? == self.saved.0 {
            self.from = None;
        }
        let mut loader = Loader::new(CATALOGUE);
        let draft = loader.parse(&self.path, &self.on_its_base(&theirs)?);
        // A base that is missing or wrong is followed until it is mended.
        self.stamps = loader.stamps;
        let draft = draft?;
        for file in draft.named_files() {
            self.stamps.add(&file);
            self.trusted.extend((!self.trusted.contains(&file)).then_some(file));
        }
        let version = Version::of(&draft)?;
        let ours = self.said.carried(&self.saved.1, &version);
        let text = if is_rewritten { self.edited(&theirs, &ours) } else { Ok(self.text.clone()) };

        let old = std::mem::replace(&mut self.saved, (theirs.clone(), version));
        let adopted = text.and_then(|text| self.adopt(text));
        match adopted.or_else(|clash| self.salvage(&ours, &clash).ok_or(clash)) {
            Ok(checked) => {
                if is_rewritten {
                    self.history.note(&Arc::new([old.0, theirs]));
                }
                Ok(checked)
            }
            Err(mistake) => {
                self.saved = old;
                Err(mistake)
            }
        }
    }

    /// If the file is good alone, adopts that with as much of `ours` as it allows.
    fn salvage(&mut self, ours: &Edit, clash: &Mistake) -> Option<Checked> {
        let mut checked = self.adopt(self.saved.0.clone()).ok()?;
        let mut dropped = Vec::new();
        for (name, part) in ours.parts() {
            match (
                self.edited(&self.text, &part).and_then(|text| self.adopt(text)),
                part.values.first(),
            ) {
                (Ok(better), _) => checked = better,
                (Err(_), Some((_, Some(value)))) => dropped.push(format!("{name} = {value}")),
                (Err(_), _) => dropped.push(name),
            }
        }
        let notice = format!(
            "An unsaved change clashes with the file's new values, and was undone: {} ({})",
            dropped.join(", "),
            clash.problem
        );
        Some(Checked { notice: Some(notice), ..checked })
    }

    /// Makes `text` the one that runs, unless it is wrong.
    fn adopt(&mut self, text: String) -> Result<Checked, Mistake> {
        let mut loader = Loader::new(CATALOGUE);
        let draft = loader.parse(&self.path, &self.on_its_base(&text)?)?;
        for file in draft.named_files() {
            if !self.trusted.contains(&file) && !file::is_beside(&self.path, &file) {
                let problem = "the page can choose only a file within the pipeline's folder";
                let remedy = "copy the file there, or name it in the pipeline with an editor";
                return Err(Mistake::new(problem, remedy));
            }
            loader.stamps.add(&file);
        }
        let pipeline = draft.check()?;
        let exports = Export::all_of(&pipeline)?;
        let written = draft.own_values()?;
        let said = Version::new(draft.slots()?, written.clone());
        let mut unsaved = Vec::from_iter(said.since(&self.saved.1).parts().map(|part| part.0));
        let text = if unsaved.is_empty() { self.saved.0.clone() } else { text };
        if self.on_its_base(&self.saved.0)? != self.saved.0 {
            unsaved.insert(0, Key::Extends.to_string());
        }
        let checked = Checked {
            written: written.into_iter().collect(),
            inherited: draft.inherited_values()?.into_iter().collect(),
            file: self.path.clone(),
            is_new: self.on_disk.is_none(),
            can_undo: false,
            can_redo: false,
            notice: None,
            pipeline,
            exports,
            unsaved,
        };
        self.stamps = loader.stamps;
        self.text = text;
        self.said = said;
        Ok(self.with_history(checked))
    }

    fn with_history(&self, checked: Checked) -> Checked {
        let [can_undo, can_redo] = [Way::Back, Way::Forth].map(|way| self.history.can_go(way));
        Checked { can_undo, can_redo, ..checked }
    }

    fn edited(&self, text: &str, change: &Edit) -> Result<String, Mistake> {
        match &change.steps {
            Some(steps) => edit(&self.draft(text)?.arranged(steps)?, &change.values),
            None if change.values.is_empty() => Ok(text.into()),
            None => edit(text, &change.values),
        }
    }

    fn on_its_base(&self, text: &str) -> Result<String, Mistake> {
        match &self.from {
            Some(from) => edit(text, &[(Key::Extends, Some(from.clone()))]),
            None => Ok(text.into()),
        }
    }

    fn draft(&self, text: &str) -> Result<Draft, Mistake> {
        Loader::new(CATALOGUE).parse(&self.path, &self.on_its_base(text)?)
    }

    fn version(&self, text: &str) -> Result<Version, Mistake> {
        Version::of(&self.draft(text)?)
    }
}

fn names_a_file(pipeline: &Pipeline, key: &Key) -> bool {
    let Key::Of(owner, name) = key else { return false };
    let setting =
        pipeline.steps.step(owner).ok().and_then(|step| pipeline.steps[step].settings.get(name));
    matches!(setting, Some(Setting::File(_)))
}
