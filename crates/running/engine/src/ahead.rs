//! Lets helpers work on later steps that do not wait for the one in hand.
//!
//! They tell the observer nothing. The first thread does that when it comes to each, so a run says
//! the same things in the same order on any number of threads.

use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::lock;

/// What the threads share.
pub struct Ahead {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    /// The steps that none has come to.
    open: BTreeSet<usize>,
    /// That of the first thread, once it has begun.
    in_hand: Option<usize>,
    is_over: bool,
}

impl Ahead {
    pub fn new(open: BTreeSet<usize>) -> Self {
        Self {
            state: Mutex::new(State { open, in_hand: None, is_over: false }),
            changed: Condvar::new(),
        }
    }

    /// The first thread comes to a step. It is told whether that is still open.
    pub fn come_to(&self, index: usize) -> bool {
        let mut state = lock(&self.state);
        state.in_hand = Some(index);
        self.changed.notify_all();
        state.open.remove(&index)
    }

    /// A helper waits for an open step that `is_ready`, and takes it.
    pub fn take(&self, is_ready: impl Fn(usize) -> bool) -> Option<usize> {
        let mut state = lock(&self.state);
        while !state.is_over {
            if let Some(index) =
                state.in_hand.and(state.open.iter().copied().find(|&index| is_ready(index)))
            {
                return state.open.take(&index);
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    /// Whether a helper should go on with a step. Once the first thread waits for that, `ask` decides.
    pub fn goes_on(&self, index: usize, ask: impl FnOnce() -> bool) -> bool {
        let state = lock(&self.state);
        let (is_over, is_awaited) = (state.is_over, state.in_hand == Some(index));
        drop(state);
        !is_over && (!is_awaited || ask())
    }

    /// It ends the helpers' work when it is dropped, however the first thread's ends.
    pub fn guard(&self) -> impl Drop {
        struct Guard<'a>(&'a Ahead);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                lock(&self.0.state).is_over = true;
                self.0.changed.notify_all();
            }
        }
        Guard(self)
    }
}
