//! Sizes as users write them.

use bytesize::ByteSize;

/// Reads `512MiB` or `1.5GB`. A bare letter, as in `2G`, is binary, as it is for Slurm.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let is_bare =
        text.trim_end().ends_with(|unit: char| "kmgt".contains(unit.to_ascii_lowercase()));
    let size = format!("{}{}", text.trim(), if is_bare { "iB" } else { "" }).parse::<ByteSize>();
    size.map(|size| size.0).map_err(|_| "a size reads as 512MiB or 2G".into())
}
