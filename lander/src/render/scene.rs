//! What a picture shows.

use super::track::{Frame, Track};
use crate::formats::Map;
use crate::world::{Cave, Flight, Mission, Replay, Square};

/// A mission, and perhaps a flight, ready to draw.
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    /// The stone and the open squares.
    pub cave: &'a Cave,
    pub(super) base: Option<Square>,
    /// The targets.
    pub targets: &'a [Square],
    pub(super) track: Option<Track>,
}

impl<'a> Scene<'a> {
    /// Flies `flight`, which need not complete the mission.
    pub fn new(mission: &'a Mission, flight: Option<&Flight>) -> Scene<'a> {
        let track = flight.map(|flight| Track::new(mission, flight));
        let (cave, targets) = (mission.cave(), mission.targets());
        Scene { cave, base: Some(mission.base()), targets, track }
    }

    /// A map that may still lack a base or targets. Those that it has must lie within the cave.
    pub fn of_map(map: &'a Map) -> Scene<'a> {
        Scene { cave: &map.cave, base: map.base, targets: &map.targets, track: None }
    }

    /// What the flight achieves, if there is one.
    pub fn replay(&self) -> Option<&Replay> {
        self.track.as_ref().map(|track| &track.replay)
    }

    pub(super) fn frames(&self) -> &[Frame] {
        self.track.as_ref().map_or(&[], |track| &track.frames)
    }
}
