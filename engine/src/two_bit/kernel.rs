//! The search as a kernel. The layer of cost `c` expands depth `c - 1` and marks depth `c`.
//!
//! The frontier is in the tables. A region that has waiting states is called by an empty batch,
//! whose kind is the logarithm of their number.

use parking_lot::Mutex;

use super::depths::Depths;
use super::marks::{STATES_IN_WORD, WORDS, Waiting, Words};
use super::outgoing::{MOST_BATCHES, Outgoing};
use super::place::{OUT_OF_RANGE, Place};
use super::rounds::{Allowance, Round, is_delivery, region_of};
use crate::layered::{Address, KeepAll, Kernel, Layers, Region, Visit};
use crate::memory::Reservation;
use crate::{Cost, Halt, Numbered, Run};

/// Expanding a state takes about as long as marking this many bytes of successors.
const WORK_OF_A_STATE: usize = 16;
/// The same for scanning a table.
const WORK_OF_A_SCAN: usize = 2 << 10;

/// Searches all that `starts` lead to, fills in `depths`, and returns the layers' sizes.
pub(super) fn search<P: Numbered + Sync>(
    problem: &P,
    starts: &[Place],
    depths: Option<&mut Depths>,
    run: &Run,
) -> Result<Vec<u64>, Halt> {
    let mut layers = Layers::new(run);
    let mut outgoing = Outgoing::default();
    for batch in starts.chunks(MOST_BATCHES) {
        batch.iter().for_each(|&start| outgoing.add(start));
        outgoing.empty(|base, bytes| {
            layers.seed(Round::FIRST.delivery(base.region()), half_of(base), &[bytes])
        })?;
    }
    let kernel = TwoBit {
        problem,
        run,
        depths: depths.map(Mutex::new),
        allowance: Allowance::default(),
        sizes: Mutex::new((Vec::new(), Reservation::empty(run.budget()))),
    };
    layers.search(&kernel, &mut KeepAll, run).into_result()?;
    Ok(kernel.sizes.into_inner().0)
}

/// The kind of a batch of successors: the bit of their offsets that 16 have no room for.
fn half_of(base: Place) -> u8 {
    (base.offset() >> 16) as u8
}

struct TwoBit<'a, P> {
    problem: &'a P,
    run: &'a Run,
    depths: Option<Mutex<&'a mut Depths>>,
    allowance: Allowance,
    sizes: Mutex<(Vec<u64>, Reservation)>,
}

struct Scratch {
    outgoing: Outgoing,
    /// The offsets of the states that are about to be expanded.
    batch: Vec<u32>,
}

const BATCH_WORDS: usize = 128;

impl<P: Numbered + Sync> Kernel for TwoBit<'_, P> {
    type Scratch = Scratch;

    const SCRATCH_BYTES: usize = Outgoing::BYTES + BATCH_WORDS * STATES_IN_WORD * size_of::<u32>();

    const VISIT_PAGES: usize = 0;

    fn scratch(&self) -> Scratch {
        let batch = Vec::with_capacity(BATCH_WORDS * STATES_IN_WORD);
        Scratch { outgoing: Outgoing::default(), batch }
    }

    fn region(&self, address: Address) -> Region {
        region_of(address)
    }

    fn needs_rising_ranks(&self) -> bool {
        true
    }

    fn work(kind: u8, bytes: usize) -> usize {
        if bytes == 0 { WORK_OF_A_SCAN + (WORK_OF_A_STATE << kind) } else { bytes }
    }

    fn visit(&self, scratch: &mut Scratch, visit: &mut Visit) -> Result<(), Halt> {
        let (region, round) = (visit.region(), Round::of(visit.address()));
        let budget = self.run.budget();
        let new_states = if is_delivery(visit.address()) {
            mark_inbox(visit)?
        } else if let Some(later) = self.allowance.postponement(visit.cost(), round, budget) {
            let later = later.expansion(region);
            return visit.inbox().try_for_each(|(kind, _)| visit.send(0, later, kind, &[]));
        } else {
            self.expand_region(scratch, visit)?
        };
        let Some(magnitude) = new_states.checked_ilog2() else { return Ok(()) };
        visit.send(1, Round::FIRST.expansion(region), magnitude as u8, &[])
    }
}

/// Marks the states that were sent here, and returns how many are new.
fn mark_inbox(visit: &Visit) -> Result<u64, Halt> {
    let (table, next) = (visit.table()?, Waiting::at(visit.cost()));
    let mut pin = table.pin_mut()?;
    let words: &mut Words = bytemuck::cast_mut(&mut *pin);
    let mut new_states = 0;
    for (half, batch) in visit.inbox() {
        let base = usize::from(half & 1) << 16;
        for &offset in bytemuck::cast_slice::<u8, u16>(&batch.pin()?) {
            new_states += u64::from(next.offer(words, base + usize::from(offset)));
        }
    }
    Ok(new_states)
}

impl<P: Numbered> TwoBit<'_, P> {
    /// Expands the waiting states, and returns how many new ones that gave in the same region.
    fn expand_region(&self, scratch: &mut Scratch, visit: &mut Visit) -> Result<u64, Halt> {
        let (depth, table) = (visit.cost() - 1, visit.table()?);
        let depths = self.depths.as_ref().map(|depths| depths.lock().get_or_make(visit.region()));
        let depths = depths.transpose()?;
        let mut depths = depths.as_ref().map(|page| page.pin_mut()).transpose()?;
        let mut depths = depths.as_deref_mut().map(bytemuck::cast_mut::<_, Words>);
        let mut pin = table.pin_mut()?;
        let words: &mut Words = bytemuck::cast_mut(&mut *pin);

        let (mut expanded, mut new_states) = (0, 0);
        for first in (0..WORDS).step_by(BATCH_WORDS) {
            scratch.batch.clear();
            for index in first..first + BATCH_WORDS {
                let mut taken = Waiting::at(depth).take(&mut words[index]);
                if let Some(depths) = &mut depths {
                    depths[index] |= taken * Depths::encode(depth);
                }
                while taken != 0 {
                    let offset = (index * STATES_IN_WORD) as u32 + taken.trailing_zeros() / 2;
                    scratch.batch.push(offset);
                    taken &= taken - 1;
                }
            }
            expanded += scratch.batch.len() as u64;
            new_states += self.expand_batch(scratch, words, visit)?;
        }
        self.send(&mut scratch.outgoing, visit)?;
        visit.count_states(expanded);
        self.count(depth, expanded)?;
        Ok(new_states)
    }

    #[inline]
    fn expand_batch(
        &self,
        Scratch { outgoing, batch }: &mut Scratch,
        words: &mut Words,
        visit: &mut Visit,
    ) -> Result<u64, Halt> {
        let (problem, region, next) = (self.problem, visit.region(), Waiting::at(visit.cost()));
        // A sample is nearly free, and a numbering that is wrong is seldom wrong only once.
        if let Some(sample) = batch.last().map(|&offset| Place::new(region, offset as usize))
            && Place::of(problem, &sample.state(problem))? != sample
        {
            return Err(Halt::Contract("`state` is not the inverse of `number`"));
        }
        let (mut new_states, mut all_in_range, mut all_cost_one) = (0, true, true);
        for &offset in batch.iter() {
            self.run.check()?;
            problem.successors(
                &Place::new(region, offset as usize).state(problem),
                #[inline(always)]
                |successor, cost| {
                    all_cost_one &= cost == 1;
                    match Place::find(problem, &successor) {
                        Some(place) if place.region() == region => {
                            new_states += u64::from(next.offer(words, place.offset()));
                        }
                        Some(place) => outgoing.add(place),
                        None => all_in_range = false,
                    }
                },
            );
            if outgoing.is_full() {
                self.send(outgoing, visit)?;
            }
        }
        match (all_in_range, all_cost_one) {
            (false, _) => Err(OUT_OF_RANGE),
            (_, false) => Err(Halt::Contract("a breadth-first search needs every move to cost 1")),
            _ => Ok(new_states),
        }
    }

    fn send(&self, outgoing: &mut Outgoing, visit: &mut Visit) -> Result<(), Halt> {
        let round = Round::of(visit.address());
        outgoing.empty(|base, bytes| {
            self.allowance.spend(bytes.len());
            visit.send(0, round.delivery(base.region()), half_of(base), &[bytes])
        })
    }

    fn count(&self, depth: Cost, states: u64) -> Result<(), Halt> {
        let (sizes, memory) = &mut *self.sizes.lock();
        if sizes.len() <= depth as usize {
            memory.cover(2 * size_of_val(&sizes[..]))?;
            sizes.push(0);
        }
        sizes[depth as usize] += states;
        Ok(())
    }
}
