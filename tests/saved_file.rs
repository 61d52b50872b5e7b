//! Reads and writes a `.hexworld` by `docs/hexworld.md` alone, so that hexterra's reader does not judge itself.

use libdeflater::{Compressor, Decompressor};
use serde_json::{Value, json};

const PREAMBLE: &[u8] = b"HEXWORLD\x01\0\0\0";

pub struct SavedFile {
    /// Each block in it is replaced by the list of its inflated bytes.
    pub header: Value,
}

impl SavedFile {
    pub fn read(file: &[u8]) -> Self {
        let (body, checksum) = file.split_last_chunk().unwrap();
        assert_eq!(blake3::hash(body), *checksum);
        assert_eq!(&body[..12], PREAMBLE, "this reader knows only version 1");
        let length = u32::from_le_bytes(*body[12..].first_chunk().unwrap());
        let (header, blocks) = body[16..].split_at(length as usize);
        let mut header = serde_json::from_slice(header).unwrap();
        inflate(&mut header, blocks);
        Self { header }
    }

    pub fn layers(&self) -> &[Value] {
        self.header["layers"].as_array().unwrap()
    }

    pub fn layer(&self, name: &str) -> Option<&Value> {
        self.layers().iter().find(|layer| layer["name"] == name)
    }

    pub fn layer_mut(&mut self, name: &str) -> &mut Value {
        let mut layers = self.header["layers"].as_array_mut().unwrap().iter_mut();
        layers.find(|layer| layer["name"] == name).unwrap()
    }

    pub fn bytes(mut self) -> Vec<u8> {
        let mut blocks = Vec::new();
        for list in ["layers", "tables"] {
            let entries = self.header[list].as_array_mut().into_iter().flatten();
            for block in entries.filter_map(|entry| entry.get_mut("block")) {
                let bytes: Vec<u8> = serde_json::from_value(block.take()).unwrap();
                let mut stream = vec![0; bytes.len() + 1000];
                let length = Compressor::default().zlib_compress(&bytes, &mut stream).unwrap();
                *block = json!({ "offset": blocks.len(), "length": length });
                blocks.extend(&stream[..length]);
            }
        }
        let header = self.header.to_string();
        let length = (header.len() as u32).to_le_bytes();
        let body = [PREAMBLE, &length, header.as_bytes(), &blocks].concat();
        [&body[..], blake3::hash(&body).as_bytes()].concat()
    }
}

/// A layer's values, each as its 32 bits.
pub fn bits(layer: &Value) -> Vec<u32> {
    let bytes: Vec<u8> = serde_json::from_value(layer["block"].clone()).unwrap();
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

fn inflate(value: &mut Value, blocks: &[u8]) {
    if let Some((offset, length)) = value["offset"].as_u64().zip(value["length"].as_u64()) {
        let mut bytes = vec![0; 1 << 24];
        let stream = &blocks[offset as usize..][..length as usize];
        let size = Decompressor::new().zlib_decompress(stream, &mut bytes).unwrap();
        *value = bytes[..size].into();
        return;
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|field| inflate(field, blocks)),
        Value::Array(items) => items.iter_mut().for_each(|item| inflate(item, blocks)),
        _ => {}
    }
}
