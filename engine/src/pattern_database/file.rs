//! A saved database: its entries, and then a seal of 16 bytes.
//!
//! The seal is one checksum over the format's version, the abstraction and the entries, so a file
//! fails it if any of them is not what it was.

use std::fs::File;
use std::hash::Hash;
use std::io::Write;
use std::path::Path;

use memmap2::Mmap;

use xxhash_rust::xxh3::Xxh3;

use super::abstraction::Abstraction;
use crate::system::{Draft, mapping};
use crate::{Halt, Run};

const FORMAT: &str = "engine pattern database, version 1";
const SEAL_BYTES: usize = 16;
/// The length of the walk that samples an abstraction's moves.
const SAMPLED_STATES: usize = 4096;
/// What is read or written between two looks at the clock.
const CHUNK_BYTES: usize = 1 << 20;

/// The file at `path`, if it holds the entries of `abstraction`.
pub(super) fn map(
    path: &Path,
    abstraction: &impl Abstraction,
    run: &Run,
) -> Result<Option<Mmap>, Halt> {
    let mapped = path.is_file().then(|| mapping::map(&File::open(path)?)).and_then(Result::ok);
    let Some(bytes) = mapped else { return Ok(None) };
    let Some((entries, found)) = bytes.split_last_chunk() else { return Ok(None) };
    let is_sound =
        entries.len() == abstraction.size() && *found == seal(abstraction, entries, run)?;
    Ok(is_sound.then_some(bytes))
}

/// Replaces the file in one step.
pub(super) fn save(
    path: &Path,
    abstraction: &impl Abstraction,
    entries: &[u8],
    run: &Run,
) -> Result<(), Halt> {
    let failure = |cause| Halt::Io(format!("cannot save {}: {cause}", path.display()));
    if path.exists() && !path.is_file() {
        return Err(failure(std::io::Error::other("it is not a regular file")));
    }
    let draft = Draft::of(path, Draft::SUFFIX).map_err(failure)?;
    for chunk in entries.chunks(CHUNK_BYTES).chain([&seal(abstraction, entries, run)?[..]]) {
        run.check()?;
        draft.file().write_all(chunk).map_err(failure)?;
    }
    draft.publish().map_err(failure)
}

fn seal<A: Abstraction>(
    abstraction: &A,
    entries: &[u8],
    run: &Run,
) -> Result<[u8; SEAL_BYTES], Halt> {
    let mut hasher = Xxh3::new();
    (FORMAT, std::any::type_name::<A>(), abstraction).hash(&mut hasher);
    abstraction.goals().into_iter().for_each(|goal| goal.hash(&mut hasher));
    // The abstraction's hash misses a change to its code. A random walk will seldom miss it.
    let goal = abstraction.goals().into_iter().next();
    let (mut here, mut moves) = (goal, Vec::new());
    for _ in 0..SAMPLED_STATES {
        run.check()?;
        moves.clear();
        if let Some(state) = here.filter(|&state| state < entries.len()) {
            abstraction.predecessors(state, |before, cost| moves.push((before, cost)));
        }
        moves.hash(&mut hasher);
        here = (hasher.digest() as usize).checked_rem(moves.len()).map(|at| moves[at].0).or(goal);
    }
    for chunk in entries.chunks(CHUNK_BYTES) {
        run.check()?;
        hasher.update(chunk);
    }
    Ok(hasher.digest128().to_le_bytes())
}
