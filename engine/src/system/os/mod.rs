//! The same names for each system, in files of the same names. `unix` has what Linux and macOS
//! share, and `lacking` stands in for what only Linux has.

#[cfg(not(target_os = "linux"))]
mod lacking;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(not(target_os = "linux"))]
pub use self::lacking::*;
#[cfg(target_os = "linux")]
pub use self::linux::*;
#[cfg(target_os = "macos")]
pub use self::macos::*;
#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
compile_error!("engine supports Linux, macOS and Windows");
