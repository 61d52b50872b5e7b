//! The files that other programs read beside a raster or vectors: those that we give it, and those that an
//! earlier file of its name left behind.

use std::fs;
use std::io::Write;
use std::path::Path;

use hexterra_climate_model::BIOME;
use hexterra_formats::{heightmap, styles, vector_styles};
use hexterra_stage::{LayerInfo, Look, Result};
use hexterra_terrain::ELEVATION;

use crate::place::put_in_place;

/// GDAL's statistics, overviews and mask. It would believe them over the new file.
const GDAL_EXTENSIONS: [&str; 3] = ["aux.xml", "ovr", "msk"];

/// Deletes what described the raster that was at `path` until now.
pub fn forget_the_old(path: &Path, has_sidecar: bool) {
    for extension in GDAL_EXTENSIONS {
        fs::remove_file(path.with_added_extension(extension)).ok();
    }
    let sidecar = path.with_added_extension("json");
    if !has_sidecar && fs::read_to_string(&sidecar).is_ok_and(|text| heightmap::is_sidecar(&text)) {
        fs::remove_file(sidecar).ok();
    }
}

/// Gives the GeoTIFF at `path` the colours of its `layer`, if it holds one. A style that is there
/// already is the user's own, unless it is that of another of the `known` layers.
pub fn add_styles(path: &Path, layer: Option<&LayerInfo>, known: &[LayerInfo]) -> Result<()> {
    let table = path.with_added_extension("aux.xml");
    if let Some(Look::Classes(classes)) = layer.map(|layer| &layer.look)
        && !table.exists()
    {
        write(&table, &styles::gdal_classes(classes))?;
    }
    put_style(path, layer.and_then(qgis_style), known.iter().map(qgis_style))
}

/// The same for the vectors at `path`, of the layer with this `name`.
pub fn add_vector_style(path: &Path, name: &str) -> Result<()> {
    put_style(path, vector_style(name), vector_styles::STYLED.into_iter().map(vector_style))
}

fn write(path: &Path, text: &str) -> Result<()> {
    put_in_place(path, false, |mut file| file.write_all(text.as_bytes()))
}

fn vector_style(name: &str) -> Option<String> {
    let Look::Classes(biomes) = &BIOME.info.look else { return None };
    vector_styles::qgis(name, biomes)
}

/// `ours` are those that may be replaced. A raster and vectors of one name do not take it from each other.
fn put_style(
    beside: &Path,
    style: Option<String>,
    mut ours: impl Iterator<Item = Option<String>>,
) -> Result<()> {
    let path = beside.with_extension("qml");
    let old = fs::read_to_string(&path).ok();
    let mut is_ours = || old.is_some() && ours.any(|style| style == old);
    if style != old && (!path.exists() || is_ours()) {
        match style {
            Some(style) => write(&path, &style)?,
            None => drop(fs::remove_file(path)),
        }
    }
    Ok(())
}

/// The colours of our pictures.
fn qgis_style(layer: &LayerInfo) -> Option<String> {
    match &layer.look {
        Look::Classes(classes) => Some(styles::qgis_classes(classes)),
        _ if layer.name == ELEVATION.name() => {
            Some(styles::qgis_heights(&hexterra_render::height_tints()))
        }
        _ => None,
    }
}
