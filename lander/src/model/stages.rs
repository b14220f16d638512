//! What a touch leads to.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Stops, Touched};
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

/// Stops, with a [`Stage`] for each point on the way through them.
#[derive(Clone, Debug)]
pub struct Stages {
    stops: Stops,
    /// Without a choice, a stage has the number of its [`Touched`].
    chosen: Option<Arc<Chosen>>,
    /// The stage that follows the last touch.
    last: Stage,
    /// Whether a landing must follow the last stop.
    lands: bool,
}

/// The sets of stops that have a stage.
#[derive(Debug)]
struct Chosen {
    by_stage: Vec<Touched>,
    stages: FxHashMap<Touched, Stage>,
}

impl Stages {
    /// The most stops in any order whose sets all have a stage. A stage must then fit in 15 bits,
    /// beside a velocity in a link.
    pub const MAX_UNORDERED: usize = 14;

    /// The most sets that [`Stages::among`] can number, beside the first, the last and a landing.
    pub const MAX_CHOSEN: usize = u16::MAX as usize - 2;

    /// The whole mission, or `None` if it has more than [`Stages::MAX_UNORDERED`] targets in any order.
    pub fn of(mission: &Mission) -> Option<Stages> {
        Stops::of(mission).filter(|stops| stops.unordered() <= Self::MAX_UNORDERED).map(Stages::all)
    }

    /// Stages for at least these `sets` of `stops`, or `None` if they are too many. A touch that
    /// would lead to a set without a stage does not count.
    pub fn among(stops: Stops, sets: impl Iterator<Item = Touched>) -> Option<Stages> {
        if stops.unordered() <= Self::MAX_UNORDERED {
            return Some(Stages::all(stops));
        }
        let mut by_stage: Vec<_> = sets.chain([Touched::NONE, stops.all()]).collect();
        by_stage.sort_unstable();
        by_stage.dedup();
        let last = (by_stage.len() <= Self::MAX_CHOSEN + 2).then(|| by_stage.len() as u16 - 1)?;
        let stages = by_stage.iter().copied().zip((0..=last).map(Stage)).collect();
        let chosen = Some(Arc::new(Chosen { by_stage, stages }));
        Some(Stages { stops, chosen, last: Stage(last), lands: false })
    }

    /// `stops` one after another.
    pub fn in_order(stops: Vec<Square>) -> Stages {
        Stages::partly_in_order(stops, 0)
    }

    /// The first `unordered` of `stops` in any order, and then the rest one after another.
    pub fn partly_in_order(stops: Vec<Square>, unordered: usize) -> Stages {
        Stages::all(Stops::new(stops, unordered.min(Self::MAX_UNORDERED)))
    }

    fn all(stops: Stops) -> Stages {
        Stages { last: Stage(stops.all().0 as u16), stops, chosen: None, lands: false }
    }

    /// The squares to touch.
    pub fn stops(&self) -> &[Square] {
        self.stops.squares()
    }

    /// The same, with the rule for their order.
    pub fn rule(&self) -> &Stops {
        &self.stops
    }

    /// The same, with a landing after the last stop if `lands`.
    pub fn then_landing(self, lands: bool) -> Stages {
        Stages { lands, ..self }
    }

    /// The stage at which there is nothing left to do.
    #[inline]
    pub fn done(&self) -> Stage {
        Stage(self.last.0 + u16::from(self.lands))
    }

    /// The stage at which only a landing is left, if there is one.
    #[inline]
    pub fn landing(&self) -> Option<Stage> {
        self.lands.then_some(self.last)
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

    /// The stops that a flight in order touches between two stages.
    pub fn stops_between(&self, first: Stage, last: Stage) -> &[Square] {
        let place = |stage: Stage| self.stops().len().min(stage.0.into());
        &self.stops()[place(first)..place(last)]
    }

    /// The stops whose touch ends `stage`, as indices, each with the stage that follows.
    #[inline]
    pub fn awaited(&self, stage: Stage) -> impl Iterator<Item = (usize, Stage)> {
        self.stops
            .awaited(self.touched_at(stage))
            .filter_map(|(stop, touched)| Some((stop, self.with(touched)?)))
    }

    /// The inverse of [`Stages::awaited`]: the touches that lead to `stage`, and from where.
    pub fn leading_to(&self, stage: Stage) -> impl Iterator<Item = (usize, Stage)> {
        self.stops
            .leading_to(self.touched_at(stage))
            .filter_map(|(stop, touched)| Some((stop, self.with(touched)?)))
    }

    /// What has been touched at `stage`. The last landing counts as one more stop.
    #[inline]
    fn touched_at(&self, Stage(stage): Stage) -> Touched {
        let Some(chosen) = &self.chosen else { return Touched(stage.into()) };
        let landed = Touched(self.stops.all().0 + 1);
        chosen.by_stage.get(usize::from(stage)).copied().unwrap_or(landed)
    }

    /// The stage of `touched`, if it has one.
    #[inline]
    pub fn with(&self, touched: Touched) -> Option<Stage> {
        let Some(chosen) = &self.chosen else { return Some(Stage(touched.0 as u16)) };
        chosen.stages.get(&touched).copied()
    }

    /// The stage of a robot that comes to `position`.
    #[inline]
    pub fn after_touches(&self, mut stage: Stage, position: Position) -> Stage {
        let is_touched = |&(stop, _): &(usize, Stage)| position.touches(self.stops()[stop]);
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
            || self.awaited(stage).any(|(stop, _)| is_near(self.stops()[stop]))
    }
}
