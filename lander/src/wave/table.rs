//! What the wave remembers of a tile.

use bytemuck::{Pod, Zeroable};
use engine::Cost;
use engine::memory::PAGE_BYTES;

use super::clearance::Clearance;
use super::motion::Motion;
use super::plane::Plane;
use super::tile::Tile;
use super::vectors::Vectors;
use crate::world::{Cave, Velocity};

/// A tile's page.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Table {
    /// First, because it outlives the rest.
    pub arrivals: Arrivals,
    pub clearance: Clearance,
    is_open: u32,
    pub deadlines: Deadlines,
    _padding: [u32; 5],
    seen: [Plane; Velocity::COUNT],
}

impl Table {
    /// The table in `page`, and whether this is the first visit.
    #[inline(always)]
    pub fn open<'a>(
        page: &'a mut [u8; PAGE_BYTES],
        tile: Tile,
        cave: &Cave,
    ) -> (&'a mut Table, bool) {
        let table: &mut Table = bytemuck::from_bytes_mut(&mut page[..size_of::<Table>()]);
        let is_new = std::mem::replace(&mut table.is_open, 1) == 0;
        if is_new {
            table.clearance.survey(tile, cave);
        }
        (table, is_new)
    }

    #[inline(always)]
    pub fn prefetch(&self, motion: Motion) {
        engine::system::prefetch(&self.seen[motion.index()]);
    }

    /// The part of `plane` that has not been seen.
    #[inline(always)]
    pub fn unseen(&self, vectors: impl Vectors, motion: Motion, plane: Plane) -> Plane {
        vectors.minus(plane, self.seen[motion.index()])
    }

    /// Marks `plane` as seen, and returns the part that had not been.
    #[inline(always)]
    pub fn see(&mut self, vectors: impl Vectors, motion: Motion, plane: Plane) -> Plane {
        let seen = &mut self.seen[motion.index()];
        let fresh = vectors.minus(plane, *seen);
        *seen = vectors.or(*seen, plane);
        fresh
    }
}

/// For each vertical speed, the cost from which its states in the tile can be dropped.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Deadlines([u32; Velocity::SPAN]);

impl Deadlines {
    /// No deadline.
    pub const NONE: Deadlines = Deadlines([u32::MAX; _]);

    /// From the fastest rise to the fastest fall.
    pub fn at(costs: [Cost; Velocity::SPAN]) -> Deadlines {
        Deadlines(costs.map(|cost| cost.try_into().unwrap_or(u32::MAX)))
    }

    /// A bit for each vertical speed: whether it is still in time at `cost`.
    #[inline(always)]
    pub(super) fn open_at(&self, cost: Cost) -> u32 {
        let cost = cost.min(Cost::from(u32::MAX) - 1) as u32;
        self.0.iter().rev().fold(0, |open, &deadline| open << 1 | u32::from(cost < deadline))
    }
}

/// For each velocity, a lower bound on the cost at which the wave first had it in the tile.
///
/// This is all that is kept for the way back: a byte for 512 states.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Arrivals {
    /// The cost of the tile's first visit.
    pub first: u32,
    /// 0 for never, and otherwise the higher the sooner after `first`.
    promptness: [u8; Velocity::COUNT],
    _padding: [u8; 3],
}

/// A cost in the form that one tile's [`Arrivals`] compare.
#[derive(Clone, Copy)]
pub struct Promptness(u8);

impl Arrivals {
    /// `cost` must not be below `first`.
    #[inline(always)]
    pub fn promptness(&self, cost: Cost) -> Promptness {
        Promptness(u8::MAX - cost.saturating_sub(self.first.into()).min(254) as u8)
    }

    #[inline(always)]
    pub fn record(&mut self, motion: Motion, Promptness(now): Promptness) {
        let promptness = &mut self.promptness[motion.index()];
        *promptness = now.max(*promptness);
    }

    #[inline(always)]
    pub fn may_have_come(&self, motion: Motion, Promptness(by): Promptness) -> bool {
        self.promptness[motion.index()] >= by
    }
}
