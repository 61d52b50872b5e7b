//! Shares tasks between the thread that has them and whichever cores are free.
//!
//! A thread with tasks does them itself, since waking another takes longer than many tasks do. It calls
//! helpers only onto free cores: one that had to wait for a core would hold it up for a whole time slice.

use std::cell::Cell;
use std::iter::repeat_with;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use rayon::Yield;
use rayon::prelude::*;

/// How long a thread with nothing to do stays awake. One that sleeps is often woken onto its waker's core.
const WAKEFUL: Duration = Duration::from_millis(1);

/// The threads that are working or have been called, for all who share rayon's global pool.
static CORES_TAKEN: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static ROLE: Cell<Role> = const { Cell::new(Role::Outside) };
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Outside,
    Working,
    /// For its helpers. Their last tasks may be long, and have a use for its core.
    Waiting,
}

/// How many threads share the work.
pub fn threads() -> usize {
    rayon::current_num_threads()
}

/// Counts the caller as working throughout `work`, even between its tasks, so that no helper is called onto its core.
pub fn busy<T>(work: impl FnOnce() -> T) -> T {
    let _shift = (!is_in_a_users_pool()).then(|| Shift::begin(Role::Working));
    work()
}

/// Calls `task` once with each number below `count`.
pub(crate) fn run_tasks(count: usize, task: &(dyn Fn(usize) + Sync)) {
    let workers = threads().min(count);
    if workers < 2 {
        (0..count).for_each(task);
    } else if is_in_a_users_pool() {
        // Few tasks are long ones, and any thread that is free should get the next.
        let most_at_once = count.div_ceil(8 * threads());
        (0..count).into_par_iter().with_max_len(most_at_once).for_each(task);
    } else {
        lead(&Tasks::new(count, workers), task);
    }
}

/// Such a pool knows best which of its threads are free.
fn is_in_a_users_pool() -> bool {
    ROLE.get() != Role::Working && rayon::current_thread_index().is_some()
}

/// Before each task it looks for free cores. Helpers leave when others want theirs, so it does whatever is left.
fn lead(tasks: &Tasks, task: &(dyn Fn(usize) + Sync)) {
    let cores = threads();
    let helpers = &AtomicUsize::new(0);
    let help = &|share: usize| {
        let _shift = Shift::begin(Role::Working);
        // It was counted already when it was called.
        CORES_TAKEN.fetch_sub(1, Relaxed);
        let mut indices = tasks.starting_at(share);
        while CORES_TAKEN.load(Relaxed) <= cores
            && let Some(index) = indices.next()
        {
            task(index);
        }
        helpers.fetch_sub(1, Relaxed);
    };
    let _shift = Shift::begin(Role::Working);
    rayon::in_place_scope(|scope| {
        let mut shares = (1..tasks.shares.len()).cycle();
        for index in tasks.starting_at(0) {
            while helpers.load(Relaxed) + 1 < tasks.shares.len()
                && CORES_TAKEN.load(Relaxed) < cores
                && tasks.any_left()
                && let Some(share) = shares.next()
            {
                CORES_TAKEN.fetch_add(1, Relaxed);
                helpers.fetch_add(1, Relaxed);
                scope.spawn(move |_| {
                    help(share);
                    rayon::spawn(stand_by);
                });
            }
            task(index);
        }
        Role::Waiting.assume();
        stay_awake_while(|| helpers.load(Relaxed) > 0);
    });
}

/// Keeps a thread of the pool ready for the next call, unless it has tasks of its own to get back to.
fn stand_by() {
    stay_awake_while(|| ROLE.get() == Role::Outside && rayon::yield_now() == Some(Yield::Idle));
}

fn stay_awake_while(condition: impl Fn() -> bool) {
    let began = Instant::now();
    while condition() && began.elapsed() < WAKEFUL {
        thread::yield_now();
    }
}

impl Role {
    /// Returns the one before.
    fn assume(self) -> Self {
        let before = ROLE.replace(self);
        match [before, self].map(|role| role == Self::Working) {
            [false, true] => CORES_TAKEN.fetch_add(1, Relaxed),
            [true, false] => CORES_TAKEN.fetch_sub(1, Relaxed),
            _ => 0,
        };
        before
    }
}

/// When it ends, even by a panic, its thread has its earlier role again.
struct Shift(Role);

impl Shift {
    fn begin(role: Role) -> Self {
        Self(role.assume())
    }
}

impl Drop for Shift {
    fn drop(&mut self) {
        self.0.assume();
    }
}

/// Each worker has a share, so that pass after pass finds the same values in its core's cache.
struct Tasks {
    shares: Vec<Share>,
}

/// Each has a line of the cache to itself.
#[repr(align(128))]
struct Share {
    next: AtomicUsize,
    end: usize,
}

impl Tasks {
    fn new(count: usize, workers: usize) -> Self {
        let start = |share: usize| count * share / workers;
        let share = |share: usize| Share { next: start(share).into(), end: start(share + 1) };
        Self { shares: (0..workers).map(share).collect() }
    }

    /// Takes those of a `share` one by one, and then the others'.
    fn starting_at(&self, share: usize) -> impl Iterator<Item = usize> {
        let (before, rest) = self.shares.split_at(share);
        rest.iter().chain(before).flat_map(|Share { next, end }| {
            repeat_with(|| next.fetch_add(1, Relaxed)).take_while(move |index| index < end)
        })
    }

    fn any_left(&self) -> bool {
        self.shares.iter().any(|share| share.next.load(Relaxed) < share.end)
    }
}
