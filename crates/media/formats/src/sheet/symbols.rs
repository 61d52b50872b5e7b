//! The drawing in a hex of each terrain, about its centre and below its number.

/// SVG elements, which inherit their stroke.
pub fn of(terrain: &str) -> String {
    let at = |places: &[(i32, i32)], shape: &str, fill: &str| -> String {
        places
            .iter()
            .map(|(x, y)| format!(r#"<path d="M{x} {y}{shape}" fill="{fill}"/>"#))
            .collect()
    };
    let tree = "v-8h-10l10-22 10 22h-10";
    let hill = "q16-30 34 0";
    let tuft = "m-6-9 6 9v-12 12l6-9";
    match terrain {
        "mountains" => {
            at(&[(-2, 24)], "l18-30 20 30", "#e9e3dc")
                + &at(&[(-36, 30)], "l25-46 27 46", "#f4f0ea")
                + &at(&[(-11, -16)], "l-3 20 8 9-2 17h24z", "#6b5f54")
        }
        "hills" => at(&[(-2, 12), (-32, 26)], hill, "#e9d9b2"),
        "wooded hills" => at(&[(-34, 28)], hill, "#c3d2a2") + &at(&[(17, 24)], tree, "#5f8a52"),
        "forest" => at(&[(-21, 20), (21, 20), (0, 36)], tree, "#5f8a52"),
        "jungle" => at(
            &[(-17, 28), (18, 24)],
            "q4-14 0-28q-10-8-16 4q8-6 16-4q10-8 16 4q-8-6-16-4q-2-12-12-11q9 3 12 11q2-12 12-11",
            "none",
        ),
        "marsh" => {
            at(&[(-17, 10), (15, 22)], tuft, "none")
                + &at(&[(-31, 14), (1, 26), (-22, 32)], "h27", "none")
        }
        "plains" => at(&[(-16, 12), (16, 26)], tuft, "none"),
        "scrub" => {
            at(&[(-30, 12), (6, 26)], "a6 6 0 0 1 6-8a7 7 0 0 1 12 0a6 6 0 0 1 6 8z", "#b3b676")
        }
        "desert" => at(&[(-32, 10), (-4, 27)], "q12-2 19-13q5 11 17 13", "none"),
        "tundra" => at(&[(-28, 6), (8, 12), (-12, 28)], "h6m6 0h8", "none"),
        "glacier" => at(&[(0, 14)], "m-15 0h30m-22.5-13 15 26m0-26-15 26", "none"),
        _ => String::new(),
    }
}
