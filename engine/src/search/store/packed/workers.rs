//! The threads that expand a round's shares at once.

use std::mem::{swap, take};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::buckets::Buckets;
use super::offers::Offers;
use super::share::{Common, Share};
use crate::effort::part_of;
use crate::memory::Reservation;
use crate::search::best_first::expand;
use crate::{Effort, Halt, Linked, Run};

/// About what a worker holds in offers, its batch and pinned pages.
const WORKER_BYTES: usize = 1 << 20;
/// Fewer entries are not worth handing to a thread.
pub(super) const LEAST_SHARE: usize = 256;

/// Each worker lends its buffers to the shares that it takes, so that they stay in its cache.
pub(super) struct Workers {
    buffers: Vec<Offers>,
    _memory: Reservation,
}

impl Workers {
    /// One for each thread. Their buffers cannot spill, so a tight budget leaves some threads idle.
    pub fn new(run: &Run) -> Workers {
        let room = run.budget().limit() / 4 / WORKER_BYTES as u64;
        let mut memory = Reservation::empty(run.budget());
        let mut count = room.clamp(1, run.threads() as u64) as usize;
        while memory.resize((count - 1) * WORKER_BYTES).is_err() {
            count = count.div_ceil(2);
        }
        Workers { buffers: (0..count).map(|_| Offers::default()).collect(), _memory: memory }
    }

    pub fn count(&self) -> usize {
        self.buffers.len()
    }

    /// Expands each share into the buckets beside it. Says whether they all came to their ends.
    ///
    /// One that meets a goal or a failure just stays where it is. The search meets that again when
    /// it gets there, unless a share before it ends the search first.
    pub fn expand<P: Linked + Sync>(
        &mut self,
        problem: &P,
        common: &Common,
        shares: Vec<(&mut Share, &mut Buckets)>,
        run: &Run,
    ) -> bool {
        let count = self.count().min(shares.len());
        let entries = shares.iter().map(|(share, _)| common.round.entries_at(&share.places)).sum();
        let shares = Mutex::new(shares.into_iter());
        let work = |buffers: &mut Offers| {
            std::iter::from_fn(|| shares.lock().next()).all(|home| {
                // On this thread's stack, they have no cache line in common with other shares.
                let (mut share, mut queue) = (take(home.0), take(home.1));
                swap_if_empty(&mut share.offers, buffers);
                let result = expand_to_goal(problem, common, &mut share, &mut queue, run);
                swap_if_empty(&mut share.offers, buffers);
                (*home.0, *home.1) = (share, queue);
                result == Ok(false)
            })
        };
        // Such a round is serial, and not worth reading the clock for.
        if count == 1 && entries < 4 * LEAST_SHARE {
            return work(&mut self.buffers[0]);
        }
        let buffers = self.buffers[..count].par_iter_mut().with_max_len(1);
        let (ends, all) = Effort::of(|| run.fork(buffers, count, |own| Effort::of(|| work(own))));
        run.count(Effort::spread(all.work, part_of(all.work, LEAST_SHARE, entries), count));
        ends.into_iter().all(|has_ended| has_ended)
    }
}

fn swap_if_empty(offers: &mut Offers, buffers: &mut Offers) {
    if offers.is_empty() {
        swap(offers, buffers);
    }
}

/// Says whether there is a goal, which is then the share's next state.
#[inline(never)]
fn expand_to_goal<P: Linked>(
    problem: &P,
    common: &Common,
    share: &mut Share,
    queue: &mut Buckets,
    run: &Run,
) -> Result<bool, Halt> {
    while let Some(state) = share.pop(problem, common, queue, run)? {
        if problem.is_goal(&state) {
            share.put_back();
            return Ok(true);
        }
        expand(
            problem,
            &state,
            common.round.cost,
            #[inline(always)]
            |next, cost| share.offers.add(problem.number(&next), problem.link(&state, &next), cost),
        )
        .inspect_err(|_| share.put_back())?;
    }
    Ok(false)
}
