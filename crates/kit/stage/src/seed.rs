//! A step's randomness. It comes from the world's seed and the step's name alone, so that adding,
//! moving or tuning one step leaves the others' luck as it was.

use std::ops::Range;

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};

/// The root of one step's random numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
    /// The seed of the step called `step` in the world of seed `world`.
    pub fn new(world: u64, step: &str) -> Self {
        let mut hasher = blake3::Hasher::new_derive_key("hexterra step seed");
        Self(hasher.update(&world.to_le_bytes()).update(step.as_bytes()).finalize().into())
    }

    /// The stream for unit `index` of the work called `purpose`.
    pub fn stream(&self, purpose: &str, index: usize) -> Random {
        let mut words =
            ChaCha8Rng::from_seed(blake3::keyed_hash(&self.0, purpose.as_bytes()).into());
        words.set_stream(index as u64);
        Random(words)
    }

    /// A key for noise or for hashing.
    pub fn key(&self, purpose: &str) -> u64 {
        self.stream(purpose, 0).word()
    }
}

/// Random numbers made from raw words, which unlike `rand`'s distributions never change.
pub struct Random(ChaCha8Rng);

impl Random {
    /// 64 even bits.
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Even from 0, and below 1.
    pub fn unit(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Even within `range`.
    pub fn within(&mut self, range: Range<f64>) -> f64 {
        range.start + (range.end - range.start) * self.unit()
    }

    /// An even choice among `count` things.
    pub fn index(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }
}
