//! The picture of plates: their crust, what their boundaries do, and how they move.

use hexterra_grid::{DVec2, DVec3, Grid, NONE};
use hexterra_tectonics::{History, PlateTable};

use crate::canvas::text_width;
use crate::colour::{self, Colour, INK, PAPER, rgb};
use crate::legend::{Legend, label};
use crate::{Canvas, View, arrows};

const CONTINENTAL: Colour = rgb(0xe6d7ac);
const OCEANIC: Colour = rgb(0x8fb4d4);
const BOUNDARIES: [(&str, Colour); 3] =
    [("closing", rgb(0xc62828)), ("opening", rgb(0x123f9e)), ("sliding", rgb(0x2e7d32))];
/// A boundary slides where the plates meet at a smaller sine than this.
const GLANCING: f64 = 0.35;
/// How far a boundary's direction is averaged, in metres.
const STRIKE_LENGTH: f64 = 4e5;

pub fn draw(
    view: &View,
    grid: &Grid,
    plates: &[u32],
    crust: &[f32],
    table: &PlateTable,
) -> (Canvas, Legend) {
    let (ids, crust) = (view.nearest(grid, plates), view.smooth(grid, crust));
    let mut canvas = Canvas::paint(view.size, |x, y| {
        let pixel = y * view.size[0] + x;
        let ground = if crust[pixel] > 0.5 { CONTINENTAL } else { OCEANIC };
        ground.lerp(colour::distinct(ids[pixel]), 0.13)
    });
    let pen = (view.size[0] as f64 / 700.0).max(1.0);
    draw_boundaries(&mut canvas, view, grid, plates, table, 2.0 * pen);
    let surface = grid.surface();
    let fastest = arrows::draw(&mut canvas, view, surface, |point| {
        let velocity = table.0[plates[grid.locate(point).nearest()] as usize]
            .motion
            .velocity_at(surface, point);
        let (east, north) = surface.compass(point);
        DVec2::new(velocity.dot(east), velocity.dot(north))
    });
    for (id, plate) in table.0.iter().enumerate() {
        let (name, height) = (id.to_string(), 13.0 * pen);
        let size = DVec2::new(text_width(&name, height) + 4.0, height);
        let corner = view.place(grid.surface(), plate.motion.centre) - size / 2.0;
        canvas.rectangle(corner, size, PAPER, 0.85);
        canvas.text(&name, corner + DVec2::X * 2.0, height, INK);
    }
    let legend = Legend::new(format!("plates; longest arrow {:.1} cm/yr", 100.0 * fastest))
        .with([("continental crust", CONTINENTAL), ("oceanic crust", OCEANIC)])
        .with(BOUNDARIES);
    (canvas, legend)
}

fn draw_boundaries(
    canvas: &mut Canvas,
    view: &View,
    grid: &Grid,
    plates: &[u32],
    table: &PlateTable,
    width: f64,
) {
    let surface = grid.surface();
    let reach = STRIKE_LENGTH.min(surface.area().sqrt() / 30.0).max(2.0 * grid.spacing());
    let facing = grid.map(|cell| {
        grid.neighbours(cell).map(|other| plates[other]).find(|&p| p > plates[cell]).unwrap_or(NONE)
    });
    for cell in (0..grid.cells()).filter(|&cell| facing[cell] != NONE) {
        let (own, other, point) = (plates[cell], facing[cell], grid.position(cell));
        let (east, north) = surface.compass(point);
        let outward = (0..24).map(|step| {
            let turn = DVec2::from_angle(f64::from(step * 15).to_radians());
            let way = east * turn.x + north * turn.y;
            let found = plates[grid.locate(point + way * reach).nearest()];
            way * (f64::from(found == other) - f64::from(found == own))
        });
        let heading = table.relative_velocity(surface, own, other, point).normalize_or_zero();
        let kind = match heading.dot(outward.sum::<DVec3>().normalize_or_zero()) {
            closing if closing > GLANCING => 0,
            closing if closing < -GLANCING => 1,
            _ => 2,
        };
        let from = view.place(surface, point);
        for next in
            grid.neighbours(cell).filter(|&next| facing[next] == other && plates[next] == own)
        {
            let to = view.pixel(surface, grid.position(next), from.x);
            canvas.line(from, to, width, BOUNDARIES[kind].1);
        }
    }
}

/// The history's sutures by their age, over the continents.
pub fn sutures(
    view: &View,
    grid: &Grid,
    history: &History,
    crust: Option<&Vec<f32>>,
) -> (Canvas, Legend) {
    let pixels = crust.map(|crust| view.smooth(grid, crust));
    let is_continent =
        |x: usize, y: usize| pixels.as_ref().is_some_and(|crust| crust[y * view.size[0] + x] > 0.5);
    let mut canvas =
        Canvas::paint(view.size, |x, y| if is_continent(x, y) { CONTINENTAL } else { OCEANIC });
    let oldest = history.sutures.iter().map(|suture| suture.age).fold(1.0, f32::max);
    let tint = |share: f32| rgb(0xd7301f).lerp(rgb(0x4b3a9b), share);
    for suture in &history.sutures {
        for stitch in &suture.stitches {
            let place = view.place(grid.surface(), grid.surface().settle(stitch.up.as_dvec3()));
            canvas.line(
                place,
                place,
                (view.size[0] as f64 / 250.0).max(2.0),
                tint(suture.age / oldest),
            );
        }
    }
    let labels = (0..3).map(|mark| label(oldest * mark as f32 / 2.0)).collect();
    (canvas, Legend::new("sutures, Myr since they closed").with_bar(labels, tint))
}
