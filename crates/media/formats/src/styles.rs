//! The files beside a raster from which QGIS and GDAL take its colours.

use hexterra_stage::Classes;

use crate::xml::escape;

/// A `.qml` that blends between `tints`, each a height in metres and `0xRRGGBB`.
pub fn qgis_heights(tints: &[(f32, u32)]) -> String {
    let least = tints[0].0;
    let most = tints[tints.len() - 1].0;
    let item = |(height, colour): &(f32, u32)| {
        format!(
            "          <item value=\"{height}\" color=\"#{colour:06x}\" alpha=\"255\" label=\"{height} m\"/>\n"
        )
    };
    qgis(&format!(
        r#"    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" classificationMin="{least}" classificationMax="{most}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" clip="0" minimumValue="{least}" maximumValue="{most}">
{}        </colorrampshader>
      </rastershader>
    </rasterrenderer>"#,
        tints.iter().map(item).collect::<String>()
    ))
}

/// A `.qml` that colours and names each class.
pub fn qgis_classes(classes: &Classes) -> String {
    let entry = |(value, (name, colour)): (usize, (&str, u32))| {
        let label = escape(name);
        format!(
            "        <paletteEntry value=\"{value}\" color=\"#{colour:06x}\" alpha=\"255\" label=\"{label}\"/>\n"
        )
    };
    qgis(&format!(
        r#"    <rasterrenderer type="paletted" band="1" opacity="1">
      <colorPalette>
{}      </colorPalette>
    </rasterrenderer>"#,
        classes.iter().enumerate().map(entry).collect::<String>()
    ))
}

fn qgis(renderer: &str) -> String {
    format!(
        r#"<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.22" styleCategories="Symbology">
  <pipe>
{renderer}
  </pipe>
</qgis>
"#
    )
}

/// An `.aux.xml` with a colour table and the classes' names. A TIFF of 32 bits cannot hold a palette itself.
pub fn gdal_classes(classes: &Classes) -> String {
    let mut names = String::new();
    let mut entries = String::new();
    for (name, colour) in classes.iter() {
        let [_, red, green, blue] = colour.to_be_bytes();
        names += &format!("      <Category>{}</Category>\n", escape(name));
        entries +=
            &format!("      <Entry c1=\"{red}\" c2=\"{green}\" c3=\"{blue}\" c4=\"255\"/>\n");
    }
    format!(
        r#"<PAMDataset>
  <PAMRasterBand band="1">
    <ColorInterp>Palette</ColorInterp>
    <CategoryNames>
{names}    </CategoryNames>
    <ColorTable>
{entries}    </ColorTable>
  </PAMRasterBand>
</PAMDataset>
"#
    )
}
