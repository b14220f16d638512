//! The outer loop: a depth-first search on the heap, which drops cycles and transpositions.

use std::hash::Hash;

use indexmap::IndexSet;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use super::dive::{Dive, Node};
use super::in_place::InPlace;
use super::iteration::Iteration;
use crate::memory::{Reservation, Watch};
use crate::{Cost, Halt, Path};

/// The states that a thread expands before it compares notes with the others.
const STATES_BETWEEN_TALLIES: u64 = 4096;

pub(super) struct Walker<'a, P: InPlace> {
    iteration: &'a Iteration<'a, P>,
    dive: Dive<'a, P>,
    turn: u64,
    path: IndexSet<P::State, FxBuildHasher>,
    /// The next is the last.
    pending: Vec<Node<P::State>>,
    untallied: u64,
    /// The most states that it has held.
    peak: usize,
    memory: Reservation,
    watch: Watch,
}

impl<'a, P: InPlace<State: Hash + Eq>> Walker<'a, P> {
    pub fn new(iteration: &'a Iteration<'a, P>, starts: impl Iterator<Item = P::State>) -> Self {
        let mut walker = Walker {
            iteration,
            dive: Dive::new(iteration.problem, iteration.ceiling),
            turn: iteration.first_turn,
            path: IndexSet::default(),
            pending: Vec::new(),
            untallied: 0,
            peak: 0,
            memory: Reservation::empty(iteration.run.budget()),
            watch: Watch::default(),
        };
        starts.for_each(|start| walker.dive.seed(start));
        walker.resume_from_dive();
        walker
    }

    /// Searches subtrees until there are no more. `top` walks the nodes whose bounds are below
    /// `split`, and the subtrees begin where it ends.
    pub fn search(&mut self, top: &Mutex<Self>, split: Cost) -> Result<(), Halt> {
        // A dive may go round a cycle, which must not pass for a cost that overflows.
        let stride = if self.iteration.ceiling == Cost::MAX { 1 } else { P::STRIDE };
        while self.take_subtree(&mut top.lock(), split)? {
            while let Some(node) = self.pop()? {
                self.visit(node, stride);
            }
            self.tally()?;
        }
        Ok(())
    }

    fn take_subtree(&mut self, top: &mut Self, split: Cost) -> Result<bool, Halt> {
        while let Some(node) = top.pop()? {
            if node.bound() < split {
                top.visit(node, 1);
                continue;
            }
            self.cover(top.path.len() + 1)?;
            self.path.clone_from(&top.path);
            self.pending.push(node);
            self.turn = top.turn;
            top.turn += 1;
            top.tally()?;
            return self.tally().map(|()| true);
        }
        top.tally().map(|()| false)
    }

    /// The next node that can still lead to a better path. The path is cut back to its parent.
    fn pop(&mut self) -> Result<Option<Node<P::State>>, Halt> {
        self.iteration.run.check()?;
        self.cover(self.path.len() + self.pending.len())?;
        if self.untallied >= STATES_BETWEEN_TALLIES {
            self.tally()?;
        }
        while let Some(node) = self.pending.pop() {
            // A node is deeper than the path if one of its ancestors was refused.
            if node.depth <= self.path.len()
                && node.bound().max(self.iteration.lower_bound) < self.dive.ceiling
            {
                self.path.truncate(node.depth);
                return Ok(Some(node));
            }
        }
        Ok(None)
    }

    fn visit(&mut self, node: Node<P::State>, stride: u32) {
        if !self.enter(node.state.clone(), node.cost) {
            return;
        }
        if self.iteration.problem.is_goal(&node.state) {
            return self.offer(node.cost);
        }
        self.untallied += u64::from(self.dive.below(node, stride));
        self.resume_from_dive();
    }

    fn resume_from_dive(&mut self) {
        let deepest = self.path.len() + self.dive.trail.len();
        let deferred = self.dive.deferred.drain(..).rev();
        self.pending.extend(deferred.map(|node| Node { depth: deepest - node.depth, ..node }));
        while let Some((state, cost)) = self.dive.trail.pop() {
            if !self.enter(state, cost) {
                self.dive.trail.clear();
            }
        }
    }

    /// Adds `state` to the path, unless that closes a cycle or the table knows a better way.
    fn enter(&mut self, state: P::State, cost: Cost) -> bool {
        let Iteration { table, first_turn, .. } = *self.iteration;
        table.admits(&state, cost, first_turn, self.turn) && self.path.insert(state)
    }

    fn offer(&mut self, cost: Cost) {
        let mut tally = self.iteration.tally.lock();
        if cost < tally.cost_to_beat(self.turn) {
            let states = self.path.iter().cloned().collect();
            tally.incumbent = Some((Path { states, cost }, self.turn));
        }
        self.dive.ceiling = cost;
    }

    /// Tells the other threads what it has done, and learns what they have.
    fn tally(&mut self) -> Result<(), Halt> {
        let Iteration { run, lower_bound, allowance, .. } = *self.iteration;
        let mut tally = self.iteration.tally.lock();
        run.report(self.untallied, self.memory.bytes() as u64, lower_bound);
        tally.expanded += std::mem::take(&mut self.untallied);
        tally.least_excess = tally.least_excess.min(self.dive.least_excess);
        tally.last_turn = tally.last_turn.max(self.turn);
        self.dive.ceiling = self.dive.ceiling.min(tally.cost_to_beat(self.turn));
        let is_spent = tally.expanded > allowance;
        tally.halt.clone().or(is_spent.then_some(Halt::StateLimit)).map_or(Ok(()), Err)
    }

    /// Makes room for `states` in all. The search cannot do without them, but can without the table.
    fn cover(&mut self, states: usize) -> Result<(), Halt> {
        while self.peak < states {
            self.grow().or_else(|_| self.iteration.table.make_way(|| self.grow()))?;
        }
        Ok(())
    }

    fn grow(&mut self) -> Result<(), Halt> {
        if std::mem::needs_drop::<P::State>() {
            self.watch.admit(self.memory.budget())?;
        }
        // The path and the pending nodes may each have been that many, in room that doubles.
        self.memory.cover(4 * (self.peak + 1) * size_of::<Node<P::State>>())?;
        self.peak += 1;
        Ok(())
    }
}
