//! Sorting: cells by a parallel radix sort, whose cost for each does not grow with their number, and
//! anything else by one comparison sort, so that the crates above compile none of their own.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use hexterra_grid::parallel;

const DIGIT_BITS: usize = 11;
const DIGITS: usize = 1 << DIGIT_BITS;
const LEAST_PART: usize = 1 << 14;

/// Sorts by rising `key`. Equal items keep their order.
pub fn by<T>(items: &mut Vec<T>, key: impl Fn(&T) -> f64) {
    let order = order_of(items.iter().map(key).collect());
    let mut unsorted = Vec::from_iter(items.drain(..).map(Some));
    items.extend(order.into_iter().filter_map(|index| unsorted[index].take()));
}

#[inline(never)]
fn order_of(keys: Vec<f64>) -> Vec<usize> {
    let mut order = Vec::from_iter(0..keys.len());
    order.sort_unstable_by(|&a, &b| keys[a].total_cmp(&keys[b]).then(a.cmp(&b)));
    order
}

/// An integer that sorts as `value` does.
#[inline(always)]
pub fn sortable(value: f32) -> u32 {
    // Adding zero turns -0 into 0.
    let bits = (value + 0.0).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}

/// The inverse of [`sortable`].
#[inline(always)]
pub fn from_sortable(key: u32) -> f32 {
    f32::from_bits(if key >> 31 == 1 { key & !(1 << 31) } else { !key })
}

/// Each cell below its [`sortable`] value in one word, in ascending order.
pub fn keyed_cells(layer: &[f32]) -> Vec<u64> {
    let key = |cell: usize| u64::from(sortable(layer[cell])) << 32 | cell as u64;
    // Atomics only let the threads write to places of their own in one array.
    let mut keys =
        Vec::from_iter(parallel::tabulate(layer.len(), key).into_iter().map(AtomicU64::new));
    let mut spare =
        Vec::from_iter(parallel::repeat(0, layer.len()).into_iter().map(AtomicU64::new));
    let part = layer.len().div_ceil(2 * parallel::threads()).max(LEAST_PART);
    for shift in (32..64).step_by(DIGIT_BITS) {
        let digit = |key: u64| (key >> shift) as usize % DIGITS;
        let count = |keys: &[AtomicU64]| {
            let mut counts = [0_u32; DIGITS];
            keys.iter().for_each(|key| counts[digit(key.load(Relaxed))] += 1);
            counts
        };
        let mut places = parallel::map(keys.chunks(part), count);
        let mut next = 0;
        for digit in 0..DIGITS {
            for places in &mut places {
                next += std::mem::replace(&mut places[digit], next);
            }
        }
        parallel::for_each(keys.chunks(part).zip(&mut places), |(keys, places)| {
            for key in keys.iter().map(|key| key.load(Relaxed)) {
                spare[places[digit(key)] as usize].store(key, Relaxed);
                places[digit(key)] += 1;
            }
        });
        std::mem::swap(&mut keys, &mut spare);
    }
    keys.into_iter().map(AtomicU64::into_inner).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash;

    #[test]
    fn a_key_gives_back_its_value() {
        for value in [f32::MIN, -1.5, -1e-42, 0.0, 1e-42, 8848.0, f32::INFINITY] {
            assert_eq!(from_sortable(sortable(value)), value);
        }
    }

    #[test]
    fn agrees_with_a_stable_sort() {
        let layer: Vec<f32> =
            (0..70_000).map(|i| (hash::normal(1, i) * 3000.0).round() / 7.0).collect();
        let mut plain: Vec<u32> = (0..70_000).collect();
        plain.sort_by(|&a, &b| layer[a as usize].partial_cmp(&layer[b as usize]).unwrap());
        assert!(keyed_cells(&layer).iter().map(|&key| key as u32).eq(plain));
    }
}
