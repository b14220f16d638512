//! All the cheapest paths, as the graph of the moves that they take.

use std::hash::Hash;

use super::best_first::expand;
use super::store::{HashStore, Store};
use crate::memory::Reservation;
use crate::{Cost, DEAD_END, Halt, Outcome, Path, Problem, Run, Search};

impl<P: Problem<State: Hash + Eq>> Search<'_, P> {
    /// Finds all the cheapest paths and counts them, on one thread and in RAM.
    ///
    /// A path is a list of states that ends at its first goal, so two moves between the same states
    /// make one path. The time and memory depend on the number of states, and not of paths.
    ///
    /// ```
    /// use engine::{Count, Run, Search, from_fn};
    ///
    /// let streets = |&(x, y): &(u32, u32)| [((x + 1, y), 1), ((x, y + 1), 1)];
    /// let town = from_fn((0, 0), streets, |&corner| corner == (20, 20));
    /// let all = Search::new(&town).all_cheapest(&Run::default()).into_result()?.unwrap();
    /// assert_eq!((all.cost(), all.count()), (40, Count::Exactly(137_846_528_820)));
    /// assert!(all.paths().take(3).all(|path| path.states.len() == 41));
    /// # Ok::<(), engine::Halt>(())
    /// ```
    pub fn all_cheapest(&self, run: &Run) -> Outcome<CheapestPaths<P::State>> {
        let (mut store, mut cost) = (self.hash_store(run), DEAD_END);
        let result = expand_all_cheapest(self.problem, &mut store, &mut cost, run);
        Store::<P>::report(&mut store, run);
        let lower_bound = Store::<P>::lower_bound(&store).min(cost);
        let result = match result {
            Ok(()) | Err(Halt::CostLimit) if cost != DEAD_END => {
                CheapestPaths::new(self.problem, store, cost, run).map(Some)
            }
            unsolved => unsolved.map(|()| None),
        };
        Outcome::from_result(result, lower_bound)
    }
}

/// Goes on past the first goal, through every state whose estimate is that goal's cost, `least`.
fn expand_all_cheapest<P: Problem>(
    problem: &P,
    store: &mut impl Store<P>,
    least: &mut Cost,
    run: &Run,
) -> Result<(), Halt> {
    while let Some((state, cost)) = store.pop(problem, run)?
        && store.lower_bound() <= *least
    {
        if problem.is_goal(&state) {
            *least = cost.min(*least);
        } else {
            expand(problem, &state, cost, |next, cost| store.push(problem, &state, next, cost))?;
        }
    }
    Ok(())
}

/// How many cheapest paths there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// So many.
    Exactly(u128),
    /// A finite number that is [`u128::MAX`] or more.
    TooMany,
    /// A cheapest path can go round a cycle of free moves as often as it likes.
    Infinite,
}

/// The answer of [`Search::all_cheapest`]. It holds its share of the budget until it is dropped.
pub struct CheapestPaths<S> {
    store: HashStore<S>,
    cost: Cost,
    count: Count,
    /// For each node, the head of its list of `edges`. One more node, the end, follows the goals.
    first_edges: Vec<Option<Edge>>,
    edges: Vec<Edge>,
    memory: Reservation,
}

/// A cheapest way into a node.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    /// The node's next edge, or a place past the last.
    next: u32,
}

impl<S: Hash + Eq + Clone> CheapestPaths<S> {
    /// The cost of each path.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The number of paths.
    pub fn count(&self) -> Count {
        self.count
    }

    /// Each path that repeats no state, once. That is all of them, unless their count is infinite,
    /// and only then can the next one take long to find.
    pub fn paths(&self) -> impl Iterator<Item = Path<S>> {
        let nodes = self.store.nodes();
        let mut trail = vec![self.step_to(self.end())];
        std::iter::from_fn(move || {
            while let Some((_, edge)) = trail.last_mut() {
                let Some(from) = self.follow(edge) else {
                    trail.pop();
                    continue;
                };
                let onward = trail[1..].iter().rev().map(|&(node, _)| node);
                let mut free = onward.take_while(|&node| nodes.cost(node) == nodes.cost(from));
                if free.all(|node| node != from) {
                    trail.push(self.step_to(from));
                    if nodes.is_start(from) {
                        let states = trail[1..].iter().map(|&(node, _)| nodes.state(node).clone());
                        return Some(Path { states: states.rev().collect(), cost: self.cost });
                    }
                }
            }
            None
        })
    }

    fn new(
        problem: &impl Problem<State = S>,
        store: HashStore<S>,
        cost: Cost,
        run: &Run,
    ) -> Result<CheapestPaths<S>, Halt> {
        let len = store.states() + 1;
        let memory = run.budget().reserve(len * size_of::<Option<Edge>>())?;
        let (first_edges, edges, count) = (vec![None; len], Vec::new(), Count::Infinite);
        let mut all = CheapestPaths { store, cost, count, first_edges, edges, memory };
        let mut targets = Vec::new();
        for from in 0..all.end() {
            run.check()?;
            if all.store.nodes().is_closed(from) {
                all.targets_of(problem, from, &mut targets);
            }
            targets.drain(..).try_for_each(|to| all.add_edge(from, to))?;
        }
        all.count = all.count_paths(run)?;
        Ok(all)
    }

    /// Lists the nodes that `from` is a cheapest way into.
    fn targets_of(&self, problem: &impl Problem<State = S>, from: u32, targets: &mut Vec<u32>) {
        let nodes = self.store.nodes();
        let (state, cost) = (nodes.state(from), nodes.cost(from));
        if problem.is_goal(state) {
            targets.extend((cost == self.cost).then_some(self.end()));
        } else {
            problem.successors(state, |next, move_cost| {
                let is_tight = |&to: &u32| nodes.cost(to) == cost.saturating_add(move_cost);
                targets.extend(self.store.node_of(&next).filter(is_tight));
            });
        }
    }

    fn add_edge(&mut self, from: u32, to: u32) -> Result<(), Halt> {
        let mut next = u32::MAX;
        if let Some(first) = self.first_edges[to as usize] {
            if first.from == from {
                return Ok(());
            }
            next = u32::try_from(self.edges.len() + 1).map_err(|_| Halt::StateLimit)? - 1;
            if self.edges.len() == self.edges.capacity() {
                // The old list and the new one, of twice its size, may both be held for a moment.
                let lists = 3 * size_of_val(&self.edges[..]);
                self.memory.cover(size_of_val(&self.first_edges[..]) + lists)?;
            }
            self.edges.push(first);
        }
        self.first_edges[to as usize] = Some(Edge { from, next });
        Ok(())
    }

    /// Sums the paths into each node, depth first from the end.
    fn count_paths(&self, run: &Run) -> Result<Count, Halt> {
        let len = self.first_edges.len();
        let mut memory = run.budget().reserve(len * (size_of::<u128>() + size_of::<bool>()))?;
        let tables = memory.bytes();
        // A node on the trail has been met, but has no count yet.
        let (mut counts, mut is_met) = (vec![0_u128; len], vec![false; len]);
        let mut trail = vec![self.step_to(self.end())];
        while let Some((node, edge)) = trail.last_mut() {
            run.check()?;
            match self.follow(edge) {
                Some(from) if counts[from as usize] > 0 => {}
                Some(from) if is_met[from as usize] => return Ok(Count::Infinite),
                Some(from) => {
                    is_met[from as usize] = true;
                    memory.cover(tables + 3 * size_of_val(&trail[..]))?;
                    trail.push(self.step_to(from));
                }
                None => {
                    let (node, mut edge) = self.step_to(*node);
                    let is_start = node != self.end() && self.store.nodes().is_start(node);
                    counts[node as usize] = std::iter::from_fn(|| self.follow(&mut edge))
                        .fold(is_start.into(), |sum, from| {
                            counts[from as usize].saturating_add(sum)
                        });
                    trail.pop();
                }
            }
        }
        Ok(match counts[self.end() as usize] {
            u128::MAX => Count::TooMany,
            count => Count::Exactly(count),
        })
    }

    fn end(&self) -> u32 {
        self.store.states() as u32
    }

    /// A node, and the first of its edges that is still to be followed.
    fn step_to(&self, node: u32) -> (u32, Option<Edge>) {
        (node, self.first_edges[node as usize])
    }

    /// Where `edge` comes from. It is replaced by the next in its list.
    fn follow(&self, edge: &mut Option<Edge>) -> Option<u32> {
        let Edge { from, next } = (*edge)?;
        *edge = self.edges.get(next as usize).copied();
        Some(from)
    }
}
