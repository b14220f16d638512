//! A cave with a base and targets.

use super::{Cave, Itinerary, Robot, Rules, Square, Velocity};

/// What the robot must do: leave the base, and touch every target as its [`Itinerary`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mission {
    cave: Cave,
    base: Square,
    targets: Vec<Square>,
    itinerary: Itinerary,
    rules: Rules,
}

/// Why a cave, a base and targets are no [`Mission`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MissionError {
    /// The flight has nowhere to start.
    #[error("there is no base: mark one square with a capital `O`")]
    NoBase,
    /// The flight has nowhere to go.
    #[error("there is no target: mark at least one square with `+`")]
    NoTarget,
    /// The targets number more than [`Mission::MAX_TARGETS`].
    #[error("there are more targets than the limit of {}", Mission::MAX_TARGETS)]
    TooManyTargets,
    /// The base or a target lies outside the cave, whose last square is the second one.
    #[error("square {0} is not on the map, which goes from 0,0 to {1}")]
    OffTheMap(Square, Square),
    /// The base or a target lies in stone.
    #[error("square {0} is stone, so it cannot hold the base or a target")]
    InStone(Square),
    /// One square is both the base and a target.
    #[error("square {0} is both the base and a target")]
    TargetOnBase(Square),
}

impl Mission {
    /// The most targets in a mission.
    pub const MAX_TARGETS: usize = 10_000;

    /// Checks the places. The targets may come in any order, and repeats count once.
    pub fn new(cave: Cave, base: Square, targets: Vec<Square>) -> Result<Mission, MissionError> {
        Mission::with_itinerary(cave, base, targets, Itinerary::default())
    }

    /// The same, for any itinerary. One in order may come back to a target, or call at the base.
    ///
    /// ```
    /// use lander::world::{Itinerary, Mission, Square};
    ///
    /// let cave = "4 1\nO  +".parse::<Mission>()?.cave().clone();
    /// let [base, near, far] = [0, 1, 3].map(|x| Square { x, y: 0 });
    /// let patrol = Itinerary { in_order: true, one_way: true };
    /// let mission = Mission::with_itinerary(cave, base, vec![far, near, far], patrol)?;
    /// assert_eq!(mission.targets(), [far, near, far]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_itinerary(
        cave: Cave,
        base: Square,
        mut targets: Vec<Square>,
        mut itinerary: Itinerary,
    ) -> Result<Mission, MissionError> {
        if !itinerary.in_order {
            targets.sort_unstable_by_key(Square::reading_order);
        }
        targets.dedup();
        itinerary.in_order &= targets.len() > 1;
        if targets.is_empty() {
            return Err(MissionError::NoTarget);
        }
        if targets.len() > Self::MAX_TARGETS {
            return Err(MissionError::TooManyTargets);
        }
        Mission::check_places(&cave, [base].iter().chain(&targets))?;
        let mission = Mission { cave, base, targets, itinerary, rules: Rules::Contest };
        if mission.targets[..mission.choices()].contains(&base) {
            return Err(MissionError::TargetOnBase(base));
        }
        Ok(mission)
    }

    /// Makes sure that each of `places` can hold the base or a target.
    pub fn check_places<'a>(
        cave: &Cave,
        places: impl IntoIterator<Item = &'a Square>,
    ) -> Result<(), MissionError> {
        places.into_iter().try_for_each(|&square| match square {
            _ if !cave.contains(square) => Err(MissionError::OffTheMap(square, cave.last_square())),
            _ if !cave.is_open(square) => Err(MissionError::InStone(square)),
            _ => Ok(()),
        })
    }

    /// The same mission under other rules.
    pub fn under(self, rules: Rules) -> Mission {
        Mission { rules, ..self }
    }

    /// Which wall hits are allowed.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The order of the targets, and the end. A single target is never said to be in order.
    pub fn itinerary(&self) -> Itinerary {
        self.itinerary
    }

    /// The cave.
    pub fn cave(&self) -> &Cave {
        &self.cave
    }

    /// Where the flight starts.
    pub fn base(&self) -> Square {
        self.base
    }

    /// The targets, of which there is at least one: as they were given if they are in order, and
    /// else in reading order.
    pub fn targets(&self) -> &[Square] {
        &self.targets
    }

    /// How many targets may be the first to be touched.
    pub fn choices(&self) -> usize {
        if self.itinerary.in_order { 1 } else { self.targets.len() }
    }

    /// The base, if the flight must come back to it.
    pub fn home(&self) -> Option<Square> {
        (!self.itinerary.one_way).then_some(self.base)
    }

    /// How often a flight covers the way between the base and any one target, at least.
    pub fn journeys(&self) -> u64 {
        if self.itinerary.one_way { 1 } else { 2 }
    }

    /// The robot before its first step.
    pub fn start(&self) -> Robot {
        Robot { position: self.base.corner(), velocity: Velocity::ZERO }
    }
}
