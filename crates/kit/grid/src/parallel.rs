//! Work on all threads. Results come in the order of their items, on any number of threads.
//!
//! Rayon compiles its whole scheduler anew for each closure that it is given, which is a third of
//! the time of a build. So it only ever sees the few in `crew`, and the work reaches it by reference.

use std::array::from_fn;
use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use sharded_vec_writer::{Shard, VecWriter};

use crate::crew::run_tasks;
pub use crate::crew::{busy, threads};

/// Fewer cheap values than this are not worth a task.
const VALUES_PER_TASK: usize = 2048;
/// In bytes. Smaller values are quicker to clear and then set on vectors than to add one by one.
const LARGEST_CLEARED: usize = 8;

/// Each item is a task, so it should be a row or more.
pub fn for_each<T: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
    let items: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
    run_tasks(items.len(), &|index| {
        if let Some(item) = items[index].lock().ok().and_then(|mut item| item.take()) {
            work(item);
        }
    });
}

/// As [`for_each`], and returns what each task gave.
pub fn map<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let mut slots: Vec<_> = items.into_iter().map(|item| (Some(item), None)).collect();
    for_each(&mut slots, |(item, result)| *result = item.take().map(&work));
    slots.into_iter().filter_map(|slot| slot.1).collect()
}

/// Gives `work` each run of `length` values, and the index of its first.
pub fn in_parts<T: Send>(values: &mut [T], length: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    each_part(values, length, &work);
}

/// `count` values, each cheaply made from its index.
pub fn tabulate<T: Clone + Default + Send>(
    count: usize,
    value: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    if const { size_of::<T>() > LARGEST_CLEARED } {
        return from_parts(count, VALUES_PER_TASK, |indices| indices.map(&value));
    }
    from_blocks(count, &|first, block| {
        for (offset, slot) in block.iter_mut().enumerate() {
            *slot = value(first + offset);
        }
    })
}

/// As `vec![value; count]`. Each core writes the part that it is likely to work on next.
pub fn repeat<T: Clone + Default + Send + Sync>(value: T, count: usize) -> Vec<T> {
    from_blocks(count, &|_, block| block.fill(value.clone()))
}

/// `count` values, which `fill` sets a block at a time, given the index of its first. Each is cleared
/// only then, and so by the core that fills it, and while it stays in that core's cache.
pub fn from_blocks<T: Clone + Default + Send>(
    count: usize,
    fill: &(dyn Fn(usize, &mut [T]) + Sync),
) -> Vec<T> {
    if count <= VALUES_PER_TASK {
        let mut values = vec![T::default(); count];
        fill(0, &mut values);
        return values;
    }
    let blocks = from_shards(count.div_ceil(VALUES_PER_TASK), 1, &|mut shard| {
        let first = shard.output_offset() * VALUES_PER_TASK;
        let block = shard.push(from_fn::<T, VALUES_PER_TASK, _>(|_| T::default()));
        fill(first, &mut block[..VALUES_PER_TASK.min(count - first)]);
        shard
    });
    let mut values = blocks.into_flattened();
    values.truncate(count);
    values
}

/// `count` values, of which `part` gives those of each run of `length` indices. No one thread has to
/// clear the memory first, and wait for its pages.
pub fn from_parts<T: Send, I: IntoIterator<Item = T>>(
    count: usize,
    length: usize,
    part: impl Fn(Range<usize>) -> I + Sync,
) -> Vec<T> {
    from_shards(count, length, &|mut shard| {
        let first = shard.output_offset();
        for value in part(first..first + shard.len()) {
            shard.push(value);
        }
        shard
    })
}

fn from_shards<T: Send>(
    count: usize,
    length: usize,
    fill: &(dyn Fn(Shard<'_, T>) -> Shard<'_, T> + Sync),
) -> Vec<T> {
    let mut values = Vec::with_capacity(count);
    let mut writer = VecWriter::new(&mut values);
    let shards =
        writer.take_shards((0..count).step_by(length).map(|first| length.min(count - first)));
    writer.return_shards(map(shards, fill));
    values
}

/// `N` arrays of `count` values. `fill` sets each run of `length` rows, given the index of its first.
pub fn columns<T: Copy + Default + Send, const N: usize>(
    count: usize,
    length: usize,
    fill: impl Fn(usize, &mut [[T; N]]) + Sync,
) -> [Vec<T>; N] {
    let mut columns = from_fn(|_| from_blocks(count, &|_, _| ()));
    let mut parts = columns.each_mut().map(|column| column.chunks_mut(length));
    let task =
        |first: usize| (first, parts.each_mut().map(|parts| parts.next().unwrap_or_default()));
    for_each((0..count).step_by(length).map(task), |(first, parts)| {
        let mut rows = vec![[T::default(); N]; parts[0].len()];
        fill(first, &mut rows);
        for (column, part) in parts.into_iter().enumerate() {
            part.iter_mut().zip(&rows).for_each(|(value, row)| *value = row[column]);
        }
    });
    columns
}

/// Does two things at once.
pub fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let mut first = (Some(first), None);
    let mut second = (Some(second), None);
    let mut one = || first.1 = first.0.take().map(|work| work());
    let mut other = || second.1 = second.0.take().map(|work| work());
    run_both([&mut one, &mut other]);
    first.1.zip(second.1).expect("both have run")
}

/// As `get_or_init`, but it never waits: a thread that shares out the making may take up a task that comes back here.
pub fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}

fn each_part<T: Send>(values: &mut [T], length: usize, work: &(dyn Fn(usize, &mut [T]) + Sync)) {
    for_each(values.chunks_mut(length).enumerate(), |(index, part)| work(index * length, part));
}

fn run_both(both: [&mut (dyn FnMut() + Send); 2]) {
    for_each(both, |work| work());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_their_items() {
        for count in [0, 1, 7, 3 * VALUES_PER_TASK + 1] {
            let squares = Vec::from_iter((0..count).map(|index| index * index));
            let found = join(
                || map(0..count, |index| index * index),
                || tabulate(count, |index| index * index),
            );
            assert_eq!(found, (squares.clone(), squares.clone()));
            let pairs = from_parts(count, 5, |indices| indices.map(|index| [index; 2]));
            assert!(pairs.iter().map(|pair| pair[0]).eq(0..count));
            assert_eq!(tabulate(count, |index| [index; 2]), pairs);
            assert_eq!(repeat(7, count), vec![7; count]);
            let fill = |first: usize, rows: &mut [[usize; 2]]| {
                (first..).zip(rows).for_each(|(index, row)| *row = [index, index * index]);
            };
            assert_eq!(columns(count, 5, fill), [Vec::from_iter(0..count), squares]);
        }
    }
}
