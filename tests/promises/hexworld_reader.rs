//! Reads a `.hexworld` by `docs/hexworld.md` alone, so that hexterra's reader does not judge itself.

use std::io::Read;

use flate2::read::ZlibDecoder;
use serde_json::Value;

use super::release::items;

pub struct SavedWorld {
    /// Each block in it is replaced by the list of its inflated bytes.
    pub header: Value,
}

impl SavedWorld {
    pub fn read(file: &[u8]) -> Self {
        let (body, checksum) = file.split_last_chunk().unwrap();
        assert_eq!(blake3::hash(body), *checksum);
        assert_eq!(&body[..12], b"HEXWORLD\x01\0\0\0", "this reader knows only version 1");
        let length = u32::from_le_bytes(*body[12..].first_chunk().unwrap());
        let (header, blocks) = body[16..].split_at(length as usize);
        let mut header = serde_json::from_slice(header).unwrap();
        inflate(&mut header, blocks);
        Self { header }
    }

    pub fn layers(&self) -> &[Value] {
        items(&self.header["layers"])
    }

    pub fn layer(&self, name: &str) -> Option<&Value> {
        self.layers().iter().find(|layer| layer["name"] == name)
    }
}

/// A layer's values, each as its 32 bits.
pub fn bits(layer: &Value) -> Vec<u32> {
    let bytes: Vec<u8> = serde_json::from_value(layer["block"].clone()).unwrap();
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

fn inflate(value: &mut Value, blocks: &[u8]) {
    if let Some((offset, length)) = value["offset"].as_u64().zip(value["length"].as_u64()) {
        let mut bytes = Vec::new();
        let stream = &blocks[offset as usize..][..length as usize];
        ZlibDecoder::new(stream).read_to_end(&mut bytes).unwrap();
        *value = bytes.into();
        return;
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|field| inflate(field, blocks)),
        Value::Array(items) => items.iter_mut().for_each(|item| inflate(item, blocks)),
        _ => {}
    }
}
