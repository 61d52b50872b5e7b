//! Heightmaps without a header.

use hexterra_geo::{Raster, RawLayout, Sample};
use hexterra_stage::Mistake;

use super::pixels::checked_size;

pub fn read(bytes: &[u8], extension: &str, layout: &RawLayout) -> Result<Raster, Mistake> {
    let is_square = |width: usize| {
        bytes.len().is_multiple_of(width)
            && (bytes.len() / width).isqrt().pow(2) == bytes.len() / width
    };
    let mut assumptions = Vec::new();
    let sample = layout.sample.unwrap_or_else(|| match extension {
        "r16" => Sample::U16,
        "r32" | "f32" => Sample::F32,
        "hgt" => Sample::I16Be,
        _ => {
            let guess = if layout.columns.is_none() && is_square(4) { Sample::F32 } else { Sample::U16 };
            assumptions.push(format!("the file does not say how it stores heights, so it is read as {guess}; set `sample`"));
            guess
        }
    });
    let width = if matches!(sample, Sample::F32 | Sample::F32Be) { 4 } else { 2 };
    let count = bytes.len() / width;
    let columns =
        layout.columns.map(|columns| columns as usize).or(is_square(width).then(|| count.isqrt()));
    let Some(columns) = columns.filter(|columns| bytes.len().is_multiple_of(columns * width))
    else {
        let shape =
            layout.columns.map_or("a square".into(), |columns| format!("rows of {columns}"));
        let problem = format!("its {} bytes do not make {shape} of {sample} heights", bytes.len());
        return Err(Mistake::new(
            problem,
            "set `columns` to its width in pixels, and check `sample`",
        ));
    };
    if layout.columns.is_none() {
        assumptions.push(format!("the file does not give its shape, so it is taken as {columns} x {columns}; set `columns`"));
    }
    let size = checked_size(columns as u64, (count / columns) as u64)?;
    let big_endian = matches!(sample, Sample::U16Be | Sample::I16Be | Sample::F32Be);
    let height = |raw: &[u8]| {
        let fold = |bits: u32, byte: &u8| bits << 8 | u32::from(*byte);
        let bits =
            if big_endian { raw.iter().fold(0, fold) } else { raw.iter().rev().fold(0, fold) };
        match sample {
            Sample::F32 | Sample::F32Be => f32::from_bits(bits),
            // SRTM's mark for a void.
            Sample::I16 | Sample::I16Be if bits == 0x8000 => f32::NAN,
            Sample::I16 | Sample::I16Be => (bits as i16).into(),
            Sample::U16 | Sample::U16Be => bits as f32,
        }
    };
    let values: Vec<f32> = bytes.chunks_exact(width).map(height).collect();
    // Terrain tools write floats from 0 to 1, and GIS tools in metres.
    let normalised = width == 4 && values.iter().all(|value| (0.0..=1.0).contains(value));
    let full_scale = if matches!(sample, Sample::U16 | Sample::U16Be) {
        Some(65_535.0)
    } else {
        normalised.then_some(1.0)
    };
    Ok(Raster { size, values, full_scale, assumptions, ..Raster::default() })
}
