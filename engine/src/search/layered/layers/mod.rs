//! The loop over the layers.

mod saving;

use rayon::prelude::*;

use super::barrier::Barrier;
use super::frontier::{BUCKET_BYTES, Batch, Frontier, Turn, share_out, sweep_order};
use super::log::Log;
use super::outbox::Outbox;
use super::tables::Tables;
use super::worker::{Shared, Worker};
use super::{Address, Filter, Kernel, Region, Verdict};
use crate::memory::{BlockWriter, Budget, PAGE_BYTES, Reservation};
use crate::snapshot::ensure;
use crate::{Cost, Halt, Outcome, Run};

/// Less work than this is done before another thread would have woken.
const LEAST_SHARE_BYTES: usize = 48 << 10;

/// The layer in which a search found its first goals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    /// Its cost.
    pub cost: Cost,
    /// The regions that have a goal, in order.
    pub regions: Vec<Region>,
}

/// A layered search: its tables and its frontier.
pub struct Layers {
    tables: Tables,
    frontier: Frontier,
    frontier_bytes: u64,
    seed_writer: BlockWriter,
    logs: Vec<Log>,
    /// The layer being worked on, and the regions that it has entered and found goals in so far.
    cost: Cost,
    entered: Vec<Region>,
    goals: Vec<Region>,
    /// The first layer in which a filter dropped a batch.
    first_drop: Option<Cost>,
    /// Why the search cannot go on, if it has lost states.
    failure: Option<Halt>,
    memory: Reservation,
}

impl Layers {
    /// A search with an empty frontier, that draws on `run`'s budget.
    pub fn new(run: &Run) -> Layers {
        Layers::empty(run.budget())
    }

    fn empty(budget: &Budget) -> Layers {
        Layers {
            tables: Tables::new(budget),
            frontier: Frontier::default(),
            frontier_bytes: 0,
            seed_writer: BlockWriter::default(),
            logs: Vec::new(),
            cost: 0,
            entered: Vec::new(),
            goals: Vec::new(),
            first_drop: None,
            failure: None,
            memory: Reservation::empty(budget),
        }
    }

    /// Queues start states, at cost 0.
    pub fn seed(&mut self, to: Address, kind: u8, parts: &[&[u8]]) -> Result<(), Halt> {
        self.memory.resize(self.memory.bytes() + BUCKET_BYTES)?;
        let block = self.seed_writer.write(parts, self.memory.budget())?;
        self.frontier_bytes += block.size() as u64;
        self.frontier
            .add(Turn { cost: 0, pass: to.pass }, vec![Batch { key: to.rank, kind, block }]);
        Ok(())
    }

    /// Runs until a layer with a goal is complete, or the frontier is empty.
    ///
    /// A goal is the cheapest among the states that `filter` kept. If it has dropped any, a search
    /// that finds none stops with [`Halt::Filtered`], and no bound is above the filter's own.
    ///
    /// After a stop, a second call goes on from there, unless a visit has failed half-way.
    pub fn search<K: Kernel>(
        &mut self,
        kernel: &K,
        filter: &mut (impl Filter + Send),
        run: &Run,
    ) -> Outcome<Goal> {
        let (failure, mut workers) = (self.failure.clone(), Vec::new());
        let search = || run.install(|| self.run_layers(kernel, filter, &mut workers, run));
        let mut result = failure.map_or_else(search, Err);
        for Worker { outbox: Outbox { mut log, .. }, .. } in workers {
            if let Err(halt) = log.finish_segment() {
                (self.failure, result) = (Some(halt.lasting()), Err(halt));
            }
            self.logs.extend((!log.is_empty()).then_some(log));
        }
        let dropped = self.first_drop.map_or(Cost::MAX, |cost| filter.bound_on_dropped(cost));
        let is_exhausted = matches!(result, Err(Halt::Filtered));
        Outcome::from_result(result, if is_exhausted { dropped } else { dropped.min(self.cost) })
    }

    /// Copies the start of a region's table to `head`, and says whether the region was reached.
    /// Of a retired region, [`Kernel::KEPT_BYTES`] can be read.
    pub fn read_head(&self, region: Region, head: &mut [u8]) -> Result<bool, Halt> {
        self.tables.read_head(region, head)
    }

    /// Fails unless the tests accept every region and every batch that waits. A kernel that trusts
    /// its inbox asks this of a search that has been restored.
    pub fn validate<K: Kernel>(
        &self,
        kernel: &K,
        is_region: impl Fn(Region) -> bool,
        is_batch: impl Fn(u8, &[u8]) -> bool,
    ) -> Result<(), Halt> {
        let mut buffer = vec![0; PAGE_BYTES];
        for (Turn { cost, pass }, bucket) in self.frontier.buckets() {
            for Batch { key, kind, block } in bucket {
                let rank = sweep_order(*key, cost, !kernel.needs_rising_ranks());
                ensure(is_region(kernel.region(Address { pass, rank })))?;
                ensure(is_batch(*kind, block.copy(&mut buffer)?))?;
            }
        }
        ensure(self.tables.regions().chain(self.goals.iter().copied()).all(is_region))
    }

    /// Whether any entry logged for `region` in the layer of `cost` passes `test`.
    pub fn any_logged(
        &self,
        region: Region,
        cost: Cost,
        mut test: impl FnMut(&[u8]) -> bool,
    ) -> Result<bool, Halt> {
        let mut answers = self.logs.iter().map(|log| log.any_on(region, cost, &mut test));
        answers.find(|answer| *answer != Ok(false)).unwrap_or(Ok(false))
    }

    fn run_layers<K: Kernel>(
        &mut self,
        kernel: &K,
        filter: &mut impl Filter,
        workers: &mut Vec<Worker<K>>,
        run: &Run,
    ) -> Result<Option<Goal>, Halt> {
        self.tables.absorb_new(&mut self.entered)?;
        loop {
            while let Some(turn) = self.frontier.next_turn().filter(|turn| turn.cost == self.cost) {
                run.check()?;
                self.run_turn(turn, kernel, filter, workers, run)?;
            }
            if !self.goals.is_empty() {
                self.goals.sort_unstable();
                self.goals.dedup();
                self.frontier = Frontier::default();
                return Ok(Some(Goal { cost: self.cost, regions: self.goals.clone() }));
            }
            let Some(Turn { cost, .. }) = self.frontier.next_turn() else {
                return self.first_drop.map_or(Ok(None), |_| Err(Halt::Filtered));
            };
            filter.layer_done(&self.entered)?;
            self.entered.clear();
            self.cost = cost;
            let is_retired = |region| {
                run.check()?;
                Ok(filter.verdict(region, cost)? == Verdict::Retire)
            };
            self.tables.retire(K::KEPT_BYTES, is_retired)?;
        }
    }

    fn run_turn<K: Kernel>(
        &mut self,
        turn: Turn,
        kernel: &K,
        filter: &impl Filter,
        workers: &mut Vec<Worker<K>>,
        run: &Run,
    ) -> Result<(), Halt> {
        self.memory.cover(self.frontier.heap_bytes(turn))?;
        // Scratch and open pages cannot spill, so a tight budget leaves some threads idle.
        let room = run.budget().limit() / 4 / (K::SCRATCH_BYTES + 4 * PAGE_BYTES) as u64;
        let most_workers = room.clamp(1, run.threads() as u64) as usize;
        let work = |batch: &Batch| K::work(batch.kind, batch.block.size());
        let mut shares = share_out(self.frontier.take(turn), most_workers, LEAST_SHARE_BYTES, work);
        while workers.len() < shares.len() {
            match Worker::new(kernel, run) {
                Ok(worker) => workers.push(worker),
                Err(halt) => {
                    let buckets = shares.drain(..).flat_map(|share| share.buckets);
                    buckets.for_each(|bucket| self.frontier.add(turn, bucket));
                    return Err(halt);
                }
            }
        }
        let shared =
            Shared { kernel, filter, tables: &self.tables, run, turn, workers: shares.len() };
        let barrier = Barrier::of(shares.len());
        let results: Vec<_> = (shares.into_par_iter().zip(&mut *workers))
            .map(|(share, worker)| barrier.after(|| worker.sweep(&shared, share)))
            .collect();

        let mut states = 0;
        for (Worker { outbox, .. }, result) in workers.iter_mut().zip(&results) {
            let tally = std::mem::take(&mut outbox.tally);
            if let (true, Err(halt)) = (tally.has_lost_states, result) {
                self.failure = Some(halt.lasting());
            }
            self.first_drop = self.first_drop.or(tally.has_dropped.then_some(turn.cost));
            outbox.buckets.drain(..).for_each(|(turn, bucket)| self.frontier.add(turn, bucket));
            self.goals.extend(tally.goals);
            states += tally.states;
            self.frontier_bytes = self.frontier_bytes.wrapping_add_signed(tally.net_bytes);
        }
        run.report(states, self.frontier_bytes, turn.cost);
        // A failure must not hide behind a stop by the clock.
        let absorbed = self.tables.absorb_new(&mut self.entered);
        let halts = results.into_iter().chain([absorbed]).filter_map(Result::err);
        halts.min_by_key(Halt::is_resumable).map_or(Ok(()), Err)
    }
}
