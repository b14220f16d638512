//! A thread's working memory. Everything in it is empty between visits.

use bytemuck::Zeroable;

use super::exchange::Outgoing;
use super::sets::{PlaneList, PlaneSet};

#[derive(Clone, Copy, Zeroable)]
pub struct Scratch {
    /// States between two steps.
    pub states: PlaneSet,
    /// Planes that had not been seen.
    pub fresh: PlaneList,
    /// Planes after the jets and before the walls.
    pub thrust: PlaneSet,
    /// Planes after the walls and before the move.
    pub moves: PlaneSet,
    /// Planes on their way through the halvings.
    pub braking: PlaneSet,
    /// Planes that have hit a wall.
    pub hit: PlaneSet,
    /// Planes that owe the fuel for one jet, and for two.
    pub fuelled: [PlaneSet; 2],
    /// For short uses.
    pub spare: PlaneList,
    pub outgoing: Outgoing,
}
