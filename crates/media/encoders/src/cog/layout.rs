//! The order that makes a TIFF cloud optimized: every directory, then their long values, then the
//! tiles, smallest overview first.

use std::io::{self, Write};
use std::ops::Range;

use blake3::Hash;

use super::Field;
use super::tiles::Level;

const TILE_OFFSETS: u16 = 324;
const TILE_LENGTHS: u16 = 325;

/// For each tile of a file: the hash of what was compressed, and where it lies.
pub type Index = Vec<(Hash, Range<u64>)>;

/// Writes `levels`, the full image first. `describe` gives the tags of each.
pub fn write(
    out: &mut dyn Write,
    levels: &[Level],
    big: bool,
    describe: impl Fn(usize, [usize; 2]) -> Vec<Field>,
) -> io::Result<Index> {
    // No size depends on an offset, so a first draft shows where everything will lie.
    let draft = head(levels, big, &describe, Starts::default());
    let starts = Starts { values: draft[0].len(), tiles: draft[0].len() + draft[1].len() };
    out.write_all(&head(levels, big, &describe, starts).concat())?;
    let mut index = Vec::new();
    let mut end = starts.tiles as u64;
    for level in levels.iter().rev() {
        for (&hash, &length) in level.hashes.iter().zip(&level.lengths) {
            index.push((hash, end..end + length as u64));
            end += length as u64;
        }
        level.tiles.copy_to(out)?;
    }
    out.flush().map(|()| index)
}

#[derive(Clone, Copy, Default)]
struct Starts {
    values: usize,
    tiles: usize,
}

/// The file's header with its directories, and the values that are too long to lie in them.
/// BigTIFF differs from TIFF 6.0 only in its first bytes and the widths of counts and offsets.
fn head(
    levels: &[Level],
    big: bool,
    describe: impl Fn(usize, [usize; 2]) -> Vec<Field>,
    starts: Starts,
) -> [Vec<u8>; 2] {
    let (magic, count_width, word_width): (&[u8], _, _) =
        if big { (b"II+\0\x08\0\0\0", 8, 8) } else { (b"II*\0", 2, 4) };
    let word = |number: usize| (number as u64).to_le_bytes().into_iter().take(word_width);
    let mut directories = magic.to_vec();
    let mut values = Vec::new();
    for (index, level) in levels.iter().enumerate() {
        let mut fields = describe(index, level.size);
        let before = levels[index + 1..].iter().flat_map(|smaller| &smaller.lengths);
        fields.extend(tile_fields(level, starts.tiles + before.sum::<usize>(), big));
        fields.sort_unstable_by_key(|field| field.tag);

        directories.extend(word(directories.len() + word_width));
        directories.extend(word(fields.len()).take(count_width));
        for Field { tag, kind, count, mut bytes } in fields {
            if bytes.len() > word_width {
                let offset = starts.values + values.len();
                values.append(&mut bytes);
                values.resize(values.len().next_multiple_of(2), 0);
                bytes.extend(word(offset));
            }
            bytes.resize(word_width, 0);
            directories.extend([tag, kind].map(u16::to_le_bytes).as_flattened());
            directories.extend(word(count).chain(bytes));
        }
    }
    directories.extend(word(0));
    [directories, values]
}

/// Where a level's tiles lie, from the offset `next` on.
fn tile_fields(level: &Level, mut next: usize, big: bool) -> [Field; 2] {
    let mut offsets = Vec::new();
    for &length in &level.lengths {
        offsets.push(next as u64);
        next += length;
    }
    let offsets = match big {
        true => Field::huge(TILE_OFFSETS, &offsets),
        false => Field::long(TILE_OFFSETS, &Vec::from_iter(offsets.iter().map(|&at| at as u32))),
    };
    let lengths = Vec::from_iter(level.lengths.iter().map(|&length| length as u32));
    [offsets, Field::long(TILE_LENGTHS, &lengths)]
}
