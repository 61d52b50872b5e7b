//! What stands round the map: its frame, title and scale.

use hexterra_grid::DVec2;
use hexterra_page::{Face, Figure, Group, Pen, Rect};

use crate::design::Design;
use crate::lens::Lens;

/// In points: at the sides, above the map, and below it.
const MARGINS: [f64; 3] = [40.0, 64.0, 88.0];
/// In points.
const LONGEST_BAR: f64 = 150.0;

pub fn room_for_map(page: DVec2) -> Rect {
    let [side, top, bottom] = MARGINS;
    Rect { least: DVec2::new(side, top), most: page - DVec2::new(side, bottom) }
}

/// On a page of this `size`.
pub fn frame(size: DVec2, lens: &Lens, design: &Design) -> Group {
    let mut group = Group::named("frame");
    let inks = design.inks();
    let map = lens.map;
    if lens.projection.is_none() {
        group.figures.push(Figure::line(map.outline(), inks.text, 0.7));
    }
    if let Some(title) = &design.title {
        let pen = Pen { tracking: 0.12, ..Pen::new(Face::Roman, 24.0, inks.text) };
        let size = pen.size * (room_for_map(size).size().x / pen.width(title)).min(1.0);
        group.texts.push(Pen { size, ..pen }.level(title, map.centre().with_y(map.least.y - 26.0)));
    }
    let pen = Pen::new(Face::Roman, 7.0, inks.text);
    scale_bar(&mut group, lens, pen, inks.paper, map.centre().with_y(map.most.y + 26.0));
    group
}

fn scale_bar(group: &mut Group, lens: &Lens, pen: Pen, paper: u32, middle: DVec2) {
    let most = LONGEST_BAR * lens.scale();
    let power = libm::pow(10.0, libm::log10(most).floor());
    let metres = [5.0, 2.0, 1.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&metres| metres <= most)
        .unwrap_or(power);
    let length = metres / lens.scale();
    for part in 0..4 {
        let centre = middle + DVec2::X * length * (f64::from(part) - 1.5) / 4.0;
        let outline = Rect::about(centre, DVec2::new(length / 8.0, 1.3)).outline();
        let fill = Some(if part % 2 == 0 { pen.ink } else { paper });
        group.figures.push(Figure { fill, ..Figure::line(outline, pen.ink, 0.4) });
    }
    let words = match metres >= 1e3 {
        true => format!("{:.0} km", metres / 1e3),
        false => format!("{} m", metres as f32),
    };
    group
        .texts
        .push(pen.level(&format!("{words}, at the middle of the map"), middle + DVec2::Y * 10.0));
}
