//! The loop over the layers.

mod saving;

use std::collections::BTreeMap;

use super::deal::Deal;
use super::frontier::{BUCKET_BYTES, Batch, Bucket, Frontier, Turn, share_out, sweep_order};
use super::log::Log;
use super::outbox::Outbox;
use super::tables::Tables;
use super::worker::{Shared, Worker, sweep_all};
use super::{Address, Filter, Kernel, Region, Verdict};
use crate::memory::{BlockWriter, Budget, PAGE_BYTES, Reservation};
use crate::snapshot::ensure;
use crate::team::Letter;
use crate::{Cost, Halt, Outcome, Run};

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
    deal: Option<Deal>,
    memory: Reservation,
}

impl Layers {
    /// A search with an empty frontier, that draws on `run`'s budget.
    pub fn new(run: &Run) -> Layers {
        Layers::empty(run.budget())
    }

    /// One rank's part of a search. All ranks seed it alike, and search it together with a filter
    /// that goes by the region and the cost alone. `owner` names a region's rank, given their number.
    pub fn dealt(run: &Run, owner: fn(Region, usize) -> usize) -> Result<Layers, Halt> {
        let deal = run.team().map(|team| Deal::new(team, owner, run.budget())).transpose()?;
        Ok(Layers { deal, ..Layers::new(run) })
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
            deal: None,
            memory: Reservation::empty(budget),
        }
    }

    /// Queues start states, at cost 0.
    pub fn seed(&mut self, to: Address, kind: u8, parts: &[&[u8]]) -> Result<(), Halt> {
        if self.deal.as_ref().is_some_and(|deal| deal.team.rank() > 0) {
            return Ok(());
        }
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
        if let Some((deal, failure)) = self.deal.as_ref().zip(failure.clone()) {
            deal.team.fail(failure);
        }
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
        let mut result = self.tables.absorb_new(&mut self.entered);
        loop {
            // A rank does all that it can of a layer before it waits for the others.
            while let (Ok(()), Some(turn)) = (&result, self.frontier.next_turn())
                && turn.cost == self.cost
            {
                result =
                    run.check().and_then(|()| self.run_turn(turn, kernel, filter, workers, run));
            }
            let letters = workers.iter_mut().flat_map(|worker| worker.outbox.letters.drain(..));
            result = match self.confer(letters.collect(), result)? {
                Some(cost) if cost == self.cost => Ok(()),
                _ if !self.goals.is_empty() => break,
                Some(cost) => self.begin_layer(cost, K::KEPT_BYTES, filter, run),
                None => return self.first_drop.map_or(Ok(None), |_| Err(Halt::Filtered)),
            };
        }
        self.goals.sort_unstable();
        self.goals.dedup();
        self.frontier = Frontier::default();
        Ok(Some(Goal { cost: self.cost, regions: self.goals.clone() }))
    }

    /// The least cost that waits on any rank, unless any has stopped. First it delivers the batches in `letters`.
    pub(super) fn confer(
        &mut self,
        letters: Vec<(usize, Turn, Batch)>,
        result: Result<(), Halt>,
    ) -> Result<Option<Cost>, Halt> {
        let Some(team) = self.deal.as_ref().map(|deal| deal.team.clone()) else {
            return result.map(|()| self.frontier.next_turn().map(|turn| turn.cost));
        };
        let letter = |(to, turn, Batch { key, kind, block }): (usize, Turn, Batch)| {
            self.frontier_bytes -= block.size() as u64;
            Letter {
                to,
                label: [turn.cost, key, u64::from(turn.pass) << 8 | u64::from(kind)],
                block,
            }
        };
        let letters = letters.into_iter().map(letter).collect();
        let mut buckets = BTreeMap::<Turn, Bucket>::new();
        let delivered = team.deliver(letters, |[cost, key, rest], bytes| {
            let block = self.seed_writer.write(&[bytes], self.memory.budget())?;
            self.frontier_bytes += block.size() as u64;
            buckets.entry(Turn { cost, pass: (rest >> 8) as u8 }).or_default().push(Batch {
                key,
                kind: rest as u8,
                block,
            });
            Ok(())
        });
        delivered.inspect_err(|halt| self.failure = Some(halt.lasting()))?;
        for (turn, mut bucket) in buckets {
            bucket.sort_by_key(|batch| batch.key);
            self.frontier.add(turn, bucket);
        }

        let goals: Vec<u64> = self.goals.iter().map(|region| region.0).collect();
        let next = self.frontier.next_turn().map(|turn| turn.cost);
        let news = team.agree(result, (next, goals, self.first_drop))?;
        self.goals =
            news.iter().flat_map(|(_, goals, _)| goals).map(|&region| Region(region)).collect();
        self.goals.sort_unstable();
        self.goals.dedup();
        self.first_drop = news.iter().filter_map(|&(.., first_drop)| first_drop).min();
        Ok(news.iter().filter_map(|&(next, ..)| next).min())
    }

    fn begin_layer(
        &mut self,
        cost: Cost,
        kept_bytes: usize,
        filter: &mut impl Filter,
        run: &Run,
    ) -> Result<(), Halt> {
        filter.layer_done(&self.entered)?;
        self.entered.clear();
        self.cost = cost;
        let is_retired = |region| {
            run.check()?;
            Ok(filter.verdict(region, cost)? == Verdict::Retire)
        };
        self.tables.retire(kept_bytes, is_retired)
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
        let mut shares = share_out(self.frontier.take(turn), most_workers, work);
        while workers.len() < shares.len() {
            match Worker::new(run) {
                Ok(worker) => workers.push(worker),
                Err(halt) => {
                    let buckets = shares.drain(..).flat_map(|share| share.buckets);
                    buckets.for_each(|bucket| self.frontier.add(turn, bucket));
                    return Err(halt);
                }
            }
        }
        let shared = Shared {
            kernel,
            filter,
            tables: &self.tables,
            deal: self.deal.as_ref(),
            run,
            turn,
            workers: shares.len(),
        };
        let results = sweep_all(workers, shares, &shared);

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
        let absorbed = self.tables.absorb_new(&mut self.entered);
        let halts = results.into_iter().chain([absorbed]).filter_map(Result::err);
        Halt::gravest(halts).map_or(Ok(()), Err)
    }
}
