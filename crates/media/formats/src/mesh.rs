//! Meshes: glTF, OBJ, and Blender's `.raw`. The first two have Y up, as their readers expect.

use std::io::{self, Write};

use base64::Engine;
use hexterra_grid::Vec3;
use hexterra_vectors::Mesh;
use serde_json::json;

fn y_up(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.z, -vector.y)
}

/// The light in a level of sRGB (IEC 61966-2-1), which is what glTF's colours hold.
fn linear(level: usize) -> f32 {
    match level as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        share => libm::powf((share + 0.055) / 1.055, 2.4),
    }
}

/// Wavefront OBJ.
pub fn write_obj(out: &mut dyn Write, mesh: &Mesh) -> io::Result<()> {
    writeln!(out, "o terrain")?;
    mesh.vertices
        .iter()
        .map(|&v| y_up(v))
        .try_for_each(|v| writeln!(out, "v {} {} {}", v.x, v.y, v.z))?;
    writeln!(out, "s 1")?;
    mesh.triangles.iter().try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1))
}

/// A triangle a line, as nine numbers, with Z up.
pub fn write_raw(out: &mut dyn Write, mesh: &Mesh) -> io::Result<()> {
    mesh.triangles.iter().try_for_each(|triangle| {
        let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize]);
        writeln!(out, "{} {} {} {} {} {} {} {} {}", a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z)
    })
}

/// glTF 2.0 with an sRGB colour for each vertex: one binary `.glb`, or else text with its data inside.
pub fn write_gltf(
    out: &mut dyn Write,
    mesh: &Mesh,
    colours: &[[u8; 3]],
    binary: bool,
) -> io::Result<()> {
    const FLOAT: u32 = 5126;
    const UNSIGNED_INT: u32 = 5125;
    const VERTICES: u32 = 34962;
    const INDICES: u32 = 34963;
    let positions: Vec<Vec3> = mesh.vertices.iter().map(|&vertex| y_up(vertex)).collect();
    let normals = mesh.normals().into_iter().map(y_up);
    let levels: [f32; 256] = std::array::from_fn(linear);
    let colours =
        colours.iter().map(|colour| Vec3::from(colour.map(|level| levels[level as usize])));
    let mut data = Vec::new();
    for vector in positions.iter().copied().chain(normals).chain(colours) {
        data.extend_from_slice(vector.to_array().map(f32::to_le_bytes).as_flattened());
    }
    for triangle in &mesh.triangles {
        data.extend_from_slice(triangle.map(u32::to_le_bytes).as_flattened());
    }

    let (count, size) = (positions.len(), 12 * positions.len());
    let [least, most] = [Vec3::min, Vec3::max]
        .map(|pick| positions.iter().copied().reduce(pick).unwrap_or_default().to_array());
    let view = |index: usize, size_of_view: usize, target: u32| json!({ "buffer": 0, "byteOffset": index * size, "byteLength": size_of_view, "target": target });
    let vectors = |view: usize| json!({ "bufferView": view, "componentType": FLOAT, "count": count, "type": "VEC3" });
    let mut scene = json!({
        "asset": { "version": "2.0", "generator": "hexterra" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "name": "terrain" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1, "COLOR_0": 2 }, "indices": 3, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0 } }],
        "buffers": [{ "byteLength": data.len() }],
        "bufferViews": [view(0, size, VERTICES), view(1, size, VERTICES), view(2, size, VERTICES), view(3, data.len() - 3 * size, INDICES)],
        "accessors": [
            vectors(0), vectors(1), vectors(2),
            { "bufferView": 3, "componentType": UNSIGNED_INT, "count": 3 * mesh.triangles.len(), "type": "SCALAR" },
        ],
    });
    (scene["accessors"][0]["min"], scene["accessors"][0]["max"]) = (json!(least), json!(most));
    if !binary {
        let encoded = base64::engine::general_purpose::STANDARD.encode(&data);
        scene["buffers"][0]["uri"] =
            format!("data:application/octet-stream;base64,{encoded}").into();
        return writeln!(out, "{scene}");
    }
    let mut text = scene.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| {
        u32::try_from(bytes)
            .map(u32::to_le_bytes)
            .map_err(|_| io::Error::other("a .glb cannot exceed 4 GB"))
    };
    let parts: [&[u8]; 8] = [
        b"glTF\x02\0\0\0",
        &length(28 + text.len() + data.len())?,
        &length(text.len())?,
        b"JSON",
        &text,
        &length(data.len())?,
        b"BIN\0",
        &data,
    ];
    parts.iter().try_for_each(|part| out.write_all(part))
}

#[cfg(test)]
mod tests {
    #[test]
    fn colours_follow_the_curve_of_srgb() {
        for (level, light) in [(0, 0.0), (10, 0.003_035), (128, 0.215_861), (255, 1.0)] {
            assert!((super::linear(level) - light).abs() < 1e-6, "{level}");
        }
    }
}
