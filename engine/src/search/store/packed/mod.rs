//! A store of 3 bytes a state.
//!
//! The 3 bytes are all spent on the way back. The queue carries the cost, and the first pop of a
//! state wins, which is right as long as the remaining cost is consistent.
//!
//! Each step can be repeated, and lets go of its input only when it is done. So a stop for want of
//! memory or disk loses nothing.

mod entry;
mod links;
mod offers;
mod queue;
mod settled;

use std::io::{Read, Write};

use bitvec::slice::BitSlice;

use self::entry::{Entries, Entry, region_of};
use self::links::Links;
use self::offers::{Group, Offers};
use self::queue::Queue;
use self::settled::Settled;
use super::Store;
use crate::memory::Budget;
use crate::outcome::add_costs;
use crate::snapshot::{Decoder, Encoder, ensure};
use crate::{Cost, DEAD_END, Halt, Link, Linked, Resumable, Run};

const POPS_BETWEEN_REPORTS: u64 = 1 << 12;

/// Dense arrays of 3 bytes a state, one for each region, made on first touch.
///
/// The remaining cost must be *consistent*: no move may lower it by more than the move costs. A
/// search that meets such a move stops with [`Halt::Contract`].
pub struct PackedStore {
    settled: Settled,
    links: Links,
    queue: Queue,
    offers: Offers,
    spare: Vec<Entry>,
    batch: Batch,
    unreported: u64,
    ending: Option<Halt>,
}

/// States of one region and one cost that are settled, and wait to be expanded.
#[derive(Default)]
struct Batch {
    region: u64,
    entries: Vec<Entry>,
    /// Whether it has all its states, and their links are written.
    is_ready: bool,
    /// The state last popped.
    last: Option<Entry>,
}

impl PackedStore {
    /// An empty store for `P`'s states that draws on `run`'s budget.
    pub fn new<P: Linked>(_problem: &P, run: &Run) -> PackedStore {
        const { assert!(0 < P::REGION_STATES && P::REGION_STATES <= 1 << 16) };
        PackedStore::empty(P::REGION_STATES, run.budget())
    }

    fn empty(region_states: usize, budget: &Budget) -> PackedStore {
        PackedStore {
            settled: Settled::new(region_states, budget),
            links: Links::new(region_states, budget),
            queue: Queue::new(budget),
            offers: Offers::new(),
            spare: Vec::new(),
            batch: Batch::default(),
            unreported: 0,
            ending: None,
        }
    }

    /// Moves the offers that can still matter into the queue.
    #[inline(never)]
    fn queue_offers<P: Linked>(&mut self, problem: &P) -> Result<(), Halt> {
        let PackedStore { offers, settled, queue, spare, .. } = self;
        offers.drain(|&mut Group { region, cost, ref mut offers }| {
            if offers.iter().fold(false, |any, offer| any | (offer.offset() >= P::REGION_STATES)) {
                return Err(Halt::Contract("a state's number is beyond the end of its region"));
            }
            // Settled states count here too: a cheaper way to one is the very sign of inconsistency.
            let remaining = problem.remaining_costs_in(region);
            let mut least = DEAD_END;
            let offers = keep(offers, |offer| {
                let remaining = remaining(offer.offset() as u16);
                least = least.min(remaining);
                remaining != DEAD_END
            });
            if cost.saturating_add(least) < queue.estimate() {
                return Err(Halt::Contract("the remaining cost is not consistent"));
            }
            if offers.is_empty() {
                return Ok(());
            }

            let (_, mut bits) = settled.pin(region)?;
            spare.clear();
            spare.extend(
                keep(offers, |offer| !bits[offer.offset()]).iter().map(|offer| offer.entry()),
            );
            // Settling them for a moment weeds out the repeats.
            let entries = settle(spare, &mut bits);
            entries.iter().for_each(|entry| bits.set(entry.offset(), false));
            drop(bits);

            let remaining = |entry: &Entry| remaining(entry.offset() as u16);
            entries.sort_by_key(remaining);
            entries.chunk_by(|a, b| remaining(a) == remaining(b)).try_for_each(|entries| {
                queue.push(
                    add_costs(cost, remaining(&entries[0]))?,
                    cost,
                    Entries { region, entries },
                )
            })
        })
    }

    /// Settles the queue's next states. Says whether there were any.
    #[inline(never)]
    fn next_batch<P: Linked>(&mut self, problem: &P, run: &Run) -> Result<bool, Halt> {
        self.queue_offers(problem)?;
        if self.unreported >= POPS_BETWEEN_REPORTS {
            Store::<P>::report(self, run);
        }
        let remaining_cost = |Entries { region, entries }: Entries| {
            problem.remaining_cost(&problem.state(entries[0].number(region)))
        };
        loop {
            if self.batch.entries.is_empty() {
                self.batch.is_ready = false;
                let Some(region) = self.queue.next_region(remaining_cost, run)? else {
                    return Ok(false);
                };
                self.batch.region = region;
            }
            let Batch { region, entries: batch, is_ready, .. } = &mut self.batch;
            let (slot, mut bits) = self.settled.pin(*region)?;
            self.queue.serve(*region, |entries| {
                let start = batch.len();
                batch.extend_from_slice(entries);
                let new = settle(&mut batch[start..], &mut bits).len();
                batch.truncate(start + new);
                self.unreported += new as u64;
            })?;
            drop(bits);
            if !batch.is_empty() {
                self.links.write(slot, batch)?;
                *is_ready = true;
                return Ok(true);
            }
            run.check()?;
        }
    }

    fn retrace<P: Linked>(&mut self, problem: &P, goal: P::State) -> Result<Vec<P::State>, Halt> {
        let start = problem.number(&problem.start());
        let (mut states, mut state, mut landmark) = (Vec::new(), goal, start);
        while problem.number(&state) != start {
            let number = problem.number(&state);
            let offset = Entry::new(number, Link::default()).offset();
            let (slot, bits) = self.settled.pin(region_of(number))?;
            if offset >= P::REGION_STATES || !bits[offset] || number == landmark {
                return Err(Halt::Contract("a link does not lead back to the start"));
            }
            drop(bits);
            // Brent's method: a cycle of wrong links comes back to one of these.
            landmark = if states.len().is_power_of_two() { number } else { landmark };
            let previous = problem.unlink(&state, self.links.read(slot, offset)?);
            states.push(std::mem::replace(&mut state, previous));
        }
        states.push(state);
        states.reverse();
        Ok(states)
    }

    fn read(&mut self, saved: &mut Decoder) -> Result<(), Halt> {
        let region_states = self.links.region_states;
        self.settled.restore(saved)?;
        self.links.restore(saved, self.settled.len())?;
        if self.queue.restore(saved, region_states)? {
            self.batch.region = saved.number()?;
            saved.list(|saved| {
                let entry = Entry::from_number(saved.number()?);
                self.batch.entries.push(entry);
                ensure(entry.offset() < region_states && self.batch.entries.len() <= region_states)
            })?;
            self.offers.restore(saved)?;
        }
        Ok(())
    }
}

/// Sets the bits of `entries`, and returns those whose bits were clear.
#[inline]
fn settle<'a>(entries: &'a mut [Entry], bits: &mut BitSlice) -> &'a mut [Entry] {
    keep(entries, |entry| !bits.replace(entry.offset(), true))
}

/// Moves the wanted items to the front, with no branch to mispredict.
#[inline(always)]
fn keep<T: Copy>(items: &mut [T], mut wanted: impl FnMut(T) -> bool) -> &mut [T] {
    let mut kept = 0;
    for index in 0..items.len() {
        let item = items[index];
        items[kept] = item;
        kept += usize::from(wanted(item));
    }
    &mut items[..kept]
}

impl<P: Linked> Store<P> for PackedStore {
    fn seed(&mut self, problem: &P) {
        if self.settled.len() == 0 {
            self.offers.add(problem.number(&problem.start()), Link::default(), 0);
        }
    }

    #[inline(always)]
    fn pop(&mut self, problem: &P, run: &Run) -> Result<Option<(P::State, Cost)>, Halt> {
        run.check()?;
        if self.offers.is_full() {
            self.queue_offers(problem)?;
        }
        if (self.batch.entries.is_empty() || !self.batch.is_ready)
            && !self.next_batch(problem, run)?
        {
            return Ok(None);
        }
        let (region, cost) = (self.batch.region, self.queue.cost());
        self.batch.last = self.batch.entries.pop();
        Ok(self.batch.last.map(|entry| (problem.state(entry.number(region)), cost)))
    }

    #[inline(always)]
    fn push(&mut self, problem: &P, from: &P::State, to: P::State, cost: Cost) {
        self.offers.add(problem.number(&to), problem.link(from, &to), cost);
    }

    fn path_to(&mut self, problem: &P, goal: P::State, _: &Run) -> Result<Vec<P::State>, Halt> {
        self.retrace(problem, goal).inspect_err(|_| self.batch.entries.extend(self.batch.last))
    }

    fn lower_bound(&self) -> Cost {
        self.queue.estimate()
    }

    fn survives(&self, halt: &Halt) -> bool {
        halt.is_resumable() || halt.is_shortage()
    }

    fn ending(&mut self) -> &mut Option<Halt> {
        &mut self.ending
    }

    fn report(&mut self, run: &Run) {
        run.report(std::mem::take(&mut self.unreported), self.queue.bytes(), self.queue.estimate());
    }
}

impl Resumable for PackedStore {
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt> {
        self.ending.clone().map_or(Ok(()), Err)?;
        let out = &mut Encoder::new(writer);
        self.settled.save(out)?;
        self.links.save(out)?;
        self.queue.save(out)?;
        out.number(self.batch.region)?;
        out.list(self.batch.entries.iter(), |out, entry| out.number(entry.to_number()))?;
        self.offers.save(out)
    }

    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        let budget = self.links.budget.clone();
        *self = PackedStore::empty(self.links.region_states, &budget);
        let restored = self.read(&mut Decoder::new(reader, &budget));
        restored.inspect_err(|halt| self.ending = Some(halt.lasting()))
    }
}
