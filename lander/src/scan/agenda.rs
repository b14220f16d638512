//! All that a scan has stored, and the order in which its rooms are swept.
//!
//! The order affects only speed. A *pass* sweeps with one heading, strip after strip, the rooms whose
//! pending slack is near the most that there is. A wide span of slack would do work that a cheaper
//! way undoes later, and a narrow one would sweep a room for each small gain. A pass of each
//! heading can run at once, since in a tall cave each strip of a pass waits for the one before.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use engine::memory::{BlockWriter, Budget, Page, Reservation, map_bytes};
use engine::snapshot::{Decoder, Encoder, ensure};
use engine::{Cost, Halt};
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::pages::{Pages, Slot, Stored};
use super::rooms::{Block, Cell, Heading, Room, Rooms};
use super::tables::{Pending, Table};
use crate::model::Stage;

/// The heap of a table's lists of pages, and its share of the lists of rooms.
const TABLE_HEAP_BYTES: usize = 640;

/// A room to sweep, with its tables. Their pending work is the sweep's own.
pub struct Assignment {
    pub room: Room,
    pub heading: Heading,
    pub tables: Vec<Table>,
    /// States that would end with less slack than this cannot match the best flight.
    pub floor: Cost,
    /// Those that have less than this are not wanted.
    pub least: Cost,
    /// Those with less than this can wait.
    pub urgent: Cost,
}

#[derive(Clone, Copy)]
struct Pass {
    /// The strip that it has come to, counted in its heading.
    front: i32,
    /// The least slack that it takes.
    due: Cost,
}

pub struct Agenda {
    pub rooms: Rooms,
    pub tables: FxHashMap<Block, Table>,
    /// The slack of the best flight, or 0.
    pub best: Cost,
    /// The lead among all ranks when they last conferred, or 0. No pass goes far below it.
    pub shared_lead: Cost,
    /// The time of the longest chain of sweeps.
    pub longest_chain: Duration,
    done: Stage,
    /// By heading, the most pending slack in each room that has any.
    waiting: [BTreeMap<Room, Cost>; 2],
    /// The rooms being swept, each with the slack that it had.
    running: Vec<(Room, Heading, Cost)>,
    /// The rooms that have turning states, each with the lead at its last sweep.
    in_work: FxHashMap<Room, Cost>,
    /// The blocks of the rooms that have left that list, whose inlets are still to be compressed.
    pub retired: VecDeque<Block>,
    /// By heading.
    passes: [Pass; 2],
    last_begun: Heading,
    /// The lead when that pass began.
    last_lead: Cost,
    /// How far a pass reaches below the lead.
    span: Cost,
    memory: Reservation,
}

/// The page in which to raise an inlet of `cell`.
pub fn inlet_page(
    agenda: &Mutex<Agenda>,
    cell: Cell,
    slot: Slot,
    budget: &Budget,
) -> Result<Page, Halt> {
    let mut agenda = agenda.lock();
    loop {
        let table = agenda.table(cell.block())?;
        let revision = table.revision;
        let stored = match table.inlets.holding(slot) {
            Stored::Open(page) => {
                table.revision = revision.wrapping_add(1);
                return Ok(page.clone());
            }
            stored => stored.clone(),
        };
        // A new page may have to wait for the disk, so it is made without the lock.
        let page = MutexGuard::unlocked(&mut agenda, || stored.open(budget))?;
        let table = agenda.table(cell.block())?;
        if table.revision == revision {
            *table.inlets.holding(slot) = Stored::Open(page);
        }
    }
}

impl Agenda {
    pub fn new(rooms: Rooms, done: Stage, span: Cost, budget: &Budget) -> Agenda {
        Agenda {
            rooms,
            tables: FxHashMap::default(),
            best: 0,
            shared_lead: 0,
            longest_chain: Duration::ZERO,
            done,
            waiting: Default::default(),
            running: Vec::new(),
            in_work: FxHashMap::default(),
            retired: VecDeque::new(),
            passes: [Pass { front: 0, due: Cost::MAX }; 2],
            last_begun: Heading::Left,
            last_lead: Cost::MAX,
            span,
            memory: Reservation::empty(budget),
        }
    }

    pub fn table(&mut self, block: Block) -> Result<&mut Table, Halt> {
        self.reserve(1)?;
        Ok(self.tables.entry(block).or_default())
    }

    /// Only the inlets of `block`, all of them still to be swept.
    pub fn inlets_of(&self, block: Block) -> Table {
        self.tables.get(&block).map(Table::afresh).unwrap_or_default()
    }

    /// Makes room for `more` tables, and for those of the running rooms, so that nothing can fail
    /// when one comes back.
    fn reserve(&mut self, more: usize) -> Result<(), Halt> {
        let running: usize = self.running.iter().map(|(room, ..)| room.bands().len()).sum();
        let len = self.tables.len() + running + more;
        self.memory.cover(map_bytes::<Block, Table>(len) + len * TABLE_HEAP_BYTES)
    }

    /// Learns that an inlet of `cell` has risen to `slack`.
    pub fn enter(&mut self, cell: Cell, heading: Heading, slack: Cost) {
        if let Some(table) = self.tables.get_mut(&cell.block()) {
            table.best_inlet = table.best_inlet.max(slack);
        }
        if cell.stage == self.done {
            self.best = self.best.max(slack);
        } else {
            self.add_pending(cell.block(), heading, Pending::entered(cell, slack));
        }
    }

    fn add_pending(&mut self, block: Block, heading: Heading, pending: Pending) {
        if let (Some(table), 1..) = (self.tables.get_mut(&block), pending.slack)
            && let Some(room) = self.rooms.holding(block)
        {
            table.pending[heading as usize].add(pending);
            let slack = self.waiting[heading as usize].entry(room).or_default();
            *slack = pending.slack.max(*slack);
        }
    }

    /// No flight that has yet to be found has more slack.
    pub fn lead(&self) -> Cost {
        let running = self.running.iter().map(|(.., slack)| slack);
        self.waiting.iter().flat_map(BTreeMap::values).chain(running).copied().fold(0, Cost::max)
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// A room that can be swept now. If there is none and nothing is running, the scan is done.
    pub fn assign(&mut self) -> Result<Option<Assignment>, Halt> {
        let headings = [self.last_begun.reversed(), self.last_begun];
        let mut ready = headings.into_iter().find_map(|heading| self.next_in_pass(heading));
        for heading in headings {
            if ready.is_none() && self.running.iter().all(|&(_, own, _)| own != heading) {
                self.begin_pass(heading);
                ready = self.next_in_pass(heading);
            }
        }
        // Further threads work ahead of the passes, though some of that will be done again.
        if ready.is_none() && self.running.len() > 1 {
            ready = headings.into_iter().find_map(|heading| self.first_due(heading, |_| true));
        }
        ready.map(|(room, heading)| self.hand_out(room, heading)).transpose()
    }

    /// The first room that is due and `is_wanted`, unless it is running or fed by one that is.
    fn first_due(
        &self,
        heading: Heading,
        mut is_wanted: impl FnMut(Room) -> bool,
    ) -> Option<(Room, Heading)> {
        let is_ready = |&(&room, &slack): &(&Room, &Cost)| {
            let is_in_way = |&(other, own, _): &(Room, _, _)| {
                other == room || own == heading && other.feeds(room, heading)
            };
            slack >= self.passes[heading as usize].due
                && is_wanted(room)
                && !self.running.iter().any(is_in_way)
        };
        let mut rooms = self.waiting[heading as usize].iter();
        let first =
            if heading == Heading::Right { rooms.find(is_ready) } else { rooms.rfind(is_ready) };
        first.map(|(&room, _)| (room, heading))
    }

    fn next_in_pass(&mut self, heading: Heading) -> Option<(Room, Heading)> {
        let (mut earlier, front) = (Vec::<Room>::new(), self.passes[heading as usize].front);
        let is_next = |room: Room| {
            let is_ahead = room.strip * heading.sign() >= front;
            earlier.extend(is_ahead.then_some(room));
            is_ahead && !earlier.iter().any(|other| other.feeds(room, heading))
        };
        let next = self.first_due(heading, is_next)?;
        let running =
            self.running.iter().filter(|&&(_, own, _)| own == heading).map(|(room, ..)| room);
        let rear = running.chain(&earlier).map(|room| room.strip * heading.sign()).min();
        self.passes[heading as usize].front = rear.unwrap_or(front).max(front);
        Some(next)
    }

    fn begin_pass(&mut self, heading: Heading) {
        self.waiting.iter_mut().for_each(|rooms| rooms.retain(|_, &mut slack| slack >= self.best));
        (self.last_begun, self.last_lead) = (heading, self.lead().max(self.shared_lead));
        let due = self.last_lead.saturating_sub(self.span).max(self.best).max(1);
        self.passes[heading as usize] = Pass { front: i32::MIN, due };
        self.in_work.retain(|room, lead| {
            let is_in_work = lead.saturating_sub(self.last_lead) < self.span / 8
                || self.waiting.iter().any(|rooms| rooms.contains_key(room));
            for block in room.blocks().filter(|_| !is_in_work) {
                self.tables.entry(block).and_modify(|table| table.turning = Pages::default());
                self.retired.push_back(block);
            }
            is_in_work
        });
    }

    fn hand_out(&mut self, room: Room, heading: Heading) -> Result<Assignment, Halt> {
        self.reserve(room.bands().len())?;
        let (due, mut tables) = (self.passes[heading as usize].due, Vec::new());
        let slack = self.waiting[heading as usize].remove(&room).unwrap_or(0);
        for block in room.blocks() {
            let Some(table) = self.tables.get_mut(&block) else {
                tables.push(Table::default());
                continue;
            };
            let turning = std::mem::take(&mut table.turning);
            let mut own = Table { turning, inlets: table.inlets.clone(), ..Table::default() };
            match std::mem::take(&mut table.pending[heading as usize]) {
                pending if pending.slack >= due => own.pending[heading as usize] = pending,
                pending => self.add_pending(block, heading, pending),
            }
            tables.push(own);
        }
        self.running.push((room, heading, slack));
        let (floor, urgent) = (self.best.max(1), due.saturating_sub(self.span));
        Ok(Assignment { room, heading, tables, floor, least: 0, urgent })
    }

    /// Takes a room back. If its sweep has failed half-way, the room starts again from its inlets.
    pub fn take_back(&mut self, Assignment { room, tables, .. }: Assignment, is_swept: bool) {
        self.running.retain(|&(other, ..)| other != room);
        for (block, swept) in room.blocks().zip(tables) {
            if swept.turning.is_empty() && !self.tables.contains_key(&block) {
                continue;
            }
            let table = self.tables.entry(block).or_default();
            let Table { turning, pending, .. } = if is_swept { swept } else { table.afresh() };
            table.turning = turning;
            Heading::BOTH
                .into_iter()
                .for_each(|way| self.add_pending(block, way, pending[way as usize]));
        }
        self.in_work.insert(room, self.last_lead);
    }

    /// Compresses the inlets of one retired block, unless work on it has begun again. That is done
    /// without the lock.
    pub fn compress_next(
        agenda: &mut MutexGuard<Agenda>,
        writer: &mut BlockWriter,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let Some(block) = agenda.retired.pop_front() else { return Ok(()) };
        let is_in_work = |room| {
            agenda.in_work.contains_key(&room)
                || agenda.waiting.iter().any(|rooms| rooms.contains_key(&room))
                || agenda.running.iter().any(|&(own, ..)| own == room)
        };
        if let Some(Table { inlets, revision, .. }) = agenda.tables.get(&block)
            && !inlets.are_shared()
            && !agenda.rooms.holding(block).is_some_and(is_in_work)
        {
            let (mut inlets, revision) = (inlets.clone(), *revision);
            MutexGuard::unlocked(agenda, || inlets.compress(writer, budget))?;
            let table = agenda.tables.get_mut(&block).filter(|table| table.revision == revision);
            table.into_iter().for_each(|table| table.inlets = std::mem::take(&mut inlets));
        }
        Ok(())
    }

    /// Frees all that the way back does not need.
    pub fn finish(&mut self) {
        self.tables.values_mut().for_each(|table| table.turning = Default::default());
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        out.list(self.tables.iter(), |out, (block, table)| {
            <[u64; 3]>::from(*block).into_iter().try_for_each(|number| out.number(number))?;
            table.save(out)
        })
    }

    pub fn clear(&mut self) {
        (self.tables, self.waiting, self.in_work, self.best) = Default::default();
    }

    /// Adds the saved tables that are this rank's own.
    pub fn restore(
        &mut self,
        saved: &mut Decoder,
        is_own: impl Fn(Block) -> bool,
    ) -> Result<(), Halt> {
        let mut writer = BlockWriter::default();
        saved.list(|saved| {
            let block @ Block { stage, .. } =
                [saved.number()?, saved.number()?, saved.number()?].into();
            let (room, table) = (self.rooms.holding(block), Table::restore(saved, &mut writer)?);
            ensure(room.is_some() && stage <= self.done)?;
            if !is_own(block) {
                return Ok(());
            }
            let (pending, best_inlet) = (table.pending, table.best_inlet);
            self.in_work.extend(room.filter(|_| !table.turning.is_empty()).zip(Some(Cost::MAX)));
            *self.table(block)? = table;
            if stage == self.done {
                self.best = self.best.max(best_inlet);
            } else {
                Heading::BOTH
                    .into_iter()
                    .for_each(|way| self.add_pending(block, way, pending[way as usize]));
            }
            Ok(())
        })
    }
}
