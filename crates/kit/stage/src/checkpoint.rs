//! For a stage that works through a list in turns: a run whose list begins as an earlier one's did
//! goes on from where that had come to.

/// All that one turn takes from the step's parameters. The runner knows the rest: the inputs, the grid and the seed.
pub type Turn = Vec<u8>;

/// All that some turns leave for the next.
#[derive(Debug)]
pub struct Checkpoint {
    /// Each has an amount for every cell.
    pub layers: Vec<Vec<f32>>,
    /// What the user is to hear of those turns.
    pub notes: Vec<String>,
}

/// Where they are kept. Any may be lost, so they can change only how long a step takes.
pub trait Checkpoints: Sync {
    /// The one of so many `layers` that follows the most of the first `turns`, and how many those are.
    fn latest(&self, turns: &[Turn], layers: usize) -> Option<(usize, Checkpoint)>;

    /// Keeps what all of `turns` leave.
    fn keep(&self, turns: &[Turn], checkpoint: Checkpoint);
}
