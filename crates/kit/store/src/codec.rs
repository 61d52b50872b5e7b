//! The one place that knows `bincode`. Its bytes live only in the cache, which may be thrown away.

use bincode::config::{Config, standard};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Without a limit, a damaged length would be allocated.
const MAX_BYTES: usize = 1 << 28;

fn config() -> impl Config {
    standard().with_limit::<MAX_BYTES>()
}

/// The same value always gives the same bytes.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, config()).expect("plain data can be encoded")
}

/// `None` unless `bytes` are exactly one `T`.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, used) = bincode::serde::decode_from_slice(bytes, config()).ok()?;
    (used == bytes.len()).then_some(value)
}
