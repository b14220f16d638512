//! What a team asks of whatever connects its ranks.

/// The processes of one job. If one dies, the network must end the others.
pub trait Network: Send {
    /// This process's number, from 0.
    fn rank(&self) -> usize;

    /// How many there are.
    fn ranks(&self) -> usize;

    /// How many of them are on this machine.
    fn ranks_here(&self) -> usize;

    /// Sends one message to each rank, itself included, and returns the one from each.
    fn exchange(&mut self, messages: &[Vec<u8>]) -> Vec<Vec<u8>>;
}
