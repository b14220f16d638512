//! Scratch files.

use std::fs::File;
use std::io;

/// APFS puts each write in new blocks, so none that were reserved could promise room.
pub fn reserve(_file: &File, _from: u64, _to: u64) -> io::Result<()> {
    Ok(())
}
