//! The compressed blocks that follow the header.

use libdeflater::{CompressionLvl, Compressor, DecompressionError, Decompressor};

use crate::header::Block;

/// Deflate shrinks nothing by more than this.
const MAX_RATIO: usize = 1040;
const LEVEL: i32 = 3;
/// Of a record or a table, whose size the header does not give.
const MAX_UNSIZED_BYTES: usize = 1 << 30;

/// Nothing for no bytes.
pub fn deflate(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut compressor = Compressor::new(CompressionLvl::new(LEVEL).expect("the level exists"));
    let mut stream = vec![0; compressor.zlib_compress_bound(bytes.len())];
    let length = compressor.zlib_compress(bytes, &mut stream).expect("the bound leaves room");
    stream.truncate(length);
    (!bytes.is_empty()).then_some(stream)
}

pub fn append(data: &mut Vec<u8>, stream: &[u8]) -> Block {
    data.extend(stream);
    Block { offset: data.len() - stream.len(), length: stream.len() }
}

/// Hands out no more than the file holds, so that blocks that overlap cannot fill the memory.
pub struct Blocks<'a> {
    data: &'a [u8],
    unread: usize,
}

impl<'a> Blocks<'a> {
    pub fn new(data: &'a [u8]) -> Self {
        Self { data, unread: data.len() }
    }

    /// Exactly `count` values.
    pub fn array<T: bytemuck::Pod>(&mut self, block: Block, count: usize) -> Option<Vec<T>> {
        let size = count * size_of::<T>();
        let stream = self.stream(block).filter(|stream| size / MAX_RATIO <= stream.len())?;
        let mut values = bytemuck::zeroed_vec(count);
        let room = bytemuck::cast_slice_mut(&mut values);
        (Decompressor::new().zlib_decompress(stream, room).ok()? == size).then_some(values)
    }

    /// However many bytes it holds.
    pub fn bytes(&mut self, block: Block) -> Option<Vec<u8>> {
        let stream = self.stream(block)?;
        let mut room = stream.len().max(1);
        while room < MAX_UNSIZED_BYTES {
            room = (4 * room).min(MAX_UNSIZED_BYTES);
            let mut bytes = vec![0; room];
            match Decompressor::new().zlib_decompress(stream, &mut bytes) {
                Ok(size) => return Some(bytes[..size].to_vec()),
                Err(DecompressionError::InsufficientSpace) => {}
                Err(DecompressionError::BadData) => break,
            }
        }
        None
    }

    fn stream(&mut self, block: Block) -> Option<&'a [u8]> {
        self.unread = self.unread.checked_sub(block.length)?;
        self.data.get(block.offset..)?.get(..block.length)
    }
}
