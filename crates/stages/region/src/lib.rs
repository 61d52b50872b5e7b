//! A window of a world, as a finer flat grid on the ground between the world's hexes.
//!
//! Internal to hexterra: use the `hexterra` crate.

mod sample;
mod scout;
mod window;

use hexterra_climate_model::{CLIMATE, PARENT_CLIMATE, TEMPERATURE};
use hexterra_geo::{LATTICE_NUMBER, PLACEMENT, Placement};
use hexterra_geography::Going;
use hexterra_grid::{DVec2, Grid, GridSpec, ROW_PITCH, Surface};
use hexterra_ground::{COARSEST_PIXEL, Ground, PARENT_GROUND, Parent, digest};
use hexterra_stage::{
    Angle, Context, Error, Idle, Inputs, Length, Mistake, Outputs, Ports, Result, Stage, choice,
    parameters,
};
use hexterra_terrain::{ELEVATION, SURROUNDINGS, Surroundings};
use hexterra_water::{COURSES, DISCHARGE, EVAPORATION, INFLOW, INFLOW_AREA, PRECIPITATION};

use crate::scout::Country;
use crate::window::{Window, zone_of};

/// The hexes beyond each edge that are looked at, so that the edge changes nothing within it.
const MARGIN: u32 = 16;
/// The `steps` that leave the valleys as the parent has them.
const USUAL_STEPS: f32 = 24.0;
/// No control of the ground is multiplied to more than this.
const STRONGEST: f32 = 5.0;

choice! {
    /// What a window's hexes are fixed to.
    pub enum Lattice { Own = "own", Planet = "planet" }
}

choice! {
    /// Where a window lies if no place is given.
    pub enum Place { Middle = "middle", Coast = "coast" }
}

parameters! {
    /// See [`Region`].
    pub struct Params {
        /// Where the window lies if none of the next four is given: in the `middle` of the map, or on
        /// a varied `coast`, which the run names. If one is given, its partner is 0 unless given too.
        place: Place = "middle";
        /// On a globe: the longitude of the window's centre.
        lon: Option<Angle>, "-360 deg" ..= "360 deg";
        /// On a globe: the latitude of the window's centre.
        lat: Option<Angle>, "-90 deg" ..= "90 deg";
        /// On a flat map: how far the window's centre is east of the map's.
        x: Option<Length>, "-1000000 km" ..= "1000000 km";
        /// On a flat map: how far the window's centre is north of the map's.
        y: Option<Length>, "-1000000 km" ..= "1000000 km";
        /// From west to east.
        width: Length = "1000 km", "1 m" ..= "100000 km";
        /// From south to north. It is the width unless given.
        height: Option<Length>, "1 m" ..= "100000 km";
        /// Between the centres of the new hexes. It is an eighth of the parent's unless given.
        spacing: Option<Length>, "1 cm" ..= "10000 km";
        /// With its `own` lattice the window is centred on its place, with north up. On the `planet`'s it moves
        /// by up to a hex and may turn a little, and shares its hexes and their numbers with its neighbours.
        lattice: Lattice = "own";
        /// On a globe: the longitude about which the planet's lattice is laid flat. It is the nearest multiple of 36 degrees unless given.
        lattice_lon: Option<Angle>, "-360 deg" ..= "360 deg";
        /// On a globe: that place's latitude. It is the nearest multiple of 45 degrees unless given.
        lattice_lat: Option<Angle>, "-90 deg" ..= "90 deg";
        /// Multiplies the parent's `detail.relief`.
        detail: f64 = "1", "0" ..= "5";
        /// More cut deeper side valleys: it multiplies the parent's `detail.gullies` by this over 24.
        steps: u32 = "24", "0" ..= "1000";
    }
}

impl Params {
    fn grid(&self, parent: &GridSpec) -> GridSpec {
        let spacing = self.spacing.map_or(parent.spacing() / 8.0, |spacing| spacing.metres);
        let count = |metres: f64| ((metres / spacing).round() as u32).max(GridSpec::MIN_SIDE);
        let rows = count(self.height.unwrap_or(self.width).metres / ROW_PITCH);
        GridSpec::flat(count(self.width.metres), rows, spacing)
    }

    fn on_globe(&self) -> DVec2 {
        [self.lon, self.lat].map(|angle| angle.map_or(0.0, |angle| angle.degrees)).into()
    }

    fn on_map(&self) -> DVec2 {
        [self.x, self.y].map(|length| length.map_or(0.0, |length| length.metres)).into()
    }

    /// The window at the place that is given, or else in the middle of the map.
    fn window(&self, parent: &GridSpec) -> Window {
        let is_globe = matches!(parent, GridSpec::Globe { .. });
        Window::new(
            self.grid(parent),
            parent,
            if is_globe { self.on_globe() } else { self.on_map() },
        )
    }

    /// Of the planet's lattice, for `window`.
    fn origin(&self, window: &Window, parent: &Surface) -> DVec2 {
        let zone = zone_of(parent, window.centre());
        let given = |angle: Option<Angle>| {
            angle.filter(|_| matches!(parent, Surface::Sphere { .. })).map(|angle| angle.degrees)
        };
        DVec2::new(
            given(self.lattice_lon).unwrap_or(zone.x),
            given(self.lattice_lat).unwrap_or(zone.y),
        )
    }

    /// `window` on the planet's lattice, if that is asked for, and the number of each of its hexes.
    fn fixed(&self, window: Window, parent: &Surface) -> (Window, Option<Vec<u32>>) {
        let (Lattice::Planet, GridSpec::Flat { columns, rows, .. }) = (self.lattice, window.grid)
        else {
            return (window, None);
        };
        let (window, first) = window.on_lattice(self.origin(&window, parent));
        let count =
            |axis: usize, index: u32| (first[axis] + i64::from(index)).rem_euclid(1000) as u32;
        let row =
            |row: u32| (0..columns).map(move |column| 1000 * count(0, column) + count(1, row));
        (window, Some((0..rows).flat_map(row).collect()))
    }

    /// What the window's ground grows from.
    fn parent(&self, window: &Window, grid: &Grid, inputs: &Inputs) -> Parent {
        let layers = inputs.layers(Ground::layers());
        let mut parent = Parent::new(grid, layers, window.centre(), window.middle);
        let controls = &mut parent.controls;
        controls.relief = (controls.relief * self.detail as f32).min(STRONGEST);
        controls.gullies = (controls.gullies * (self.steps as f32 / USUAL_STEPS)).min(STRONGEST);
        parent
    }

    fn seeks_coast(&self) -> bool {
        self.place == Place::Coast && self.lon.or(self.lat).is_none() && self.x.or(self.y).is_none()
    }
}

/// The `region` stage.
pub struct Region;

impl Stage for Region {
    const NAME: &str = "region";
    const ABOUT: &str = "Zooms into a window of the world, as a finer flat map of the ground between its hexes. \
        It averages back to its parent, and has the valleys, rivers and lakes that any other window there has. Follow it with `drainage`.";
    const BYTES_PER_CELL: u32 = 150;
    type Params = Params;

    fn ports(params: &Params) -> Ports {
        let mut reads = Ground::inputs();
        reads.extend([CLIMATE.optional(), PLACEMENT.optional()]);
        if params.seeks_coast() {
            reads.extend([
                TEMPERATURE.optional(),
                PRECIPITATION.optional(),
                EVAPORATION.optional(),
            ]);
        }
        let mut writes = vec![
            ELEVATION.output(),
            INFLOW_AREA.output(),
            INFLOW.output(),
            PARENT_CLIMATE.following(&CLIMATE),
            PLACEMENT.output(),
            PARENT_GROUND.output(),
            SURROUNDINGS.output(),
            COURSES.output(),
        ];
        writes.extend((params.lattice == Lattice::Planet).then(|| LATTICE_NUMBER.output()));
        Ports { reads, writes }
    }

    fn idle(params: &Params, _: &dyn Fn(&str) -> bool) -> Vec<Idle> {
        Idle::among(&[(
            params.lattice == Lattice::Own,
            &["lattice_lon", "lattice_lat"],
            "unless `lattice` is `planet`",
        )])
    }

    fn check(params: &Params, parent: &GridSpec) -> Result<(), Mistake> {
        let window = params.window(parent);
        let size = window.grid.surface().bounds().size();
        let refuse =
            |parameter, problem, remedy: &str| Err(Mistake::of(parameter, problem, remedy));
        match parent.surface() {
            _ if window.grid.spacing() > parent.spacing() => refuse(
                "spacing",
                "it is wider than the parent's",
                &format!("use at most \"{} m\"", parent.spacing().floor()),
            ),
            Surface::Sphere { .. } if params.on_map() != DVec2::ZERO => {
                refuse("x", "a globe has no x and y", "use `lon` and `lat`")
            }
            Surface::Sphere { radius, .. } if size.max_element() > 1.6 * radius => refuse(
                "width",
                "so large a window cannot lie flat",
                "use at most 1.5 times the planet's radius",
            ),
            sphere @ Surface::Sphere { radius, .. }
                if !params.seeks_coast()
                    && params.lattice == Lattice::Planet
                    && window.on_lattice(params.origin(&window, &sphere)).0.middle.length()
                        > 0.8 * radius =>
            {
                refuse(
                    "lattice_lon",
                    "the window is too far from there to lie flat",
                    "use a place within 45 degrees of it",
                )
            }
            Surface::Sphere { .. } => Ok(()),
            _ if params.on_globe() != DVec2::ZERO => {
                refuse("lon", "a flat map has no longitude and latitude", "use `x` and `y`")
            }
            flat if !window.lies_within(&flat) => {
                refuse("width", "the window reaches beyond the map", "move it, or make it smaller")
            }
            _ => Ok(()),
        }
    }

    fn output_grid(params: &Params, parent: &GridSpec) -> GridSpec {
        params.grid(parent)
    }

    fn run(params: &Params, inputs: &Inputs, cx: &Context<'_>) -> Result<Outputs> {
        let parent = cx.grid;
        let parent_heights = inputs.get(&ELEVATION)?;
        let mut window = params.window(&parent.spec());
        let mut notes = Vec::new();
        if params.seeks_coast() {
            let country = Country {
                grid: parent,
                going: Going::new(parent, parent_heights),
                temperature: inputs.optional(&TEMPERATURE)?,
                precipitation: inputs.optional(&PRECIPITATION)?,
                evaporation: inputs.optional(&EVAPORATION)?,
                discharge: inputs.optional(&DISCHARGE)?,
            };
            let centre = country.most_varied_coast(window.grid);
            window = Window::new(window.grid, &parent.spec(), centre);
            notes.push(scout::describe(parent.surface(), centre));
        }
        let (window, numbers) = params.fixed(window, parent.surface());
        let source = params.parent(&window, parent, inputs);
        let damaged = || Error::Failure("the parent's ground has no heights".into());
        let ground = Ground::cut_from(&source).ok_or_else(damaged)?;
        let wider = Grid::new(Surroundings::widened(window.grid, MARGIN));
        let pixel = wider.spacing().min(0.99 * COARSEST_PIXEL * source.grid.spacing());
        let (around, courses) = sample::hexes(&ground, &wider, pixel, cx)?;
        let cells = Surroundings::cells(wider.spec(), window.grid).expect("it was widened so");
        let heights = Vec::from_iter(cells.iter().map(|&cell| around[cell]));
        let (courses, [inflow_area, inflow]) = sample::crop(&courses, &cells);

        let usual = Placement::usual(parent.surface());
        let mut outputs = Outputs { notes, ..Outputs::default() }
            .and(&PARENT_GROUND, Parent { heights: digest(&heights), ..source })
            .and(&ELEVATION, heights)
            .and(&PLACEMENT, window.placement(inputs.optional(&PLACEMENT)?.unwrap_or(&usual)))
            .and(&SURROUNDINGS, Surroundings { grid: wider.spec(), heights: around })
            .and(&COURSES, courses)
            .and(&INFLOW_AREA, inflow_area)
            .and(&INFLOW, inflow);
        if let Some(numbers) = numbers {
            outputs = outputs.and(&LATTICE_NUMBER, numbers);
        }
        Ok(match inputs.optional(&CLIMATE)? {
            Some(climate) => outputs.and(&PARENT_CLIMATE, window.climate(climate)),
            None => outputs,
        })
    }
}
