//! Where compressed tiles wait, since the full image is made first and comes last in the file.

use std::fs::File;
use std::io::{self, BufReader, Seek, Write};

/// With any more, all wait on disk.
const MOST_BYTES_HELD: usize = 1 << 26;

/// Tiles stay in the buffers that they came in: one that grew would copy them again and again.
#[derive(Default)]
pub struct Spool {
    held: Vec<Vec<u8>>,
    bytes: usize,
    overflow: Option<File>,
}

impl Spool {
    pub fn push(&mut self, tile: Vec<u8>) -> io::Result<()> {
        self.bytes += tile.len();
        self.held.push(tile);
        if self.bytes > MOST_BYTES_HELD {
            let file = self.overflow.take().map_or_else(tempfile::tempfile, Ok)?;
            let file = self.overflow.insert(file);
            self.held.drain(..).try_for_each(|tile| file.write_all(&tile))?;
        }
        Ok(())
    }

    /// All the tiles, in order.
    pub fn copy_to(&self, out: &mut dyn Write) -> io::Result<()> {
        self.held.iter().try_for_each(|tile| out.write_all(tile))?;
        if let Some(mut file) = self.overflow.as_ref() {
            file.rewind()?;
            io::copy(&mut BufReader::with_capacity(1 << 18, file), out)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_come_back_in_order_from_memory_and_from_disk() {
        for (room, held) in [(100, 3), (5, 0)] {
            let mut spool = Spool { bytes: MOST_BYTES_HELD - room, ..Spool::default() };
            for tile in ["one ", "two ", "3"] {
                spool.push(tile.into()).unwrap();
            }
            let mut all = Vec::new();
            spool.copy_to(&mut all).unwrap();
            assert_eq!((&all[..], spool.held.len()), (&b"one two 3"[..], held));
        }
    }
}
