//! The kinds of file that can be exported.

use std::path::Path;

use super::NUMBER_MARK;
use crate::Mistake;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    GeoTiff,
    Picture,
    HeightmapPng,
    HeightmapRaw,
    Table,
    Sheet,
    SheetKey,
    GeoJson,
    FlatGeobuf,
    Glb,
    Gltf,
    Obj,
    BlenderRaw,
    World,
    AnimatedPng,
    Gif,
    NumberedFrames,
}

impl Product {
    /// `filmed` is whether the layer asked for, if any, is a time-lapse, and `heightmap` likewise
    /// whether a heightmap was asked for.
    pub fn of(file: &Path, filmed: Option<bool>, heightmap: Option<bool>) -> Result<Self, Mistake> {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let numbered =
            file.file_name().is_some_and(|name| name.to_string_lossy().contains(NUMBER_MARK));
        let refuse = |problem: String, remedy: &str| Err(Mistake::new(problem, remedy));
        let product = match (extension.as_str(), filmed) {
            ("png", Some(true)) if numbered => Self::NumberedFrames,
            ("png", Some(true)) | ("apng", None | Some(true)) => Self::AnimatedPng,
            ("gif", None | Some(true)) => Self::Gif,
            (_, Some(true)) => {
                return refuse(
                    "a time-lapse cannot be written in this format".into(),
                    "use .gif, .png, or ####.png for numbered files",
                );
            }
            ("gif" | "apng", _) => {
                return refuse(
                    format!("a .{extension} file holds a time-lapse"),
                    "use .png for a still picture, or the layer STEP.frames",
                );
            }
            ("png", _) if heightmap == Some(true) => Self::HeightmapPng,
            ("raw", _) if heightmap == Some(true) => Self::HeightmapRaw,
            ("png", _) => Self::Picture,
            ("tif" | "tiff", _) => Self::GeoTiff,
            ("r16", _) => Self::HeightmapRaw,
            ("csv", _) => Self::Table,
            ("svg", _) => Self::Sheet,
            ("geojson" | "json", _) => Self::GeoJson,
            ("fgb", _) => Self::FlatGeobuf,
            ("glb", _) => Self::Glb,
            ("gltf", _) => Self::Gltf,
            ("obj", _) => Self::Obj,
            ("raw", _) => Self::BlenderRaw,
            ("hexworld", _) => Self::World,
            _ => {
                let remedy = "end it in .tif, .png, .r16, .csv, .svg, .geojson, .fgb, .glb, .gltf, .obj, .raw, .gif or .hexworld";
                return refuse(
                    format!("the name `{}` gives no known format", file.display()),
                    remedy,
                );
            }
        };
        match heightmap {
            Some(true) if product.is_heightmap() || product == Self::GeoTiff => Ok(product),
            Some(false) if product.is_drawn() => Ok(product),
            Some(_) => refuse(
                format!("a .{extension} file cannot be that"),
                "leave `as` out, or use a .png",
            ),
            None => Ok(product),
        }
    }

    pub fn is_time_lapse(self) -> bool {
        matches!(self, Self::AnimatedPng | Self::Gif | Self::NumberedFrames)
    }

    pub fn is_drawn(self) -> bool {
        self == Self::Picture || self.is_time_lapse()
    }

    pub fn is_heightmap(self) -> bool {
        matches!(self, Self::HeightmapPng | Self::HeightmapRaw)
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Self::GeoJson | Self::FlatGeobuf)
    }

    pub fn is_mesh(self) -> bool {
        matches!(self, Self::Glb | Self::Gltf | Self::Obj | Self::BlenderRaw)
    }

    pub fn has_pixels(self) -> bool {
        self == Self::GeoTiff || self.is_drawn() || self.is_heightmap()
    }
}
