//! Runs the real binary in an empty folder, and grows worlds through the crate.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::time::Duration;
use std::{fs, thread};

use hexterra::{Layer, Pipeline, World};
use serde_json::Value;
use tempfile::TempDir;

/// A globe of 6,252 cells.
pub const COARSE: &str = "--set grid.spacing=310km";

/// Cells by their headings.
pub type Row = std::collections::BTreeMap<String, String>;

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Cargo tells only a binary's own package where it is. Asking for the same build again finds it
/// without compiling anything, and never finds a stale one.
static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace()).args([
        "build",
        "--workspace",
        "--bins",
        "--tests",
        "--message-format=json",
    ]);
    // This program is in TARGET/PROFILE/deps.
    let tests = std::env::current_exe().unwrap();
    let profile = tests.ancestors().nth(2).unwrap();
    cargo.arg("--target-dir").arg(profile.parent().unwrap());
    cargo.args(profile.ends_with("release").then_some("--release"));
    let output = cargo.output().unwrap();
    let messages = output
        .stdout
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    let mut binaries = messages.filter(|message| {
        message["target"]["kind"][0] == "bin" && message["profile"]["test"] == false
    });
    binaries.next().expect("the binary builds")["executable"].as_str().unwrap().into()
});

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Those of a CSV file.
    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn files_in(&self, folder: &str) -> Vec<PathBuf> {
        let mut files: Vec<_> = fs::read_dir(self.path(folder))
            .into_iter()
            .flatten()
            .map(|file| file.unwrap().path())
            .collect();
        files.sort();
        files
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&*BINARY);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command.env_remove("HEXTERRA_CACHE").env_remove("HEXTERRA_CACHE_MAX_SIZE");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn attempt(&self, arguments: &str) -> Finished {
        self.command(arguments).output().unwrap().into()
    }

    pub fn hexterra(&self, arguments: &str) -> Finished {
        let finished = self.attempt(arguments);
        assert_eq!(finished.status, Some(0), "hexterra {arguments}\n{}", finished.stderr);
        finished
    }

    /// Starts a command that goes on until it is dropped.
    pub fn start(&self, arguments: &str) -> Running {
        let mut child = self.command(arguments).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let streams: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        for stream in streams {
            let sender = sender.clone();
            thread::spawn(move || {
                BufReader::new(stream)
                    .lines()
                    .map_while(Result::ok)
                    .try_for_each(|line| sender.send(line))
            });
        }
        Running { child, lines }
    }

    /// Runs with `--json`, and names the steps and exports that were not cached.
    pub fn computed(&self, arguments: &str) -> Vec<String> {
        self.hexterra(&format!("{arguments} --json")).computed()
    }

    /// The two files that every built-in writes.
    pub fn outputs(&self, folder: &str) -> [blake3::Hash; 2] {
        ["elevation.tif", "relief.png"]
            .map(|file| blake3::hash(&self.read(&format!("{folder}/{file}"))))
    }
}

pub struct Running {
    child: Child,
    /// Of both its outputs.
    lines: mpsc::Receiver<String>,
}

impl Running {
    /// The next line that has `text`.
    pub fn until(&self, text: &str) -> String {
        let mut lines =
            std::iter::from_fn(|| self.lines.recv_timeout(Duration::from_secs(120)).ok());
        lines.find(|line| line.contains(text)).unwrap_or_else(|| panic!("it never said `{text}`"))
    }

    /// Ends it, and returns the lines that have not been read.
    pub fn last_words(mut self) -> Vec<String> {
        self.child.kill().unwrap();
        self.lines.iter().collect()
    }

    /// Presses Ctrl-C, and returns the exit status.
    #[cfg(unix)]
    pub fn interrupt(self) -> Option<i32> {
        self.signal("INT").code()
    }

    /// Sends the signal of this name, and waits.
    #[cfg(unix)]
    pub fn signal(mut self, name: &str) -> std::process::ExitStatus {
        Command::new("kill").args(["-s", name, &self.child.id().to_string()]).status().unwrap();
        self.child.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl From<std::process::Output> for Finished {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Finished {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    pub fn computed(&self) -> Vec<String> {
        let report = self.json();
        let all = [("steps", "name"), ("exports", "file")].into_iter().flat_map(|(list, name)| {
            let missed =
                report[list].as_array().unwrap().iter().filter(|entry| entry["cached"] == false);
            missed.map(move |entry| entry[name].as_str().unwrap().to_owned())
        });
        all.collect()
    }
}

/// Grows a built-in. `changes` are `KEY=VALUE`, split at `;`.
pub fn grow(builtin: &str, seed: u64, changes: &str) -> World {
    let changes = changes.split(';').filter_map(|change| change.split_once('='));
    let set = |pipeline: Pipeline, (key, value): (&str, &str)| pipeline.set(key, value).unwrap();
    changes.fold(Pipeline::open(builtin).unwrap().seed(seed), set).run().unwrap()
}

/// The cell with the largest amount.
pub fn greatest(layer: &Layer) -> usize {
    let amounts = layer.amounts().unwrap();
    (0..amounts.len()).max_by(|&a, &b| amounts[a].total_cmp(&amounts[b])).unwrap()
}

/// The share of the area whose cells pass `test`.
pub fn share(layer: &Layer, test: impl Fn(usize) -> bool) -> f64 {
    let area = |only: &dyn Fn(usize) -> bool| {
        (0..layer.cells()).filter(|&c| only(c)).map(|c| layer.area_km2(c)).sum::<f64>()
    };
    area(&test) / area(&|_| true)
}

/// The areas of the connected pieces of equal `label`, the largest first, each with its label.
pub fn pieces<T: PartialEq>(layer: &Layer, label: impl Fn(usize) -> T) -> Vec<(f64, T)> {
    let (mut seen, mut pieces) = (vec![false; layer.cells()], Vec::new());
    for first in 0..layer.cells() {
        let (mut pending, mut area) = (vec![first], 0.0);
        while let Some(cell) = pending.pop() {
            if !seen[cell] && label(cell) == label(first) {
                (seen[cell], area) = (true, area + layer.area_km2(cell));
                pending.extend(layer.neighbours(cell));
            }
        }
        pieces.extend((area > 0.0).then(|| (area, label(first))));
    }
    pieces.sort_by(|a, b| b.0.total_cmp(&a.0));
    pieces
}

pub fn median<T: Copy + PartialOrd>(values: impl IntoIterator<Item = T>) -> T {
    let mut values = Vec::from_iter(values);
    values.sort_by(|a, b| a.partial_cmp(b).unwrap());
    values[values.len() / 2]
}
