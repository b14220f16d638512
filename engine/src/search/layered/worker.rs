//! One thread's sweep through its share of a turn.

use std::collections::binary_heap::PeekMut;

use super::mail::{Letter, Share, Turn, sweep_order};
use super::outbox::{Outbox, Sweep};
use super::tables::Tables;
use super::{Address, Filter, Kernel, Verdict, Visit};
use crate::memory::Reservation;
use crate::{Halt, Run};

/// What each page of a visit may add to the index of the mail and of the pages.
const INDEX_BYTES: usize = 5 << 10;

/// What the workers of a turn share.
pub(super) struct Job<'a, K, F> {
    pub kernel: &'a K,
    pub filter: &'a F,
    pub tables: &'a Tables,
    pub run: &'a Run,
    pub turn: Turn,
    pub workers: usize,
}

/// Aligned, so that two threads share no cache line.
#[repr(align(128))]
pub(super) struct Worker<K: Kernel> {
    scratch: K::Scratch,
    pub outbox: Outbox,
    inbox: Vec<Letter>,
    _memory: Reservation,
}

impl<K: Kernel> Worker<K> {
    pub fn new(kernel: &K, run: &Run) -> Result<Worker<K>, Halt> {
        let _memory = run.budget().reserve(K::SCRATCH_BYTES)?;
        Ok(Worker {
            scratch: kernel.scratch(),
            outbox: Outbox::new(run.budget()),
            inbox: vec![],
            _memory,
        })
    }

    /// Visits every address in `share`. After a stop, the unread mail is back in the outbox.
    pub fn sweep(&mut self, job: &Job<K, impl Filter>, share: Share) -> Result<(), Halt> {
        let mut letters = Vec::with_capacity(share.bundles.iter().map(Vec::len).sum());
        share.bundles.into_iter().for_each(|bundle| letters.extend(bundle));
        letters.sort_by_key(|letter| letter.key);
        let mut letters = letters.into_iter();
        self.outbox.forget_layers_before(job.turn.cost);

        let result = self.visit_all(job, &mut letters, share.last_key);

        let ahead = std::mem::take(&mut self.outbox.ahead);
        let ahead = ahead.into_iter().map(|soonest| soonest.0);
        for letter in self.inbox.drain(..).chain(letters).chain(ahead) {
            self.outbox.keep_for(job.turn, letter);
        }
        for (_, bundle) in &mut self.outbox.bundles {
            bundle.sort_by_key(|letter| letter.key);
            bundle.shrink_to_fit();
        }
        result
    }

    fn visit_all(
        &mut self,
        job: &Job<K, impl Filter>,
        letters: &mut std::vec::IntoIter<Letter>,
        last_key: u64,
    ) -> Result<(), Halt> {
        let alternate = !job.kernel.needs_rising_ranks();
        while let Some(key) = self.fill_inbox(letters) {
            job.run.check()?;
            let rank = sweep_order(key, job.turn.cost, alternate);
            let address = Address { pass: job.turn.pass, rank };
            let region = job.kernel.region(address);
            if job.filter.verdict(region, job.turn.cost)? == Verdict::Keep {
                let pages = job.workers * K::VISIT_PAGES;
                job.run.budget().foresee(pages, pages * INDEX_BYTES)?;
                let mut visit = Visit {
                    sweep: Sweep { turn: job.turn, key, last_key, alternate },
                    address,
                    region,
                    inbox: &self.inbox,
                    tables: job.tables,
                    outbox: &mut self.outbox,
                    budget: job.run.budget(),
                    has_table: false.into(),
                };
                let visited = job.kernel.visit(&mut self.scratch, &mut visit);
                self.outbox.has_lost_states |= visit.has_table.get() && visited.is_err();
                visited?;
            } else {
                self.outbox.has_dropped = true;
            }
            let bytes: usize = self.inbox.drain(..).map(|letter| letter.parcel.size()).sum();
            self.outbox.net_bytes -= bytes as i64;
        }
        Ok(())
    }

    /// Moves the letters with the least key to the inbox, and returns that key.
    #[inline]
    fn fill_inbox(&mut self, letters: &mut std::vec::IntoIter<Letter>) -> Option<u64> {
        let ahead = &mut self.outbox.ahead;
        let firsts = [letters.as_slice().first(), ahead.peek().map(|soonest| &soonest.0)];
        let key = firsts.into_iter().flatten().map(|letter| letter.key).min()?;
        let count = letters.as_slice().iter().take_while(|letter| letter.key == key).count();
        self.inbox.extend(letters.take(count));
        while let Some(soonest) = ahead.peek_mut().filter(|soonest| soonest.0.key == key) {
            self.inbox.push(PeekMut::pop(soonest).0);
        }
        Some(key)
    }
}
