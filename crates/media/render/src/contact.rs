//! Many small pictures on one page, each over its caption.

use hexterra_grid::DVec2;

use crate::Canvas;
use crate::canvas::text_width;
use crate::colour::{INK, PAPER};

const GAP: usize = 12;
const TEXT_HEIGHT: usize = 17;
/// The page aims at this width against its height.
const ASPECT: f64 = 1.5;

/// A picture, and the lines of its caption.
type Captioned = (Canvas, Vec<String>);

/// Lays `pictures` in rows.
pub fn contact_sheet(pictures: &[Captioned]) -> Canvas {
    let most = |of: &dyn Fn(&Captioned) -> usize| pictures.iter().map(of).max().unwrap_or(1);
    let (width, height) = (most(&|one| one.0.size[0]), most(&|one| one.0.size[1]));
    let pitch = [width + GAP, height + TEXT_HEIGHT * most(&|one| one.1.len()) + 3 * GAP / 2];
    let columns = (ASPECT * (pictures.len() * pitch[1]) as f64 / pitch[0] as f64).sqrt().round();
    let rows = pictures.len().div_ceil((columns as usize).max(1)).max(1);
    let columns = pictures.len().div_ceil(rows);
    let mut page = Canvas::paint([columns * pitch[0] + GAP, rows * pitch[1] + GAP], |_, _| PAPER);
    for (index, (picture, caption)) in pictures.iter().enumerate() {
        let (left, top) = (GAP + index % columns * pitch[0], GAP + index / columns * pitch[1]);
        for (y, row) in picture.rgb.chunks_exact(3 * picture.size[0]).enumerate() {
            page.rgb[3 * ((top + y) * page.size[0] + left)..][..row.len()].copy_from_slice(row);
        }
        for (line, text) in caption.iter().enumerate() {
            let corner =
                DVec2::new(left as f64, (top + height + GAP / 3 + line * TEXT_HEIGHT) as f64);
            page.text(&shortened(text, width as f64), corner, TEXT_HEIGHT as f64 - 1.0, INK);
        }
    }
    page
}

fn shortened(text: &str, room: f64) -> String {
    let fits = |text: &String| text_width(text, TEXT_HEIGHT as f64 - 1.0) <= room;
    let cut = text.char_indices().take(200).map(|(end, _)| format!("{}…", &text[..end]));
    Some(text.to_owned()).filter(fits).or_else(|| cut.take_while(fits).last()).unwrap_or_default()
}
