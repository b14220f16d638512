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

use parking_lot::Mutex;
use rayon::prelude::*;

pub use self::kernel::{Address, Filter, KeepAll, Kernel, Region, Verdict};
use self::mail::{Letter, Mail, Turn, share_out};
use self::meeting::Meeting;
pub use self::notes::MAX_NOTE_BYTES;
use self::notes::Sheet;
use self::tables::Tables;
pub use self::visit::Visit;
use self::worker::{Job, Worker};
use crate::memory::{PAGE_BYTES, ParcelWriter, Reservation};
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
    notes: Vec<Sheet>,
    /// The layer being worked on, and the regions that it has entered and found goals in so far.
    cost: Cost,
    entered: Vec<Region>,
    goals: Vec<Region>,
    failure: Option<Halt>,
    memory: Reservation,
}

impl Layers {
    /// A search with no mail yet, that draws on `run`'s budget.
    pub fn new(run: &Run) -> Layers {
        Layers {
            tables: Tables::new(run.budget()),
            mail: Mail::default(),
            mail_bytes: 0,
            seed_writer: ParcelWriter::default(),
            notes: Vec::new(),
            cost: 0,
            entered: Vec::new(),
            goals: Vec::new(),
            failure: None,
            memory: Reservation::empty(run.budget()),
        }
    }

    /// Mails start states, at cost 0.
    pub fn seed(&mut self, to: Address, kind: u8, parts: &[&[u8]]) -> Result<(), Halt> {
        let parcel = self.seed_writer.write(parts, self.memory.budget())?;
        self.mail_bytes += parcel.size() as u64;
        self.mail.add(Turn { cost: 0, pass: to.pass }, vec![Letter { key: to.rank, kind, parcel }]);
        Ok(())
    }

    /// Runs until a layer with a goal is complete, or there is no more mail.
    ///
    /// The outcome speaks only of the states that `filter` kept. After a cancellation or a time
    /// limit, a second call goes on from there. After any other stop, it only stops.
    pub fn search<K: Kernel>(
        &mut self,
        kernel: &K,
        filter: &mut (impl Filter + Send),
        run: &Run,
    ) -> Outcome<Goal> {
        let result = self
            .failure
            .take()
            .map_or_else(|| run.install(|| self.run_layers(kernel, filter, run)), Err);
        self.failure = result.as_ref().err().and_then(Halt::lasting);
        Outcome::from_result(result, self.cost)
    }

    /// Copies the start of a region's table to `head`, and says whether the region was reached.
    /// Of a retired region, [`Kernel::KEPT_BYTES`] can be read.
    pub fn read_head(&self, region: Region, head: &mut [u8]) -> Result<bool, Halt> {
        self.tables.read_head(region, head)
    }

    /// Whether any note on `region` in the layer of `cost` passes `test`.
    pub fn any_note(
        &self,
        region: Region,
        cost: Cost,
        mut test: impl FnMut(&[u8]) -> bool,
    ) -> Result<bool, Halt> {
        let earlier = self.notes.partition_point(|sheet| sheet.cost < cost);
        for sheet in self.notes[earlier..].iter().take_while(|sheet| sheet.cost == cost) {
            if sheet.any_on(region, &mut test)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn run_layers<K: Kernel>(
        &mut self,
        kernel: &K,
        filter: &mut impl Filter,
        run: &Run,
    ) -> Result<Option<Goal>, Halt> {
        // Scratch and open pages cannot spill, so a tight budget leaves some threads idle.
        let room = run.budget().limit() / 4 / (K::SCRATCH_BYTES + 4 * PAGE_BYTES) as u64;
        let workers: Vec<Mutex<Option<Worker<K>>>> =
            (0..room.clamp(1, run.threads() as u64)).map(|_| Mutex::default()).collect();
        loop {
            while let Some(turn) = self.mail.next_turn().filter(|turn| turn.cost == self.cost) {
                run.check()?;
                self.run_turn(turn, kernel, filter, &workers, run)?;
            }
            if !self.goals.is_empty() {
                self.goals.sort_unstable();
                self.goals.dedup();
                self.mail = Mail::default();
                return Ok(Some(Goal { cost: self.cost, regions: self.goals.clone() }));
            }
            let Some(Turn { cost, .. }) = self.mail.next_turn() else { return Ok(None) };
            filter.layer_done(&self.entered)?;
            self.entered.clear();
            self.cost = cost;
            let is_retired = |region| Ok(filter.verdict(region, cost)? == Verdict::Retire);
            self.tables.retire(K::KEPT_BYTES, is_retired)?;
        }
    }

    fn run_turn<K: Kernel>(
        &mut self,
        turn: Turn,
        kernel: &K,
        filter: &impl Filter,
        workers: &[Mutex<Option<Worker<K>>>],
        run: &Run,
    ) -> Result<(), Halt> {
        // Letters are copied as they are shared out and sorted, while the next ones are written.
        let letters = 5 * self.mail.letters() / 2 * size_of::<Letter>();
        self.memory.cover(letters + 2 * self.notes.len() * size_of::<Sheet>())?;

        let shares = share_out::<K>(self.mail.take(turn), workers.len(), LEAST_SHARE_BYTES);
        let job = Job { kernel, filter, tables: &self.tables, run, turn };
        let sweep = |(share, worker): (_, &Mutex<Option<Worker<K>>>)| match &mut *worker.lock() {
            Some(worker) => worker.sweep(&job, share),
            idle => idle.insert(Worker::new(kernel, run)?).sweep(&job, share),
        };
        let meeting = Meeting::of(shares.len());
        let results: Vec<_> = shares
            .into_par_iter()
            .zip(workers)
            .map(|task| meeting.attend(|| sweep(task)))
            .collect();

        let mut states = 0;
        for worker in &workers[..results.len()] {
            let Some(Worker { outbox, .. }) = &mut *worker.lock() else { continue };
            outbox.bundles.drain(..).for_each(|(turn, bundle)| self.mail.add(turn, bundle));
            self.notes.append(&mut outbox.notebook.sheets);
            self.goals.append(&mut outbox.goals);
            states += std::mem::take(&mut outbox.states);
            let net_bytes = std::mem::take(&mut outbox.net_bytes);
            self.mail_bytes = self.mail_bytes.wrapping_add_signed(net_bytes);
        }
        run.report(states, self.mail_bytes, turn.cost);
        self.tables.absorb_new(&mut self.entered)?;
        // A failure loses mail, so it must not hide behind a stop that could be resumed.
        let halts = results.into_iter().filter_map(Result::err);
        halts.min_by_key(Halt::is_resumable).map_or(Ok(()), Err)
    }
}
