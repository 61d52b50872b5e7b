//! For a stage whose work falls into parts: one that is made of the same as in the step's last run is
//! not made again.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::Location;
use std::sync::{Arc, Mutex, PoisonError};

/// Those of one step, in memory, for one grid, seed and set of parameters.
#[derive(Default)]
pub struct Parts(Mutex<BTreeMap<Caller, Arc<dyn Any + Send + Sync>>>);

/// Each place in a stage's code has its own.
type Caller = &'static Location<'static>;

/// A part, or what one is made of.
pub trait Part: Clone + Send + Sync + 'static {}

impl<T: Clone + Send + Sync + 'static> Part for T {}

impl Parts {
    /// As [`Context::parts`](crate::Context::parts). They replace the `caller`'s earlier ones.
    pub(crate) fn renew<M: Part + Ord, T: Part>(
        &self,
        caller: Caller,
        makings: Vec<M>,
        make: impl FnOnce(&[usize]) -> Vec<T>,
    ) -> Vec<T> {
        let shelves = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let shelf = shelves().get(caller).cloned();
        let earlier = shelf.as_ref().and_then(|shelf| shelf.downcast_ref::<BTreeMap<M, T>>());
        let kept = Vec::from_iter(makings.iter().map(|makings| earlier?.get(makings).cloned()));
        let missing = Vec::from_iter((0..kept.len()).filter(|&index| kept[index].is_none()));
        tracing::debug!(made = missing.len(), of = kept.len(), "parts");
        let mut made = if missing.is_empty() { Vec::new() } else { make(&missing) }.into_iter();
        let part = |kept: Option<T>| kept.or_else(|| made.next()).expect("each is made");
        let all = Vec::from_iter(kept.into_iter().map(part));
        let mut shelf = BTreeMap::new();
        shelf.extend(makings.into_iter().zip(all.iter().cloned()));
        shelves().insert(caller, Arc::new(shelf));
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_last_run_lacked_is_made() {
        let parts = Parts::default();
        let squares = |numbers: &[u32]| {
            let mut made = Vec::new();
            let squares = parts.renew(Location::caller(), numbers.to_vec(), |missing| {
                made.extend(missing.iter().map(|&index| numbers[index]));
                made.iter().map(|number| number * number).collect()
            });
            (squares, made)
        };
        assert_eq!(squares(&[1, 2, 3]), (vec![1, 4, 9], vec![1, 2, 3]));
        assert_eq!(parts.renew(Location::caller(), vec![3_u32], |_| vec![27_u32]), [27]);
        assert_eq!(squares(&[3, 5, 1]), (vec![9, 25, 1], vec![5]));
        assert_eq!(squares(&[2, 5]), (vec![4, 25], vec![2]));
    }
}
