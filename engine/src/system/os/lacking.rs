//! What only Linux has, as the other systems do without it. Where a user could miss one of these,
//! it is a [`Feature`](crate::system::Feature).

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;

pub unsafe fn want_huge_pages(_start: *mut u8, _len: usize, _is_wanted: bool) {}

pub fn limit_allocator_slack() {}

pub fn free_address_space() -> Option<u64> {
    None
}

pub fn device_and_file_system(_path: &Path) -> Option<(String, String)> {
    None
}

pub fn is_in_ram(_directory: &Path) -> io::Result<bool> {
    Ok(false)
}

pub fn uncache(_file: &File) -> io::Result<()> {
    Ok(())
}

pub fn unnamed_file(_folder: &Path, _options: OpenOptions) -> Option<File> {
    None
}

pub fn give_name(_file: &File, _name: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

pub fn obstacle_to_replacing(_folder: &Path, _old: Option<&Path>) -> Option<&'static str> {
    None
}
