//! What the scan stores of a block.

use engine::memory::{Budget, PAGE_BYTES, Page};
use engine::snapshot::{Decoder, Encoder, ensure};
use engine::{Cost, Halt};
use parking_lot::{MappedRwLockReadGuard, MappedRwLockWriteGuard};

use super::lanes::Speeds;
use super::rooms::{Cell, Heading, STRIP};
use crate::world::{MAX_SPEED, Velocity};

const IN_PAGE: usize = PAGE_BYTES / size_of::<Speeds>();
/// The pairs of a column and a speed at which a step can cross an edge.
const CROSSINGS: i32 = MAX_SPEED * (MAX_SPEED + 1) / 2;
const MOST_PAGES: usize = (2 * CROSSINGS + STRIP * Velocity::SPAN as i32) as usize / IN_PAGE + 1;

/// The pages of a block's edges, of its turning states, and of its log.
pub const PAGES: [usize; 3] = [
    (2 * CROSSINGS as usize).div_ceil(IN_PAGE),
    (3 * STRIP as usize).div_ceil(IN_PAGE),
    ((2 * (MAX_SPEED - 1) * STRIP) as usize).div_ceil(IN_PAGE),
];

/// The place of a cell's [`Speeds`] in a block's [`Pages`].
#[derive(Clone, Copy)]
pub struct Slot(usize);

impl Slot {
    /// Among the inlets: for the robots that came into the strip at `speed`, if they can be in `cell`.
    #[inline(always)]
    pub fn crossing(cell: Cell, speed: i32) -> Option<Slot> {
        let (heading, size) = (Heading::of(speed), speed.abs());
        let depth = if speed < 0 { STRIP - 1 - cell.column() } else { cell.column() };
        let place = heading as i32 * CROSSINGS + size * (size - 1) / 2 + depth;
        (depth < size).then_some(Slot(place as usize))
    }

    /// Among the inlets: for those that start there, or have come from another stage.
    #[inline(always)]
    pub fn entry(cell: Cell, speed: i32) -> Slot {
        Slot((2 * CROSSINGS + cell.column() * Velocity::SPAN as i32 + speed + MAX_SPEED) as usize)
    }

    /// Among the turning states, whose `speed` is -1, 0 or 1.
    #[inline(always)]
    pub fn turning(cell: Cell, speed: i32) -> Slot {
        Slot((3 * cell.column() + speed + 1) as usize)
    }

    /// In a log: for those that pass at a `speed` of 2 or more either way.
    #[inline(always)]
    pub fn passing(cell: Cell, speed: i32) -> Slot {
        let column = Heading::of(speed) as i32 * STRIP + cell.column();
        Slot((column * (MAX_SPEED - 1) + speed.abs() - 2) as usize)
    }

    /// Its lines in the page that holds them.
    #[inline(always)]
    pub fn pin_mut(self, page: &Page) -> Result<MappedRwLockWriteGuard<'_, Speeds>, Halt> {
        Ok(MappedRwLockWriteGuard::map(page.pin_mut()?, |page| {
            bytemuck::from_bytes_mut(&mut page[self.offset()..][..size_of::<Speeds>()])
        }))
    }

    #[inline(always)]
    fn offset(self) -> usize {
        self.0 % IN_PAGE * size_of::<Speeds>()
    }
}

/// Slacks in pages that are made when they are first written. Clones share those.
#[derive(Clone, Default)]
pub struct Pages(Vec<Option<Page>>);

impl Pages {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn page(&self, slot: Slot) -> Option<&Page> {
        self.0.get(slot.0 / IN_PAGE)?.as_ref()
    }

    #[inline]
    pub fn page_or(
        &mut self,
        slot: Slot,
        make: impl FnOnce() -> Result<Page, Halt>,
    ) -> Result<&Page, Halt> {
        let index = slot.0 / IN_PAGE;
        if index >= self.0.len() {
            self.0.resize(index + 1, None);
        }
        match &mut self.0[index] {
            Some(page) => Ok(page),
            missing => Ok(missing.insert(make()?)),
        }
    }

    /// `None` if nothing has been written near `slot`.
    #[inline]
    pub fn pin(&self, slot: Slot) -> Result<Option<MappedRwLockReadGuard<'_, Speeds>>, Halt> {
        let Some(page) = self.page(slot) else { return Ok(None) };
        Ok(Some(MappedRwLockReadGuard::map(page.pin()?, |page| {
            bytemuck::from_bytes(&page[slot.offset()..][..size_of::<Speeds>()])
        })))
    }

    #[inline]
    pub fn pin_mut(
        &mut self,
        slot: Slot,
        budget: &Budget,
    ) -> Result<MappedRwLockWriteGuard<'_, Speeds>, Halt> {
        slot.pin_mut(self.page_or(slot, || Page::zeroed(budget))?)
    }

    fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        out.list(self.0.iter(), |out, page| out.list(page.iter(), Encoder::page))
    }

    fn restore(saved: &mut Decoder) -> Result<Pages, Halt> {
        let mut pages = Vec::new();
        saved.list(|saved| {
            pages.push((saved.number()? != 0).then(|| saved.page()).transpose()?);
            ensure(pages.len() <= MOST_PAGES)
        })?;
        Ok(Pages(pages))
    }
}

/// What has improved in a block, and still has to be swept with one heading.
#[derive(Clone, Copy, Default)]
pub struct Pending {
    /// A bit for each column whose inlets have.
    pub entered: u128,
    /// The same for its turning states.
    pub turned: u128,
    /// The most slack among those, or 0.
    pub slack: Cost,
}

impl Pending {
    pub fn entered(cell: Cell, slack: Cost) -> Pending {
        Pending { entered: 1 << cell.column(), turned: 0, slack }
    }

    pub fn turned(cell: Cell, slack: Cost) -> Pending {
        Pending { entered: 0, turned: 1 << cell.column(), slack }
    }

    pub fn add(&mut self, other: Pending) {
        self.entered |= other.entered;
        self.turned |= other.turned;
        self.slack = self.slack.max(other.slack);
    }
}

/// One block's stored states.
#[derive(Clone, Default)]
pub struct Table {
    /// The states that have come from other strips and stages. All else follows from them.
    pub inlets: Pages,
    /// The most slack among them.
    pub best_inlet: Cost,
    /// The states that one step can turn round. They are kept only while their room is in work.
    pub turning: Pages,
    /// By heading.
    pub pending: [Pending; 2],
}

impl Table {
    /// Only the inlets, all of them still to be swept.
    pub fn afresh(&self) -> Table {
        let pending = [Pending { entered: !0, turned: 0, slack: self.best_inlet }; 2];
        Table { inlets: self.inlets.clone(), turning: Pages::default(), pending, ..*self }
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        out.number(self.best_inlet)?;
        for Pending { entered, turned, slack } in self.pending {
            let halves = [entered, entered >> 64, turned, turned >> 64].map(|bits| bits as u64);
            halves.into_iter().chain([slack]).try_for_each(|number| out.number(number))?;
        }
        self.inlets.save(out).and_then(|()| self.turning.save(out))
    }

    pub fn restore(saved: &mut Decoder) -> Result<Table, Halt> {
        let mut table = Table { best_inlet: saved.number()?, ..Table::default() };
        for Pending { entered, turned, slack } in &mut table.pending {
            for bits in [entered, turned] {
                *bits = u128::from(saved.number()?) | u128::from(saved.number()?) << 64;
            }
            *slack = saved.number()?;
        }
        Ok(Table { inlets: Pages::restore(saved)?, turning: Pages::restore(saved)?, ..table })
    }
}
