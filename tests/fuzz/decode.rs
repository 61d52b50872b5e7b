//! Any bytes, under any extension, decode or are refused.

#![no_main]

use hexterra_formats::read::{Hints, decode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for extension in ["asc", "csv", "raw", "r32"] {
        decode(bytes, &Hints { extension, projection: Some(bytes), ..Hints::default() }).ok();
    }
});
