//! What a touch leads to.

use crate::world::{Mission, Position, Robot, Square, Step};

/// How far a flight has come: which of its stops it has touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stage(pub u16);

impl Stage {
    /// Nothing touched yet.
    pub const FIRST: Stage = Stage(0);
}

/// A robot, and how far it has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// Its position and velocity.
    pub robot: Robot,
    /// What it has touched.
    pub stage: Stage,
}

/// The squares to touch, and the rule for their order.
#[derive(Clone, Debug)]
pub struct Stages {
    stops: Vec<Square>,
    /// The first this many stops may come in any order, and a stage among them is a set of bits.
    /// The rest follow one by one.
    unordered: usize,
    /// Whether a landing must follow the last stop.
    lands: bool,
}

impl Stages {
    /// The most stops in any order. A stage must fit in 15 bits, beside a velocity in a link.
    pub const MAX_UNORDERED: usize = 14;

    /// The whole mission, or `None` if it has more than [`Stages::MAX_UNORDERED`] targets.
    pub fn any_order(mission: &Mission) -> Option<Stages> {
        let unordered = mission.targets().len();
        let stops = mission.targets().iter().copied().chain([mission.base()]);
        (unordered <= Self::MAX_UNORDERED).then(|| Stages {
            stops: stops.collect(),
            unordered,
            lands: false,
        })
    }

    /// `stops` one after another.
    pub fn in_order(stops: Vec<Square>) -> Stages {
        Stages { stops, unordered: 0, lands: false }
    }

    /// The first `unordered` of `stops` in any order, and then the rest one after another.
    pub fn partly_in_order(stops: Vec<Square>, unordered: usize) -> Stages {
        Stages {
            unordered: unordered.min(stops.len()).min(Self::MAX_UNORDERED),
            stops,
            lands: false,
        }
    }

    /// The squares to touch.
    pub fn stops(&self) -> &[Square] {
        &self.stops
    }

    /// The same, with a landing after the last stop if `lands`.
    pub fn then_landing(self, lands: bool) -> Stages {
        Stages { lands, ..self }
    }

    /// The stage at which there is nothing left to do.
    #[inline]
    pub fn done(&self) -> Stage {
        Stage(
            self.all_unordered()
                + (self.stops.len() - self.unordered) as u16
                + u16::from(self.lands),
        )
    }

    /// The stage at which only a landing is left, if there is one.
    #[inline]
    pub fn landing(&self) -> Option<Stage> {
        self.lands.then(|| Stage(self.done().0 - 1))
    }

    /// The stage after a step, before its touches. Where there is a landing stage, every wall hit
    /// that is allowed is a landing.
    #[inline]
    pub fn after_walls(&self, stage: Stage, step: Step) -> Stage {
        if step.hit_wall && self.landing() == Some(stage) { self.done() } else { stage }
    }

    /// The state that `step` leads to from `stage`.
    #[inline]
    pub fn after(&self, stage: Stage, step: Step) -> State {
        let stage = self.after_touches(self.after_walls(stage, step), step.robot.position);
        State { robot: step.robot, stage }
    }

    /// Whether all the stops but the last may come in any order.
    pub fn is_in_any_order(&self) -> bool {
        self.unordered > 0
    }

    /// For stops in any order, the stage that awaits just those that `stage` has touched.
    pub fn mirror(&self, Stage(stage): Stage) -> Stage {
        Stage(self.all_unordered() & !stage.min(self.all_unordered()))
    }

    /// The stops that a flight in order touches between two stages.
    pub fn stops_between(&self, first: Stage, last: Stage) -> &[Square] {
        let place = |stage: Stage| self.stops.len().min(stage.0.into());
        &self.stops[place(first)..place(last)]
    }

    /// The stops whose touch ends `stage`, as indices, each with the stage that follows.
    #[inline]
    pub fn awaited(&self, Stage(stage): Stage) -> impl Iterator<Item = (usize, Stage)> {
        let all = self.all_unordered();
        let missing = bits(if stage < all { all & !stage } else { 0 });
        let next = stage.checked_sub(all).map(|ordered| self.unordered + usize::from(ordered));
        let next = next.filter(|&stop| stop < self.stops.len());
        (missing.map(move |stop| (stop, Stage(stage | 1 << stop))))
            .chain(next.map(|stop| (stop, Stage(stage + 1))))
    }

    /// The inverse of [`Stages::awaited`]: the touches that lead to `stage`, and from where.
    pub fn leading_to(&self, Stage(stage): Stage) -> impl Iterator<Item = (usize, Stage)> {
        let all = self.all_unordered();
        let touched = bits(if stage <= all { stage } else { 0 });
        let last = stage.checked_sub(all + 1).map(|ordered| self.unordered + usize::from(ordered));
        let last = last.filter(|&stop| stop < self.stops.len());
        (touched.map(move |stop| (stop, Stage(stage & !(1 << stop)))))
            .chain(last.map(|stop| (stop, Stage(stage - 1))))
    }

    /// The stage of a robot that comes to `position`.
    #[inline]
    pub fn after_touches(&self, mut stage: Stage, position: Position) -> Stage {
        let is_touched = |&(stop, _): &(usize, Stage)| position.touches(self.stops[stop]);
        while let Some((_, next)) = self.awaited(stage).find(is_touched) {
            stage = next;
        }
        stage
    }

    /// Whether a robot in `square` could end `stage` with its next step.
    #[inline]
    pub fn may_end_near(&self, stage: Stage, square: Square) -> bool {
        let is_near =
            |stop: Square| (stop.x - square.x).abs() <= 2 && (stop.y - square.y).abs() <= 2;
        self.landing() == Some(stage)
            || self.awaited(stage).any(|(stop, _)| is_near(self.stops[stop]))
    }

    #[inline]
    fn all_unordered(&self) -> u16 {
        (1 << self.unordered) - 1
    }
}

/// The places of the set bits.
#[inline]
fn bits(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
