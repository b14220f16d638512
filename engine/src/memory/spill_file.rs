//! The file that holds pages while they are out of RAM.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::sync::OnceLock;

use parking_lot::Mutex;

use super::{PAGE_BYTES, Spill, mapping};
use crate::Halt;

const SLOT_BYTES: u64 = PAGE_BYTES as u64;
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
    file: OnceLock<io::Result<File>>,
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
        let limit = self.options.limit.min(Slot(u32::MAX).offset());
        if end + SLOT_BYTES > limit {
            return Err(Halt::SpillLimit { directory: self.options.directory.clone(), limit });
        }
        if end + SLOT_BYTES > space.reserved_bytes {
            let size = limit.min(end + GROWTH_BYTES);
            reserve_blocks(self.file()?, end, size).map_err(|error| self.failure(size, &error))?;
            space.reserved_bytes = size;
        }
        space.stats.peak_bytes += SLOT_BYTES;
        Ok(Slot((end / SLOT_BYTES) as u32))
    }

    pub fn give_back(&self, slot: Slot) {
        self.space.lock().free.push(slot);
    }

    /// A positional write is several times as fast as dirtying a mapping, and reports its errors.
    pub fn write(&self, slot: Slot, page: &[u8; PAGE_BYTES]) -> Result<(), Halt> {
        let written = self.file()?.write_all_at(page, slot.offset());
        written.map_err(|error| self.failure(slot.offset() + SLOT_BYTES, &error))?;
        self.count(|stats| &mut stats.written_bytes)
    }

    pub fn read(&self, slot: Slot, page: &mut [u8; PAGE_BYTES]) -> Result<(), Halt> {
        let read = mapping::read_mapped(self.file()?, slot.offset(), page);
        read.map_err(|error| self.failure(slot.offset() + SLOT_BYTES, &error))?;
        self.count(|stats| &mut stats.read_bytes)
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
            let file = self.file()?;
            let forget = || Ok(rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed)?);
            file.sync_data()
                .and_then(|()| forget())
                .map_err(|error| self.failure(stats.peak_bytes, &error))?;
        }
        Ok(())
    }

    fn file(&self) -> Result<&File, Halt> {
        let file = self.file.get_or_init(|| {
            let file = tempfile::tempfile_in(&self.options.directory)?;
            file.set_permissions(Permissions::from_mode(0o600))?;
            Ok(file)
        });
        file.as_ref().map_err(|error| self.failure(GROWTH_BYTES, error))
    }

    fn failure(&self, needed: u64, error: &io::Error) -> Halt {
        Halt::Disk { directory: self.options.directory.clone(), needed, cause: error.to_string() }
    }
}

/// Makes a full disk show now. Where a file system cannot reserve, the write reports it instead.
fn reserve_blocks(file: &File, from: u64, to: u64) -> io::Result<()> {
    use rustix::{fs::FallocateFlags, io::Errno};
    let reserve = || rustix::fs::fallocate(file, FallocateFlags::empty(), from, to - from);
    match rustix::io::retry_on_intr(reserve) {
        Ok(()) | Err(Errno::OPNOTSUPP) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
