//! The count of busy cores belongs to the whole process, so these tests have one to themselves, and take turns.

use std::panic::catch_unwind;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::sync::{Barrier, Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use hexterra_grid::parallel;

fn on_two_cores() -> MutexGuard<'static, ()> {
    static POOL: Once = Once::new();
    static TURN: Mutex<()> = Mutex::new(());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2);
    POOL.call_once(|| pool.build_global().expect("no test has used it yet"));
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It gives a helper that has been called the time to come.
fn is_on(thread: ThreadId) -> bool {
    thread::sleep(Duration::from_millis(1));
    thread::current().id() == thread
}

/// How many tasks the caller had begun when a helper came, if one did. It tells `on_task` of each.
fn tasks_before_help(on_task: impl Fn(usize) + Sync) -> Option<usize> {
    let caller = thread::current().id();
    let (begun, found) = (AtomicUsize::new(0), OnceLock::new());
    parallel::for_each(0..20_000, |task| match found.get().is_none().then(|| is_on(caller)) {
        Some(true) => {
            begun.fetch_add(1, Relaxed);
            on_task(task);
        }
        Some(false) => drop(found.set(begun.load(Relaxed))),
        None => {}
    });
    found.into_inner()
}

#[test]
fn a_helper_comes_only_once_a_core_is_free() {
    let _turn = on_two_cores();
    let (free, freed) = channel();
    let begun = &Barrier::new(2);
    thread::scope(|scope| {
        scope.spawn(move || parallel::busy(|| (begun.wait(), freed.recv())));
        begun.wait();
        let alone = tasks_before_help(move |task| {
            if task == 50 {
                free.send(()).unwrap();
            }
        });
        assert!(alone > Some(50), "{alone:?}");
    });
}

#[test]
fn a_helper_leaves_when_its_core_is_wanted() {
    let _turn = on_two_cores();
    let [wanted, taken, ended] = [3, 3, 2].map(Barrier::new);
    let caller = thread::current().id();
    thread::scope(|scope| {
        scope.spawn(|| {
            wanted.wait();
            parallel::busy(|| (taken.wait(), ended.wait()));
        });
        let by_caller = parallel::map(0..100, |task| {
            // The first of each one's share.
            if task % 50 == 0 {
                wanted.wait();
                taken.wait();
            }
            is_on(caller)
        });
        ended.wait();
        assert_eq!(Vec::from_iter((0..100).filter(|&task| !by_caller[task])), [50]);
    });
}

#[test]
fn a_last_task_gets_the_core_of_whoever_waits_for_it() {
    let _turn = on_two_cores();
    let both = Barrier::new(2);
    let last = || {
        both.wait();
        tasks_before_help(drop)
    };
    assert!(parallel::busy(|| parallel::join(|| both.wait(), last)).1.is_some());
}

#[test]
fn a_panic_leaves_the_cores_free() {
    let _turn = on_two_cores();
    for failing in 0..2 {
        let both = Barrier::new(2);
        let task = |task| {
            both.wait();
            assert_ne!(task, failing);
        };
        assert!(catch_unwind(|| parallel::busy(|| parallel::for_each(0..2, task))).is_err());
        assert!(tasks_before_help(drop).is_some());
    }
}

#[test]
fn many_callers_with_tasks_within_tasks_get_all_their_results() {
    let _turn = on_two_cores();
    let sum = |count: usize| parallel::map(0..count, |term| term).into_iter().sum::<usize>();
    let sums = Vec::from_iter((0..40).map(|count| (0..count).sum::<usize>()));
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..200).for_each(|_| assert_eq!(parallel::map(0..40, sum), sums)));
        }
    });
    assert!(tasks_before_help(drop).is_some());
}
