//! Several numbers that go through the same arithmetic: as a rule, the twelve months.

use std::array::from_fn;
use std::ops::{Add, Div, Index, Mul, Sub};

use hexterra_climate_model::MONTHS;
use hexterra_kernels::exponential::exp;

#[derive(Clone, Copy, Debug)]
pub struct Lanes<const N: usize>(pub [f32; N]);

pub type Months = Lanes<MONTHS>;

impl<const N: usize> Lanes<N> {
    #[inline(always)]
    pub fn all(value: f32) -> Self {
        Self([value; N])
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        Self(from_fn(|lane| change(self.0[lane])))
    }

    #[inline(always)]
    pub fn zip(self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self(from_fn(|lane| join(self.0[lane], other.0[lane])))
    }

    /// e to the power of each.
    pub fn exp(self) -> Self {
        self.map(|power| exp(power.into()) as f32)
    }

    #[inline(always)]
    pub fn mean(self) -> f32 {
        self.0.iter().sum::<f32>() / N as f32
    }

    /// What a store follows these round the year as, if it takes `months` to respond.
    pub fn lagged(self, months: f32) -> Self {
        let kept = months / (months + 1.0);
        let step = |store: f32, value: &f32| kept * store + (1.0 - kept) * value;
        let left_after_a_year = (0..N).fold(1.0, |left, _| left * kept);
        let mut store = self.0.iter().fold(0.0, step) / (1.0 - left_after_a_year);
        Self(self.0.map(|value| {
            store = step(store, &value);
            store
        }))
    }

    /// The same, later by a `share` of a lane.
    pub fn delayed(self, share: f32) -> Self {
        Self(from_fn(|lane| (1.0 - share) * self.0[lane] + share * self.0[(lane + N - 1) % N]))
    }
}

impl<const N: usize> Default for Lanes<N> {
    fn default() -> Self {
        Self::all(0.0)
    }
}

impl<const N: usize> Index<usize> for Lanes<N> {
    type Output = f32;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f32 {
        &self.0[lane]
    }
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident),*) => {$(
        impl<const N: usize> $trait for Lanes<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }

        impl<const N: usize> $trait<f32> for Lanes<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.map(|own| own.$method(other))
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);
