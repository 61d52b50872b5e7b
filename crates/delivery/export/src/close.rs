//! Reads the ground between the hexes for a job, a block at a time, and says how far it has got.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use hexterra_closeup::{Fine, Frame, Landscape, Patch, Pixels};
use hexterra_engine::Observer;
use hexterra_render::{Canvas, Closeup, Legend};
use hexterra_stage::LayerInfo;

/// What the tiles of one export share.
pub struct Close {
    pub landscape: Landscape,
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
        landscape: Landscape,
        fine: Option<&'static Fine>,
        observer: Arc<dyn Observer>,
        total: usize,
    ) -> Self {
        Self { landscape, fine, observer, total, done: 0.into(), is_cancelled: false.into() }
    }

    /// Counts a block that is about to be made, and says whether to go on.
    pub fn proceed(&self, block: &Frame) -> bool {
        let done = self.done.fetch_add(block.size[0] * block.size[1], Relaxed);
        let goes_on = self.observer.proceed((done as f64 / self.total as f64).min(1.0));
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

    pub fn draw(&self, frame: &Frame, info: &LayerInfo) -> (Canvas, Legend) {
        let closeup = Closeup::new(&self.landscape, info, self.fine);
        let pixels: Vec<[u8; 3]> = frame.assemble(|block| {
            self.proceed(block).then(|| closeup.draw(block).rgb.as_chunks().0.to_vec())
        });
        (Canvas { size: frame.size, rgb: pixels.into_flattened() }, closeup.legend)
    }
}
