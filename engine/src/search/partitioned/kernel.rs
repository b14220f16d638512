//! A visit to a partition: drop the duplicates in its inbox, log the rest, and expand them.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;
use parking_lot::Mutex;

use super::candidates::Candidates;
use super::exchange::Exchange;
use super::log::Log;
use super::node::{Node, NodeId, PARTITIONS, SLICES};
use super::outgoing::Outgoing;
use crate::layered::{Address, Kernel, Layers, Visit};
use crate::memory::{PAGE_BYTES, Reservation, Stream};
use crate::outcome::add_costs;
use crate::{Cost, DEAD_END, Halt, Path, Problem, Run};

/// The threads' working memory is this share of the budget, within these bounds for each.
const WORKING_SHARE: u64 = 4;
const WORKING_BYTES: Range<u64> = 32 << 10..32 << 20;
/// More would be sorted outside the processor's cache.
const MOST_OUTGOING_BYTES: usize = 256 << 10;

pub(super) struct Partitions<'a, P: Problem> {
    problem: &'a P,
    cost_limit: Cost,
    /// The least estimate that the limit has shut out, or [`DEAD_END`].
    pub least_beyond_limit: AtomicU64,
    run: &'a Run,
    logs: Vec<Mutex<Log<P::State>>>,
    exchange: Exchange,
    /// The pass that first met a goal, and the least of the goals in it.
    goal: Mutex<Option<(u8, NodeId)>>,
    bytes_for_thread: usize,
    _working_memory: Reservation,
}

impl<'a, P: Problem<State: Pod>> Partitions<'a, P> {
    pub fn new(problem: &'a P, cost_limit: Cost, run: &'a Run) -> Result<Self, Halt> {
        if Node::<P::State>::BYTES > PAGE_BYTES {
            return Err(Halt::Contract("a state does not fit in a page"));
        }
        let share = run.budget().limit() / WORKING_SHARE / run.threads() as u64;
        let for_few_nodes = 64 * size_of::<Node<P::State>>();
        let bytes_for_thread =
            (share.clamp(WORKING_BYTES.start, WORKING_BYTES.end) as usize).max(for_few_nodes);
        Ok(Partitions {
            problem,
            cost_limit,
            least_beyond_limit: DEAD_END.into(),
            run,
            logs: (0..PARTITIONS).map(|_| Mutex::new(Log::new())).collect(),
            exchange: Exchange::new(run.budget()),
            goal: Mutex::new(None),
            bytes_for_thread,
            _working_memory: run.budget().reserve(bytes_for_thread * run.threads())?,
        })
    }

    pub fn seed(self, layers: &mut Layers) -> Result<Self, Halt> {
        let start = Node { state: self.problem.start(), cost: 0, parent: NodeId::NONE };
        if self.estimate(&start.state, 0)?.is_some() {
            let mut bytes = vec![0; Node::<P::State>::BYTES];
            start.write(&mut bytes);
            layers.seed(Address { pass: 0, rank: start.partition() as u64 }, 0, &[&bytes])?;
        }
        Ok(self)
    }

    /// The way to the goal, if one was met.
    pub fn path(&self) -> Result<Option<Path<P::State>>, Halt> {
        let Some((_, goal)) = *self.goal.lock() else { return Ok(None) };
        let read = |id: NodeId| self.logs[id.partition()].lock().get(id.position());
        let mut node = read(goal)?;
        let mut path = Path { states: vec![node.state], cost: node.cost.into() };
        while node.parent != NodeId::NONE {
            node = read(node.parent)?;
            path.states.push(node.state);
        }
        path.states.reverse();
        Ok(Some(path))
    }

    /// The least cost of a path through `state`, unless no such path is wanted.
    #[inline]
    fn estimate(&self, state: &P::State, cost: Cost) -> Result<Option<u32>, Halt> {
        let remaining = self.problem.remaining_cost(state);
        if remaining == DEAD_END {
            return Ok(None);
        }
        if add_costs(cost, remaining)? >= self.cost_limit {
            if cost + remaining < self.least_beyond_limit.load(Relaxed) {
                self.least_beyond_limit.fetch_min(cost + remaining, Relaxed);
            }
            return Ok(None);
        }
        let estimate = u32::try_from(cost + remaining);
        estimate.map(Some).map_err(|_| Halt::Contract("a path's cost does not fit in 32 bits"))
    }

    /// Fills `candidates` with the nodes in `slices`, and says whether it all fitted.
    fn gather(
        visit: &Visit,
        collected: &Stream,
        slices: &Range<u32>,
        candidates: &mut Candidates<P::State>,
    ) -> Result<bool, Halt> {
        candidates.clear();
        let mut fits = |bytes: &[u8]| {
            let wanted = |node: &Node<P::State>| slices.contains(&node.slice());
            Node::read_all(bytes).filter(wanted).all(|node| candidates.offer(node))
        };
        for (_, batch) in visit.inbox() {
            if !fits(&batch.pin()?) {
                return Ok(false);
            }
        }
        for block in 0..collected.blocks() {
            if !collected.read(block, &mut fits)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn expand(
        &self,
        node: &Node<P::State>,
        id: NodeId,
        outgoing: &mut Outgoing<P::State>,
        visit: &mut Visit,
    ) -> Result<(), Halt> {
        if self.problem.is_goal(&node.state) {
            let (found, mut goal) = ((visit.address().pass, id), self.goal.lock());
            *goal = Some(goal.map_or(found, |other| other.min(found)));
            visit.found_goal();
            return Ok(());
        }
        let mut send = |state, move_cost| {
            let cost = add_costs(node.cost.into(), move_cost)?;
            let Some(estimate) = self.estimate(&state, cost)? else { return Ok(()) };
            let successor = Node { state, cost: cost as u32, parent: id };
            outgoing.add(successor, estimate, &self.exchange, visit)
        };
        let mut result = Ok(());
        self.problem.successors(&node.state, |state, move_cost| {
            if result.is_ok() {
                result = send(state, move_cost);
            }
        });
        result
    }
}

impl<P: Problem<State: Pod + Send> + Sync> Kernel for Partitions<'_, P> {
    type Scratch = (Candidates<P::State>, Outgoing<P::State>);

    /// The batch being written. The rest depends on the budget, and is reserved at the start.
    const SCRATCH_BYTES: usize = PAGE_BYTES;

    const VISIT_PAGES: usize = 0;

    fn scratch(&self) -> Self::Scratch {
        let for_outgoing = (self.bytes_for_thread / 8).min(MOST_OUTGOING_BYTES);
        (Candidates::within(self.bytes_for_thread - for_outgoing), Outgoing::within(for_outgoing))
    }

    fn visit(&self, scratch: &mut Self::Scratch, visit: &mut Visit) -> Result<(), Halt> {
        let (candidates, outgoing) = scratch;
        // The pass that meets a goal is finished, so that the threads do not decide which it is.
        if self.goal.lock().is_some_and(|(pass, _)| pass != visit.address().pass) {
            return Ok(());
        }
        let partition = visit.address().rank as usize;
        let mut log = self.logs[partition].lock();
        let logged_before = log.len();
        let collected = self.exchange.collect(visit);
        let bytes =
            collected.size() as usize + visit.inbox().map(|(_, batch)| batch.size()).sum::<usize>();
        let loads = (bytes / Node::<P::State>::BYTES).div_ceil(candidates.capacity).max(1);
        let (mut first, mut width) = (0, (SLICES as usize).div_ceil(loads) as u32);
        while first < SLICES {
            self.run.check()?;
            let slices = first..first + width;
            if !Self::gather(visit, &collected, &slices, candidates)? {
                width = Some(width / 2).filter(|&half| half > 0).ok_or(Halt::Memory)?;
                continue;
            }
            log.scan(logged_before, self.run, |expanded| candidates.strike(expanded))?;
            let (survivors, first_position) = (candidates.survivors(), log.len());
            log.append(survivors, self.run.budget())?;
            visit.count_states(survivors.len() as u64);
            for (node, position) in survivors.iter().zip(first_position..) {
                self.run.check()?;
                self.expand(node, NodeId::new(partition, position)?, outgoing, visit)?;
            }
            first = slices.end;
        }
        outgoing.send(&self.exchange, visit)
    }
}
