//! The loop: each round takes the least bucket of the open list.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::allowance::{Allowance, WORKER_BYTES};
use super::closed::Closed;
use super::encoding::Encoding;
use super::open::Open;
use super::pile::Pile;
use super::record::{Digest, SHARDS};
use super::schedule::{Key, Schedule, Tally, Task};
use super::worker::{Shard, Shared, Worker, bits};
use crate::memory::{Budget, Reservation};
use crate::{Cost, Halt, Problem, Run};

/// Less work than this is done before another thread would have woken.
const LEAST_SHARE_NANOS: u64 = 40_000;
const LEAST_DEALT: u64 = 2048;

/// All that a search knows. It loses nothing by a stop, wherever that falls.
pub struct Rounds {
    pub(super) schedule: Schedule,
    pub(super) open: Mutex<Open>,
    pub(super) shards: Vec<Mutex<Shard>>,
    /// The round under way: what is still to be dealt, a bit for each shard with work, and what is done.
    pub(super) round: Option<(Key, Task)>,
    pub(super) bucket: Mutex<Pile>,
    pub(super) busy_shards: u64,
    pub(super) tally: Tally,
    /// Why it cannot go on, if it has lost states.
    pub(super) loss: Option<Halt>,
    pub(super) allowance: Allowance,
    workers: Vec<Worker>,
    /// What a record has lately taken to settle.
    pace_nanos: u64,
    /// The expansions that have been reported already, and the bound that they gave.
    reported_ahead: u64,
    known_bound: Cost,
    memory: Reservation,
}

impl Rounds {
    /// A search for a path from one of `starts` that costs less than `limit`.
    pub fn new<P: Problem, E: Encoding<P::State>>(
        problem: &P,
        mut starts: impl Iterator<Item = P::State>,
        limit: Cost,
        run: &Run,
    ) -> Result<Rounds, Halt> {
        let (budget, allowance) = (run.budget(), Allowance::of(run));
        let shard = |_| {
            let (inbox, offered_below, unexpanded) = Default::default();
            Mutex::new(Shard { closed: Closed::new(budget), inbox, offered_below, unexpanded })
        };
        let mut rounds = Rounds {
            schedule: Schedule::new(limit),
            open: Open::new(allowance.loose_bytes(), budget).into(),
            shards: (0..SHARDS).map(shard).collect(),
            round: None,
            bucket: Mutex::default(),
            busy_shards: 0,
            tally: Tally::default(),
            loss: None,
            allowance,
            workers: (0..allowance.workers)
                .map(|_| Worker::new(budget))
                .collect::<Result<_, _>>()?,
            pace_nanos: 0,
            reported_ahead: 0,
            known_bound: 0,
            memory: budget.reserve(WORKER_BYTES)?,
        };
        let (shared, workers) = rounds.share::<P, E>(problem, run);
        let sender = &mut workers[0].sender;
        starts.try_for_each(|start| {
            sender.send(&start, Digest::default(), 0, &shared);
            sender.pause(&shared)
        })?;
        rounds.gather(1, Ok(()), run)?;
        rounds.schedule.finish(std::mem::take(&mut rounds.tally));
        Ok(rounds)
    }

    /// The same, where another search has made a start.
    pub fn after(self, expansions: u64, known_bound: Cost) -> Rounds {
        Rounds { reported_ahead: expansions, known_bound, ..self }
    }

    pub fn lower_bound(&self) -> Cost {
        self.schedule.floor.max(self.known_bound).min(self.schedule.limit)
    }

    pub(super) fn budget(&self) -> &Budget {
        self.memory.budget()
    }

    /// Goes on until the best goal is known, or that there is none.
    pub fn advance<P: Problem + Sync, E: Encoding<P::State>>(
        &mut self,
        problem: &P,
        run: &Run,
    ) -> Result<(), Halt> {
        self.loss.clone().map_or(Ok(()), Err)?;
        // The scope moves the loop to one of the pool's threads, which then takes a share itself.
        run.install(|| {
            rayon::scope(|_| {
                while let Some(round) = self.round.or_else(|| self.begin()) {
                    run.check()?;
                    self.making_room(|this| this.deal::<P, E>(round, problem, run))?;
                    self.making_room(|this| this.settle::<P, E>(problem, run))?;
                    self.schedule.finish(std::mem::take(&mut self.tally));
                    self.round = None;
                }
                Ok(())
            })
        })
    }

    /// Tries `work` again with less in RAM, while memory is all that it lacks. The index of what has
    /// spilled keeps growing, and the rest of the process may too.
    #[inline]
    pub(super) fn making_room(
        &mut self,
        mut work: impl FnMut(&mut Rounds) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        loop {
            match (work(self), self.allowance.reduced()) {
                (Err(Halt::Memory), Some(reduced)) if self.loss.is_none() => {
                    self.allowance = reduced
                }
                (result, _) => return result,
            }
            for shard in &mut self.shards {
                // The next try shows whether this was enough.
                let _ = shard.get_mut().closed.keep_within(self.allowance.shard_bytes());
            }
        }
    }

    fn begin(&mut self) -> Option<(Key, Task)> {
        let (key, bucket) = self.open.get_mut().take_least(self.schedule.limit)?;
        self.round = Some((key, self.schedule.begin(key, bucket.records)));
        *self.bucket.get_mut() = bucket;
        self.round
    }

    fn deal<P: Problem + Sync, E: Encoding<P::State>>(
        &mut self,
        round: (Key, Task),
        problem: &P,
        run: &Run,
    ) -> Result<(), Halt> {
        let bucket = std::mem::take(&mut self.bucket);
        let count = self.workers_for(bucket.lock().records / LEAST_DEALT);
        let (shared, workers) = self.share::<P, E>(problem, run);
        let result = each(&mut workers[..count], |_, worker| worker.deal(round, &bucket, &shared));
        self.bucket = bucket;
        for worker in &mut self.workers[..count] {
            self.busy_shards |= worker.deliver(&mut self.shards);
        }
        self.gather(count, result, run)
    }

    fn settle<P: Problem + Sync, E: Encoding<P::State>>(
        &mut self,
        problem: &P,
        run: &Run,
    ) -> Result<(), Halt> {
        let records = self.bucket.get_mut().records;
        let shares = self.pace_nanos.saturating_mul(records) / LEAST_SHARE_NANOS;
        let count = self.workers_for(shares.max(records / LEAST_DEALT));
        // The clock is too slow to read in every tiny round.
        let is_timed =
            records > 16 || records > 0 && self.schedule.total.expanded.is_multiple_of(16);
        let began = is_timed.then(Instant::now);
        let (waiting, settled) = (AtomicU64::new(self.busy_shards), AtomicU64::new(0));
        let (shared, workers) = self.share::<P, E>(problem, run);
        let result = each(&mut workers[..count], |number, worker| {
            // Each begins with the shards that it had last time, which are in its cache.
            let first = number * SHARDS / count;
            let mut shards = bits(waiting.load(Relaxed).rotate_right(first as u32))
                .map(|bit| (bit + first) % SHARDS);
            shards.try_for_each(|shard| {
                if waiting.fetch_and(!(1 << shard), Relaxed) & 1 << shard != 0 {
                    worker.settle(&mut shared.shards[shard].lock(), &shared)?;
                    settled.fetch_or(1 << shard, Relaxed);
                }
                Ok(())
            })
        });
        if let Some(began) = began.filter(|_| self.busy_shards != 0) {
            self.pace_nanos = began.elapsed().as_nanos() as u64 * count as u64 / records;
        }
        self.busy_shards &= !settled.into_inner();
        self.gather(count, result, run)
    }

    fn workers_for(&self, shares: u64) -> usize {
        shares.clamp(1, self.workers.len() as u64) as usize
    }

    fn share<'a, P, E>(
        &'a mut self,
        problem: &'a P,
        run: &'a Run,
    ) -> (Shared<'a, P, E>, &'a mut [Worker]) {
        let Rounds { schedule, open, shards, workers, allowance, .. } = self;

        let (allowance, goal_cost, encoding) = (*allowance, schedule.limit.into(), PhantomData);
        (Shared { problem, schedule, open, shards, allowance, goal_cost, run, encoding }, workers)
    }

    /// Takes over all that the first `count` workers hold, whatever their `result`.
    fn gather(
        &mut self,
        count: usize,
        mut result: Result<(), Halt>,
        run: &Run,
    ) -> Result<(), Halt> {
        let (open, mut expanded) = (self.open.get_mut(), 0);
        for Worker { sender, .. } in &mut self.workers[..count] {
            result = result.and(open.add(sender.outbox.drain()));
            expanded += sender.tally.expanded;
            self.tally.add(std::mem::take(&mut sender.tally));
            self.loss = self.loss.take().or(sender.loss.take());
        }
        if expanded > 0 {
            let repeated = expanded.min(self.reported_ahead);
            self.reported_ahead -= repeated;
            run.report(expanded - repeated, open.bytes, self.lower_bound());
        }
        self.loss.clone().map_or(result, Err)
    }
}

fn each(
    workers: &mut [Worker],
    work: impl Fn(usize, &mut Worker) -> Result<(), Halt> + Sync,
) -> Result<(), Halt> {
    match workers {
        [only] => work(0, only),
        _ => {
            workers.par_iter_mut().enumerate().try_for_each(|(number, worker)| work(number, worker))
        }
    }
}
