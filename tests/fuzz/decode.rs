//! Any bytes decode or are refused, as the file that `FUZZED` names: `a.asc`, `a.prj` or the like.

#![no_main]

use std::sync::LazyLock;

use hexterra_formats::read::{Hints, Sidecars, Source, identify};
use hexterra_geo::Raster;

/// A file may claim more, and the engine would ask whether that fits.
const MOST_BYTES: u64 = 1 << 26;

static NAME: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZED").expect("FUZZED is set"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let fuzzed = Source::holding(&NAME, bytes);
    let mut sidecars = Sidecars::default();
    let place = match NAME.rsplit('.').next() {
        Some("prj") => Some(&mut sidecars.projection),
        Some("wld") => Some(&mut sidecars.world),
        Some("xml") => Some(&mut sidecars.auxiliary),
        Some("json") => Some(&mut sidecars.heightmap),
        _ => None,
    };
    let source = match place {
        Some(place) => {
            *place = Some(fuzzed);
            Source::holding("a.r16", &[9; 32])
        }
        None => fuzzed,
    };
    if sidecars.projection.is_some() {
        sidecars.world = Some(Source::holding("a.wld", b"30\n0\n0\n-30\n50\n40"));
    }
    if let Ok(file) = identify(&source, &Hints { sidecars, ..Hints::default() })
        && let Some(raster) = file.holding::<Raster>().filter(|_| file.memory < MOST_BYTES)
        && let Ok(pixels) = raster.pixels.decode()
    {
        assert_eq!(pixels.values.len(), raster.size[0] * raster.size[1]);
    }
});
