//! The inner loop: a recursion that copies no state and checks nothing, and so is kept short.

use super::in_place::{InPlace, Step};
use crate::{Cost, DEAD_END};

/// How much of a thread's stack a dive may fill with states.
const STACK_BYTES: usize = 128 << 10;

/// A state that waits to be expanded.
pub(super) struct Node<S> {
    pub state: S,
    pub cost: Cost,
    pub step: Step,
    /// The number of states before it on its path.
    pub depth: usize,
}

impl<S> Node<S> {
    /// No path through it costs less. The sum fits, since it was below a ceiling.
    pub fn bound(&self) -> Cost {
        self.cost + self.step.remaining_cost
    }
}

/// Searches below a node until its fuel runs out, or it meets a goal or a move that is free and so
/// might close a cycle. Then it unwinds, and leaves the rest in `trail` and `deferred`.
pub(super) struct Dive<'a, P: InPlace> {
    problem: &'a P,
    /// The states that it may still expand.
    fuel: u32,
    /// The same, plus those that it has expanded.
    issued: u32,
    /// Only paths that may cost less are followed.
    pub ceiling: Cost,
    /// The least by which a path was above the ceiling, or [`DEAD_END`] if none reached it.
    pub least_excess: Cost,
    /// The states and costs that it was in the middle of, the deepest first.
    pub trail: Vec<(P::State, Cost)>,
    /// What it did not get to, in order. Each has the length that the trail had then as its depth.
    pub deferred: Vec<Node<P::State>>,
}

impl<'a, P: InPlace> Dive<'a, P> {
    pub fn new(problem: &'a P, ceiling: Cost) -> Self {
        let (trail, deferred) = (Vec::new(), Vec::new());
        Dive { problem, fuel: 0, ceiling, least_excess: DEAD_END, issued: 0, trail, deferred }
    }

    /// Defers `start`, if it is below the ceiling.
    pub fn seed(&mut self, mut start: P::State) {
        let remaining_cost = self.problem.remaining_cost(&start);
        self.follow(&mut start, Step { cost: 0, remaining_cost, back: None }, self.ceiling);
    }

    /// Expands `node` and up to `stride` states in all, and returns their number.
    pub fn below(&mut self, mut node: Node<P::State>, stride: u32) -> u32 {
        let deepest = STACK_BYTES / (size_of::<P::State>() + 128);
        self.fuel = stride.min(deepest as u32).max(1);
        self.issued = self.fuel;
        self.expand(&mut node.state, node.step, self.ceiling - node.cost);
        self.issued - self.fuel
    }

    /// `room` is the ceiling less the cost of `state`. Left to itself, the compiler would make
    /// `follow` the call, and pay for one at every move that is cut off.
    #[inline(never)]
    fn expand(&mut self, state: &mut P::State, last: Step, room: Cost) {
        self.fuel -= 1;
        self.problem.each_move(
            state,
            last,
            #[inline(always)]
            |next, step| self.follow(next, step, room),
        );
    }

    #[inline(always)]
    fn follow(&mut self, next: &mut P::State, step: Step, room: Cost) {
        if let Some(excess) = step.cost.saturating_add(step.remaining_cost).checked_sub(room) {
            if excess < self.least_excess && step.remaining_cost != DEAD_END {
                std::hint::cold_path();
                self.least_excess = excess;
            }
            return;
        }
        let room = room - step.cost;
        let is_goal = || step.remaining_cost == 0 && self.problem.is_goal(next);
        if self.fuel == 0 || step.cost == 0 || is_goal() {
            std::hint::cold_path();
            self.issued -= std::mem::take(&mut self.fuel);
            let (cost, depth) = (self.ceiling - room, self.trail.len());
            self.deferred.push(Node { state: next.clone(), cost, step, depth });
        } else {
            self.expand(next, step, room);
            if self.fuel == 0 {
                std::hint::cold_path();
                self.trail.push((next.clone(), self.ceiling - room));
            }
        }
    }
}
