//! The order that makes a TIFF cloud optimized: every directory, then their long values, then the
//! tiles, smallest overview first.

use std::io::{self, BufReader, Cursor, Seek, Write};

use tiff::decoder::ifd::Entry;
use tiff::encoder::{TiffEncoder, TiffKind, TiffKindBig, TiffKindStandard};
use tiff::tags::Tag;
use tiff::{Directory, TiffResult};

use super::tags::Field;
use super::tiles::Level;

/// Writes `levels`, the full image first. `describe` gives the tags of each.
pub fn write(
    mut out: impl Write,
    levels: &mut [Level],
    big: bool,
    describe: impl Fn(usize, [usize; 2]) -> Vec<Field>,
) -> io::Result<()> {
    let head = |starts| match big {
        true => head::<TiffKindBig>(levels, &describe, starts),
        false => head::<TiffKindStandard>(levels, &describe, starts),
    };
    // No size depends on an offset, so a first draft shows where everything will lie.
    let draft = head(Starts::default()).map_err(io::Error::other)?;
    let starts = Starts { values: draft.0.len(), tiles: draft.0.len() + draft.1.len() };
    let (directories, values) = head(starts).map_err(io::Error::other)?;
    out.write_all(&[directories, values].concat())?;
    for level in levels.iter_mut().rev() {
        level.tiles.rewind()?;
        io::copy(&mut BufReader::with_capacity(1 << 18, &mut level.tiles), &mut out)?;
    }
    out.flush()
}

#[derive(Clone, Copy, Default)]
struct Starts {
    values: usize,
    tiles: usize,
}

/// The file's header with its directories, and the values that are too long to lie in them.
fn head<K: TiffKind>(
    levels: &[Level],
    describe: impl Fn(usize, [usize; 2]) -> Vec<Field>,
    starts: Starts,
) -> TiffResult<(Vec<u8>, Vec<u8>)> {
    let word = size_of::<K::OffsetType>();
    let (mut directories, mut values) = (Cursor::new(Vec::new()), Vec::new());
    let mut encoder = TiffEncoder::<_, K>::new_generic(&mut directories)?;
    for (index, level) in levels.iter().enumerate() {
        let before = levels[index + 1..].iter().flat_map(|smaller| &smaller.lengths);
        let mut next = starts.tiles + before.sum::<usize>();
        let (mut offsets, mut sizes) = (Vec::new(), Vec::new());
        for &length in &level.lengths {
            offsets.push(K::convert_offset(next as u64)?);
            sizes.push(length as u32);
            next += length;
        }
        let mut fields = describe(index, level.size);
        fields.push(Field::new(Tag::TileOffsets, K::convert_slice(&offsets)));
        fields.push(Field::new(Tag::TileByteCounts, &sizes[..]));

        let mut directory = Directory::empty();
        for Field { tag, kind, count, mut bytes } in fields {
            if bytes.len() > word {
                let offset = K::convert_offset((starts.values + values.len()) as u64)?;
                values.append(&mut bytes);
                values.resize(values.len().next_multiple_of(2), 0);
                bytes = Field::new(tag, offset).bytes;
            }
            let inline = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
            directory.extend([(tag, Entry::new_u64(kind, count as u64, inline))]);
        }
        let mut writer = encoder.image_directory()?;
        writer.extend_from(&directory);
        writer.finish()?;
    }
    Ok((directories.into_inner(), values))
}
