//! A cave with a base and targets.

use super::{Cave, Robot, Rules, Square, Velocity};

/// What the robot must do: leave the base, touch every target and touch the base again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mission {
    cave: Cave,
    base: Square,
    targets: Vec<Square>,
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
    pub fn new(
        cave: Cave,
        base: Square,
        mut targets: Vec<Square>,
    ) -> Result<Mission, MissionError> {
        targets.sort_unstable_by_key(reading_order);
        targets.dedup();
        if targets.is_empty() {
            return Err(MissionError::NoTarget);
        }
        if targets.len() > Self::MAX_TARGETS {
            return Err(MissionError::TooManyTargets);
        }
        Mission::check_places(&cave, [base].iter().chain(&targets))?;
        if targets.contains(&base) {
            return Err(MissionError::TargetOnBase(base));
        }
        Ok(Mission { cave, base, targets, rules: Rules::Contest })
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

    /// The cave.
    pub fn cave(&self) -> &Cave {
        &self.cave
    }

    /// Where the flight starts and ends.
    pub fn base(&self) -> Square {
        self.base
    }

    /// The targets, in reading order. There is at least one, and all differ from the base.
    pub fn targets(&self) -> &[Square] {
        &self.targets
    }

    /// The place in [`Mission::targets`] of the target on `square`, if there is one.
    #[inline]
    pub fn target_at(&self, square: Square) -> Option<usize> {
        self.targets.binary_search_by_key(&reading_order(&square), reading_order).ok()
    }

    /// The robot before its first step.
    pub fn start(&self) -> Robot {
        Robot { position: self.base.corner(), velocity: Velocity::ZERO }
    }
}

fn reading_order(square: &Square) -> (i32, i32) {
    (square.y, square.x)
}
