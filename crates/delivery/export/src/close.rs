//! Reads the ground between the hexes for a job, a block at a time, and says how far it has got.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};

use hexterra_closeup::{Fine, Frame, Landscape, Patch, Pixels};
use hexterra_engine::{Observer, lock};
use hexterra_grid::Grid;
use hexterra_render::{Canvas, Closeup, Legend, Span};
use hexterra_stage::LayerInfo;

/// The most pixels that are read ahead.
const BAND_PIXELS: usize = 1 << 26;
/// A grid's rows are long, so fewer of its cells than of a window's pixels lie on a few tiles.
const POINTS_AT_ONCE: usize = 1 << 16;

/// The rows that are read ahead in a window of this `width`.
pub fn band_rows(width: usize) -> usize {
    (BAND_PIXELS / width).min(Frame::BAND)
}

/// What the tiles of one export share.
pub struct Close {
    pub landscape: Arc<Landscape>,
    /// How its layer is worked out for each pixel, if it is.
    pub fine: Option<&'static Fine>,
    observer: Arc<dyn Observer>,
    /// Pixels to make, and made.
    total: usize,
    done: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Close {
    pub fn new(
        landscape: Arc<Landscape>,
        fine: Option<&'static Fine>,
        observer: Arc<dyn Observer>,
        total: usize,
    ) -> Self {
        Self { landscape, fine, observer, total, done: 0.into(), is_cancelled: false.into() }
    }

    /// Counts a block that is about to be made, and says whether to go on.
    pub fn proceed(&self, block: &Frame) -> bool {
        let done = self.done.fetch_add(block.size[0] * block.size[1], Relaxed);
        self.report(done as f64 / self.total as f64)
    }

    fn report(&self, done: f64) -> bool {
        let goes_on = self.observer.proceed(done.min(1.0));
        !self.is_cancelled.fetch_or(!goes_on, Relaxed) && goes_on
    }

    /// If so, blocks have been left blank.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// The values of a layer, as `kind` takes them.
    pub fn read<T: Copy + Default>(
        &self,
        frame: &Frame,
        info: &LayerInfo,
        kind: fn(Pixels) -> Vec<T>,
    ) -> Vec<T> {
        frame.assemble(|block| {
            self.proceed(block)
                .then(|| kind(Patch::new(&self.landscape, block).pixels(&info.name, self.fine)))
        })
    }

    /// The same for some rows at a time, from the top down. They are read ahead in bands.
    pub fn rows<'a, T: Copy + Default + Send + 'a>(
        &'a self,
        frame: Frame,
        info: &'a LayerInfo,
        kind: fn(Pixels) -> Vec<T>,
    ) -> impl Fn(Range<usize>) -> Vec<T> + Sync + 'a {
        let [width, height] = frame.size;
        let held = Mutex::new((0..0, Vec::new()));
        move |rows| {
            let (band, values) = &mut *lock(&held);
            if rows.start < band.start || rows.end > band.end {
                let strips = (band_rows(width) / rows.len()).max(1);
                *band = rows.start..height.min(rows.start + strips * rows.len());
                *values = Vec::new();
                *values = self.read(&frame.part(0..width, band.clone()), info, kind);
            }
            values[(rows.start - band.start) * width..][..rows.len() * width].to_vec()
        }
    }

    /// The height of the ground at each cell of `grid`.
    pub fn heights(&self, grid: &Grid) -> Vec<f32> {
        let points = grid.map(|cell| grid.position(cell));
        let mut heights = Vec::with_capacity(points.len());
        for points in points.chunks(POINTS_AT_ONCE) {
            if self.report(heights.len() as f64 / grid.cells() as f64) {
                heights.extend(self.landscape.heights_at(grid.spacing(), points));
            }
        }
        heights.resize(points.len(), 0.0);
        heights
    }

    pub fn draw(&self, frame: &Frame, info: &LayerInfo, span: Span) -> (Canvas, Legend) {
        let closeup = Closeup::new(&self.landscape, info, self.fine, span);
        let pixels: Vec<[u8; 3]> = frame.assemble(|block| {
            self.proceed(block).then(|| closeup.draw(block).rgb.as_chunks().0.to_vec())
        });
        (Canvas { size: frame.size, rgb: pixels.into_flattened() }, closeup.legend)
    }
}
