//! macOS.

mod disk;
mod machine;
mod pages;
mod process;

pub use self::{disk::*, machine::*, pages::*, process::*};
