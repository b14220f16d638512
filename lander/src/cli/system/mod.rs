//! Signals and child processes. Nothing here uses the rest of the crate.

pub mod children;
mod shared_file;
pub mod signals;
mod supervisor;

pub use engine::system::{Claim, files, machine};
pub use shared_file::SharedFile;
pub use supervisor::Supervisor;
