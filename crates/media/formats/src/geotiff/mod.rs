//! Cloud Optimized GeoTIFF: deflated tiles with overviews, directories first and the full image last.

mod image;
mod layout;
mod tags;
mod tiles;

use std::io::{self, Write};

pub use self::image::{Band, Header, Rows};

/// Writes a classic TIFF, or a BigTIFF if it would not fit 4 GB.
pub fn write(out: &mut dyn Write, header: &Header<'_>, band: Band<'_>) -> io::Result<()> {
    let labels = matches!(band, Band::Labels(_));
    let mut levels = tiles::pyramid(header.size, band, header.nodata)?;
    let bytes: usize = levels.iter().flat_map(|level| &level.lengths).sum();
    let room_for_directories = 1 << 26;
    let big = bytes + room_for_directories > u32::MAX as usize;
    layout::write(out, &mut levels, big, |index, size| tags::describe(header, labels, size, index))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;
    use std::ops::Range;

    use hexterra_geo::Crs;
    use hexterra_grid::Bounds;
    use tiff::decoder::{Decoder, DecodingResult};

    use super::*;

    #[test]
    fn both_kinds_of_tiff_read_back_with_their_overviews() {
        let size = [700, 300];
        let bounds = Bounds { west: -180.0, south: -90.0, east: 180.0, north: 90.0 };
        let items = [("NOTE", "<Ærø> & \"co\"".to_owned())];
        let header = Header {
            size,
            bounds,
            crs: &Crs::Degrees,
            nodata: None,
            name: "h",
            unit: "m",
            items: &items,
        };
        let heights: Vec<f32> = (0..700 * 300).map(|i| (i % 977) as f32 * 1.5 - 400.0).collect();
        let rows = |rows: Range<usize>| heights[rows.start * 700..rows.end * 700].to_vec();
        let mut levels = tiles::pyramid(size, Band::Reals(&rows), None).unwrap();
        for big in [false, true] {
            let mut file = Vec::new();
            let describe = |index, size| tags::describe(&header, false, size, index);
            layout::write(&mut file, &mut levels, big, describe).unwrap();

            let mut decoder = Decoder::new(Cursor::new(file)).unwrap();
            let metadata = decoder
                .get_tag_ascii_string(tiff::tags::Tag::Unknown(crate::tiff_tags::METADATA))
                .unwrap();
            assert!(
                metadata.contains("&amp;lt;&amp;#198;r&amp;#248;&amp;gt; &amp;amp;"),
                "{metadata}"
            );
            assert!(
                matches!(decoder.read_image().unwrap(), DecodingResult::F32(read) if read == heights)
            );
            for overview in [(350, 150), (175, 75)] {
                decoder.next_image().unwrap();
                assert_eq!(decoder.dimensions().unwrap(), overview);
                let DecodingResult::F32(read) = decoder.read_image().unwrap() else { panic!() };
                let side = 700 / overview.0 as usize;
                let corner =
                    (0..side * side).map(|i| heights[(299 - i / side) * 700 + 699 - i % side]);
                assert_eq!(read[read.len() - 1], corner.sum::<f32>() / (side * side) as f32);
            }
            assert!(!decoder.more_images());
        }
    }
}
