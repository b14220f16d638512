//! Search by layers of equal cost, a region at a time, on all threads.
//!
//! The loop knows nothing of states. A [`Kernel`] keeps one page of its own for each [`Region`],
//! and mails parcels of states to other regions and later costs. The loop delivers them in order of
//! cost. A [`Filter`] can keep the search to a part of the space, and free what is left behind.

mod kernel;
mod mail;
mod meeting;
mod notes;
mod outbox;
mod saving;
mod tables;
mod visit;
mod worker;

use rayon::prelude::*;

pub use self::kernel::{Address, Filter, KeepAll, Kernel, Region, Verdict};
use self::mail::{BUNDLE_BYTES, Letter, Mail, Turn, share_out, sweep_order};
use self::meeting::Meeting;
pub use self::notes::MAX_NOTE_BYTES;
use self::notes::Notebook;
use self::outbox::Outbox;
use self::tables::Tables;
pub use self::visit::Visit;
use self::worker::{Job, Worker};
use crate::memory::{Budget, PAGE_BYTES, ParcelWriter, Reservation};
use crate::{Cost, Halt, Outcome, Run};

/// Less mail than this is done before another thread would have woken.
const LEAST_SHARE_BYTES: usize = 48 << 10;

/// The layer in which a search found its first goals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    /// Its cost.
    pub cost: Cost,
    /// The regions that have a goal, in order.
    pub regions: Vec<Region>,
}

/// A layered search: its tables and its frontier.
pub struct Layers {
    tables: Tables,
    mail: Mail,
    mail_bytes: u64,
    seed_writer: ParcelWriter,
    notes: Vec<Notebook>,
    /// The layer being worked on, and the regions that it has entered and found goals in so far.
    cost: Cost,
    entered: Vec<Region>,
    goals: Vec<Region>,
    /// The first layer in which a filter threw mail away.
    first_drop: Option<Cost>,
    /// Why the search cannot go on, if it has lost states.
    failure: Option<Halt>,
    memory: Reservation,
}

impl Layers {
    /// A search with no mail yet, that draws on `run`'s budget.
    pub fn new(run: &Run) -> Layers {
        Layers::empty(run.budget())
    }

    fn empty(budget: &Budget) -> Layers {
        Layers {
            tables: Tables::new(budget),
            mail: Mail::default(),
            mail_bytes: 0,
            seed_writer: ParcelWriter::default(),
            notes: Vec::new(),
            cost: 0,
            entered: Vec::new(),
            goals: Vec::new(),
            first_drop: None,
            failure: None,
            memory: Reservation::empty(budget),
        }
    }

    /// Mails start states, at cost 0.
    pub fn seed(&mut self, to: Address, kind: u8, parts: &[&[u8]]) -> Result<(), Halt> {
        self.memory.resize(self.memory.bytes() + BUNDLE_BYTES)?;
        let parcel = self.seed_writer.write(parts, self.memory.budget())?;
        self.mail_bytes += parcel.size() as u64;
        self.mail.add(Turn { cost: 0, pass: to.pass }, vec![Letter { key: to.rank, kind, parcel }]);
        Ok(())
    }

    /// Runs until a layer with a goal is complete, or there is no more mail.
    ///
    /// A goal is the cheapest among the states that `filter` kept. If it has dropped any, a search
    /// that finds none stops with [`Halt::Filtered`], and every bound is that of the first drop.
    ///
    /// After a stop, a second call goes on from there, unless a visit has failed half-way.
    pub fn search<K: Kernel>(
        &mut self,
        kernel: &K,
        filter: &mut (impl Filter + Send),
        run: &Run,
    ) -> Outcome<Goal> {
        let (failure, mut workers) = (self.failure.clone(), Vec::new());
        let search = || run.install(|| self.run_layers(kernel, filter, &mut workers, run));
        let mut result = failure.map_or_else(search, Err);
        for Worker { outbox: Outbox { mut notebook, .. }, .. } in workers {
            if let Err(halt) = notebook.finish_sheet() {
                (self.failure, result) = (Some(halt.lasting()), Err(halt));
            }
            self.notes.extend((!notebook.is_empty()).then_some(notebook));
        }
        Outcome::from_result(result, self.first_drop.unwrap_or(self.cost))
    }

    /// The cost of the present layer. No path through the states that were kept costs less.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// Copies the start of a region's table to `head`, and says whether the region was reached.
    /// Of a retired region, [`Kernel::KEPT_BYTES`] can be read.
    pub fn read_head(&self, region: Region, head: &mut [u8]) -> Result<bool, Halt> {
        self.tables.read_head(region, head)
    }

    /// Whether `is_sound` accepts every parcel that waits, and every region with a table. A kernel
    /// that trusts its mail asks this of a search that has been restored.
    pub fn is_sound<K: Kernel>(
        &self,
        kernel: &K,
        is_region: impl Fn(Region) -> bool,
        is_parcel: impl Fn(u8, &[u8]) -> bool,
    ) -> Result<bool, Halt> {
        let mut buffer = vec![0; PAGE_BYTES];
        for (Turn { cost, pass }, bundle) in self.mail.bundles() {
            for Letter { key, kind, parcel } in bundle {
                let rank = sweep_order(*key, cost, !kernel.needs_rising_ranks());
                if !is_region(kernel.region(Address { pass, rank }))
                    || !is_parcel(*kind, parcel.copy(&mut buffer)?)
                {
                    return Ok(false);
                }
            }
        }
        Ok(self.tables.regions().chain(self.goals.iter().copied()).all(is_region))
    }

    /// Whether any note on `region` in the layer of `cost` passes `test`.
    pub fn any_note(
        &self,
        region: Region,
        cost: Cost,
        mut test: impl FnMut(&[u8]) -> bool,
    ) -> Result<bool, Halt> {
        for notebook in &self.notes {
            if notebook.any_on(region, cost, &mut test)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn run_layers<K: Kernel>(
        &mut self,
        kernel: &K,
        filter: &mut impl Filter,
        workers: &mut Vec<Worker<K>>,
        run: &Run,
    ) -> Result<Option<Goal>, Halt> {
        self.tables.absorb_new(&mut self.entered)?;
        loop {
            while let Some(turn) = self.mail.next_turn().filter(|turn| turn.cost == self.cost) {
                run.check()?;
                self.run_turn(turn, kernel, filter, workers, run)?;
            }
            if !self.goals.is_empty() {
                self.goals.sort_unstable();
                self.goals.dedup();
                self.mail = Mail::default();
                return Ok(Some(Goal { cost: self.cost, regions: self.goals.clone() }));
            }
            let Some(Turn { cost, .. }) = self.mail.next_turn() else {
                return self.first_drop.map_or(Ok(None), |_| Err(Halt::Filtered));
            };
            filter.layer_done(&self.entered)?;
            self.entered.clear();
            self.cost = cost;
            let is_retired = |region| {
                run.check()?;
                Ok(filter.verdict(region, cost)? == Verdict::Retire)
            };
            self.tables.retire(K::KEPT_BYTES, is_retired)?;
        }
    }

    fn run_turn<K: Kernel>(
        &mut self,
        turn: Turn,
        kernel: &K,
        filter: &impl Filter,
        workers: &mut Vec<Worker<K>>,
        run: &Run,
    ) -> Result<(), Halt> {
        self.memory.cover(self.mail.heap_bytes(turn))?;
        // Scratch and open pages cannot spill, so a tight budget leaves some threads idle.
        let room = run.budget().limit() / 4 / (K::SCRATCH_BYTES + 4 * PAGE_BYTES) as u64;
        let most_workers = room.clamp(1, run.threads() as u64) as usize;
        let mut shares = share_out::<K>(self.mail.take(turn), most_workers, LEAST_SHARE_BYTES);
        while workers.len() < shares.len() {
            match Worker::new(kernel, run) {
                Ok(worker) => workers.push(worker),
                Err(halt) => {
                    let bundles = shares.drain(..).flat_map(|share| share.bundles);
                    bundles.for_each(|bundle| self.mail.add(turn, bundle));
                    return Err(halt);
                }
            }
        }
        let job = Job { kernel, filter, tables: &self.tables, run, turn, workers: shares.len() };
        let meeting = Meeting::of(shares.len());
        let results: Vec<_> = (shares.into_par_iter().zip(&mut *workers))
            .map(|(share, worker)| meeting.attend(|| worker.sweep(&job, share)))
            .collect();

        let mut states = 0;
        for (Worker { outbox, .. }, result) in workers.iter_mut().zip(&results) {
            if let (true, Err(halt)) = (outbox.has_lost_states, result) {
                self.failure = Some(halt.lasting());
            }
            self.first_drop = self.first_drop.or(outbox.has_dropped.then_some(turn.cost));
            outbox.sent = 0;
            outbox.bundles.drain(..).for_each(|(turn, bundle)| self.mail.add(turn, bundle));
            self.goals.append(&mut outbox.goals);
            states += std::mem::take(&mut outbox.states);
            let net_bytes = std::mem::take(&mut outbox.net_bytes);
            self.mail_bytes = self.mail_bytes.wrapping_add_signed(net_bytes);
        }
        run.report(states, self.mail_bytes, turn.cost);
        // A failure must not hide behind a stop by the clock.
        let absorbed = self.tables.absorb_new(&mut self.entered);
        let halts = results.into_iter().chain([absorbed]).filter_map(Result::err);
        halts.min_by_key(Halt::is_resumable).map_or(Ok(()), Err)
    }
}
