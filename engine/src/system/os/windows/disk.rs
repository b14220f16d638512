//! Scratch files.

pub use std::env::temp_dir as default_spill_directory;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::windows::fs::FileExt;
use std::path::Path;

/// It fails unless `directory` can be written.
pub fn free_bytes(directory: &Path) -> io::Result<u64> {
    private_file(directory)?;
    fs4::available_space(directory)
}

/// It has a name, but no one else can open it, and the system deletes it with its last handle.
pub fn private_file(directory: &Path) -> io::Result<File> {
    tempfile::tempfile_in(directory)
}

/// A file that is not marked as sparse has blocks for all its length.
pub fn reserve(file: &File, _from: u64, to: u64) -> io::Result<()> {
    file.set_len(to)
}

pub fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    let write = |done: usize| file.seek_write(&bytes[done..], offset + done as u64);
    transfer(bytes.len(), write, ErrorKind::WriteZero)
}

pub fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    let len = bytes.len();
    let read = |done: usize| file.seek_read(&mut bytes[done..], offset + done as u64);
    transfer(len, read, ErrorKind::UnexpectedEof)
}

/// Repeats `step`, which is told how many bytes are done, until `len` are.
fn transfer(
    len: usize,
    mut step: impl FnMut(usize) -> io::Result<usize>,
    if_stuck: ErrorKind,
) -> io::Result<()> {
    let mut done = 0;
    while done < len {
        match step(done)? {
            0 => return Err(if_stuck.into()),
            more => done += more,
        }
    }
    Ok(())
}
