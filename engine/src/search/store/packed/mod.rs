//! A store of 3 bytes a state.
//!
//! The 3 bytes are all spent on the way back. The queue carries the cost, and the first pop of a
//! state wins, which is right as long as the remaining cost is consistent.
//!
//! Each *round* serves one bucket of the queue. It is dealt out in *shares* of whole regions, which
//! threads can expand at once. The first share queues its successors itself. Each of the others
//! keeps them in buckets of its own, which join the queue when all before it are finished. So states
//! are queued, and win, in the same order however the rounds are dealt.
//!
//! Each step can be repeated, and lets go of its input only when it is done. So a stop for want of
//! memory or disk loses nothing.

mod buckets;
mod entry;
mod links;
mod offers;
mod round;
mod settled;
mod share;
mod workers;

use std::collections::VecDeque;
use std::io::{Read, Write};

use self::buckets::Buckets;
use self::entry::{Entries, Entry, region_of};
use self::links::Links;
use self::round::Round;
use self::settled::{Settled, is_set};
use self::share::{Common, Share};
use self::workers::{LEAST_SHARE, Workers};
use super::Store;
use crate::memory::Budget;
use crate::search::best_first::best_first_with;
use crate::snapshot::{Decoder, Encoder};
use crate::{Cost, Halt, Link, Linked, Outcome, Path, Resumable, Run};

/// The most entries that are dealt at a time, for each worker.
const MOST_DEALT: u64 = 1 << 16;
/// Bytes of the budget for each entry that is dealt, so that their successors need not spill.
const BUDGET_OF_ENTRY: u64 = 256;

/// Dense arrays of 3 bytes a state, one for each region, made on first touch.
///
/// The remaining cost must be *consistent*: no move may lower it by more than the move costs. A
/// search that meets such a move stops with [`Halt::Contract`].
pub struct PackedStore {
    common: Common,
    queue: Buckets,
    /// The share that is popped from.
    first: Share,
    /// The shares behind it, each with the successors that it has found.
    rest: VecDeque<(Share, Buckets)>,
    ending: Option<Halt>,
}

impl PackedStore {
    /// An empty store for `P`'s states that draws on `run`'s budget.
    pub fn new<P: Linked>(_problem: &P, run: &Run) -> PackedStore {
        const { assert!(0 < P::REGION_STATES && P::REGION_STATES <= 1 << 16) };
        PackedStore::empty(P::REGION_STATES, run.budget())
    }

    /// [`best_first`](crate::best_first) on all of `run`'s threads. It finds the same path for any
    /// number of them, and either can go on where the other has stopped.
    pub fn search<P: Linked + Sync>(&mut self, problem: &P, run: &Run) -> Outcome<Path<P::State>> {
        // The scope keeps the work between rounds on rayon's threads, even if they are the global ones.
        let ahead =
            |this: &mut Self| run.install(|| rayon::scope(|_| this.expand_ahead(problem, run)));
        best_first_with(problem, self, run, ahead)
    }

    fn empty(region_states: usize, budget: &Budget) -> PackedStore {
        PackedStore {
            common: Common {
                settled: Settled::new(region_states, budget),
                links: Links::new(region_states, budget),
                round: Round::new(budget),
            },
            queue: Buckets::default(),
            first: Share::default(),
            rest: VecDeque::new(),
            ending: None,
        }
    }

    /// Expands states on all threads, until the next pop gives a goal or has a failure to meet.
    fn expand_ahead<P: Linked + Sync>(&mut self, problem: &P, run: &Run) -> Result<(), Halt> {
        let mut workers = Workers::new(run);
        while self.next_share(problem, workers.count(), run)? {
            let rest = self.rest.iter_mut().map(|(share, buckets)| (share, buckets));
            let shares = [(&mut self.first, &mut self.queue)].into_iter().chain(rest).collect();
            if !workers.expand(problem, &self.common, shares, run) {
                break;
            }
        }
        Ok(())
    }

    /// Makes an unfinished share the first. Says whether there is one.
    #[inline(never)]
    fn next_share<P: Linked>(
        &mut self,
        problem: &P,
        workers: usize,
        run: &Run,
    ) -> Result<bool, Halt> {
        let remaining_cost = |Entries { region, entries }: Entries| {
            problem.remaining_cost(&problem.state(entries[0].number(region)))
        };
        while self.first.is_finished() {
            Store::<P>::report(self, run);
            if let Some((share, buckets)) = self.rest.front_mut() {
                self.queue.append(buckets, &self.common.links.budget, run)?;
                std::mem::swap(&mut self.first, share);
                self.rest.pop_front();
            } else if self.common.round.refill(&mut self.queue, remaining_cost, run)? {
                self.deal(workers)?;
            } else {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Guided self-scheduling: the shares get ever smaller, so that the workers finish together.
    fn deal(&mut self, workers: usize) -> Result<(), Halt> {
        let Common { settled, links, round } = &mut self.common;
        let room = links.budget.limit() / BUDGET_OF_ENTRY;
        let most = room.clamp(1, MOST_DEALT * workers as u64) as usize;
        let kept = round.entries_left.saturating_sub(most);
        while round.entries_left > kept {
            let wanted = ((round.entries_left - kept) / (2 * workers - 1)).max(LEAST_SHARE);
            let places = round.deal(wanted, |region| settled.add(region))?;
            links.grow(settled.len());
            if self.first.is_finished() {
                self.first.places = places;
            } else {
                self.rest.push_back((Share::of(places), Buckets::default()));
            }
        }
        Ok(())
    }

    fn retrace<P: Linked>(&mut self, problem: &P, goal: P::State) -> Result<Vec<P::State>, Halt> {
        // Whether a move before the goal is checked must not depend on where the shares ended.
        self.first.queue_offers(problem, &self.common, &mut self.queue)?;
        let Common { settled, links, .. } = &self.common;
        let start = problem.number(&problem.start());
        let (mut states, mut state, mut landmark) = (Vec::new(), goal, start);
        while problem.number(&state) != start {
            let number = problem.number(&state);
            let offset = Entry::new(number, Link::default()).offset();
            let astray = || Halt::Contract("a link does not lead back to the start");
            let slot = settled.slot(region_of(number)).ok_or_else(astray)?;
            if offset >= P::REGION_STATES
                || !is_set(&settled.pin(slot)?, offset)
                || number == landmark
            {
                return Err(astray());
            }
            // Brent's method: a cycle of wrong links comes back to one of these.
            landmark = if states.len().is_power_of_two() { number } else { landmark };
            let previous = problem.unlink(&state, links.read(slot, offset)?);
            states.push(std::mem::replace(&mut state, previous));
        }
        states.push(state);
        states.reverse();
        Ok(states)
    }

    fn read(&mut self, saved: &mut Decoder) -> Result<(), Halt> {
        let Common { settled, links, round } = &mut self.common;
        let region_states = links.region_states;
        settled.restore(saved)?;
        links.restore(saved, settled.len())?;
        let (queue, has_shares) = round.restore(saved, region_states)?;
        self.queue = queue;
        if has_shares {
            self.first = Share::restore(saved, region_states)?;
            saved.list(|saved| {
                let share = Share::restore(saved, region_states)?;
                self.rest.push_back((share, Buckets::restore(saved, region_states)?));
                saved.budget.reserve(2 * self.rest.len() * size_of::<(Share, Buckets)>()).map(drop)
            })?;
        }
        Ok(())
    }
}

impl<P: Linked> Store<P> for PackedStore {
    fn seed(&mut self, problem: &P) {
        if self.common.settled.len() == 0 {
            self.first.offers.add(problem.number(&problem.start()), Link::default(), 0);
        }
    }

    #[inline(always)]
    fn pop(&mut self, problem: &P, run: &Run) -> Result<Option<(P::State, Cost)>, Halt> {
        loop {
            if let Some(state) = self.first.pop(problem, &self.common, &mut self.queue, run)? {
                return Ok(Some((state, self.common.round.cost)));
            }
            if !self.next_share(problem, 1, run)? {
                return Ok(None);
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, problem: &P, from: &P::State, to: P::State, cost: Cost) {
        self.first.offers.add(problem.number(&to), problem.link(from, &to), cost);
    }

    fn path_to(&mut self, problem: &P, goal: P::State, _: &Run) -> Result<Vec<P::State>, Halt> {
        self.retrace(problem, goal).inspect_err(|_| self.first.put_back())
    }

    fn lower_bound(&self) -> Cost {
        self.common.round.estimate
    }

    fn survives(&self, halt: &Halt) -> bool {
        halt.is_resumable() || halt.is_shortage()
    }

    fn ending(&mut self) -> &mut Option<Halt> {
        &mut self.ending
    }

    fn report(&mut self, run: &Run) {
        let round = &self.common.round;
        let entries = self.queue.entries.saturating_add(round.entries_left as u64);
        let bytes = entries.saturating_mul(size_of::<Entry>() as u64);
        // States count only once their share is the first, since the search may end before it.
        run.report(std::mem::take(&mut self.first.unreported), bytes, round.estimate);
    }
}

impl Resumable for PackedStore {
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt> {
        self.ending.clone().map_or(Ok(()), Err)?;
        let out = &mut Encoder::new(writer);
        self.common.settled.save(out)?;
        self.common.links.save(out)?;
        self.common.round.save(&self.queue, out)?;
        self.first.save(out)?;
        out.list(self.rest.iter(), |out, (share, buckets)| {
            share.save(out).and_then(|()| buckets.save(out))
        })
    }

    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        let budget = self.common.links.budget.clone();
        *self = PackedStore::empty(self.common.links.region_states, &budget);
        let restored = self.read(&mut Decoder::new(reader, &budget));
        restored.inspect_err(|halt| self.ending = Some(halt.lasting()))
    }
}
