//! One thread's sweep through its share of a turn.

use std::collections::binary_heap::PeekMut;

use rayon::prelude::*;

use super::barrier::Barrier;
use super::deal::Deal;
use super::frontier::{Batch, LEAST_SHARE_BYTES, Share, Turn, sweep_order};
use super::outbox::{Outbox, Soonest, Sweep};
use super::tables::Tables;
use super::{Address, Filter, Kernel, Verdict, Visit};
use crate::effort::part_of;
use crate::memory::Reservation;
use crate::{Effort, Halt, Run};

/// What each page of a visit may add to the index of the frontier and of the pages.
const INDEX_BYTES: usize = 5 << 10;

/// What the workers of a turn share.
pub(super) struct Shared<'a, K, F> {
    pub kernel: &'a K,
    pub filter: &'a F,
    pub tables: &'a Tables,
    pub deal: Option<&'a Deal>,
    pub run: &'a Run,
    pub turn: Turn,
    pub workers: usize,
}

/// Gives each share to a worker, and counts the effort.
pub(super) fn sweep_all<K: Kernel>(
    workers: &mut [Worker<K>],
    shares: Vec<Share>,
    shared: &Shared<K, impl Filter>,
) -> Vec<Result<(), Halt>> {
    // Such a turn is serial, and not worth reading the clock for.
    if shares.iter().all(|share| share.is_slight) {
        return shares.into_iter().map(|share| workers[0].sweep(shared, share)).collect();
    }
    let barrier = Barrier::of(shares.len());
    shared.run.fork(shares.into_par_iter().zip(workers), shared.workers, |(share, worker)| {
        let (result, effort) = barrier.after(|| Effort::of(|| worker.sweep(shared, share)));
        let tally = &worker.outbox.tally;
        // More threads could have cut the share, down to its longest chain of visits.
        let span = part_of(effort.span, tally.longest_chain.max(LEAST_SHARE_BYTES), tally.work);
        (result, Effort { span, ..effort })
    })
}

/// Aligned, so that two threads share no cache line.
#[repr(align(128))]
pub(super) struct Worker<K: Kernel> {
    /// Made by its own thread, so that the others need not wait while it is cleared.
    scratch: Option<K::Scratch>,
    pub outbox: Outbox,
    inbox: Vec<Batch>,
    _memory: Reservation,
}

impl<K: Kernel> Worker<K> {
    pub fn new(run: &Run) -> Result<Worker<K>, Halt> {
        let _memory = run.budget().reserve(K::SCRATCH_BYTES)?;
        let outbox = Outbox::new(run.budget());
        Ok(Worker { scratch: None, outbox, inbox: Vec::new(), _memory })
    }

    /// Visits every address in `share`. After a stop, the unread batches are back in the outbox.
    fn sweep(&mut self, shared: &Shared<K, impl Filter>, share: Share) -> Result<(), Halt> {
        let mut batches = Vec::with_capacity(share.buckets.iter().map(Vec::len).sum());
        share.buckets.into_iter().for_each(|bucket| batches.extend(bucket));
        batches.sort_by_key(|batch| batch.key);
        let mut batches = batches.into_iter();
        self.outbox.forget_layers_before(shared.turn.cost);

        let result = self.visit_all(shared, &mut batches, share.last_key);

        let ahead = std::mem::take(&mut self.outbox.ahead);
        let ahead = ahead.into_iter().map(|soonest| soonest.0);
        for batch in self.inbox.drain(..).chain(batches).chain(ahead) {
            self.outbox.keep_for(shared.turn, batch);
        }
        for (turn, bucket) in &mut self.outbox.buckets {
            if let Some(deal) = shared.deal {
                let owner = |batch: &Batch| {
                    let rank =
                        sweep_order(batch.key, turn.cost, !shared.kernel.needs_rising_ranks());
                    deal.elsewhere(shared.kernel.region(Address { pass: turn.pass, rank }))
                };
                let foreign = bucket.extract_if(.., |batch| owner(batch).is_some());
                self.outbox
                    .letters
                    .extend(foreign.filter_map(|batch| Some((owner(&batch)?, *turn, batch))));
            }
            bucket.sort_by_key(|batch| batch.key);
            bucket.shrink_to_fit();
        }
        result
    }

    fn visit_all(
        &mut self,
        shared: &Shared<K, impl Filter>,
        batches: &mut std::vec::IntoIter<Batch>,
        last_key: u64,
    ) -> Result<(), Halt> {
        let alternate = !shared.kernel.needs_rising_ranks();
        while let Some(key) = self.fill_inbox(batches) {
            shared.run.check()?;
            let rank = sweep_order(key, shared.turn.cost, alternate);
            let address = Address { pass: shared.turn.pass, rank };
            let region = shared.kernel.region(address);
            if let Some(rank) = shared.deal.and_then(|deal| deal.elsewhere(region)) {
                self.outbox
                    .letters
                    .extend(self.inbox.drain(..).map(|batch| (rank, shared.turn, batch)));
            } else if shared.filter.verdict(region, shared.turn.cost)? == Verdict::Keep {
                let pages = shared.workers * K::VISIT_PAGES;
                shared.run.budget().foresee(pages, pages * INDEX_BYTES)?;
                let mut visit = Visit {
                    sweep: Sweep { turn: shared.turn, key, last_key, alternate },
                    address,
                    region,
                    inbox: &self.inbox,
                    tables: shared.tables,
                    outbox: &mut self.outbox,
                    has_table: false.into(),
                };
                let scratch = self.scratch.get_or_insert_with(|| shared.kernel.scratch());
                let visited = shared.kernel.visit(scratch, &mut visit);
                self.outbox.tally.has_lost_states |= visit.has_table.get() && visited.is_err();
                visited?;
            } else {
                self.outbox.tally.has_dropped = true;
            }
            self.inbox.drain(..).for_each(|batch| self.outbox.discard(batch));
        }
        Ok(())
    }

    /// Moves the batches with the least key to the inbox, and returns that key.
    #[inline]
    fn fill_inbox(&mut self, batches: &mut std::vec::IntoIter<Batch>) -> Option<u64> {
        let ahead = &mut self.outbox.ahead;
        let firsts = [batches.as_slice().first(), ahead.peek().map(|soonest| &soonest.0)];
        let key = firsts.into_iter().flatten().map(|batch| batch.key).min()?;
        let count = batches.as_slice().iter().take_while(|batch| batch.key == key).count();
        self.inbox.extend(batches.take(count));
        let mut before = 0;
        while let Some(soonest) = ahead.peek_mut().filter(|soonest| soonest.0.key == key) {
            let Soonest(batch, chain) = PeekMut::pop(soonest);
            self.inbox.push(batch);
            before = chain.max(before);
        }
        let work: usize =
            self.inbox.iter().map(|batch| K::work(batch.kind, batch.block.size())).sum();
        let tally = &mut self.outbox.tally;
        (tally.work, tally.chain) = (tally.work + work, before + work);
        tally.longest_chain = tally.longest_chain.max(tally.chain);
        Some(key)
    }
}
