//! Lists the cells so that each comes before its receiver (Kahn 1962).
//!
//! Bands of the grid first list, in parallel, the streams that rise within them. Only the rivers
//! that cross from band to band are left to one thread. Neighbours in the list lie close in memory
//! and seldom depend on each other, which is what makes a sweep along it quick.

use hexterra_grid::{Grid, NONE, parallel, stretches};

/// A band is about this many rows of a square map.
const BAND_ROWS: usize = 64;
/// Streams are started from this many cells at a time, so that their data stay in the cache.
const STRETCH: usize = 2048;

/// Cells in a band.
pub fn band_size(grid: &Grid) -> usize {
    BAND_ROWS * grid.cells().isqrt()
}

/// The cells that have a receiver, and how many of them each band listed, before the rest.
pub fn upstream_first(grid: &Grid, receivers: &[u32]) -> (Vec<u32>, Vec<usize>) {
    let mut waiting_for = count_donors(grid, receivers);
    let band = band_size(grid);
    let bands = waiting_for.chunks_mut(band).zip(receivers.chunks(band)).enumerate();
    let (lists, reached): (Vec<_>, Vec<_>) =
        parallel::map(bands, |(index, (waiting_for, receivers))| {
            within_band((index * band) as u32, waiting_for, receivers)
        })
        .into_iter()
        .unzip();
    let mut order = lists.concat();
    for mut cell in reached.concat() {
        while cell != NONE {
            waiting_for[cell as usize] -= 1;
            if waiting_for[cell as usize] > 0 {
                break;
            }
            order.push(cell);
            cell = receivers[cell as usize];
        }
    }
    (order, lists.iter().map(Vec::len).collect())
}

/// Each cell also waits for the scan to reach it. An outlet waits for more than can come.
fn count_donors(grid: &Grid, receivers: &[u32]) -> Vec<u8> {
    const FOR_EVER: u8 = 8;
    let mut donors = vec![FOR_EVER; grid.cells()];
    grid.stencil_where(
        (receivers, |receiver| receiver != NONE),
        &mut donors,
        #[inline(always)]
        |span, out| {
            let own = span.own(receivers);
            let around = span.around(receivers);
            let first = span.cells().start as u32;
            let out = &mut out[..own.len()];
            for i in 0..own.len() {
                let mut count = 1 + u32::from(own[i] == NONE);
                for side in 0..6 {
                    count += u32::from(around[side][i] == first + i as u32);
                }
                out[i] = count as u8;
            }
        },
    );
    donors
}

/// The cells that only this band drains through, and each receiver beyond it that they reach.
fn within_band(first: u32, waiting_for: &mut [u8], receivers: &[u32]) -> (Vec<u32>, Vec<u32>) {
    // Each cell is written to the queue's end, and kept only if it is ready: a branch here would
    // be mispredicted half of the time.
    let flowing = receivers.iter().map(|&receiver| u32::from(receiver != NONE)).sum::<u32>();
    let mut queue = vec![0; flowing as usize + 1];
    let mut end = 0;
    let mut reached = Vec::new();
    let mut next = 0;
    for start in (0..receivers.len()).step_by(STRETCH) {
        let scanned = &receivers[start..receivers.len().min(start + STRETCH)];
        for flowing in stretches(scanned, |receiver| receiver != NONE) {
            let cells = first + (start + flowing.start) as u32..;
            for (cell, donors) in cells.zip(&mut waiting_for[start..][flowing]) {
                *donors -= 1;
                queue[end] = cell;
                end += usize::from(*donors == 0);
            }
        }
        while next < end {
            let receiver = receivers[(queue[next] - first) as usize];
            match waiting_for.get_mut(receiver.wrapping_sub(first) as usize) {
                Some(donors) => {
                    *donors -= 1;
                    queue[end] = receiver;
                    end += usize::from(*donors == 0);
                }
                None => reached.push(receiver),
            }
            next += 1;
        }
    }
    queue.truncate(end);
    (queue, reached)
}
