//! The style file that QGIS applies to a raster of the same name.

use std::io::{self, Write};

/// Writes a style that blends between `tints`, each a height in metres and `0xRRGGBB`.
pub fn write_style(out: &mut dyn Write, tints: &[(f32, u32)]) -> io::Result<()> {
    let (least, most) = (tints[0].0, tints[tints.len() - 1].0);
    let item = |(height, colour): &(f32, u32)| {
        format!(
            "          <item value=\"{height}\" color=\"#{colour:06x}\" alpha=\"255\" label=\"{height} m\"/>\n"
        )
    };
    write!(
        out,
        r#"<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.22" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" classificationMin="{least}" classificationMax="{most}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" clip="0" minimumValue="{least}" maximumValue="{most}">
{}        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
"#,
        tints.iter().map(item).collect::<String>()
    )
}
