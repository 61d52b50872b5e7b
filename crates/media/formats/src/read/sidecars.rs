//! The files beside a raster that say where it lies and what its values mean.

use std::path::{Path, PathBuf};

use hexterra_crs::System;
use hexterra_geo::Placement;
use hexterra_grid::DVec2;
use hexterra_stage::Mistake;

use super::affine::Affine;
use super::claims::Claims;
use super::source::Source;
use crate::heightmap::Sidecar;
use crate::{text, xml};

/// Far above any that describes a raster.
const MAX_TEXT_BYTES: u64 = 1 << 26;

/// Those that a raster has.
#[derive(Clone, Debug, Default)]
pub struct Sidecars {
    /// A `.prj`.
    pub projection: Option<Source>,
    /// A `.tfw`, `.pgw` or the like.
    pub world: Option<Source>,
    /// GDAL's `.aux.xml`.
    pub auxiliary: Option<Source>,
    /// GDAL's `.msk`.
    pub mask: Option<Source>,
    /// The `.json` of our own heightmap.
    pub heightmap: Option<Source>,
}

/// For each field of [`Sidecars`], where it may be.
pub fn places(path: &Path) -> [Vec<PathBuf>; 5] {
    let own = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let short: String = own.chars().take(1).chain(own.chars().last()).chain(['w']).collect();
    let cases = |extension: &str| [extension.to_lowercase(), extension.to_uppercase()];
    let instead = |extensions: &[&str]| {
        extensions.iter().flat_map(|one| cases(one)).map(|one| path.with_extension(one)).collect()
    };
    let added = |extension| cases(extension).map(|one| path.with_added_extension(one)).into();
    let world = instead(&[&short, &format!("{own}w"), "wld"]);
    [instead(&["prj"]), world, added("aux.xml"), added("msk"), added("json")]
}

impl Sidecars {
    pub(super) fn of(path: &Path) -> Self {
        let find = |places: Vec<PathBuf>| {
            places.iter().filter(|place| *place != path).find_map(|place| Source::at(place).ok())
        };
        let [projection, world, auxiliary, mask, heightmap] = places(path).map(find);
        Self { projection, world, auxiliary, mask, heightmap }
    }

    pub(super) fn all(&self) -> [&Option<Source>; 5] {
        [&self.projection, &self.world, &self.auxiliary, &self.mask, &self.heightmap]
    }

    /// `None` if the `.json` is some other program's.
    pub(super) fn scales(&self) -> Result<Option<Sidecar>, Mistake> {
        Ok(read(&self.heightmap, |text| Ok(Sidecar::parse(text)))?.flatten())
    }

    /// In GDAL's order: an `.aux.xml` overrules the file, and the others fill in what it leaves out.
    pub(super) fn amend(&self, size: [usize; 2], claims: &mut Claims) -> Result<(), Mistake> {
        if let Some(sidecar) = self.scales()? {
            apply_scales(sidecar, size, claims);
        }
        read(&self.auxiliary, |text| apply_auxiliary(text, claims))?;
        if claims.affine.is_none() {
            claims.affine = read(&self.world, Affine::of_world_file)?;
        }
        if claims.affine.is_some() && !claims.system.as_ref().is_some_and(System::is_known) {
            match read(&self.projection, |text| Ok(System::parse(text)))? {
                Some(None) => claims
                    .assumptions
                    .push("the .prj beside it is in no form that hexterra reads".into()),
                Some(system) => claims.system = system,
                None => {}
            }
        }
        Ok(())
    }
}

fn read<T>(
    file: &Option<Source>,
    parse: impl FnOnce(&str) -> Result<T, Mistake>,
) -> Result<Option<T>, Mistake> {
    let Some(file) = file else { return Ok(None) };
    let parsed = match file.blob.size > MAX_TEXT_BYTES {
        true => Err(Mistake::new("it is too large to describe a raster", "move it away")),
        false => parse(&text::decode(&file.bytes()?)),
    };
    parsed.map(Some).map_err(|mistake| mistake.about(&file.path.display().to_string()))
}

fn apply_scales(sidecar: Sidecar, size: [usize; 2], claims: &mut Claims) {
    let extent = DVec2::new(sidecar.width_m, sidecar.height_m);
    let (Placement { crs, bounds, .. }, radius) = sidecar.place();
    let affine = Affine::over(bounds, size);
    claims.affine = Some(if sidecar.is_south_first() { affine.upside_down(size) } else { affine });
    claims.system = Some(System::of(crs));
    claims.is_ours = true;
    claims.radius = radius;
    claims.extent = Some(extent);
    claims.range = Some([sidecar.lowest_m, sidecar.highest_m]);
    // An editor may have resized it since.
    if size == [sidecar.width, sidecar.height] {
        claims.void_runs = sidecar.nodata_runs;
    }
}

fn apply_auxiliary(text: &str, claims: &mut Claims) -> Result<(), Mistake> {
    let names = ["SRS", "GeoTransform", "NoDataValue", "Scale", "Offset", "UnitType"];
    for element in xml::elements(text, &names).map_err(Mistake::damaged)? {
        let number = text::number(&element.text);
        match &*element.name {
            "SRS" => claims.system = System::parse(&element.text).or(claims.system.take()),
            "GeoTransform" => claims.affine = Some(Affine::of_gdal(&element.text)?),
            _ if element.attribute("band") != Some("1") => {}
            "NoDataValue" => claims.nodata = number,
            "Scale" => claims.scale = number,
            "Offset" => claims.offset = number,
            _ => claims.unit = Some(element.text),
        }
    }
    Ok(())
}
