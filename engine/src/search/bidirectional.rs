//! Pohl's bidirectional search: A* from the starts and from the goals, until they prove a meeting.

use std::cell::Cell;
use std::hash::Hash;

use super::best_first::expand;
use super::store::{HashStore, Store};
use crate::{Cost, DEAD_END, Halt, Outcome, Path, Problem, Run, Search};

/// A problem that can also be searched backwards from its goals.
pub trait Reversible: Problem {
    /// All the states that [`Problem::is_goal`] accepts.
    fn goals(&self) -> impl IntoIterator<Item = Self::State>;

    /// Calls `visit` with each state that has `state` as a successor, and the cost of that move.
    fn predecessors(&self, state: &Self::State, visit: impl FnMut(Self::State, Cost));

    /// A lower bound on the cost from [`Problem::start`] to `state`, or [`DEAD_END`]. A search from
    /// other starts does without it.
    fn cost_from_start(&self, _state: &Self::State) -> Cost {
        0
    }
}

impl<P: Reversible<State: Hash + Eq>> Search<'_, P> {
    /// Finds a cheapest path by searching from both ends in turn, on one thread and in RAM.
    ///
    /// With a weak heuristic or none, each side need go only half as deep. With a strong one it may
    /// expand twice the states that [`Search::best_first`] does. Neither bound need be consistent.
    ///
    /// ```
    /// use engine::{Cost, Problem, Reversible, Run, Search};
    ///
    /// /// Sorts a stack by turning over its top.
    /// struct Pancakes([u8; 8]);
    ///
    /// impl Problem for Pancakes {
    ///     type State = [u8; 8];
    ///
    ///     fn start(&self) -> [u8; 8] {
    ///         self.0
    ///     }
    ///
    ///     fn successors(&self, stack: &[u8; 8], mut visit: impl FnMut([u8; 8], Cost)) {
    ///         for count in 2..=8 {
    ///             let mut next = *stack;
    ///             next[..count].reverse();
    ///             visit(next, 1);
    ///         }
    ///     }
    ///
    ///     fn is_goal(&self, stack: &[u8; 8]) -> bool {
    ///         stack.is_sorted()
    ///     }
    /// }
    ///
    /// impl Reversible for Pancakes {
    ///     fn goals(&self) -> impl IntoIterator<Item = [u8; 8]> {
    ///         [[1, 2, 3, 4, 5, 6, 7, 8]]
    ///     }
    ///
    ///     fn predecessors(&self, stack: &[u8; 8], visit: impl FnMut([u8; 8], Cost)) {
    ///         self.successors(stack, visit);
    ///     }
    /// }
    ///
    /// let search = Search::new(&Pancakes([2, 4, 6, 8, 1, 3, 5, 7]));
    /// let (both, one) = (Run::default(), Run::default());
    /// let path = search.bidirectional(&both).into_result()?.unwrap();
    /// assert_eq!(path.cost, search.best_first(&one).into_result()?.unwrap().cost);
    /// assert!(20 * both.progress().states < one.progress().states);
    /// # Ok::<(), engine::Halt>(())
    /// ```
    pub fn bidirectional(&self, run: &Run) -> Outcome<Path<P::State>> {
        let mut backward = HashStore::new(run).cheaper_than(self.cost_limit);
        backward.start_at(self.problem.goals());
        let has_own_start = self.starts().eq([self.problem.start()]);
        let side = |heading, store| {
            let view = View { problem: self.problem, heading, greatest_bound: Cell::new(0) };
            Side { view, store, next: None }
        };
        let mut search = Bidirectional {
            sides: [
                side(Heading::Forward, self.hash_store(run)),
                side(Heading::Backward { is_guided: has_own_start }, backward),
            ],
            cost: DEAD_END,
            ends: [None, None],
        };
        let result = search.meet(self.cost_limit, run);
        let lower_bound = search.lower_bound().min(search.cost);
        search.sides.iter_mut().for_each(|side| Store::<P>::report(&mut side.store, run));
        Outcome::from_result(result, lower_bound)
    }
}

struct Bidirectional<'a, P: Problem> {
    /// Forward, then backward.
    sides: [Side<'a, P>; 2],
    /// The cost of the best meeting so far, and the last state of each side's part of it.
    cost: Cost,
    ends: [Option<P::State>; 2],
}

impl<P: Reversible<State: Hash + Eq>> Bidirectional<'_, P> {
    fn meet(&mut self, limit: Cost, run: &Run) -> Result<Option<Path<P::State>>, Halt> {
        match self.expand_up_to(limit, run) {
            Ok(_) | Err(Halt::CostLimit) if self.cost < limit => Ok(Some(self.path())),
            Ok(Ending::Exhausted) if self.cost == DEAD_END => Ok(None),
            Ok(_) if limit == DEAD_END => Err(Halt::CostOverflow),
            Ok(_) => Err(Halt::CostLimit),
            Err(halt) => Err(halt),
        }
    }

    /// Expands states until no path is left to find that is below both `limit` and the best meeting.
    fn expand_up_to(&mut self, limit: Cost, run: &Run) -> Result<Ending, Halt> {
        loop {
            for side in self.sides.iter_mut().filter(|side| side.next.is_none()) {
                side.next = side.store.pop(&side.view, run)?;
                if side.next.is_none() {
                    return Ok(Ending::Exhausted);
                }
            }
            if self.lower_bound() >= self.cost.min(limit) {
                return Ok(Ending::Bounded);
            }
            let [forward, backward] = &self.sides;
            self.expand(usize::from(backward.store.states() < forward.store.states()))?;
        }
    }

    /// Of the two states of a move, whichever is expanded later finds the other in the far store.
    fn expand(&mut self, turn: usize) -> Result<(), Halt> {
        let [forward, backward] = &mut self.sides;
        let (near, far) = if turn == 0 { (forward, backward) } else { (backward, forward) };
        let Some((state, cost)) = near.next.take() else { return Ok(()) };
        let mut try_meeting = |near_end: Option<&P::State>, far_end: &P::State, cost: Cost| {
            let Some(node) = far.store.node_of(far_end) else { return };
            let cost = cost.saturating_add(far.store.nodes().cost(node));
            if cost < self.cost {
                self.cost = cost;
                (self.ends[turn], self.ends[1 - turn]) = (near_end.cloned(), Some(far_end.clone()));
            }
        };
        // A start that is a goal needs no move.
        if cost == 0
            && near.store.node_of(&state).is_some_and(|node| near.store.nodes().is_start(node))
        {
            try_meeting(None, &state, 0);
        }
        expand(&near.view, &state, cost, |next, cost| {
            try_meeting(Some(&state), &next, cost);
            near.store.push(&near.view, &state, next, cost);
        })
    }

    /// No path that has yet to be found costs less. It must pass a queued state of each side.
    fn lower_bound(&self) -> Cost {
        let [forward, backward] = &self.sides;
        let through_both = forward.depth().saturating_add(backward.depth());
        through_both.max(forward.estimate()).max(backward.estimate())
    }

    fn path(&self) -> Path<P::State> {
        let [first, last] = [0, 1].map(|side| {
            let end = self.ends[side].as_ref();
            let path = end.and_then(|end| self.sides[side].store.best_path_to(end));
            path.into_iter().flat_map(|path| path.states)
        });
        Path { states: first.chain(last.rev()).collect(), cost: self.cost }
    }
}

enum Ending {
    Bounded,
    Exhausted,
}

struct Side<'a, P: Problem> {
    view: View<'a, P>,
    store: HashStore<P::State>,
    /// Taken from the queue, but not yet expanded.
    next: Option<(P::State, Cost)>,
}

impl<P: Reversible<State: Hash + Eq>> Side<'_, P> {
    fn estimate(&self) -> Cost {
        Store::<P>::lower_bound(&self.store)
    }

    /// No state that is still to be expanded is cheaper to reach.
    fn depth(&self) -> Cost {
        self.estimate().saturating_sub(self.view.greatest_bound.get())
    }
}

/// The problem as one side sees it.
struct View<'a, P> {
    problem: &'a P,
    heading: Heading,
    /// The greatest remaining cost that it has given, dead ends aside.
    greatest_bound: Cell<Cost>,
}

enum Heading {
    Forward,
    Backward { is_guided: bool },
}

impl<P: Reversible> Problem for View<'_, P> {
    type State = P::State;

    /// Unused, as the stores are given their starts.
    fn start(&self) -> P::State {
        self.problem.start()
    }

    fn successors(&self, state: &P::State, visit: impl FnMut(P::State, Cost)) {
        match self.heading {
            Heading::Forward => self.problem.successors(state, visit),
            Heading::Backward { .. } => self.problem.predecessors(state, visit),
        }
    }

    /// Only a meeting ends the search.
    fn is_goal(&self, _: &P::State) -> bool {
        false
    }

    fn remaining_cost(&self, state: &P::State) -> Cost {
        let bound = match self.heading {
            Heading::Forward => self.problem.remaining_cost(state),
            Heading::Backward { is_guided: true } => self.problem.cost_from_start(state),
            Heading::Backward { is_guided: false } => 0,
        };
        if bound != DEAD_END {
            self.greatest_bound.update(|greatest| greatest.max(bound));
        }
        bound
    }
}
