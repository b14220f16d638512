//! Where a block's stored slacks are.

use engine::Halt;
use engine::memory::{BlockWriter, Budget, CompressedPage, PAGE_BYTES, Page};
use engine::snapshot::{Decoder, Encoder, ensure};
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
pub struct Slot(pub usize);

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

#[derive(Clone, Default)]
pub enum Stored {
    #[default]
    Nothing,
    Open(Page),
    /// All that follows from it has been found, so only the way back needs to read it.
    Compressed(CompressedPage),
}

impl Stored {
    /// A page with its slacks.
    pub fn open(&self, budget: &Budget) -> Result<Page, Halt> {
        match self {
            Stored::Nothing => Page::zeroed(budget),
            Stored::Open(page) => Ok(page.clone()),
            Stored::Compressed(page) => page.expand(budget),
        }
    }
}

/// Slacks in pages that are made when they are first written. Clones share those.
#[derive(Clone, Default)]
pub struct Pages(Vec<Stored>);

impl Pages {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn holding(&mut self, slot: Slot) -> &mut Stored {
        let index = slot.0 / IN_PAGE;
        if index >= self.0.len() {
            self.0.resize(index + 1, Stored::Nothing);
        }
        &mut self.0[index]
    }

    /// `None` unless its page is open.
    #[inline]
    pub fn pin(&self, slot: Slot) -> Result<Option<MappedRwLockReadGuard<'_, Speeds>>, Halt> {
        let Some(Stored::Open(page)) = self.0.get(slot.0 / IN_PAGE) else { return Ok(None) };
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
        let stored = self.holding(slot);
        loop {
            match stored {
                Stored::Open(page) => return slot.pin_mut(page),
                _ => *stored = Stored::Open(stored.open(budget)?),
            }
        }
    }

    /// Whether another thread may be at work on any.
    pub fn are_shared(&self) -> bool {
        self.0.iter().any(|stored| matches!(stored, Stored::Open(page) if page.is_shared()))
    }

    pub fn compress(&mut self, writer: &mut BlockWriter, budget: &Budget) -> Result<(), Halt> {
        for stored in &mut self.0 {
            if let Stored::Open(page) = stored
                && let Some(page) = CompressedPage::new(page, writer, budget)?
            {
                *stored = Stored::Compressed(page);
            }
        }
        Ok(())
    }

    pub fn expand(&mut self, budget: &Budget) -> Result<(), Halt> {
        let mut compressed =
            self.0.iter_mut().filter(|stored| matches!(stored, Stored::Compressed(_)));
        compressed
            .try_for_each(|stored| stored.open(budget).map(|page| *stored = Stored::Open(page)))
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        out.list(self.0.iter(), |out, stored| match stored {
            Stored::Nothing => out.number(0),
            Stored::Open(page) => out.number(1).and_then(|()| out.page(page)),
            Stored::Compressed(page) => out.number(2).and_then(|()| out.compressed(page)),
        })
    }

    pub fn restore(saved: &mut Decoder, writer: &mut BlockWriter) -> Result<Pages, Halt> {
        let mut pages = Vec::new();
        saved.list(|saved| {
            pages.push(match saved.number()? {
                0 => Stored::Nothing,
                1 => Stored::Open(saved.page()?),
                _ => Stored::Compressed(saved.compressed(writer)?),
            });
            ensure(pages.len() <= MOST_PAGES)
        })?;
        Ok(Pages(pages))
    }
}
