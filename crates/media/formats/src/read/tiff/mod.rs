//! GeoTIFF, and plain TIFF. `tiff-reader` decodes the samples; this gives them their meaning.

mod bands;
mod colours;
mod restate;
mod tags;

use hexterra_geo::Pixels;
use hexterra_stage::Mistake;

use self::bands::Bands;
use super::image::Image;
use super::source::Source;

const SUBFILE_TYPE: u16 = 254;
/// The value of that for a mask of the full image.
const FULL_MASK: u32 = 4;

pub fn open(source: &Source) -> Result<Image, Mistake> {
    let file = bands::parse(source)?;
    let bands = Bands::outline(&file, 0)?;
    let claims = tags::claims(bands.ifd, bands.size);
    let has_own_place = claims.affine.is_some();
    Ok(Image {
        size: bands.size,
        claims,
        has_colours: colours::has_colours(bands.ifd),
        memory: bands.memory(),
        decode: Box::new(move |source, claims| {
            let file = bands::parse(source)?;
            let bands = Bands::new(&file, 0)?;
            let mut pixels = colours::pixels(&bands, has_own_place, claims)?;
            // A block that was never written is nodata, where the file has such a value, and otherwise 0.
            if claims.nodata.is_some() {
                bands.blank_unwritten(&mut pixels.values);
            }
            let is_mask = |ifd: &tiff_reader::Ifd| {
                ifd.tag(SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()) == Some(FULL_MASK)
            };
            if let Some(index) = file.ifds().iter().position(is_mask) {
                apply_mask(&Bands::new(&file, index)?, bands.size, &mut pixels)?;
            }
            Ok(pixels)
        }),
    })
}

/// Takes from `pixels` those that the `.msk` beside them leaves out.
pub fn apply_mask_file(
    mask: &Source,
    size: [usize; 2],
    pixels: &mut Pixels,
) -> Result<(), Mistake> {
    let applied =
        bands::parse(mask).and_then(|file| apply_mask(&Bands::new(&file, 0)?, size, pixels));
    applied.map_err(|mistake| mistake.about(&mask.path.display().to_string()))
}

fn apply_mask(mask: &Bands<'_>, size: [usize; 2], pixels: &mut Pixels) -> Result<(), Mistake> {
    if mask.size != size {
        return Err(Mistake::new("the mask is of another size than the image", "remove the mask"));
    }
    for rows in mask.strips() {
        let values = &mut pixels.values[rows.start * size[0]..];
        for (value, shown) in values.iter_mut().zip(mask.stored(0, &rows)?) {
            *value = if shown == 0.0 { f32::NAN } else { *value };
        }
    }
    Ok(())
}
