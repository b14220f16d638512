//! The value of an example's `--memory`.

use bytesize::ByteSize;

/// A bare letter, as in `32M`, is binary.
pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    let suffix = if text.to_lowercase().ends_with(['k', 'm', 'g', 't']) { "iB" } else { "" };
    let size = format!("{text}{suffix}").parse::<ByteSize>();
    size.map(|size| size.0).map_err(|_| "a size reads as 32M or 1.5GiB")
}
