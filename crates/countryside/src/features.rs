//! The features of a sight: the hexes' peaks and rivers where the fine ground has them, and hills and streams.

use hexterra_geography::{FeatureKind, feature_columns};
use hexterra_grid::DVec3;
use hexterra_kernels::sort;
use hexterra_stage::{Field, Geometry, Table};

use crate::patch::Searched;
use crate::squares::Lattice;
use crate::streams::Stream;
use crate::{Countryside, MARGIN, Sight, TIERS};

/// In hexes: the side of the patch in which a peak's summit is looked for.
const LEEWAY: f64 = 1.4;
/// In squares: a hill is no nearer than this to a greater one.
const ELBOW_ROOM: f64 = 0.6;
/// In metres. A higher hill has a mountain's name.
const MOUNTAIN: f32 = 1400.0;

impl Countryside<'_> {
    pub(crate) fn features_in(&self, sight: Sight, searched: &[Searched]) -> Table {
        let mut table = self.features.clone();
        let of_kind = |kind: FeatureKind| {
            (0..self.features.rows.len())
                .filter(move |&id| self.features.text(id, "kind") == Some(kind.word()))
        };
        let around = sight.widened((MARGIN + 1.0) * TIERS[0].side + self.grid.spacing());
        let peaks = of_kind(FeatureKind::Peak)
            .filter_map(|id| Some((id, *self.points(self.features, id).first()?)));
        let (ids, mut summits): (Vec<_>, Vec<_>) =
            peaks.filter(|peak| around.holds(peak.1)).unzip();
        let patches = self.patches(self.pixel(), LEEWAY * self.grid.spacing(), &summits);
        for ((id, summit), patch) in ids.into_iter().zip(&mut summits).zip(patches) {
            *summit = patch.summit().map_or(*summit, |top| top.0.point);
            table.rows[id].geometry = Some(Geometry::Point(self.grid.surface().to_map(*summit)));
        }
        let trunks = self.trunks(sight);
        for id in of_kind(FeatureKind::River) {
            let hexes = Vec::from_iter(
                self.points(self.features, id).into_iter().map(|point| self.hex_at(point)),
            );
            if let Some(course) = self.course(sight, &trunks, &hexes) {
                table.rows[id].geometry = Some(self.line(&course).0);
            }
        }
        // A saved world's table may have other columns.
        if table.columns != feature_columns() {
            return table;
        }
        if let Some((lattice, streams)) =
            self.hex_streams(sight, &trunks).filter(|_| self.grid.spacing() >= sight.finest)
        {
            self.add_streams(sight, &lattice, streams, &["*"], &mut table);
        }
        for found @ (tier, _) in searched {
            let lattice = Lattice::new(self.grid.surface(), tier.side);
            self.add_streams(
                sight,
                &lattice,
                self.small_streams(sight, tier),
                tier.titles[2],
                &mut table,
            );
            self.add_hills(sight, &lattice, found, &mut summits, &mut table);
        }
        table
    }

    fn add_streams(
        &self,
        sight: Sight,
        lattice: &Lattice<'_>,
        mut streams: Vec<Stream>,
        titles: &[&str],
        table: &mut Table,
    ) {
        let kind = FeatureKind::Stream.word();
        sort::by(&mut streams, |stream| -f64::from(stream.area));
        let names = self.names(
            sight,
            lattice,
            kind,
            &Vec::from_iter(streams.iter().map(|stream| (stream.square, titles))),
        );
        for (Stream { square, points, area, discharge }, name) in streams.into_iter().zip(names) {
            let hex = self.hex_at(lattice.middle(square)) as u32;
            let fields = [
                Field::Text(name),
                kind.into(),
                area.into(),
                Field::Empty,
                Field::Empty,
                discharge.into(),
                hex.into(),
            ];
            table.push(self.line(&points).0, fields);
        }
    }

    /// They keep clear of the greater `summits`, and join them.
    fn add_hills(
        &self,
        sight: Sight,
        lattice: &Lattice<'_>,
        (tier, squares): &Searched,
        summits: &mut Vec<DVec3>,
        table: &mut Table,
    ) {
        let kind = FeatureKind::Hill.word();
        let hills = squares.iter().filter_map(|(square, patch)| {
            let (top, rise) = patch.summit()?;
            let is_clear =
                summits.iter().all(|other| other.distance(top.point) > ELBOW_ROOM * tier.side);
            (rise >= tier.least_rise && is_clear).then_some((*square, top, rise))
        });
        let mut hills = Vec::from_iter(hills);
        sort::by(&mut hills, |hill| -f64::from(hill.2));
        let bearers =
            hills.iter().map(|hill| (hill.0, tier.titles[usize::from(hill.1.height > MOUNTAIN)]));
        let names = self.names(sight, lattice, kind, &Vec::from_iter(bearers));
        for ((_, top, _), name) in hills.into_iter().zip(names) {
            let hex = self.hex_at(top.point) as u32;
            let fields = [
                Field::Text(name),
                kind.into(),
                Field::Empty,
                Field::Empty,
                top.height.into(),
                Field::Empty,
                hex.into(),
            ];
            table.push(Geometry::Point(self.grid.surface().to_map(top.point)), fields);
            summits.push(top.point);
        }
    }
}
