//! One entry of a TIFF directory.

/// A tag and its values, little-endian.
pub struct Field {
    pub(crate) tag: u16,
    pub(crate) kind: u16,
    pub(crate) count: usize,
    pub(crate) bytes: Vec<u8>,
}

impl Field {
    fn new<T: bytemuck::Pod>(tag: u16, kind: u16, values: &[T]) -> Self {
        Self { tag, kind, count: values.len(), bytes: bytemuck::cast_slice(values).into() }
    }

    /// It gets its closing NUL here.
    pub fn text(tag: u16, ascii: &str) -> Self {
        Self::new(tag, 2, &[ascii.as_bytes(), &[0]].concat())
    }

    /// Of 16 bits each.
    pub fn short(tag: u16, values: &[u16]) -> Self {
        Self::new(tag, 3, values)
    }

    /// Of 64 bits each.
    pub fn double(tag: u16, values: &[f64]) -> Self {
        Self::new(tag, 12, values)
    }

    pub(crate) fn long(tag: u16, values: &[u32]) -> Self {
        Self::new(tag, 4, values)
    }

    /// Only BigTIFF has these.
    pub(crate) fn huge(tag: u16, values: &[u64]) -> Self {
        Self::new(tag, 16, values)
    }
}
