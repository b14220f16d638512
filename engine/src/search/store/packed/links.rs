//! The arrays of 3 bytes a state, one for each region, laid end to end across pages.

use std::sync::OnceLock;

use parking_lot::Mutex;

use super::entry::{Entries, Entry};
use super::settled::Slot;
use crate::memory::{Budget, PAGE_BYTES, Page, PinMut, Stream};
use crate::snapshot::{Decoder, Encoder, ensure};
use crate::{Halt, Link};

const _: () = assert!(size_of::<Link>() == 3, "a packed state takes exactly 3 bytes");

const LINKS_IN_PAGE: usize = PAGE_BYTES / size_of::<Link>();
/// The most pages that one array can overlap.
const PAGES_OF_ARRAY: usize = (1_usize << 16).div_ceil(LINKS_IN_PAGE) + 1;
/// Arrays share a journal in groups that fit in the smallest budget.
const ARRAYS_IN_GROUP: usize = 16;
const JOURNAL_BYTES: u64 = 2 << 20;

/// A link is written once, and read only for the final path. So once pages have begun to spill,
/// writes wait in journals, and a cold array comes back for thousands of them at a time.
pub(super) struct Links {
    pages: Vec<OnceLock<Page>>,
    journals: Vec<Mutex<Stream>>,
    has_spilled: bool,
    pub region_states: usize,
    pub budget: Budget,
}

impl Links {
    pub fn new(region_states: usize, budget: &Budget) -> Links {
        let (pages, journals) = (Vec::new(), Vec::new());
        Links { pages, journals, has_spilled: false, region_states, budget: budget.clone() }
    }

    /// Prepares for writes to the first `slots` arrays. Their pages are made on first touch.
    pub fn grow(&mut self, slots: usize) {
        self.pages.resize_with(self.most_pages(slots), OnceLock::new);
        self.journals
            .resize_with(slots.div_ceil(ARRAYS_IN_GROUP), || Stream::new(&self.budget).into());
        self.has_spilled = self.budget.spill_stats().peak_bytes > 0;
    }

    pub fn write(&self, slot: Slot, entries: &[Entry]) -> Result<(), Halt> {
        if !self.has_spilled {
            return self.write_now(slot, entries);
        }
        let mut journal = self.journal(slot).lock();
        Entries { region: slot.0.into(), entries }.write(&mut journal)?;
        if journal.size() >= JOURNAL_BYTES { self.apply(&mut journal) } else { Ok(()) }
    }

    pub fn read(&self, slot: Slot, offset: usize) -> Result<Link, Halt> {
        self.apply(&mut self.journal(slot).lock())?;
        let index = slot.0 as usize * self.region_states + offset;
        let Some(page) = self.pages[index / LINKS_IN_PAGE].get() else {
            return Err(Halt::Contract("a link leads to a state that was never reached"));
        };
        Ok(page.pin()?.as_chunks().0[index % LINKS_IN_PAGE])
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        out.list(self.pages.iter(), |out, page| out.list(page.get().into_iter(), Encoder::page))?;
        out.list(self.journals.iter(), |out, journal| out.stream(&journal.lock()))
    }

    /// `slots` is the number of arrays.
    pub fn restore(&mut self, saved: &mut Decoder, slots: usize) -> Result<(), Halt> {
        saved.list(|saved| {
            let mut page = None;
            saved.list(|saved| saved.page().map(|saved| page = Some(saved)))?;
            self.pages.push(page.map_or_else(OnceLock::new, OnceLock::from));
            ensure(self.pages.len() <= self.most_pages(slots))
        })?;
        saved.list(|saved| {
            let journal = Entries::restore_all(saved, slots as u64, self.region_states)?;
            self.journals.push(journal.into());
            ensure(self.journals.len() <= slots.div_ceil(ARRAYS_IN_GROUP))
        })?;
        self.grow(slots);
        Ok(())
    }

    fn most_pages(&self, slots: usize) -> usize {
        slots * self.region_states / LINKS_IN_PAGE + PAGES_OF_ARRAY
    }

    fn journal(&self, slot: Slot) -> &Mutex<Stream> {
        &self.journals[slot.0 as usize / ARRAYS_IN_GROUP]
    }

    fn apply(&self, journal: &mut Stream) -> Result<(), Halt> {
        journal.drain_blocks(|block| {
            Entries::all_in(block).try_for_each(|(_, record)| {
                self.write_now(Slot(record.region as u32), record.entries)
            })
        })
    }

    fn write_now(&self, slot: Slot, entries: &[Entry]) -> Result<(), Halt> {
        let start = slot.0 as usize * self.region_states;
        let (first_page, start) = (start / LINKS_IN_PAGE, start % LINKS_IN_PAGE);
        let page_of = |entry: &Entry| (start + entry.offset()) / LINKS_IN_PAGE;
        let wanted = entries.iter().fold(0_u32, |wanted, entry| wanted | 1 << page_of(entry));
        let mut pins: [Option<PinMut>; PAGES_OF_ARRAY] = Default::default();
        // Neighbouring arrays have pages in common. Pinning in order rules out a deadlock.
        for (index, (page, pin)) in self.pages[first_page..].iter().zip(&mut pins).enumerate() {
            if wanted >> index & 1 != 0 {
                let page = match page.get() {
                    Some(page) => page,
                    None => Page::zeroed(&self.budget).map(|new| page.get_or_init(|| new))?,
                };
                *pin = Some(page.pin_mut()?);
            }
        }
        for entry in entries {
            if let Some(page) = &mut pins[page_of(entry)] {
                page.as_chunks_mut().0[(start + entry.offset()) % LINKS_IN_PAGE] = entry.link;
            }
        }
        Ok(())
    }
}
