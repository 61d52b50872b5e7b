//! The texts that undo and redo return to.

use std::sync::Arc;

/// The oldest are forgotten beyond either of these.
const MOST_TEXTS: usize = 500;
const MOST_BYTES: usize = 1 << 26;

/// The file before an editor saved it, and after.
pub type Rewrite = Arc<[String; 2]>;

#[derive(Clone)]
pub struct Snapshot {
    pub text: String,
    /// What editors have done since. Undo leaves their work alone.
    pub rewrites: Vec<Rewrite>,
}

#[derive(Clone, Copy)]
pub enum Way {
    Back,
    Forth,
}

#[derive(Default)]
pub struct History {
    done: Vec<Snapshot>,
    undone: Vec<Snapshot>,
}

impl History {
    /// Keeps the `text` that a change has replaced.
    pub fn record(&mut self, text: String) {
        self.undone.clear();
        self.leave(Way::Forth, text);
        let bytes = |done: &[Snapshot]| done.iter().map(|one| one.text.len()).sum::<usize>();
        while self.done.len() > MOST_TEXTS || bytes(&self.done) > MOST_BYTES {
            self.done.remove(0);
        }
    }

    pub fn note(&mut self, rewrite: &Rewrite) {
        let all = self.done.iter_mut().chain(&mut self.undone);
        all.for_each(|snapshot| snapshot.rewrites.push(rewrite.clone()));
    }

    pub fn can_go(&self, way: Way) -> bool {
        !if let Way::Back = way { &self.done } else { &self.undone }.is_empty()
    }

    /// The next that `way`.
    pub fn take(&mut self, way: Way) -> Option<Snapshot> {
        if let Way::Back = way { self.done.pop() } else { self.undone.pop() }
    }

    /// Keeps the `text` that going that `way` has left.
    pub fn leave(&mut self, way: Way, text: String) {
        let behind = if let Way::Back = way { &mut self.undone } else { &mut self.done };
        behind.push(Snapshot { text, rewrites: Vec::new() });
    }
}
