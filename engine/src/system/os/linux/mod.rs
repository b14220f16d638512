//! Linux.

mod cgroup;
mod disk;
mod files;
mod machine;
mod mounts;
mod pages;
mod process;
mod procfs;

pub use self::mounts::device_and_file_system;
pub use self::{disk::*, files::*, machine::*, pages::*, process::*};
