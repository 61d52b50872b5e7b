//! The places of a sight: the hexes' own, each on the best site of its hex, and the small ones between them.

use std::collections::BTreeSet;

use hexterra_geography::{REALM, RoadKind, centre, place_columns, road_columns};
use hexterra_grid::{DVec3, NONE};
use hexterra_kernels::shape::{lerp, ramp};
use hexterra_kernels::{hash, sort};
use hexterra_stage::{Geometry, Shape, Table};

use crate::found::{Place, Road};
use crate::patch::Searched;
use crate::roads;
use crate::squares::Lattice;
use crate::{Countryside, MARGIN, Sight, TIERS};

/// In hexes: the side of the patch in which one of the hexes' places may stand, and what it loses for straying that far.
const LEEWAY: f64 = 1.4;
const ALOOFNESS: f32 = 1.0;
/// In squares: a small place is no nearer than this to a greater one.
const ELBOW_ROOM: f64 = 0.45;
/// The share of squares that are settled, on the poorest land that has any, and on good farmland.
const SETTLED: [f32; 2] = [0.12, 0.85];

impl Countryside<'_> {
    pub(crate) fn places_and_roads(&self, sight: Sight, searched: &[Searched]) -> (Table, Table) {
        let hex = self.grid.spacing();
        let near = sight.widened(2.0 * hex);
        let mut roads =
            Vec::from_iter((0..self.roads.rows.len()).filter_map(|id| self.road_in(near, id)));
        let ends = BTreeSet::from_iter(roads.iter().flat_map(|road| road.ends));
        let around = sight.widened((MARGIN + 1.0) * TIERS[0].side + hex);
        let is_wanted = |id: &usize| {
            ends.contains(id)
                || self.points(self.places, *id).iter().any(|&point| around.holds(point))
        };
        let ids = Vec::from_iter((0..self.places.rows.len()).filter(is_wanted));
        let mut places = self.settled(&ids);
        let number = |id: usize| ids.partition_point(|&other| other < id);
        roads.iter_mut().for_each(|road| road.ends = road.ends.map(number));
        self.route(&places, &mut roads);

        for (found, depth) in searched.iter().zip(1..) {
            let small = self.small_places(sight, found, depth, &places);
            places.extend(small);
            let tracks = roads::tracks(&places, depth, found.0.side, sight);
            roads.extend(self.laid(&places, tracks, found.0.pixel()));
        }
        self.tables(places, roads)
    }

    /// The row `id` of the hexes' roads, if any of it is in `sight`.
    fn road_in(&self, sight: Sight, id: usize) -> Option<Road> {
        let kind = RoadKind::of(self.roads.text(id, "kind")?)?;
        let points = self.points(self.roads, id);
        let end = |column: &str| {
            Some(self.roads.whole(id, column)? as usize).filter(|&end| end < self.places.rows.len())
        };
        let is_seen = |leg: &[DVec3]| sight.widened(leg[0].distance(leg[1])).holds(leg[0]);
        let ends = [end("from")?, end("to")?];
        points.windows(2).any(is_seen).then_some(Road { kind, ends, points })
    }

    /// Those rows of the hexes' places. A pin stays where it was put.
    fn settled(&self, ids: &[usize]) -> Vec<Place> {
        let first = |&id: &usize| self.points(self.places, id).first().copied();
        let points =
            Vec::from_iter(ids.iter().map(|id| first(id).unwrap_or(self.grid.position(0))));
        let patches = self.patches(self.pixel(), LEEWAY * self.grid.spacing(), &points);
        let places = ids.iter().zip(points).zip(patches).map(|((&id, point), patch)| {
            let hex = self.hex_at(point);
            let is_pinned =
                self.places.rows[id].geometry != Some(Geometry::Point(centre(self.grid, hex)));
            let site = patch.site(hex as u64, ALOOFNESS).filter(|_| !is_pinned);
            Place {
                point: site.map_or(point, |site| site.0),
                depth: 0,
                name: self.places.text(id, "name").map(String::from),
                kind: self.places.text(id, "kind").map(String::from),
                population: self.places.whole(id, "population"),
            }
        });
        places.collect()
    }

    fn small_places(
        &self,
        sight: Sight,
        (tier, squares): &Searched,
        depth: usize,
        greater: &[Place],
    ) -> Vec<Place> {
        let key = hash::mix(self.naming.key.into(), depth as u64);
        let found = squares.iter().filter_map(|(square, patch)| {
            let luck = square.luck(key);
            let (point, worth) = patch.site(luck, 0.0)?;
            let hexes = self.grid.locate(point).cells;
            let fertility =
                hexes.map(|hex| self.fertility[hex]).into_iter().fold(0.0, f32::max).min(1.0);
            let chance =
                lerp(SETTLED[0], SETTLED[1], fertility) * lerp(0.6, 1.15, ramp(0.0, 1.2, worth));
            let is_crowded =
                greater.iter().any(|other| other.point.distance(point) < ELBOW_ROOM * tier.side);
            let size = hash::unit(!luck, 1) * ramp(-0.5, 1.5, worth) * fertility;
            let people = lerp(tier.people[0], tier.people[1], size) as u32 / 10 * 10;
            (fertility > 0.0 && hash::unit(!luck, 0) < chance && !is_crowded)
                .then_some((*square, point, people))
        });
        let found = Vec::from_iter(found);
        let bearers = Vec::from_iter(found.iter().map(|one| (one.0, &["*"][..])));
        let names = self.names(
            sight,
            &Lattice::new(self.grid.surface(), tier.side),
            tier.kind.word(),
            &bearers,
        );
        let places = found.into_iter().zip(names).map(|((_, point, people), name)| Place {
            point,
            depth,
            name: Some(name),
            kind: Some(tier.kind.word().into()),
            population: Some(people),
        });
        places.collect()
    }

    fn tables(&self, places: Vec<Place>, roads: Vec<Road>) -> (Table, Table) {
        let mut numbered = Vec::from_iter(places.into_iter().enumerate());
        sort::by(&mut numbered, |(_, place)| -f64::from(place.population.unwrap_or(0)));
        let mut ids = vec![0; numbered.len()];
        let mut table = Table::new(Shape::Point, place_columns());
        for ((number, Place { point, name, kind, population, .. }), id) in
            numbered.into_iter().zip(0_u32..)
        {
            ids[number] = id;
            let hexes = self.grid.locate(point);
            let mut nearest_first = [hexes.nearest()].into_iter().chain(hexes.cells);
            let realm = REALM.among(self.layers).and_then(|realms| {
                nearest_first.find_map(|hex| Some(realms[hex]).filter(|&realm| realm != NONE))
            });
            let fields = [
                name.as_deref().into(),
                kind.as_deref().into(),
                population.into(),
                (hexes.nearest() as u32).into(),
                realm.into(),
            ];
            table.push(Geometry::Point(self.grid.surface().to_map(point)), fields);
        }
        let mut lines = Table::new(Shape::Line, road_columns());
        for Road { kind, ends: [from, to], points } in roads {
            let (line, km) = self.line(&points);
            lines.push(line, [kind.word().into(), ids[from].into(), ids[to].into(), km.into()]);
        }
        (table, lines)
    }
}
