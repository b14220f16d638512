//! All that a scan has stored, and the order in which its rooms are swept.
//!
//! The order affects only speed. A *pass* sweeps with one heading, strip after strip, the rooms whose
//! pending slack is near the most that there is. A wide span of slack would do work that a cheaper
//! way undoes later, and a narrow one would sweep a room for each small gain.

use std::collections::BTreeMap;

use engine::memory::{Budget, Reservation, map_bytes};
use engine::snapshot::{Decoder, Encoder, ensure};
use engine::{Cost, Halt};
use rustc_hash::FxHashMap;

use super::rooms::{Block, Cell, Heading, Room, Rooms};
use super::tables::{Pending, Table};
use crate::model::Stage;

/// A room's turning states are dropped when it has been done for this many passes.
const IDLE_PASSES: u64 = 2;
/// The heap of a table's lists of pages, and its share of the lists of rooms.
const TABLE_HEAP_BYTES: usize = 256;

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

pub struct Agenda {
    pub rooms: Rooms,
    pub tables: FxHashMap<Block, Table>,
    /// The slack of the best flight, or 0.
    pub best: Cost,
    done: Stage,
    /// By heading, the most pending slack in each room that has any.
    waiting: [BTreeMap<Room, Cost>; 2],
    /// The rooms being swept, each with the slack that it had.
    running: Vec<(Room, Cost)>,
    /// The last pass of each room that has turning states.
    last_passes: FxHashMap<Room, u64>,
    pass: u64,
    /// The least slack that this pass takes, and how far that is below the most.
    due: Cost,
    span: Cost,
    memory: Reservation,
}

impl Agenda {
    pub fn new(rooms: Rooms, done: Stage, span: Cost, budget: &Budget) -> Agenda {
        let (tables, waiting, running, last_passes) = Default::default();
        let (best, pass, due, memory) = (0, 1, Cost::MAX, Reservation::empty(budget));
        Agenda { rooms, tables, best, done, waiting, running, last_passes, pass, due, span, memory }
    }

    pub fn table(&mut self, block: Block) -> Result<&mut Table, Halt> {
        let len = self.tables.len() + 1;
        self.memory.cover(map_bytes::<Block, Table>(len) + len * TABLE_HEAP_BYTES)?;
        Ok(self.tables.entry(block).or_default())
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
        let running = self.running.iter().map(|(_, slack)| slack);
        self.waiting.iter().flat_map(BTreeMap::values).chain(running).copied().fold(0, Cost::max)
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// A room that can be swept now. If there is none and nothing is running, the scan is done.
    pub fn assign(&mut self) -> Result<Option<Assignment>, Halt> {
        loop {
            if let Some(room) = self.ready_room() {
                return self.hand_out(room).map(Some);
            }
            if self.is_running() || !self.begin_pass() {
                return Ok(None);
            }
        }
    }

    fn heading(&self) -> Heading {
        Heading::BOTH[self.pass as usize % 2]
    }

    /// The first that is due, unless it should wait for one that feeds it.
    fn ready_room(&self) -> Option<Room> {
        let heading = self.heading();
        let due = self.waiting[heading as usize].iter().filter(|&(_, &slack)| slack >= self.due);
        let mut due = due.map(|(&room, _)| room);
        let mut busy: Vec<Room> = self.running.iter().map(|&(room, _)| room).collect();
        let is_ready = |&room: &Room| {
            let is_ready = !busy.iter().any(|&other| other == room || other.feeds(room, heading));
            busy.push(room);
            is_ready
        };
        if heading == Heading::Right { due.find(is_ready) } else { due.rfind(is_ready) }
    }

    /// Says whether there is anything left to do.
    fn begin_pass(&mut self) -> bool {
        self.pass += 1;
        self.waiting.iter_mut().for_each(|rooms| rooms.retain(|_, &mut slack| slack >= self.best));
        self.last_passes.retain(|room, last| {
            let is_in_work = self.pass <= *last + IDLE_PASSES
                || self.waiting.iter().any(|rooms| rooms.contains_key(room));
            for block in room.blocks().filter(|_| !is_in_work) {
                self.tables.entry(block).and_modify(|table| table.turning = Default::default());
            }
            is_in_work
        });
        let lead = self.lead();
        self.due = lead.saturating_sub(self.span).max(self.best).max(1);
        lead > 0
    }

    fn hand_out(&mut self, room: Room) -> Result<Assignment, Halt> {
        // So that nothing can fail when the room comes back.
        room.blocks().try_for_each(|block| self.table(block).map(drop))?;
        let (heading, mut tables) = (self.heading(), Vec::new());
        let slack = self.waiting[heading as usize].remove(&room).unwrap_or(0);
        for block in room.blocks() {
            let table = self.tables.entry(block).or_default();
            let turning = std::mem::take(&mut table.turning);
            let mut own = Table { turning, inlets: table.inlets.clone(), ..Table::default() };
            match std::mem::take(&mut table.pending[heading as usize]) {
                pending if pending.slack >= self.due => own.pending[heading as usize] = pending,
                pending => self.add_pending(block, heading, pending),
            }
            tables.push(own);
        }
        self.running.push((room, slack));
        let (floor, urgent) = (self.best.max(1), self.due.saturating_sub(self.span));
        Ok(Assignment { room, heading, tables, floor, least: 0, urgent })
    }

    /// Takes a room back. If its sweep has failed half-way, the room starts again from its inlets.
    pub fn take_back(&mut self, Assignment { room, tables, .. }: Assignment, is_swept: bool) {
        self.running.retain(|&(other, _)| other != room);
        for (block, swept) in room.blocks().zip(tables) {
            let table = self.tables.entry(block).or_default();
            let Table { turning, pending, .. } = if is_swept { swept } else { table.afresh() };
            table.turning = turning;
            Heading::BOTH
                .into_iter()
                .for_each(|way| self.add_pending(block, way, pending[way as usize]));
        }
        self.last_passes.insert(room, self.pass);
    }

    /// Frees all that the way back does not need.
    pub fn finish(&mut self) {
        self.tables.values_mut().for_each(|table| table.turning = Default::default());
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        out.list(self.tables.iter(), |out, (block, table)| {
            let place = [block.stage.0.into(), block.strip as u64, block.band as u64];
            place.into_iter().try_for_each(|number| out.number(number))?;
            table.save(out)
        })
    }

    pub fn restore(&mut self, saved: &mut Decoder) -> Result<(), Halt> {
        (self.tables, self.waiting, self.last_passes, self.best) = Default::default();
        saved.list(|saved| {
            let stage = Stage(saved.number()? as u16);
            let block =
                Block { stage, strip: saved.number()? as i32, band: saved.number()? as i32 };
            let (room, table) = (self.rooms.holding(block), Table::restore(saved)?);
            ensure(room.is_some() && stage <= self.done)?;
            let (pending, best_inlet) = (table.pending, table.best_inlet);
            self.last_passes
                .extend(room.filter(|_| !table.turning.is_empty()).zip(Some(self.pass)));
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
