//! Every call to the operating system, and all of the crate's `unsafe`, behind safe functions.
//!
//! They work on Linux, macOS and Windows. A [`Feature`] is something that not all three have.

#![allow(unsafe_code)]

mod claim;
pub(crate) mod disk;
mod draft;
mod feature;
pub mod files;
mod hints;
pub mod machine;
pub(crate) mod mapping;
mod os;
pub mod process;
pub(crate) mod slab;

pub use claim::Claim;
pub use draft::Draft;
pub use feature::Feature;
pub(crate) use hints::prefer_huge_pages;
pub use hints::prefetch;
pub use process::resident_bytes;
