//! Leaves out the values that repeat the one before. Over the sea, most layers do nothing else.
//!
//! Each group of 32 values becomes a word with a bit for each that differs, and then those values.

const GROUP: usize = u32::BITS as usize;

/// `None` unless that saves at least a third.
pub fn squeeze(values: &[u32]) -> Option<Vec<u32>> {
    let changes = values.iter().zip(values.iter().skip(1)).filter(|(a, b)| a != b).count();
    let most = values.len().div_ceil(GROUP) + changes + 1;
    if 3 * most > 2 * values.len() {
        return None;
    }
    // Each value is written, and kept only if it differs, so there is no branch to mispredict.
    let mut words = vec![0; most + 1];
    let mut end = 0;
    let mut last = 0;
    for group in values.chunks(GROUP) {
        let head = end;
        let mut differing = 0;
        end += 1;
        if group.iter().fold(false, |any, &value| any | (value != last)) {
            for (bit, &value) in group.iter().enumerate() {
                words[end] = value;
                differing |= u32::from(value != last) << bit;
                end += usize::from(value != last);
                last = value;
            }
        }
        words[head] = differing;
    }
    words.truncate(end);
    Some(words)
}

/// The inverse of [`squeeze`]. `None` unless `words` hold exactly `count` values.
pub fn restore(words: &[u32], count: usize) -> Option<Vec<u32>> {
    let mut words = words.iter().copied();
    let mut values = vec![0; count];
    let mut last = 0;
    for group in values.chunks_mut(GROUP) {
        let differing = words.next()?;
        for (bit, value) in group.iter_mut().enumerate() {
            last = if differing >> bit & 1 == 1 { words.next()? } else { last };
            *value = last;
        }
    }
    words.next().is_none().then_some(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_of_any_length_come_back() {
        for (count, run) in [(1000, 2), (1024, 7), (33, 40), (1000, 31), (64, 32), (500, 500)] {
            for first in [0, u32::MAX - 600] {
                let values = Vec::from_iter((0..count).map(|index| first + index / run));
                let words = squeeze(&values).unwrap();
                assert!(3 * words.len() <= 2 * values.len());
                assert_eq!(restore(&words, values.len()).as_ref(), Some(&values));
                assert_eq!(restore(&words[..words.len() - 1], values.len()), None);
                assert_eq!(restore(&words, values.len() + GROUP), None);
            }
        }
    }

    #[test]
    fn what_seldom_repeats_is_left_alone() {
        assert_eq!(squeeze(&Vec::from_iter(0..1000)), None);
        assert_eq!(squeeze(&[]), None);
    }
}
