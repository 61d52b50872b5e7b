//! A sheet on a page, and on paper.

use std::collections::BTreeMap;
use std::io::{self, Write};

use hexterra_grid::DVec2;
use hexterra_page::{Group, Leaf, Page, Paper, Rect, Room};

use crate::sheet::{HEX, Sheet};
use crate::{labels, legend, lines, symbols};

/// In points: round the map, what a printer cannot reach, and the least hex that is easy to write in.
const MARGIN: f64 = 0.7 * HEX;
const UNPRINTED: f64 = 14.0;
const SMALLEST_HEX: f64 = 0.9 * HEX;

impl Sheet<'_> {
    /// The map alone, with its corner at the page's.
    pub(crate) fn map(&self) -> Page {
        // Each class has a stamp with its drawing and then one without, and the last is for the unknown.
        let stamps = self.classes.iter().flat_map(|&(name, colour)| {
            [name, ""].map(|name| symbols::hex(self.board.tops, name, colour))
        });
        let mut page = Page {
            size: self.board.extent() * HEX,
            paper: symbols::PAPER,
            picture: None,
            stamps: stamps.chain([symbols::hex(self.board.tops, "", symbols::PAPER)]).collect(),
            groups: Vec::new(),
        };
        let seats =
            BTreeMap::from_iter(self.places.iter().rev().map(|place| (place.hexes[0], place.kind)));
        let [numbers, names] = labels::write(self, &seats);
        let mut written = Room::new(Rect { least: DVec2::ZERO, most: page.size });
        for text in &names.texts {
            written.take(&text.boxes(), 0.0);
        }
        let mut hexes = ["land", "water"].map(Group::named);
        for hex in 0..self.board.grid.cells() {
            let drawing =
                Rect::about(self.centre(hex) + DVec2::Y * 0.1 * HEX, DVec2::new(0.15, 0.05) * HEX);
            let is_covered = seats.contains_key(&hex) || !written.is_free(drawing, 0.0);
            let class = self.class(hex).filter(|_| self.is_known[hex]);
            let stamp =
                class.map_or(page.stamps.len() - 1, |class| 2 * class + usize::from(is_covered));
            hexes[usize::from(self.is_water(hex))].stamped.push((stamp, self.centre(hex)));
        }
        let mut places = Group::named("places");
        places
            .figures
            .extend(seats.iter().flat_map(|(&hex, &kind)| symbols::place(kind, self.centre(hex))));
        let [land, water] = hexes;
        // Water goes over the rivers, which so end at the shore.
        page.groups = vec![
            land,
            lines::rivers(self),
            water,
            lines::coast(self),
            lines::roads(self),
            places,
            numbers,
            names,
        ];
        page
    }

    /// With its margins, its legend, and any `title`.
    pub fn page(&self, title: Option<&str>) -> Page {
        self.framed(title).0
    }

    /// That, and where the map lies on it.
    fn framed(&self, title: Option<&str>) -> (Page, Rect) {
        let mut page = self.map();
        let whole = legend::add(self, &mut page, title).grown(MARGIN);
        let map = Rect { least: -whole.least, most: page.size - whole.least };
        page.crop(whole);
        (page, map)
    }

    /// On `paper`: all of it, and then its parts enlarged, if its hexes are small there.
    pub fn write_pdf(
        &self,
        out: &mut dyn Write,
        title: Option<&str>,
        paper: Paper,
    ) -> io::Result<()> {
        let (page, map) = self.framed(title);
        let leaf =
            |shown: Rect| Leaf { size: paper.turned_for(shown.size()), shown, margin: UNPRINTED };
        let mut leaves = vec![leaf(Rect { least: DVec2::ZERO, most: page.size })];
        let room = leaves[0].size - 2.0 * UNPRINTED;
        let counts = (map.size() / (room * HEX / SMALLEST_HEX - 2.0 * HEX)).ceil();
        let is_small = (room / page.size).min_element() * HEX < SMALLEST_HEX;
        let part = map.size() / counts;
        for index in (0..counts.element_product() as u32).filter(|_| is_small) {
            let least = map.least
                + part
                    * DVec2::new(
                        (index % counts.x as u32).into(),
                        (index / counts.x as u32).into(),
                    );
            leaves.push(Leaf {
                size: leaves[0].size,
                ..leaf(Rect { least, most: least + part }.grown(HEX))
            });
        }
        page.write_pdf(out, &leaves)
    }
}
