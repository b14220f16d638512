//! One thread's part in a round.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::allowance::{Allowance, WORKER_BYTES};
use super::closed::Closed;
use super::encoding::{Encoding, NOT_READ_BACK};
use super::open::{Open, Outbox};
use super::pile::{Packer, Pile};
use super::record::{Digest, Draft, Record, SHARDS};
use super::schedule::{Key, Schedule, Tally, Task};
use crate::memory::{Budget, PAGE_BYTES, Reservation};
use crate::{Cost, Halt, Problem, Run};

/// One in so many states has its successors read back, to catch a field that is not serialized.
const CHECKED_SHARE: u32 = 128;

/// The states whose digests begin alike. One thread works on it at a time.
pub struct Shard {
    pub closed: Closed,
    /// Its part of the round's bucket.
    pub inbox: Pile,
    /// The inbox's records with lower digests than this have been offered to `closed`.
    pub offered_below: u32,
    /// Records that were closed, but not expanded before a stop.
    pub unexpanded: Pile,
}

/// What the threads share in a round.
pub struct Shared<'a, P, E> {
    pub problem: &'a P,
    pub schedule: &'a Schedule,
    pub open: &'a Mutex<Open>,
    pub shards: &'a [Mutex<Shard>],
    pub allowance: Allowance,
    /// The least that has been met in the round. No bucket from there on will be taken.
    pub goal_cost: AtomicU64,
    pub run: &'a Run,
    pub encoding: PhantomData<fn() -> E>,
}

pub struct Worker {
    pub sender: Sender,
    /// Records on their way to each shard, and a bit for each that has any.
    dealt: Vec<Pile>,
    dealt_to: u64,
    packer: Packer,
    buffer: Vec<u8>,
    _memory: Reservation,
}

/// Turns states into records for the open list.
pub struct Sender {
    pub outbox: Outbox,
    pub tally: Tally,
    /// Why the search has lost states, if it has.
    pub loss: Option<Halt>,
    draft: Draft,
}

impl Worker {
    pub fn new(budget: &Budget) -> Result<Worker, Halt> {
        let (outbox, tally) = (Outbox::new(budget), Tally::default());
        Ok(Worker {
            _memory: budget.reserve(WORKER_BYTES)?,
            sender: Sender { outbox, tally, loss: None, draft: Draft::new() },
            dealt: (0..SHARDS).map(|_| Pile::default()).collect(),
            dealt_to: 0,
            packer: Packer::new(budget),
            buffer: vec![0; PAGE_BYTES],
        })
    }

    /// Passes the records of `bucket` on as `task` asks: to the open list, or to their shards.
    pub fn deal<P: Problem, E: Encoding<P::State>>(
        &mut self,
        (key, task): (Key, Task),
        bucket: &Mutex<Pile>,
        shared: &Shared<P, E>,
    ) -> Result<(), Halt> {
        while let Some(some) = { bucket.lock().take_some() } {
            let dealt = some.read(&mut self.buffer, |records| {
                match task {
                    Task::Expand => Record::all(records).for_each(|record| {
                        let shard = record.digest().shard();
                        self.dealt[shard].push(record.bytes, &mut self.packer);
                        self.dealt_to |= 1 << shard;
                    }),
                    Task::Split(parts) => Record::all(records).for_each(|record| {
                        let part = record.digest().0 as usize % parts;
                        self.sender.outbox.push(key.part(part), false, record.bytes);
                    }),
                    Task::Refine => {
                        for record in Record::all(records) {
                            self.sender.send(
                                &E::read(record.state())?,
                                record.parent(),
                                record.cost(),
                                shared,
                            );
                        }
                    }
                }
                Ok(())
            });
            self.sender.loss = self.sender.loss.take().or(dealt.err());
            self.packer.check()?;
            self.sender.pause(shared)?;
        }
        Ok(())
    }

    /// Puts what it has dealt in the shards' inboxes, and returns a bit for each.
    pub fn deliver(&mut self, shards: &mut [Mutex<Shard>]) -> u64 {
        for shard in bits(self.dealt_to) {
            shards[shard].get_mut().inbox.append(&mut self.dealt[shard], &mut self.packer);
        }
        std::mem::take(&mut self.dealt_to)
    }

    /// Expands those records in the shard's inbox that are the best way to their states.
    pub fn settle<P: Problem, E: Encoding<P::State>>(
        &mut self,
        shard: &mut Shard,
        shared: &Shared<P, E>,
    ) -> Result<(), Halt> {
        const ALL: u32 = 1 << Digest::BITS;
        let (sender, quota) = (&mut self.sender, shared.allowance.shard_bytes());
        if !shard.unexpanded.is_empty() {
            let mut result = Ok(());
            let read = std::mem::take(&mut shard.unexpanded).read(&mut self.buffer, |records| {
                sender.expand_all(
                    records,
                    &mut result,
                    (&mut shard.unexpanded, &mut self.packer),
                    shared,
                );
                Ok(())
            });
            sender.lose_on(read).and(result)?;
        }
        // An inbox that is too large for one batch is read several times, for a range of digests each.
        let Pile { records, bytes, .. } = shard.inbox;
        let batches =
            Closed::batch_bytes(records, bytes).div_ceil(shared.allowance.batch_bytes()).max(1);
        let (records, bytes) =
            (records.div_ceil(batches) as usize, bytes.div_ceil(batches) as usize);
        while shard.offered_below < ALL {
            let range =
                shard.offered_below..ALL.min(shard.offered_below + ALL.div_ceil(batches as u32));
            shard.closed.begin_batch(records, bytes, quota)?;
            let offered = shard.inbox.read(&mut self.buffer, |records| {
                shard.closed.offer(records, &range);
                // Many ways to one state can make a batch much larger than its share.
                if shard.closed.suspect_bytes() > bytes {
                    shard.closed.judge_suspects()
                } else {
                    Ok(())
                }
            });
            sender.lose_on(offered.and_then(|()| shard.closed.judge_suspects()))?;
            shard.offered_below = range.end;
            let ((batch, reopened), mut result) = (shard.closed.end_batch(), Ok(()));
            sender.tally.reopened += reopened;
            sender.expand_all(
                batch,
                &mut result,
                (&mut shard.unexpanded, &mut self.packer),
                shared,
            );
            result?;
            shard.closed.keep_within(quota)?;
        }
        shard.inbox.clear();
        shard.offered_below = 0;
        self.packer.check()
    }
}

impl Sender {
    /// Queues a way to `state`, if it is wanted.
    #[inline(always)]
    pub fn send<P: Problem, E: Encoding<P::State>>(
        &mut self,
        state: &P::State,
        parent: Digest,
        cost: Cost,
        Shared { problem, schedule, goal_cost, .. }: &Shared<P, E>,
    ) {
        let remaining = problem.remaining_cost(state);
        let Some(key) = schedule.key(cost, remaining, &mut self.tally) else { return };
        // Testing for the goal here and not in a later round spares a whole layer.
        let is_goal = remaining == 0 && problem.is_goal(state);
        if !is_goal && key.floor >= goal_cost.load(Relaxed) {
            return;
        }
        let len = match E::write(state, self.draft.state()) {
            Ok(len) => len,
            Err(halt) => return self.loss = Some(halt),
        };
        if parent.0.is_multiple_of(CHECKED_SHARE)
            && !E::is_faithful(state, &self.draft.state()[..len])
        {
            self.loss = Some(NOT_READ_BACK);
        }
        let record = self.draft.finish(len, parent, cost);
        if is_goal {
            self.tally.meet_goal(cost, record);
            goal_cost.fetch_min(cost, Relaxed);
        } else {
            self.outbox.push(key, key.floor > schedule.floor, record);
        }
    }

    /// Expands `records` while `result` is good, and puts the others on `rest`.
    #[inline]
    fn expand_all<P: Problem, E: Encoding<P::State>>(
        &mut self,
        records: &[u8],
        result: &mut Result<(), Halt>,
        (rest, packer): (&mut Pile, &mut Packer),
        shared: &Shared<P, E>,
    ) {
        let mut records = Record::all(records);
        if result.is_ok() {
            *result = records.try_for_each(|record| self.expand(record, shared));
        }
        records.for_each(|record| rest.push(record.bytes, packer));
    }

    #[inline(always)]
    fn expand<P: Problem, E: Encoding<P::State>>(
        &mut self,
        record: Record,
        shared: &Shared<P, E>,
    ) -> Result<(), Halt> {
        let state = self.lose_on(E::read(record.state()))?;
        self.tally.expanded += 1;
        // Only a remaining cost above 0 lets a goal get this far. That must not read as "no path".
        if shared.problem.is_goal(&state) {
            self.tally.meet_goal(record.cost(), record.bytes);
            return self.pause(shared);
        }
        let digest = record.digest();
        shared.problem.successors(
            &state,
            #[inline(always)]
            |next, cost| self.send(&next, digest, record.cost().saturating_add(cost), shared),
        );
        self.pause(shared)
    }

    /// Hands over if it is time, and fails if the search must stop.
    #[inline(always)]
    pub fn pause<P, E>(&mut self, shared: &Shared<P, E>) -> Result<(), Halt> {
        if let Some(loss) = &self.loss {
            return Err(loss.clone());
        }
        if self.outbox.is_full()? {
            shared.open.lock().add(self.outbox.drain())?;
        }
        shared.run.check()
    }

    #[inline(always)]
    fn lose_on<T>(&mut self, result: Result<T, Halt>) -> Result<T, Halt> {
        result.inspect_err(|halt| self.loss = Some(halt.clone()))
    }
}

/// The places of the bits that are set.
pub fn bits(word: u64) -> impl Iterator<Item = usize> {
    let rest = |&word: &u64| Some(word & (word - 1)).filter(|&rest| rest != 0);
    std::iter::successors((word != 0).then_some(word), rest)
        .map(|word| word.trailing_zeros() as usize)
}
