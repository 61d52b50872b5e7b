//! Cloud optimized TIFF: deflated tiles with overviews, directories first and the full image last.

mod field;
mod layout;
mod pixels;
mod spool;
mod tiles;

use std::io::{self, Write};

pub use self::field::Field;
pub use self::layout::Index;
pub use self::pixels::{Pixels, Rows};
pub use self::tiles::Earlier;

/// Writes a classic TIFF, or a BigTIFF if it would not fit 4 GB. `describe` gives further tags for
/// each level, of which the full image is 0.
pub fn write(
    out: &mut dyn Write,
    size: [usize; 2],
    pixels: Pixels<'_>,
    earlier: Earlier<'_>,
    describe: &dyn Fn(usize) -> Vec<Field>,
) -> io::Result<Index> {
    let levels = tiles::pyramid(size, pixels, earlier)?;
    let bytes: usize = levels.iter().flat_map(|level| &level.lengths).sum();
    let room_for_directories = 1 << 26;
    let big = bytes + room_for_directories > u32::MAX as usize;
    layout::write(out, &levels, big, |level, size| {
        pixels.fields(size, level > 0).into_iter().chain(describe(level)).collect()
    })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::io::Cursor;
    use std::ops::Range;

    use tiff::decoder::{Decoder, DecodingResult};

    use super::*;

    #[test]
    fn both_kinds_of_tiff_read_back_with_their_overviews() {
        let size = [700, 300];
        let heights: Vec<f32> = (0..700 * 300).map(|i| (i % 977) as f32 * 1.5 - 400.0).collect();
        let rows = |rows: Range<usize>| heights[rows.start * 700..rows.end * 700].to_vec();
        let pixels = Pixels::Reals(&rows, f32::NAN);
        let levels = tiles::pyramid(size, pixels, Earlier::NOTHING).unwrap();
        for big in [false, true] {
            let mut file = Vec::new();
            let describe = |index, size| pixels.fields(size, index > 0);
            layout::write(&mut file, &levels, big, describe).unwrap();

            let mut decoder = Decoder::new(Cursor::new(file)).unwrap();
            assert!(
                matches!(decoder.read_image().unwrap(), DecodingResult::F32(read) if read == heights)
            );
            for overview in [(350, 150), (175, 75)] {
                decoder.next_image().unwrap();
                assert_eq!(decoder.dimensions().unwrap(), overview);
                let DecodingResult::F32(read) = decoder.read_image().unwrap() else { panic!() };
                let side = 700 / overview.0 as usize;
                let corner =
                    (0..side * side).map(|i| heights[(299 - i / side) * 700 + 699 - i % side]);
                assert_eq!(read[read.len() - 1], corner.sum::<f32>() / (side * side) as f32);
            }
            assert!(!decoder.more_images());
        }
    }

    #[test]
    fn an_unchanged_image_is_copied_unread_unless_a_tile_is_lost() {
        let reads = Cell::new(0);
        let rows = |rows: Range<usize>| {
            reads.set(reads.get() + 1);
            Vec::from_iter(rows.start as u32 * 700..rows.end as u32 * 700)
        };
        let written = |earlier: Earlier<'_>| {
            let mut file = Vec::new();
            let index =
                write(&mut file, [700, 300], Pixels::Labels(&rows), earlier, &|_| Vec::new());
            (file, index.unwrap(), reads.take() > 0)
        };
        let (file, index, _) = written(Earlier::NOTHING);
        let hashes = Vec::from_iter(index.iter().map(|tile| tile.0));
        for lost in [None, Some(hashes[4])] {
            let tile = |hash: &blake3::Hash| {
                let place = &index.iter().find(|tile| tile.0 == *hash && lost != Some(*hash))?.1;
                Some(file[place.start as usize..place.end as usize].to_vec())
            };
            let again = written(Earlier { tile: &tile, unchanged: Some(&hashes) });
            assert!(again == (file.clone(), index.clone(), lost.is_some()));
        }
    }
}
