//! The hypsometric chart: how much of the surface lies above each height.

use hexterra_grid::DVec2;
use hexterra_kernels::rank::Target;

use crate::canvas::{Canvas, text_width};
use crate::colour::{self, INK, PAPER, rgb};
use crate::legend::label;

/// Charts `world` as a filled profile and, if given, `reference` as a line with its name.
pub fn hypsometric_chart(
    size: [usize; 2],
    world: &Target,
    reference: Option<(&str, &Target)>,
) -> Canvas {
    let em = (size[0] as f64 / 60.0).max(11.0);
    let corner = DVec2::new(4.5 * em, 2.5 * em);
    let plot = (DVec2::new(size[0] as f64, size[1] as f64) - corner - 2.5 * em).max(DVec2::ONE);
    let extreme = |share: f64| {
        world
            .height_exceeded_by(share)
            .abs()
            .max(reference.map_or(0.0, |r| r.1.height_exceeded_by(share).abs()))
    };
    let step = round_step((extreme(0.0) + extreme(1.0)) / 8.0);
    let [above, below] = [0.0, 1.0].map(|share| (extreme(share) / step).ceil().max(1.0));
    let (top, span) = (above * step, (above + below) * step);
    let place = |share: f64, height: f64| corner + plot * DVec2::new(share, (top - height) / span);

    let mut canvas = Canvas::paint(size, |x, y| {
        let within = (DVec2::new(x as f64, y as f64) + 0.5 - corner) / plot;
        let (height, ground) = (top - within.y * span, world.height_exceeded_by(within.x));
        match within.min_element() >= 0.0 && within.max_element() <= 1.0 {
            true if height <= ground => colour::hypsometric(ground as f32),
            true if height <= 0.0 => rgb(0xdcecf5),
            _ => PAPER,
        }
    });
    for height in (0..=(above + below) as usize).map(|mark| top - mark as f64 * step) {
        let (text, left) = (label(height as f32), place(0.0, height));
        canvas.rectangle(left, DVec2::new(plot.x, 1.0), INK, 0.15);
        canvas.text(&text, left - DVec2::new(text_width(&text, em) + em / 2.0, em / 2.0), em, INK);
    }
    for percent in (0..=100).step_by(20) {
        let (text, foot) = (format!("{percent}%"), place(f64::from(percent) / 100.0, top - span));
        canvas.text(&text, foot + DVec2::new(-text_width(&text, em), em) / 2.0, em, INK);
    }
    canvas.text(
        "Height in metres, and the share of the surface above it",
        DVec2::new(corner.x, em / 2.0),
        em,
        INK,
    );
    if let Some((name, curve)) = reference {
        let line_colour = rgb(0xc62828);
        let point =
            |x: usize| place(x as f64 / plot.x, curve.height_exceeded_by(x as f64 / plot.x));
        (0..plot.x as usize)
            .for_each(|x| canvas.line(point(x), point(x + 1), em / 7.0, line_colour));
        canvas.text(
            name,
            place(1.0, top) + DVec2::new(-text_width(name, em) - em, em),
            em,
            line_colour,
        );
    }
    canvas
}

/// The next of 1, 2, 5, 10, 20 and so on from `least`.
fn round_step(least: f64) -> f64 {
    let steps =
        (0..9).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * f64::from(10_u32.pow(power))));
    steps.into_iter().find(|&step| step >= least).unwrap_or(least)
}
