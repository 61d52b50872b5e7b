//! The ground under each pixel, and its picture: quiet enough to write on.

use hexterra_climate_model::NATURAL_COLOUR;
use hexterra_closeup::{Landscape, Patch};
use hexterra_geography::REALM;
use hexterra_grid::{DVec2, Grid, NONE, Smooth, Triangle, Vec3, parallel};
use hexterra_kernels::noise::Warp;
use hexterra_kernels::shape::ramp;
use hexterra_render::Canvas;
use hexterra_stage::Layers;
use hexterra_terrain::ELEVATION;
use hexterra_water::LAKE_DEPTH;

use crate::design::{Colouring, Design, Style};
use crate::lens::Lens;
use crate::tints::{self, DEEPS, colour};

/// The most that the light pales a slope, and that the shade darkens one.
const HIGHLIGHT: f32 = 0.45;
const SHADOW: f32 = 0.42;
/// The cover of land that has no hex of its own.
const ISLET: u32 = 0x85855a;
/// In metres: a lake has the tint of a sea so deep.
const LAKE_TINT: f32 = 2500.0;
/// In hexes: how far a border wanders from their sides.
const WANDER: f64 = 0.3;
const WASHES: [u32; 9] =
    [0xf0cfae, 0xcfdfa8, 0xe8c4cf, 0xf3e5a0, 0xc8c9e6, 0xb8dcc6, 0xeebda6, 0xdcc8e4, 0xdcd8b0];
/// Pixels of so many metres show slopes as they are. Larger ones exaggerate them, as their size to that power.
const TRUE_SLOPES: f32 = 40.0;
const EXAGGERATION: f32 = 0.55;
/// In points from the shore: the lines with which an engraver fills the sea.
const WATERLINES: [f32; 4] = [1.4, 3.0, 5.2, 8.2];
/// In points: a river that is drawn from hex to hex shows them if they are larger.
const COARSE_HEX: f64 = 5.0;
/// In pixels.
const THINNEST_RIVER: f64 = 0.8;
/// In hexes: how far a place may move to the true shore.
const LEEWAY: f64 = 0.6;

#[derive(Clone, Copy, Default)]
struct Pixel {
    is_on_map: bool,
    height: f32,
    /// The share that a lake or a river covers.
    fresh: f32,
    /// Its land's colour from space.
    cover: [u8; 3],
    realm: u32,
}

pub struct Backdrop<'a> {
    pub grid: &'a Grid,
    pub lens: &'a Lens,
    /// Whether it is the ground between the hexes, and whether that shows its own rivers.
    pub is_close: bool,
    pub has_rivers: bool,
    /// Whether the world has colours from space.
    pub has_cover: bool,
    pixels: Vec<Pixel>,
}

impl<'a> Backdrop<'a> {
    pub fn new(
        grid: &'a Grid,
        layers: &Layers,
        landscape: Option<&Landscape>,
        lens: &'a Lens,
        design: &Design,
    ) -> Option<Self> {
        let heights = ELEVATION.among(layers)?;
        let smooth = Smooth::new(grid, heights);
        let lakes =
            LAKE_DEPTH.among(layers).map(|depths| grid.map(|cell| f32::from(depths[cell] > 0.0)));
        let realms = REALM.among(layers).filter(|_| design.colouring == Colouring::Political);
        let warp =
            Warp::new(0, 3.0 * grid.spacing(), (grid.spacing() / 20.0).max(lens.scale()), 0.55);
        let covers = NATURAL_COLOUR
            .among(layers)
            .map(|covers| on_land(grid, heights, LAKE_DEPTH.among(layers), covers));
        let of_hexes = |hexes: &Triangle| Pixel {
            cover: covers.as_ref().map_or([0; 3], |covers| {
                let corners = hexes.cells.iter().zip(hexes.weights);
                corners
                    .map(|(&cell, weight)| colour(covers[cell]) * weight)
                    .sum::<Vec3>()
                    .to_array()
                    .map(|channel| channel as u8)
            }),
            fresh: lakes.as_ref().map_or(0.0, |lakes| ramp(0.3, 0.6, hexes.blend(lakes))),
            ..Pixel::default()
        };
        let [width, height] = lens.frame.size;
        let mut pixels = vec![Pixel::default(); width * height];
        parallel::in_parts(&mut pixels, width, |first, row| {
            let points = lens.points(first / width);
            // What a row has of the map is in one piece.
            let start = points.iter().position(Option::is_some).unwrap_or(0);
            let points = Vec::from_iter(points[start..].iter().map_while(|point| *point));
            let mut levels = vec![0.0; points.len()];
            if landscape.is_none() {
                smooth.fill(&mut levels, |x| points[x]);
            }
            let mut x = 0;
            for run in levels.chunk_by(|a, b| (*a < 0.0) == (*b < 0.0)) {
                let pixels = &mut row[start + x..][..run.len()];
                if run[0] >= 0.0 {
                    grid.locate_each(pixels, |index| points[x + index], |_, hexes| of_hexes(hexes));
                }
                pixels
                    .iter_mut()
                    .zip(run)
                    .for_each(|(pixel, &height)| (pixel.is_on_map, pixel.height) = (true, height));
                for (pixel, &point) in pixels.iter_mut().zip(&points[x..]).filter(|_| run[0] >= 0.0)
                {
                    let wandered = || grid.locate(point + warp.at(point) * WANDER * grid.spacing());
                    pixel.realm =
                        realms.map_or(NONE, |realms| holder(grid, &wandered(), heights, realms));
                }
                x += run.len();
            }
        });
        let has_rivers = landscape.is_some() && grid.spacing() / lens.scale() > COARSE_HEX;
        let thinnest = if has_rivers { THINNEST_RIVER } else { 0.0 };
        if let Some(landscape) = landscape {
            let fine: Vec<[f32; 2]> = lens.frame.assemble(|block| {
                let patch = Patch::to_draw(landscape, block);
                let fresh = patch
                    .fresh_water(|excess| (thinnest * f64::from(excess).sqrt().sqrt()).min(3.0));
                let spots = patch.map(|index| patch.spots[index]).into_iter().zip(fresh);
                Some(spots.map(|(spot, fresh)| [spot.height, fresh]).collect())
            });
            for (pixel, fine) in pixels.iter_mut().zip(fine) {
                [pixel.height, pixel.fresh] = fine;
            }
        }
        Some(Self {
            grid,
            lens,
            is_close: landscape.is_some(),
            has_rivers,
            has_cover: covers.is_some(),
            pixels,
        })
    }

    fn pixel(&self, x: usize, y: usize) -> Pixel {
        let [width, height] = self.lens.frame.size;
        self.pixels[y.min(height - 1) * width + x.min(width - 1)]
    }

    fn under(&self, place: DVec2) -> Pixel {
        let pixel = (place - self.lens.map.least) / self.lens.pixel;
        self.pixel(pixel.x as usize, pixel.y as usize)
    }

    pub fn is_dry(&self, place: DVec2) -> bool {
        self.under(place).height > 0.0 && self.under(place).fresh < 1.0
    }

    /// `place`, or in a close-up the dry land nearest to it.
    pub fn ashore(&self, place: DVec2) -> DVec2 {
        const SAMPLES: i32 = 20;
        let is_dry = |place: &DVec2| self.is_dry(*place);
        if !self.is_close || !self.lens.map.holds(place) || is_dry(&place) {
            return place;
        }
        let step = (LEEWAY * self.grid.spacing() / self.lens.scale() / f64::from(SAMPLES)).min(2.0);
        let row = |y: i32| {
            (-SAMPLES..=SAMPLES).map(move |x| place + DVec2::new(x.into(), y.into()) * step)
        };
        let dry = (-SAMPLES..=SAMPLES).flat_map(row).filter(is_dry);
        dry.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place))).unwrap_or(place)
    }

    pub fn paint(&self, design: &Design) -> Canvas {
        let size = self.lens.frame.size;
        let inks = design.inks();
        let [paper, water, border, shade] =
            [inks.paper, inks.water, inks.realm, inks.upland].map(colour);
        let is_inked = design.style == Style::Ink;
        let is_political = design.colouring == Colouring::Political;
        let metres = (self.lens.scale() * self.lens.pixel) as f32;
        let steepening = libm::powf((metres / TRUE_SLOPES).max(1.0), EXAGGERATION) / (2.0 * metres);
        let offshore = if is_inked { self.offshore() } else { Vec::new() };
        let paint = |x: usize, y: usize| {
            let own = self.pixel(x, y);
            if !own.is_on_map {
                return paper;
            }
            let around =
                [(x.saturating_sub(1), y), (x + 1, y), (x, y.saturating_sub(1)), (x, y + 1)];
            let around = around
                .map(|(x, y)| Some(self.pixel(x, y)).filter(|it| it.is_on_map).unwrap_or(own));
            let [west, east, north, south] = around.map(|pixel| pixel.height);
            let rise =
                0.5 * ((east - west) * (east - west) + (south - north) * (south - north)).sqrt();
            // In pixels from the shore, by the slope there.
            let inland = own.height / (rise + 1e-3);
            let is_shore = around.iter().any(|other| (other.height > 0.0) != (own.height > 0.0));
            let sea = match is_inked {
                true => {
                    let points = offshore[y * size[0] + x] * self.lens.pixel as f32;
                    let line = |&at: &f32| {
                        ramp(0.5, 0.1, (points - at).abs()) * 0.45 * ramp(12.0, 0.0, at)
                    };
                    paper.lerp(water, 0.05 + WATERLINES.iter().map(line).sum::<f32>())
                }
                false => tints::sea(own.height),
            };
            let mut ground = sea;
            if own.height > 0.0 {
                let wash = colour(WASHES[own.realm as usize % WASHES.len()]);
                let base = match (is_political && own.realm != NONE, is_inked) {
                    (true, true) => paper.lerp(wash, 0.6),
                    (true, false) => wash,
                    (false, true) => paper,
                    (false, false) if is_political => paper.lerp(shade, 0.08),
                    (false, false) => tints::land(
                        own.height,
                        self.has_cover.then(|| Vec3::from_array(own.cover.map(f32::from))),
                        paper,
                    ),
                };
                let facing =
                    (east.max(0.0) - west.max(0.0) + south.max(0.0) - north.max(0.0)) * steepening;
                let light = facing / (1.0 + facing.abs());
                let lit = if light > 0.0 {
                    base.lerp(paper, HIGHLIGHT * light)
                } else {
                    base.lerp(0.8 * shade, -SHADOW * light)
                };
                let is_border =
                    around.iter().any(|other| other.height > 0.0 && other.realm != own.realm);
                let bordered = lit.lerp(border, 0.55 * f32::from(is_political && is_border));
                // Broad water has a bank, and is pale within.
                let within = around.iter().map(|other| other.fresh).fold(own.fresh, f32::min);
                let [bank, open] = match is_inked {
                    true => [paper.lerp(water, 0.7), paper.lerp(water, 0.16)],
                    false => [water.lerp(colour(DEEPS), 0.62), tints::sea(-LAKE_TINT)],
                };
                ground = bordered.lerp(bank.lerp(open, ramp(0.6, 1.0, within)), own.fresh);
            }
            let ink = if is_inked { 0.95 } else { 0.7 };
            ground.lerp(water, f32::from(is_shore) * ink * (1.0 - 0.7 * inland.abs().min(1.0)))
        };
        let mut rgb = vec![[0; 3]; size[0] * size[1]];
        parallel::in_parts(&mut rgb, size[0], |first, row| {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = paint(x, first / size[0]).to_array().map(|channel| (channel + 0.5) as u8);
            }
        });
        Canvas { size, rgb: rgb.into_flattened() }
    }

    /// For each pixel, how many lie between it and the land (a chamfer distance, after Borgefors 1986).
    fn offshore(&self) -> Vec<f32> {
        let width = self.lens.frame.size[0];
        let is_land = |pixel: &Pixel| pixel.is_on_map && pixel.height > 0.0;
        let mut distances = Vec::from_iter(
            self.pixels.iter().map(|pixel| if is_land(pixel) { 0.0 } else { 1e6_f32 }),
        );
        for _ in 0..2 {
            for index in (width + 1..distances.len())
                .filter(|index| (1..width - 1).contains(&(index % width)))
            {
                let straight = distances[index - 1].min(distances[index - width]) + 0.96;
                let diagonal =
                    distances[index - width - 1].min(distances[index - width + 1]) + 1.36;
                distances[index] = distances[index].min(straight).min(diagonal);
            }
            distances.reverse();
        }
        distances
    }
}

/// `covers`, with each hex of water given that of the nearest land, which its shore may reach into.
fn on_land(grid: &Grid, heights: &[f32], lakes: Option<&Vec<f32>>, covers: &[u32]) -> Vec<u32> {
    let is_dry =
        |cell: &usize| heights[*cell] > 0.0 && lakes.is_none_or(|depths| depths[*cell] <= 0.0);
    grid.map(|cell| {
        [cell]
            .into_iter()
            .chain(grid.neighbours(cell))
            .find(is_dry)
            .map_or(ISLET, |cell| covers[cell])
    })
}

/// The realm that has most of the land among `hexes`, or if they have none, one beside them.
fn holder(grid: &Grid, hexes: &Triangle, heights: &[f32], realms: &[u32]) -> u32 {
    if hexes.cells.iter().all(|&cell| heights[cell] <= 0.0) {
        return hexes
            .cells
            .iter()
            .flat_map(|&cell| grid.ring(cell))
            .map(|cell| realms[cell])
            .min()
            .unwrap_or(NONE);
    }
    let share = |realm: u32| {
        let corners = hexes.cells.iter().zip(hexes.weights);
        let own = corners.filter(|(cell, _)| realms[**cell] == realm && heights[**cell] > 0.0);
        own.map(|corner| corner.1 + 1e-6).sum::<f32>()
    };
    hexes
        .cells
        .map(|cell| realms[cell])
        .into_iter()
        .max_by(|&a, &b| share(a).total_cmp(&share(b)))
        .unwrap_or(NONE)
}
