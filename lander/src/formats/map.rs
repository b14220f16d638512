//! What every map reader gives, and the stone that it starts from.

use super::error::Cause;
use crate::world::{Cave, Itinerary, Mission, MissionError, Square};

/// What a map file holds. Unlike a [`Mission`], it may lack a base or targets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    /// The stone and the open squares.
    pub cave: Cave,
    /// The base, if one is marked.
    pub base: Option<Square>,
    /// The marked targets.
    pub targets: Vec<Square>,
}

impl Map {
    pub(super) fn unmarked(cave: Cave) -> Map {
        Map { cave, base: None, targets: Vec::new() }
    }

    /// The mission that this map marks.
    pub fn into_mission(self) -> Result<Mission, MissionError> {
        self.into_mission_with(Itinerary::default())
    }

    /// The same, for any itinerary.
    pub fn into_mission_with(self, itinerary: Itinerary) -> Result<Mission, MissionError> {
        let base = self.base.ok_or(MissionError::NoBase)?;
        Mission::with_itinerary(self.cave, base, self.targets, itinerary)
    }
}

/// The stone that a reader carves, if it is within the limits and fits in `memory` bytes.
pub(super) fn solid_within(width: u32, height: u32, memory: u64) -> Result<Cave, Cause> {
    if width.min(height) == 0 || width.max(height) > Cave::MAX_SIDE {
        return Err(Cause::SideOutOfRange(format!("{width} and {height}")));
    }
    let bytes = u64::from(width * height).div_ceil(8);
    let cave = if bytes <= memory { Cave::solid(width, height) } else { None };
    cave.ok_or(Cause::MapBeyondMemory { width, height, bytes })
}
