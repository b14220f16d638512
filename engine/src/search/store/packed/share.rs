//! Some regions of a round, and the work on them: settling states and queueing their successors.

use std::ops::Range;

use super::buckets::Buckets;
use super::entry::{Entries, Entry};
use super::links::Links;
use super::offers::{Group, Offer, Offers};
use super::round::Round;
use super::settled::{Settled, is_set, test_and_set};
use crate::outcome::add_costs;
use crate::snapshot::{Decoder, Encoder, damaged, ensure};
use crate::{Cost, DEAD_END, Halt, Linked, Run};

/// What the shares of a round use at once.
pub(super) struct Common {
    pub settled: Settled,
    pub links: Links,
    pub round: Round,
}

/// Only this share settles states in its regions. It reads other regions' bits too, but just to
/// drop offers that would lose anyway, so it does not matter how far other shares have come.
#[derive(Default)]
pub(super) struct Share {
    /// Those of the round's records that it has yet to serve.
    pub places: Range<usize>,
    pub offers: Offers,
    /// The states that it has settled since the last report.
    pub unreported: u64,
    /// States of one region that are settled, and wait to be expanded.
    batch: Vec<Entry>,
    region: u64,
    /// Whether the batch has all its states, and their links are written.
    is_ready: bool,
    /// The entry last popped, as one word.
    last: Option<u64>,
}

impl Share {
    pub fn of(places: Range<usize>) -> Share {
        Share { places, ..Share::default() }
    }

    pub fn is_finished(&self) -> bool {
        self.places.is_empty() && self.batch.is_empty() && self.offers.is_empty()
    }

    /// The next state, or `None` once all their successors are in `queue`.
    #[inline(always)]
    pub fn pop<P: Linked>(
        &mut self,
        problem: &P,
        common: &Common,
        queue: &mut Buckets,
        run: &Run,
    ) -> Result<Option<P::State>, Halt> {
        run.check()?;
        if self.offers.is_full() {
            self.queue_offers(problem, common, queue)?;
        }
        if (self.batch.is_empty() || !self.is_ready) && !self.next_batch(common, run)? {
            return self.queue_offers(problem, common, queue).map(|()| None);
        }
        self.last = self.batch.pop().map(Entry::to_number);
        Ok(self.last.map(|last| problem.state(Entry::from_number(last).number(self.region))))
    }

    /// Undoes the last pop.
    pub fn put_back(&mut self) {
        self.batch.extend(self.last.take().map(Entry::from_number));
    }

    /// Moves the offers that can still matter into `queue`.
    #[inline(never)]
    pub fn queue_offers<P: Linked>(
        &mut self,
        problem: &P,
        Common { settled, round, .. }: &Common,
        queue: &mut Buckets,
    ) -> Result<(), Halt> {
        let (mut seen, mut ranked, mut entries) = ([0; 1 << 13], Vec::new(), Vec::new());
        self.offers.drain(|&mut Group { region, cost, ref mut offers }| {
            if offers.iter().fold(false, |any, offer| any | (offer.offset() >= P::REGION_STATES)) {
                return Err(Halt::Contract("a state's number is beyond the end of its region"));
            }
            // Settled states count here too: a cheaper way to one is the very sign of inconsistency.
            let remaining = problem.remaining_costs_in(region);
            let remaining = |offer: &Offer| remaining(offer.offset() as u16);
            let least = offers.iter().map(remaining).fold(DEAD_END, Cost::min);
            if cost.saturating_add(least) < round.estimate {
                return Err(Halt::Contract("the remaining cost is not consistent"));
            }
            if least == DEAD_END {
                return Ok(());
            }
            let mut offers = &mut offers[..];
            if let Some(slot) = settled.slot(region) {
                let bits = &*settled.pin(slot)?;
                offers = keep(offers, |offer| !is_set(bits, offer.offset()));
            }
            let offers = keep(offers, |offer| !test_and_set(&mut seen, offer.offset()));
            ranked.clear();
            ranked.extend(offers.iter().map(|&offer| {
                seen[offer.offset() / 8] = 0;
                (remaining(&offer), offer)
            }));
            ranked.retain(|&(remaining, _)| remaining != DEAD_END);
            ranked.sort_by_key(|&(remaining, _)| remaining);
            ranked.chunk_by(|a, b| a.0 == b.0).try_for_each(|equals| {
                entries.clear();
                entries.extend(equals.iter().map(|(_, offer)| offer.entry()));
                let record = Entries { region, entries: &entries };
                round.push(queue, add_costs(cost, equals[0].0)?, cost, record)
            })
        })
    }

    /// Settles the next region's states. Says whether there were any.
    #[inline(never)]
    fn next_batch(&mut self, common: &Common, run: &Run) -> Result<bool, Halt> {
        let Common { settled, links, round } = common;
        loop {
            if self.batch.is_empty() {
                self.is_ready = false;
                let Some(region) = round.next_region(&self.places) else {
                    self.places = 0..0;
                    return Ok(false);
                };
                self.region = region;
            }
            let slot = settled.slot(self.region).ok_or_else(damaged)?;
            let mut pin = settled.pin_mut(slot)?;
            let (bits, batch) = (&mut *pin, &mut self.batch);
            round.serve(self.region, &mut self.places, |entries| {
                let start = batch.len();
                batch.extend_from_slice(entries);
                let new =
                    keep(&mut batch[start..], |entry| !test_and_set(bits, entry.offset())).len();
                batch.truncate(start + new);
                self.unreported = self.unreported.wrapping_add(new as u64);
            })?;
            drop(pin);
            if !batch.is_empty() {
                links.write(slot, batch)?;
                self.is_ready = true;
                return Ok(true);
            }
            run.check()?;
        }
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        [self.places.start as u64, self.places.end as u64, self.unreported, self.region]
            .into_iter()
            .try_for_each(|number| out.number(number))?;
        out.list(self.batch.iter(), |out, entry| out.number(entry.to_number()))?;
        self.offers.save(out)
    }

    pub fn restore(saved: &mut Decoder, region_states: usize) -> Result<Share, Halt> {
        let places = saved.number()? as usize..saved.number()? as usize;
        let (unreported, region) = (saved.number()?, saved.number()?);
        let mut share = Share { unreported, region, ..Share::of(places) };
        saved.list(|saved| {
            let entry = Entry::from_number(saved.number()?);
            share.batch.push(entry);
            ensure(entry.offset() < region_states && share.batch.len() <= region_states)
        })?;
        share.offers.restore(saved)?;
        Ok(share)
    }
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
