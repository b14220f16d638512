//! A file's bytes as memory.

use std::fs::File;

use memmap2::Mmap;

/// Maps a file that is only ever replaced whole, and never written in place.
pub fn map(file: &File) -> std::io::Result<Mmap> {
    // SAFETY: the bytes must not change while they are mapped. This crate replaces such a file by
    // renaming another over it, which leaves them alone, and its documents ask the same of others.
    unsafe { Mmap::map(file) }
}
