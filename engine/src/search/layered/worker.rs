//! One thread's sweep through its share of a turn.

use std::collections::binary_heap::PeekMut;

use super::mail::{Letter, Share, Turn, sweep_order};
use super::outbox::{Outbox, Sweep};
use super::tables::Tables;
use super::{Address, Filter, Kernel, Verdict, Visit};
use crate::memory::Reservation;
use crate::{Halt, Run};

const BYTES_BETWEEN_CHECKS: usize = 256 << 10;

/// What the workers of a turn share.
pub(super) struct Job<'a, K, F> {
    pub kernel: &'a K,
    pub filter: &'a F,
    pub tables: &'a Tables,
    pub run: &'a Run,
    pub turn: Turn,
}

pub(super) struct Worker<K: Kernel> {
    scratch: K::Scratch,
    pub outbox: Outbox,
    inbox: Vec<Letter>,
    _memory: Reservation,
}

impl<K: Kernel> Worker<K> {
    pub fn new(kernel: &K, run: &Run) -> Result<Worker<K>, Halt> {
        let _memory = run.budget().reserve(K::SCRATCH_BYTES)?;
        Ok(Worker { scratch: kernel.scratch(), outbox: Outbox::default(), inbox: vec![], _memory })
    }

    /// Visits every address in `share`. After a stop, the unread mail is back in the outbox.
    pub fn sweep(&mut self, job: &Job<K, impl Filter>, share: Share) -> Result<(), Halt> {
        let mut letters: Vec<Letter> = share.bundles.into_iter().flatten().collect();
        letters.sort_by_key(|letter| letter.key);
        let mut letters = letters.into_iter();
        self.outbox.forget_layers_before(job.turn.cost);

        let result = self.visit_all(job, &mut letters, share.last_key);

        let ahead = std::mem::take(&mut self.outbox.ahead);
        for letter in letters.chain(ahead.into_iter().map(|soonest| soonest.0)) {
            self.outbox.keep_for(job.turn, letter);
        }
        for (_, bundle) in &mut self.outbox.bundles {
            bundle.sort_by_key(|letter| letter.key);
            bundle.shrink_to_fit();
        }
        self.outbox.notebook.finish_sheet(job.turn.cost, job.run.budget()).and(result)
    }

    fn visit_all(
        &mut self,
        job: &Job<K, impl Filter>,
        letters: &mut std::vec::IntoIter<Letter>,
        last_key: u64,
    ) -> Result<(), Halt> {
        let alternate = !job.kernel.needs_rising_ranks();
        let mut unchecked_bytes = 0;
        while let Some(key) = self.fill_inbox(letters) {
            let rank = sweep_order(key, job.turn.cost, alternate);
            let address = Address { pass: job.turn.pass, rank };
            let region = job.kernel.region(address);
            if job.filter.verdict(region, job.turn.cost)? == Verdict::Keep {
                let mut visit = Visit {
                    sweep: Sweep { turn: job.turn, key, last_key, alternate },
                    address,
                    region,
                    inbox: &self.inbox,
                    tables: job.tables,
                    outbox: &mut self.outbox,
                    budget: job.run.budget(),
                };
                job.kernel.visit(&mut self.scratch, &mut visit)?;
            }
            unchecked_bytes += self.inbox.iter().map(Letter::work::<K>).sum::<usize>();
            let bytes: usize = self.inbox.drain(..).map(|letter| letter.parcel.size()).sum();
            self.outbox.net_bytes -= bytes as i64;
            if unchecked_bytes >= BYTES_BETWEEN_CHECKS {
                unchecked_bytes = 0;
                job.run.check()?;
            }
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
