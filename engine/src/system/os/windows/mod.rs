//! Windows.

mod disk;
mod files;
mod machine;
mod pages;
mod process;

pub use self::{disk::*, files::*, machine::*, pages::*, process::*};
