//! The files of /proc that have a `name: value` on each line.

pub const STATUS: &str = "/proc/self/status";
pub const MEMORY: &str = "/proc/meminfo";

pub fn bytes(file: &str, name: &str) -> Option<u64> {
    Some(field(file, name)?.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// The value in the first line that has `name`.
pub fn field(file: &str, name: &str) -> Option<String> {
    let text = std::fs::read(file).ok()?;
    String::from_utf8_lossy(&text).lines().find_map(|line| {
        Some(line.strip_prefix(name)?.trim_start().strip_prefix(':')?.trim().into())
    })
}
