//! Files' identities and rights.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsHandle;
use std::path::{self, Component, Path, Prefix};
use std::thread;
use std::time::Duration;

/// It leaves out the prefix `\\?\` where it can, which messages would show.
pub use dunce::canonicalize;
use winapi_util::file::{information, typ};
use windows_sys::Win32::Foundation::{ERROR_CANT_RESOLVE_FILENAME, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
};

const RENAME_PAUSES: [u64; 5] = [10, 30, 100, 300, 1000];

/// The same for all names of one file.
#[derive(PartialEq, Eq)]
pub struct Identity {
    place: Place,
    pub is_file: bool,
}

#[derive(PartialEq, Eq)]
enum Place {
    Disk {
        volume: u64,
        index: u64,
    },
    /// A device or a pipe, by its path.
    Device(OsString),
    /// An open console or pipe. Nothing tells two of those apart.
    Stream,
}

impl Identity {
    pub fn of(file: &File) -> Option<Identity> {
        if !typ(file).ok()?.is_disk() {
            return Some(Identity { place: Place::Stream, is_file: false });
        }
        let facts = information(file).ok()?;
        let place = Place::Disk { volume: facts.volume_serial_number(), index: facts.file_index() };
        Some(Identity { place, is_file: file.metadata().ok()?.is_file() })
    }

    pub fn at(path: &Path) -> Option<Identity> {
        // Opening a pipe would use up its reader's one connection.
        let path = path::absolute(path).ok()?;
        if is_device(&path) {
            return Some(Identity { place: Place::Device(path.into()), is_file: false });
        }
        // The flag lets a folder be opened.
        let mut options = File::options();
        options.access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
        Identity::of(&options.open(path).ok()?)
    }
}

/// As an absolute path, `NUL` is `\\.\NUL`. But `\\.\C:\flight` is a file.
fn is_device(absolute: &Path) -> bool {
    let Some(Component::Prefix(prefix)) = absolute.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

pub fn duplicate(stream: impl AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Windows tells only by opening, so a device that cannot be written fails when it is.
pub fn check_writable(_path: &Path) -> io::Result<()> {
    Ok(())
}

pub fn too_many_links() -> io::Error {
    io::Error::from_raw_os_error(ERROR_CANT_RESOLVE_FILENAME as i32)
}

/// Options that follow no link.
pub fn wary_options() -> OpenOptions {
    File::options().custom_flags(FILE_FLAG_OPEN_REPARSE_POINT).clone()
}

/// Options to write a new file, which gets its rights from its folder.
pub fn options_like(_old: Option<&Metadata>) -> OpenOptions {
    File::options().write(true).clone()
}

/// The only right in `old` is to be written, without which it could not be replaced.
pub fn copy_rights(_old: &Metadata, _new: &File) {}

/// Virus scanners and indexers hold a new file for a moment, and it cannot be replaced meanwhile.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let is_held = |error: &io::Error| {
        error.kind() == ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32)
    };
    for milliseconds in RENAME_PAUSES {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) => thread::sleep(Duration::from_millis(milliseconds)),
            renamed => return renamed,
        }
    }
    fs::rename(from, to)
}
