//! Pattern databases: the distances of a simpler problem, as a heuristic for the real one.

mod abstraction;
mod build;
mod file;

use std::path::Path;

use memmap2::Mmap;

pub use self::abstraction::Abstraction;
use self::build::UNREACHED;
use crate::memory::Reservation;
use crate::{Cost, DEAD_END, Halt, Run};

/// The distance to a goal from each state of an [`Abstraction`], at a byte each.
///
/// Distances above 254 are stored as 254, so they remain lower bounds. The bytes count against the
/// run's budget for as long as the database lives, and building it takes an eighth more.
///
/// ```
/// use engine::{Abstraction, Cost, PatternDatabase, Run};
///
/// /// One wheel of a combination lock, and the digit that opens it.
/// #[derive(Hash)]
/// struct Wheel(usize);
///
/// impl Abstraction for Wheel {
///     fn size(&self) -> usize { 10 }
///     fn goals(&self) -> impl IntoIterator<Item = usize> { [self.0] }
///     fn predecessors(&self, digit: usize, mut visit: impl FnMut(usize, Cost)) {
///         visit((digit + 1) % 10, 1);
///         visit((digit + 9) % 10, 1);
///     }
/// }
///
/// let (run, folder) = (Run::default(), tempfile::tempdir()?);
/// let left = PatternDatabase::build(&Wheel(4), &run)?;
/// let right = PatternDatabase::open_or_build(&Wheel(2), folder.path().join("right"), &run)?;
/// assert_eq!(PatternDatabase::sum([(&left, 0), (&right, 9)]), 4 + 3);
/// # Ok::<(), engine::Halt>(())
/// ```
pub struct PatternDatabase {
    bytes: Bytes,
    size: usize,
    _memory: Reservation,
}

enum Bytes {
    Built(Vec<u8>),
    Mapped(Mmap),
}

impl PatternDatabase {
    /// Searches all of `abstraction`, on the run's threads.
    pub fn build(abstraction: &impl Abstraction, run: &Run) -> Result<PatternDatabase, Halt> {
        let size = abstraction.size();
        let _memory = run.budget().reserve(size)?;
        let bytes = Bytes::Built(build::distances(abstraction, run)?);
        Ok(PatternDatabase { bytes, size, _memory })
    }

    /// Maps the database that is saved at `path`, or else builds it and saves it there, in place of
    /// any other file. Nothing may write into the file while it is mapped; it may be replaced.
    ///
    /// A file is used only if it is undamaged and was built from the same type with the same hash,
    /// size and goals, and the same moves along a sample walk. If you change the code of moves so
    /// rare that a walk may miss them, hash a version number too.
    pub fn open_or_build(
        abstraction: &impl Abstraction,
        path: impl AsRef<Path>,
        run: &Run,
    ) -> Result<PatternDatabase, Halt> {
        let (path, size) = (path.as_ref(), abstraction.size());
        let _memory = run.budget().reserve(size)?;
        let bytes = match file::map(path, abstraction, run)? {
            Some(mapped) => Bytes::Mapped(mapped),
            None => {
                let entries = build::distances(abstraction, run)?;
                file::save(path, abstraction, &entries, run)?;
                Bytes::Built(entries)
            }
        };
        Ok(PatternDatabase { bytes, size, _memory })
    }

    /// The distance from `state` to a goal, or [`DEAD_END`]. Beyond the abstraction's size it is 0.
    #[inline]
    pub fn distance(&self, state: usize) -> Cost {
        let bytes: &[u8] = match &self.bytes {
            Bytes::Built(bytes) => bytes,
            Bytes::Mapped(bytes) => bytes,
        };
        match bytes.get(state).filter(|_| state < self.size) {
            Some(&UNREACHED) => DEAD_END,
            Some(&distance) => distance.into(),
            None => 0,
        }
    }

    /// The sum of some states' distances, or [`DEAD_END`] if that is among them. It is a lower bound
    /// if the databases' abstractions are additive.
    #[inline]
    pub fn sum<'a>(states: impl IntoIterator<Item = (&'a PatternDatabase, usize)>) -> Cost {
        let distances = states.into_iter().map(|(database, state)| database.distance(state));
        distances.fold(0, Cost::saturating_add)
    }
}
