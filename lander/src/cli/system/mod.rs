//! The calls to the operating system. Nothing here uses the rest of the crate.

mod cgroup;
pub mod children;
mod claim;
pub mod files;
pub mod machine;
pub mod mounts;
pub mod replacement;
pub mod signals;

pub use claim::Claim;
