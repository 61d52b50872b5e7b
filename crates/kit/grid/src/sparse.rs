//! Finds the few values that matter among many that do not, such as the land's among the sea's.
//!
//! They lie together, so whole blocks are ruled out on vectors.

use std::ops::Range;

use crate::parallel;
use crate::tables::LEAST_TASK;

const BLOCK: usize = 16;

/// See [`stretches`].
pub struct Stretches<'a, V, Test> {
    values: &'a [V],
    test: Test,
    next: usize,
}

/// Ranges of `values` that hold all that pass `test`, and a few that do not.
#[inline(always)]
pub fn stretches<V: Copy, Test: Fn(V) -> bool>(values: &[V], test: Test) -> Stretches<'_, V, Test> {
    Stretches { values, test, next: 0 }
}

/// The indices of the `values` that pass `test`, in order, found in parallel.
pub fn indices_where<V: Copy + Sync>(values: &[V], test: impl Fn(V) -> bool + Sync) -> Vec<usize> {
    const PART: usize = 8 * LEAST_TASK;
    let within = |(part, values): (usize, &[V])| {
        let passing = stretches(values, &test).flatten().filter(|&i| test(values[i]));
        Vec::from_iter(passing.map(|i| part * PART + i))
    };
    parallel::map(values.chunks(PART).enumerate(), within).concat()
}

impl<V: Copy, Test: Fn(V) -> bool> Stretches<'_, V, Test> {
    /// Passes over the blocks that hold such a value, or over those that do not.
    #[inline(always)]
    fn skip_blocks(&mut self, holding: bool) {
        let any = |block: &[V]| block.iter().fold(false, |any, &value| any | (self.test)(value));
        let (blocks, rest) = self.values[self.next..].as_chunks::<BLOCK>();
        for block in blocks {
            if any(block) != holding {
                return;
            }
            self.next += BLOCK;
        }
        if any(rest) == holding {
            self.next += rest.len();
        }
    }
}

impl<V: Copy, Test: Fn(V) -> bool> Iterator for Stretches<'_, V, Test> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        self.skip_blocks(false);
        let start = self.next;
        self.skip_blocks(true);
        (start < self.next).then_some(start..self.next)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_plain_filter_does() {
        for count in [0, 1, BLOCK, 5 * BLOCK + 3, 9 * LEAST_TASK + 1] {
            for gap in [1, 7, BLOCK, 83, usize::MAX] {
                let values = Vec::from_iter(1..=count);
                let test = |value: usize| value.is_multiple_of(gap);
                let expected = Vec::from_iter((0..count).filter(|&i| test(values[i])));
                assert_eq!(indices_where(&values, test), expected);
                assert!(stretches(&values, test).flatten().count() <= BLOCK * expected.len());
            }
        }
    }
}
