//! Each region's table, and what is kept of it after it retires.

use std::borrow::Cow;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Region;
use crate::Halt;
use crate::memory::{Block, BlockWriter, Budget, Page, Reservation, map_bytes};
use crate::snapshot::{Decoder, Encoder};

pub(super) struct Tables {
    /// Unchanged while threads work, so they read it without a lock.
    live: FxHashMap<Region, Page>,
    /// Made during the current turn.
    new: Mutex<FxHashMap<Region, Page>>,
    most_live: usize,
    made_since_retiring: usize,
    kept: FxHashMap<Region, Block>,
    kept_writer: BlockWriter,
    memory: Reservation,
}

impl Tables {
    pub fn new(budget: &Budget) -> Tables {
        let (live, new, kept, kept_writer) = Default::default();
        let memory = Reservation::empty(budget);
        Tables { live, new, most_live: 0, made_since_retiring: 0, kept, kept_writer, memory }
    }

    #[inline]
    pub fn get_or_make(&self, region: Region) -> Result<Cow<'_, Page>, Halt> {
        if let Some(page) = self.live.get(&region) {
            return Ok(Cow::Borrowed(page));
        }
        if let Some(page) = self.new.lock().get(&region) {
            return Ok(Cow::Owned(page.clone()));
        }
        let page = Page::zeroed(self.memory.budget())?;
        Ok(Cow::Owned(self.new.lock().entry(region).or_insert(page).clone()))
    }

    /// Ends a turn, and adds the regions that it reached for the first time to `entered`.
    pub fn absorb_new(&mut self, entered: &mut Vec<Region>) -> Result<(), Halt> {
        let count = self.new.get_mut().len();
        self.most_live = self.most_live.max(self.live.len() + count);
        self.cover(0)?;
        self.made_since_retiring += count;
        entered.extend(self.new.get_mut().keys());
        self.live.extend(self.new.get_mut().drain());
        Ok(())
    }

    /// Frees the tables that `is_retired` names, all but their first `kept_bytes`.
    ///
    /// It looks only when the tables have grown by a share, so that it costs little for each.
    pub fn retire(
        &mut self,
        kept_bytes: usize,
        is_retired: impl Fn(Region) -> Result<bool, Halt>,
    ) -> Result<(), Halt> {
        if self.made_since_retiring * 8 < self.live.len() {
            return Ok(());
        }
        self.made_since_retiring = 0;
        let mut retired = Vec::new();
        for &region in self.live.keys() {
            retired.extend(is_retired(region)?.then_some(region));
        }
        retired.sort_unstable();
        self.cover(retired.len())?;
        for region in retired {
            if let (Some(page), 1..) = (self.live.get(&region), kept_bytes)
                && !self.kept.contains_key(&region)
            {
                let head = &page.pin()?[..kept_bytes];
                self.kept.insert(region, self.kept_writer.write(&[head], self.memory.budget())?);
            }
            self.live.remove(&region);
        }
        Ok(())
    }

    /// Copies the start of a region's table, retired or not. Says whether it was ever reached.
    pub fn read_head(&self, region: Region, head: &mut [u8]) -> Result<bool, Halt> {
        let mut copy = |bytes: &[u8]| {
            let source = bytes.get(..head.len());
            head.copy_from_slice(source.ok_or(Halt::Contract("more is read than was kept"))?);
            Ok(true)
        };
        match (self.live.get(&region), self.kept.get(&region)) {
            // A search that is resumed with a laxer filter may enter a retired region anew.
            (_, Some(block)) => copy(&block.pin()?),
            (Some(page), None) => copy(&page.pin()?[..]),
            (None, None) => Ok(false),
        }
    }

    pub fn regions(&self) -> impl Iterator<Item = Region> {
        self.live.keys().copied()
    }

    /// The regions that a stop has kept [`Tables::absorb_new`] from.
    pub fn unabsorbed(&self) -> Vec<Region> {
        self.new.lock().keys().copied().collect()
    }

    pub fn save(&self, out: &mut Encoder) -> Result<(), Halt> {
        let new = self.new.lock();
        out.number((self.live.len() + new.len()) as u64)?;
        for (region, page) in self.live.iter().chain(&*new) {
            out.number(region.0).and_then(|()| out.page(page))?;
        }
        out.list(self.kept.iter(), |out, (region, head)| {
            out.number(region.0)?;
            out.block(head)
        })
    }

    /// Adds the saved tables that are this rank's own.
    pub fn restore(
        &mut self,
        saved: &mut Decoder,
        is_own: impl Fn(Region) -> bool,
    ) -> Result<(), Halt> {
        saved.list(|saved| {
            let region = Region(saved.number()?);
            if !is_own(region) {
                return saved.bytes().map(drop);
            }
            self.most_live += 1;
            self.cover(0)?;
            self.live.insert(region, saved.page()?);
            Ok(())
        })?;
        self.restore_heads(saved, is_own)
    }

    /// Writes the first `bytes` of every table, retired or not.
    pub fn save_heads(&self, bytes: usize, out: &mut Encoder) -> Result<(), Halt> {
        let unretired = || self.regions().filter(|region| !self.kept.contains_key(region));
        out.number((unretired().count() + self.kept.len()) as u64)?;
        let mut head = vec![0; bytes];
        unretired().chain(self.kept.keys().copied()).try_for_each(|region| {
            self.read_head(region, &mut head)?;
            out.number(region.0).and_then(|()| out.bytes(&head))
        })
    }

    pub fn restore_heads(
        &mut self,
        saved: &mut Decoder,
        is_wanted: impl Fn(Region) -> bool,
    ) -> Result<(), Halt> {
        saved.list(|saved| {
            let (region, head) = (Region(saved.number()?), saved.bytes()?);
            if is_wanted(region) {
                self.cover(1)?;
                self.kept.insert(region, self.kept_writer.write(&[head], self.memory.budget())?);
            }
            Ok(())
        })
    }

    fn cover(&mut self, more_kept: usize) -> Result<(), Halt> {
        // Removals leave tombstones, which can make the map grow once more than its length needs.
        let live = map_bytes::<Region, Page>(2 * self.most_live);
        self.memory.cover(live + map_bytes::<Region, Block>(self.kept.len() + more_kept))
    }
}
