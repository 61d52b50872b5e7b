//! An SRTM tile in the archive in which it is handed out.

use hexterra_geo::RawLayout;
use hexterra_stage::Mistake;
use libdeflater::Decompressor;
use rawzip::{CompressionMethod, ZipArchive};

use super::image::Image;
use super::pixels::unsupported;
use super::raw;
use super::source::Source;

/// Ten times a tile of one arc-second.
const MAX_BYTES: u64 = 1 << 28;

pub fn open(source: &Source, layout: &RawLayout) -> Result<Image, Mistake> {
    let (name, length, _) = tile(source, false)?;
    let image = raw::tile(&name, length, layout)?;
    let decode = image.decode;
    Ok(Image {
        memory: source.blob.size + 3 * length,
        decode: Box::new(move |source, claims| {
            decode(&Source::holding(&name, &tile(source, true)?.2), claims)
        }),
        ..image
    })
}

/// The name and the length of the one `.hgt`, and its bytes if they are `wanted`.
fn tile(source: &Source, wanted: bool) -> Result<(String, u64, Vec<u8>), Mistake> {
    let other =
        || Mistake::new("only an archive of one .hgt tile is read as it is", "unzip it first");
    let bytes =
        Some(source).filter(|source| source.blob.size < MAX_BYTES).ok_or_else(other)?.bytes()?;
    let archive = ZipArchive::from_slice(&bytes).map_err(Mistake::damaged)?;
    let mut entries = archive.entries();
    let mut tiles = Vec::new();
    while let Some(entry) = entries.next_entry().map_err(Mistake::damaged)? {
        let path = String::from_utf8_lossy(entry.file_path().as_ref()).to_lowercase();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        // macOS adds a hidden twin of each file.
        if name.ends_with(".hgt") && !name.starts_with('.') {
            tiles.push((name, entry));
        }
    }
    let [(name, entry)] = &tiles[..] else { return Err(other()) };
    let length = Some(entry.uncompressed_size_hint())
        .filter(|&length| length < MAX_BYTES)
        .ok_or_else(other)?;
    let mut plain = Vec::new();
    if wanted {
        let data = archive.get_entry(entry.wayfinder()).map_err(Mistake::damaged)?.data();
        match entry.compression_method() {
            CompressionMethod::STORE => plain.extend(data),
            CompressionMethod::DEFLATE => {
                plain.resize(length as usize, 0);
                Decompressor::new()
                    .deflate_decompress(data, &mut plain)
                    .map_err(Mistake::damaged)?;
            }
            _ => return Err(unsupported("the archive's compression")),
        }
        if plain.len() as u64 != length || libdeflater::crc32(&plain) != entry.crc32() {
            return Err(Mistake::damaged("its checksum does not match"));
        }
    }
    Ok((name.clone(), length, plain))
}
