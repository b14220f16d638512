//! Which rank has which region.

use std::sync::Arc;

use super::Region;
use crate::Halt;
use crate::memory::{Budget, Reservation};
use crate::team::Team;

pub(super) struct Deal {
    pub team: Arc<Team>,
    owner: fn(Region, usize) -> usize,
    _memory: Reservation,
}

impl Deal {
    pub fn new(
        team: &Arc<Team>,
        owner: fn(Region, usize) -> usize,
        budget: &Budget,
    ) -> Result<Deal, Halt> {
        Ok(Deal { team: team.clone(), owner, _memory: budget.reserve(team.delivery_bytes())? })
    }

    /// The rank that has `region`, unless it is this one.
    #[inline]
    pub fn elsewhere(&self, region: Region) -> Option<usize> {
        Some((self.owner)(region, self.team.ranks()) % self.team.ranks())
            .filter(|&rank| rank != self.team.rank())
    }
}
