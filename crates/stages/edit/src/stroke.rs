//! A stroke as the user gives it, and as it lies on the ground.

use hexterra_geo::Placement;
use hexterra_grid::{Bounds, DVec2, DVec3, GridSpec};
use hexterra_stage::{Length, Mistake, Points, Turn, choice, parameters};

const MOST_STROKES: usize = 20_000;
/// All strokes together may cover the map this many times.
const MOST_COATS: f64 = 300.0;
/// A point of a flat map may lie this many times as far out as its corner.
const FURTHEST: f64 = 3.0;

choice! {
    /// What a stroke makes.
    pub enum Tool {
        Raise = "raise", Lower = "lower", Range = "range", Plateau = "plateau", Land = "land",
        Sea = "sea", Lake = "lake", River = "river", Smooth = "smooth",
    }
}

parameters! {
    /// One line, drawn with one tool.
    pub struct Stroke {
        /// What it makes.
        tool: Tool;
        /// Longitude and latitude in degrees, or x and y on a flat map. One point is a dab.
        points: Points;
        /// The whole width.
        width: Length, "1 cm" ..= "20000 km";
        /// `raise` and `lower`: the change along the middle, 500 m unless given. `range`: the summits, 3000 m.
        /// `plateau`: its level, 1500 m. `land`: its usual height, 300 m. `sea`: its usual depth, 2000 m.
        /// `lake`: its depth, 50 m.
        height: Option<Length>, "-100 km" ..= "100 km";
    }
}

/// Lengths are in metres.
pub struct Laid {
    /// For notes.
    pub name: String,
    pub tool: Tool,
    pub points: Vec<DVec3>,
    pub width: f64,
    pub height: f32,
}

impl Laid {
    /// All that it is, for a checkpoint's key.
    pub fn turn(&self) -> Turn {
        let Self { name, tool, points, width, height } = self;
        let head = format!("{name:?} {tool} {width} {height} ");
        let coordinates = points.iter().flat_map(DVec3::to_array).flat_map(f64::to_le_bytes);
        head.bytes().chain(coordinates).collect()
    }
}

impl Tool {
    fn usual_height(self) -> f64 {
        match self {
            Self::Raise | Self::Lower => 500.0,
            Self::Range => 3000.0,
            Self::Plateau => 1500.0,
            Self::Land => 300.0,
            Self::Sea => 2000.0,
            Self::Lake => 50.0,
            Self::River | Self::Smooth => 0.0,
        }
    }
}

impl Stroke {
    fn height(&self) -> f64 {
        self.height.map_or(self.tool.usual_height(), |height| height.metres)
    }

    /// Refuses what is wrong on any map.
    pub(crate) fn check(&self) -> Result<(), Mistake> {
        let tool = self.tool;
        let points = &self.points.0;
        match tool {
            Tool::River if points.iter().all(|point| *point == points[0]) => {
                Err(Mistake::new("a river needs two places", "give its source and its mouth"))
            }
            Tool::Range | Tool::Land if self.height() <= 0.0 => Err(Mistake::new(
                format!("the height of `{tool}` is not above the sea"),
                "use more than 0 m, or the tool `raise`",
            )),
            Tool::Sea | Tool::Lake if self.height() == 0.0 => {
                Err(Mistake::new(format!("a `{tool}` has no depth"), "give its depth as `height`"))
            }
            _ => Ok(()),
        }
    }

    /// On an imported map, points are in its own coordinates if one lies within those.
    pub(crate) fn lay(
        &self,
        name: String,
        grid: &GridSpec,
        placement: &Placement,
    ) -> Result<Laid, Mistake> {
        let surface = grid.surface();
        let own = placement.asked_bounds(&surface);
        let reaches = |bounds: &Bounds| self.points.0.iter().any(|&point| bounds.holds(point));
        let is_from_the_middle = !reaches(&own) && reaches(&surface.bounds());
        self.lay_within(&if is_from_the_middle { surface.bounds() } else { own }, name, grid)
    }

    /// In the coordinates of its points, the map has these `bounds`.
    pub(crate) fn lay_within(
        &self,
        bounds: &Bounds,
        name: String,
        grid: &GridSpec,
    ) -> Result<Laid, Mistake> {
        self.check()?;
        let surface = grid.surface();
        let whole = surface.bounds();
        let place = |&point: &DVec2| {
            let map = bounds.carry(point, &whole);
            let degrees =
                |problem| Err(Mistake::new(problem, "write [LONGITUDE, LATITUDE] in degrees"));
            match grid {
                GridSpec::Globe { .. } if map.y.abs() > 90.0 => {
                    degrees(format!("latitude {} is beyond the pole", point.y))
                }
                GridSpec::Globe { .. } if map.x.abs() > 360.0 => {
                    degrees(format!("longitude {} is more than once round", point.x))
                }
                GridSpec::Flat { .. } if map.length() > FURTHEST * whole.size().length() / 2.0 => {
                    let Bounds { west, south, east, north } = bounds;
                    Err(Mistake::new(
                        format!("[{}, {}] is far off the map", point.x, point.y),
                        format!("the map runs from [{west}, {south}] to [{east}, {north}]"),
                    ))
                }
                _ => Ok(surface.point_at(map)),
            }
        };
        let points = self.points.0.iter().map(place).collect::<Result<_, _>>()?;
        let height = self.height() as f32;
        Ok(Laid { name, tool: self.tool, points, width: self.width.metres, height })
    }
}

/// Refuses strokes that would take all but for ever.
pub fn check_work(strokes: &[Laid], grid: &GridSpec) -> Result<(), Mistake> {
    let surface = grid.surface();
    let area = |stroke: &Laid| {
        let length: f64 =
            stroke.points.windows(2).map(|two| surface.distance(two[0], two[1])).sum();
        ((length + stroke.width) * stroke.width).min(surface.area()).max(length * grid.spacing())
    };
    let problem = if strokes.len() > MOST_STROKES {
        format!("there are over {MOST_STROKES} strokes")
    } else if strokes.iter().map(area).sum::<f64>() > MOST_COATS * surface.area() {
        format!("they cover the map over {MOST_COATS} times")
    } else {
        return Ok(());
    };
    Err(Mistake::of("strokes", problem, "save the world with some of them, and go on from that"))
}
