//! The columns of each table.

use hexterra_stage::Column;

/// Of `features`.
pub fn feature_columns() -> [Column; 7] {
    [
        Column::text("name"),
        Column::text("kind"),
        Column::real("area", "km2"),
        Column::real("length", "km"),
        Column::real("height", "m"),
        Column::real("discharge", "m3/s"),
        Column::whole("hex"),
    ]
}

/// Of `places`.
pub fn place_columns() -> [Column; 5] {
    let [population, hex, realm] = ["population", "hex", "realm"].map(Column::whole);
    [Column::text("name"), Column::text("kind"), population, hex, realm]
}

/// Of `roads`.
pub fn road_columns() -> [Column; 4] {
    [Column::text("kind"), Column::whole("from"), Column::whole("to"), Column::real("length", "km")]
}

/// Of `realms`.
pub fn realm_columns() -> [Column; 4] {
    [
        Column::text("name"),
        Column::whole("capital"),
        Column::real("area", "km2"),
        Column::whole("hex"),
    ]
}
