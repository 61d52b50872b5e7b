//! Every format, and the choice among them.

use hexterra_closeup::Fine;
use hexterra_formats::hexworld;
use hexterra_formats::image::GIF_MAX_SIDE;
use hexterra_pipeline::{Step, Steps};
use hexterra_stage::{Form, Mistake};
use hexterra_vectors::{GAZETTEER, THEMES};

use crate::format::Files::{Numbered, One, Pieced, WithSidecar};
use crate::format::{Format, Writer};
use crate::request::{Kind, NUMBER_MARK, ProjectionName, Request};
use crate::window::Extent::{Frames, Picture, Strips, Values, Vertices};
use crate::{maps, meshes, pictures, rasters, selection as select, shapes, sheets};

const SHEET_OPTIONS: &[&str] = &["title", "tops", "players"];

/// The first that has the file's extension and is meant is taken.
#[rustfmt::skip]
static FORMATS: &[Format] = &[
    Format {
        has_provenance: true,
        ..Format::new("GeoTIFF picture", &["tif", "tiff"], select::picture, Pieced(rasters::picture)).over(Picture).georeferenced().when(is_picture)
    },
    Format {
        has_provenance: true,
        ..Format::new("GeoTIFF", &["tif", "tiff"], select::cells, Pieced(rasters::geotiff)).over(Strips).georeferenced()
    },
    atlas("atlas picture", &["png"], maps::png).when(is_atlas),
    atlas("atlas drawing", &["svg"], maps::svg).when(is_atlas),
    atlas("PDF", &["pdf"], maps::pdf).when(is_atlas),
    Format::new("sheet's PDF", &["pdf"], select::printed_sheet, One(sheets::pdf)).heeding(&["paper", "title", "tops", "players"]),
    Format {
        has_name: true,
        ..Format::new("scene", &["png"], select::sheet, WithSidecar(sheets::scene)).heeding(SHEET_OPTIONS).when(is_sheet)
    },
    Format::new("numbered frames", &["png"], select::frames, Numbered(pictures::frame)).over(Frames).when(is_numbered),
    Format::new("animated PNG", &["png"], select::frames, One(pictures::animation)).over(Frames).when(is_filmed),
    Format::new("PNG heightmap", &["png"], select::heights, WithSidecar(rasters::png)).over(Values).when(is_heightmap),
    Format::new("picture", &["png"], select::picture, One(pictures::picture)).over(Picture),
    Format::new("APNG", &["apng"], select::frames, One(pictures::animation)).over(Frames),
    Format {
        max_side: GIF_MAX_SIDE,
        ..Format::new("GIF", &["gif"], select::frames, One(pictures::gif)).over(Frames)
    },
    Format::new("R16", &["r16"], select::heights, WithSidecar(rasters::raw)).over(Values),
    Format::new("raw heightmap", &["raw"], select::heights, WithSidecar(rasters::raw)).over(Values).when(is_heightmap),
    Format::new("sheet's key", &["csv"], select::sheet, One(sheets::key)).heeding(&["tops", "players"]).when(is_key),
    Format::new("table", &["csv"], select::shapes, One(shapes::table)).georeferenced().traced().when(is_table),
    Format::new("hex table", &["csv"], select::hex_table, One(shapes::hex_table)).georeferenced(),
    Format {
        has_layer: false,
        ..Format::new("sheet", &["svg"], select::sheet, One(sheets::svg)).heeding(SHEET_OPTIONS)
    },
    Format::new("gazetteer", &["md"], select::gazetteer, One(shapes::gazetteer)).traced().heeding(&["title"]),
    Format::new("GeoJSON", &["geojson", "json"], select::shapes, One(shapes::geojson)).georeferenced().traced(),
    Format::new("FlatGeobuf of hexes", &["fgb"], select::shapes, One(shapes::flatgeobuf)).georeferenced().traced().taking(150.0).when(is_every_hex),
    Format::new("FlatGeobuf", &["fgb"], select::shapes, One(shapes::flatgeobuf)).georeferenced().traced(),
    Format::new("binary glTF", &["glb"], select::heights, One(meshes::glb)).over(Vertices).taking(140.0),
    Format::new("glTF", &["gltf"], select::heights, One(meshes::gltf)).over(Vertices).taking(260.0),
    Format::new("OBJ", &["obj"], select::heights, One(meshes::obj)).over(Vertices).taking(44.0),
    Format {
        remark: Some("this is a mesh for Blender; for Unity's heightmap, add --as heightmap"),
        ..Format::new("raw mesh", &["raw"], select::heights, One(meshes::raw)).over(Vertices).taking(44.0)
    },
    Format {
        has_provenance: true,
        is_irreplaceable: true,
        ..Format::new("saved world", &["hexworld"], select::everything, One(|job, out| hexworld::write(out, &job.world()))).taking(90.0)
    },
];

const fn atlas(name: &'static str, extensions: &'static [&'static str], write: Writer) -> Format {
    Format {
        max_side: maps::MAX_SIDE,
        ..Format::new(name, extensions, select::atlas, One(write))
            .over(Picture)
            .heeding(&["style", "colour", "paper", "title"])
    }
}

/// The format of `request`.
pub fn choose(request: &Request, steps: &[Step]) -> Result<&'static Format, Mistake> {
    let extension = request.file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let fits = |format: &&Format| {
        format.extensions.contains(&&*extension) && (format.is_meant)(request, steps)
    };
    let format = FORMATS.iter().find(fits).ok_or_else(|| unknown(request))?;
    let (problem, remedy) = if request.is_filmed() && format.extent != Frames {
        let remedy = "use .gif, .png, or ####.png for numbered files";
        ("a time-lapse cannot be written in this format".into(), remedy)
    } else if format.extent == Frames && request.layer.is_some() && !request.is_filmed() {
        let remedy = "use .png for a still picture, or the layer STEP.frames";
        (format!("a .{extension} file holds a time-lapse"), remedy)
    } else if request.kind.is_some() && request.kind != format.kind {
        (format!("a .{extension} file cannot be that"), "leave `as` out, or use a .png")
    } else if format.has_crs && request.options.projection != ProjectionName::Equirectangular {
        let remedy = "leave `projection` out, and reproject it in a GIS tool; or use a .png";
        (format!("a .{extension} file is written in its map's own coordinates"), remedy)
    } else {
        return Ok(format);
    };
    Err(Mistake::new(problem, remedy))
}

fn unknown(request: &Request) -> Mistake {
    let mut usual: Vec<&str> = Vec::new();
    for format in FORMATS {
        usual.extend(Some(format.extensions[0]).filter(|extension| !usual.contains(extension)));
    }
    let last = usual.pop().unwrap_or_default();
    let problem = format!("the name `{}` gives no known format", request.file.display());
    Mistake::new(problem, format!("end it in .{} or .{last}", usual.join(", .")))
}

fn is_atlas(request: &Request, _: &[Step]) -> bool {
    request.is_atlas()
}

fn is_sheet(request: &Request, _: &[Step]) -> bool {
    request.is_sheet()
}

fn is_filmed(request: &Request, _: &[Step]) -> bool {
    request.is_filmed()
}

fn is_numbered(request: &Request, _: &[Step]) -> bool {
    request.is_filmed() && request.name().contains(NUMBER_MARK)
}

fn is_heightmap(request: &Request, steps: &[Step]) -> bool {
    request.kind.map_or(mask(request, steps).is_some(), |kind| kind == Kind::Heightmap)
}

/// The mask that `layer` names. A step's layer of that name comes first, unless a close-up is asked for.
pub fn mask(request: &Request, steps: &[Step]) -> Option<&'static Fine> {
    let fine = Fine::named(request.layer.as_ref()?).filter(|fine| fine.mask.is_some())?;
    (request.wants_detail() || steps.latest(fine.name).is_none()).then_some(fine)
}

fn is_picture(request: &Request, _: &[Step]) -> bool {
    request.kind == Some(Kind::Picture)
}

fn is_every_hex(request: &Request, _: &[Step]) -> bool {
    request.layer.as_ref().is_none_or(|name| name == THEMES[0].name)
}

fn is_key(request: &Request, _: &[Step]) -> bool {
    request.layer.as_deref() == Some("key")
}

fn is_table(request: &Request, steps: &[Step]) -> bool {
    let layer = request.layer.as_ref().and_then(|name| steps.layer(name).ok());
    layer.is_some_and(|layer| steps.info(layer).form == Form::Table)
        || request.layer.as_deref() == Some(GAZETTEER)
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_formats_share_a_key() {
        let names: std::collections::BTreeSet<_> =
            super::FORMATS.iter().map(|one| one.name).collect();
        assert_eq!(names.len(), super::FORMATS.len());
    }
}
