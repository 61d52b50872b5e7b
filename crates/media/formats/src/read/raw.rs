//! Heightmaps without a header.

use hexterra_stage::{Complaint, Raster};

use super::{Hints, Read, checked_size};

pub fn read(bytes: &[u8], hints: &Hints<'_>) -> Read<Raster> {
    let is_square = |width: usize| {
        bytes.len().is_multiple_of(width)
            && (bytes.len() / width).isqrt().pow(2) == bytes.len() / width
    };
    let mut assumptions = Vec::new();
    let sample = hints.sample.unwrap_or_else(|| match hints.extension {
        "r16" => "u16",
        "r32" | "f32" => "f32",
        "hgt" => "i16be",
        _ => {
            let guess = if hints.columns.is_none() && is_square(4) { "f32" } else { "u16" };
            assumptions.push(format!("the file does not say how it stores heights, so it is read as {guess}; set `sample`"));
            guess
        }
    });
    let width = if sample.starts_with('f') { 4 } else { 2 };
    let count = bytes.len() / width;
    let columns =
        hints.columns.map(|columns| columns as usize).or(is_square(width).then(|| count.isqrt()));
    let Some(columns) = columns.filter(|columns| bytes.len().is_multiple_of(columns * width))
    else {
        let shape = hints.columns.map_or("a square".into(), |columns| format!("rows of {columns}"));
        let problem = format!("its {} bytes do not make {shape} of {sample} heights", bytes.len());
        return Err(Complaint::new(
            problem,
            "set `columns` to its width in pixels, and check `sample`",
        ));
    };
    if hints.columns.is_none() {
        assumptions.push(format!("the file does not give its shape, so it is taken as {columns} x {columns}; set `columns`"));
    }
    let size = checked_size(columns as u64, (count / columns) as u64)?;
    let big_endian = sample.ends_with("be");
    let height = |raw: &[u8]| {
        let fold = |bits: u32, byte: &u8| bits << 8 | u32::from(*byte);
        let bits =
            if big_endian { raw.iter().fold(0, fold) } else { raw.iter().rev().fold(0, fold) };
        match &sample[..1] {
            "f" => f32::from_bits(bits),
            // SRTM's mark for a void.
            "i" if bits == 0x8000 => f32::NAN,
            "i" => (bits as i16).into(),
            _ => bits as f32,
        }
    };
    let values: Vec<f32> = bytes.chunks_exact(width).map(height).collect();
    // Terrain tools write floats from 0 to 1, and GIS tools in metres.
    let normalised = width == 4 && values.iter().all(|value| (0.0..=1.0).contains(value));
    let full_scale =
        if sample.starts_with('u') { Some(65_535.0) } else { normalised.then_some(1.0) };
    Ok(Raster { size, values, full_scale, assumptions, ..Raster::default() })
}
