//! The CSV files keep their columns. `saved_worlds` compares the values of the hex table.

use super::compare::{assert_columns_kept, assert_order_kept, column, headings};
use super::release;

#[test]
fn a_fresh_hex_table_has_the_released_columns_and_any_layer_asked_for() {
    let sandbox = release::sandbox();
    sandbox.hexterra("export earthlike hexes.csv --set grid.spacing=600km --layer discharge");
    let table = sandbox.text("hexes.csv");
    assert_order_kept(
        &headings(&release::text("worlds/globe.csv")),
        &headings(&table),
        "the hex table",
    );
    assert_eq!(column(&table, "discharge_m3_s").len(), 1692);
}

#[test]
fn the_key_of_a_hex_map_keeps_its_columns_and_numbers() {
    let sandbox = release::sandbox();
    let released = release::text("worlds/region-key.csv");
    sandbox.hexterra("export region.hexworld key.csv --layer key");
    assert_columns_kept(&released, &sandbox.text("key.csv"), "the key");

    sandbox.hexterra("run hexcrawl --set grid.spacing=600km");
    assert_order_kept(
        &headings(&released),
        &headings(&sandbox.text("out/hexcrawl.csv")),
        "hexcrawl's key",
    );
}

#[test]
fn a_sweep_keeps_its_columns_and_the_order_of_its_worlds() {
    let sandbox = release::sandbox();
    sandbox.hexterra("sweep small.toml --seeds 4..5 --vary thermal.passes=1,2");
    let released = release::text("answers/sweep.csv");
    let table = sandbox.text("out/sweep.csv");
    assert_order_kept(&headings(&released), &headings(&table), "sweep.csv");
    for heading in headings(&released) {
        let values = column(&table, heading);
        if ["world", "seed", "thermal.passes", "picture"].contains(&heading) {
            assert_eq!(values, column(&released, heading));
        } else {
            assert!(
                values.iter().all(|value| value.parse::<f64>().is_ok()),
                "{heading}: {values:?}"
            );
        }
    }
    assert!(column(&table, "picture").iter().all(|file| sandbox.path("out").join(file).is_file()));
}
