//! The file that holds pages while they are out of RAM.

use std::io;
use std::sync::OnceLock;

use parking_lot::Mutex;

use super::Spill;
use crate::Halt;
use crate::system::disk::ScratchFile;
use crate::system::slab::FRAME_BYTES;

const SLOT_BYTES: u64 = FRAME_BYTES as u64;
const GROWTH_BYTES: u64 = 8 << 20;

/// What a budget's spill file has been through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpillStats {
    /// The most that it has held.
    pub peak_bytes: u64,
    /// The bytes written to it.
    pub written_bytes: u64,
    /// The bytes read back.
    pub read_bytes: u64,
}

/// A page's place in the file.
#[derive(Clone, Copy)]
pub(super) struct Slot(u32);

impl Slot {
    fn offset(self) -> u64 {
        u64::from(self.0) * SLOT_BYTES
    }
}

pub(super) struct SpillFile {
    options: Spill,
    file: OnceLock<io::Result<ScratchFile>>,
    space: Mutex<Space>,
}

#[derive(Default)]
struct Space {
    free: Vec<Slot>,
    reserved_bytes: u64,
    stats: SpillStats,
}

impl SpillFile {
    pub fn new(options: Spill) -> SpillFile {
        SpillFile { options, file: OnceLock::new(), space: Mutex::default() }
    }

    pub fn stats(&self) -> SpillStats {
        self.space.lock().stats
    }

    pub fn take_slot(&self) -> Result<Slot, Halt> {
        let mut space = self.space.lock();
        if let Some(slot) = space.free.pop() {
            return Ok(slot);
        }
        let end = space.stats.peak_bytes;
        self.reserve(&mut space, end + SLOT_BYTES)?;
        space.stats.peak_bytes += SLOT_BYTES;
        Ok(Slot((end / SLOT_BYTES) as u32))
    }

    /// Makes sure that `slots` more slots can be had.
    pub fn foresee(&self, slots: u64) -> Result<(), Halt> {
        let mut space = self.space.lock();
        let new_slots = slots.saturating_sub(space.free.len() as u64);
        let needed = space.stats.peak_bytes + new_slots * SLOT_BYTES;
        self.reserve(&mut space, needed)
    }

    fn reserve(&self, space: &mut Space, needed: u64) -> Result<(), Halt> {
        let limit = self.options.limit.min(Slot(u32::MAX).offset());
        if needed > limit {
            return Err(Halt::SpillLimit { directory: self.options.directory.clone(), limit });
        }
        if needed > space.reserved_bytes {
            let size = limit.min(needed.next_multiple_of(GROWTH_BYTES));
            let reserved = self.file()?.reserve(space.reserved_bytes, size);
            reserved.map_err(|error| self.failure(size, &error))?;
            space.reserved_bytes = size;
        }
        Ok(())
    }

    pub fn give_back(&self, slot: Slot) {
        self.space.lock().free.push(slot);
    }

    pub fn write(&self, slot: Slot, page: &[u8; FRAME_BYTES]) -> Result<(), Halt> {
        let written = self.file()?.write(slot.offset(), page);
        written.map_err(|error| self.failure(slot.offset() + SLOT_BYTES, &error))?;
        self.count(|stats| &mut stats.written_bytes)
    }

    pub fn read(&self, slot: Slot, page: &mut [u8; FRAME_BYTES]) -> Result<(), Halt> {
        let read = self.file()?.read_mapped(slot.offset(), page);
        read.map_err(|error| self.failure(slot.offset() + SLOT_BYTES, &error))?;
        self.count(|stats| &mut stats.read_bytes)
    }

    /// Reads a part of a page that stays where it is.
    pub fn copy(&self, slot: Slot, start: usize, bytes: &mut [u8]) -> Result<(), Halt> {
        let read = self.file()?.read(slot.offset() + start as u64, bytes);
        read.map_err(|error| self.failure(slot.offset() + SLOT_BYTES, &error))
    }

    /// Counts a page's trip, and empties the page cache every so often if that is wanted.
    fn count(&self, counter: impl FnOnce(&mut SpillStats) -> &mut u64) -> Result<(), Halt> {
        let mut space = self.space.lock();
        *counter(&mut space.stats) += SLOT_BYTES;
        let stats = space.stats;
        drop(space);
        if self.options.uncached
            && (stats.read_bytes + stats.written_bytes).is_multiple_of(GROWTH_BYTES)
        {
            self.file()?.uncache().map_err(|error| self.failure(stats.peak_bytes, &error))?;
        }
        Ok(())
    }

    fn file(&self) -> Result<&ScratchFile, Halt> {
        let file = self.file.get_or_init(|| ScratchFile::new(&self.options.directory));
        file.as_ref().map_err(|error| self.failure(GROWTH_BYTES, error))
    }

    fn failure(&self, needed: u64, error: &io::Error) -> Halt {
        Halt::Disk { directory: self.options.directory.clone(), needed, cause: error.to_string() }
    }
}
