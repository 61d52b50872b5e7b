//! The same for a saved world whose checksum is right, so that the fuzzer gets past it.

#![no_main]

use hexterra_formats::hexworld;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sealed = [bytes, blake3::hash(bytes).as_bytes()].concat();
    let layers: Vec<_> = hexterra_terrain::LAYERS.iter().copied().cloned().collect();
    hexworld::read(&sealed, &layers).ok();
});
