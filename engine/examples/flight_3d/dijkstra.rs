//! Dijkstra's algorithm, backward from the goals, for a table of small costs.

use engine::Halt;
use engine::memory::{Budget, Reservation};

pub const UNREACHED: u16 = u16::MAX;

/// A graph of numbered states.
pub trait Reversed {
    /// Calls `visit` with each state that is one move before `state`, and the cost of that move.
    fn predecessors(&self, state: usize, visit: impl FnMut(usize, u16));
}

/// Gives each state its least cost to one that has 0, or the most that fits, which is still a bound.
///
/// It scans the table once for each cost, as a queue would outgrow the table.
pub fn spread_costs(costs: &mut [u16], graph: &impl Reversed, budget: &Budget) -> Result<(), Halt> {
    let (mut cost, mut dearest) = (0, 0);
    let (mut open, mut memory) = (Vec::new(), Reservation::empty(budget));
    while cost <= dearest {
        for scanned in 0..costs.len() {
            if costs[scanned] == cost {
                open.push(scanned);
            }
            while let Some(state) = open.pop() {
                graph.predecessors(state, |before, step| {
                    let sum = cost.saturating_add(step).min(UNREACHED - 1);
                    if sum < costs[before] {
                        (costs[before], dearest) = (sum, dearest.max(sum));
                        // A free move may come from a state that the scan has passed.
                        if sum == cost && before < scanned {
                            open.push(before);
                        }
                    }
                });
                memory.cover(open.capacity() * size_of::<usize>())?;
            }
        }
        cost += 1;
    }
    Ok(())
}
