//! The arrays of 3 bytes a state, one for each region, laid end to end across pages.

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
    pages: Vec<Option<Page>>,
    journals: Vec<Stream>,
    pub region_states: usize,
    pub budget: Budget,
}

impl Links {
    pub fn new(region_states: usize, budget: &Budget) -> Links {
        Links { pages: Vec::new(), journals: Vec::new(), region_states, budget: budget.clone() }
    }

    pub fn write(&mut self, slot: Slot, entries: &[Entry]) -> Result<(), Halt> {
        if self.budget.spill_stats().peak_bytes == 0 {
            return self.write_now(slot, entries);
        }
        let group = slot.0 as usize / ARRAYS_IN_GROUP;
        if self.journals.len() <= group {
            self.journals.resize_with(group + 1, || Stream::new(&self.budget));
        }
        Entries { region: slot.0.into(), entries }.write(&mut self.journals[group])?;
        if self.journals[group].size() >= JOURNAL_BYTES {
            self.apply_journal(group)?;
        }
        Ok(())
    }

    pub fn read(&mut self, slot: Slot, offset: usize) -> Result<Link, Halt> {
        self.apply_journal(slot.0 as usize / ARRAYS_IN_GROUP)?;
        let index = slot.0 as usize * self.region_states + offset;
        let Some(Some(page)) = self.pages.get(index / LINKS_IN_PAGE) else {
            return Err(Halt::Contract("a link leads to a state that was never reached"));
        };
        Ok(page.pin()?.as_chunks().0[index % LINKS_IN_PAGE])
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        out.list(self.pages.iter(), |out, page| out.list(page.iter(), Encoder::page))?;
        out.list(self.journals.iter(), Encoder::stream)
    }

    /// `slots` is the number of arrays.
    pub fn restore(&mut self, saved: &mut Decoder, slots: usize) -> Result<(), Halt> {
        let most_pages = slots * self.region_states / LINKS_IN_PAGE + PAGES_OF_ARRAY;
        saved.list(|saved| {
            let mut page = None;
            saved.list(|saved| saved.page().map(|saved| page = Some(saved)))?;
            self.pages.push(page);
            ensure(self.pages.len() <= most_pages)
        })?;
        saved.list(|saved| {
            self.journals.push(Entries::restore_all(saved, slots as u64, self.region_states)?);
            ensure(self.journals.len() <= slots)
        })
    }

    fn apply_journal(&mut self, group: usize) -> Result<(), Halt> {
        let Some(journal) = self.journals.get_mut(group) else { return Ok(()) };
        let mut journal = std::mem::replace(journal, Stream::new(&self.budget));
        let applied = journal.drain_blocks(|block| {
            Entries::all_in(block).try_for_each(|(_, record)| {
                self.write_now(Slot(record.region as u32), record.entries)
            })
        });
        self.journals[group] = journal;
        applied
    }

    fn write_now(&mut self, slot: Slot, entries: &[Entry]) -> Result<(), Halt> {
        let start = slot.0 as usize * self.region_states;
        let (first_page, start) = (start / LINKS_IN_PAGE, start % LINKS_IN_PAGE);
        if self.pages.len() < first_page + PAGES_OF_ARRAY {
            self.pages.resize(first_page + PAGES_OF_ARRAY, None);
        }
        let page_of = |entry: &Entry| (start + entry.offset()) / LINKS_IN_PAGE;
        let wanted = entries.iter().fold(0_u32, |wanted, entry| wanted | 1 << page_of(entry));
        let mut pins: [Option<PinMut>; PAGES_OF_ARRAY] = Default::default();
        for (index, (page, pin)) in self.pages[first_page..].iter_mut().zip(&mut pins).enumerate() {
            if wanted >> index & 1 != 0 {
                let page = match page {
                    Some(page) => page,
                    None => page.insert(Page::zeroed(&self.budget)?),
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
