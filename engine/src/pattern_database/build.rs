//! A search back from the goals, one distance at a time, on all threads.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::*};

use rayon::prelude::*;

use super::abstraction::Abstraction;
use crate::{Cost, Halt, Run};

/// The entry of a state from which no goal can be reached.
pub(super) const UNREACHED: u8 = u8::MAX;
/// Greater distances are stored as this one.
const FARTHEST: u8 = UNREACHED - 1;

/// The words of the open list that a thread takes at a time.
const CHUNK_WORDS: usize = 256;
/// How many states that free moves lead to a thread may keep in hand. Others wait for a new sweep.
const IN_HAND: usize = 4096;

struct Sweeps<'a, A> {
    abstraction: &'a A,
    run: &'a Run,
    distances: Vec<AtomicU8>,
    /// A bit for each state that has been reached but not expanded.
    open: Vec<AtomicU64>,
    /// For each distance, whether it needs a sweep.
    due: [AtomicBool; UNREACHED as usize],
}

/// Each state's distance to a goal. The caller has reserved their bytes.
pub(super) fn distances(abstraction: &impl Abstraction, run: &Run) -> Result<Vec<u8>, Halt> {
    let size = abstraction.size();
    let _open_memory = run.budget().reserve(size / 8)?;
    let sweeps = Sweeps {
        abstraction,
        run,
        distances: filled(size, || UNREACHED.into(), run)?,
        open: filled(size.div_ceil(64), || 0.into(), run)?,
        due: std::array::from_fn(|_| false.into()),
    };
    for goal in abstraction.goals() {
        sweeps.lower(goal, 0).ok_or(OUT_OF_RANGE)?;
        sweeps.put_off(goal, 0);
    }
    for distance in 0..=FARTHEST {
        while sweeps.due[usize::from(distance)].swap(false, Relaxed) {
            let chunks = sweeps.open.par_chunks(CHUNK_WORDS).enumerate();
            let sweep = |(chunk, words)| sweeps.sweep(chunk * CHUNK_WORDS, words, distance);
            run.install(|| chunks.try_for_each(sweep))?;
        }
    }
    Ok(sweeps.distances.into_iter().map(AtomicU8::into_inner).collect())
}

const OUT_OF_RANGE: Halt = Halt::Contract("an abstract state's number is not below the size");

fn filled<T>(len: usize, item: impl Fn() -> T, run: &Run) -> Result<Vec<T>, Halt> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).map_err(|_| Halt::Memory)?;
    while items.len() < len {
        run.check()?;
        items.resize_with(len.min(items.len() + (1 << 20)), &item);
    }
    Ok(items)
}

impl<A: Abstraction> Sweeps<'_, A> {
    /// Expands the open states at `distance` among `words`, of which the first is word `first`.
    fn sweep(&self, first: usize, words: &[AtomicU64], distance: u8) -> Result<(), Halt> {
        let (mut in_hand, mut expanded) = (Vec::new(), 0);
        for (at, word) in (first..).zip(words) {
            let (mut open, mut taken) = (word.load(Acquire), 0);
            while open != 0 {
                let bit = open.trailing_zeros() as usize;
                open &= open - 1;
                if self.distances[64 * at + bit].load(Relaxed) == distance {
                    taken |= 1 << bit;
                    in_hand.push(64 * at + bit);
                }
            }
            if taken != 0 {
                word.fetch_and(!taken, Relaxed);
            }
            while let Some(state) = in_hand.pop() {
                self.expand(state, distance, &mut in_hand)?;
                expanded += 1;
            }
        }
        self.run.report(expanded, 0, distance.into());
        self.run.check()
    }

    #[inline]
    fn expand(&self, state: usize, distance: u8, in_hand: &mut Vec<usize>) -> Result<(), Halt> {
        let mut is_in_range = true;
        self.abstraction.predecessors(
            state,
            #[inline(always)]
            |before, cost| {
                let farther = cost.saturating_add(distance.into()).min(Cost::from(FARTHEST)) as u8;
                match self.lower(before, farther) {
                    Some(true) if farther == distance && in_hand.len() < IN_HAND => {
                        in_hand.push(before);
                    }
                    Some(true) => self.put_off(before, farther),
                    Some(false) => {}
                    None => is_in_range = false,
                }
            },
        );
        if is_in_range { self.run.check() } else { Err(OUT_OF_RANGE) }
    }

    /// Whether `distance` is the least so far for `state`, or `None` if there is no such state.
    #[inline(always)]
    fn lower(&self, state: usize, distance: u8) -> Option<bool> {
        let entry = self.distances.get(state)?;
        Some(distance < entry.load(Relaxed) && distance < entry.fetch_min(distance, Relaxed))
    }

    #[inline]
    fn put_off(&self, state: usize, distance: u8) {
        self.open[state / 64].fetch_or(1 << (state % 64), Release);
        // Writing every time would pass the flags from core to core.
        if !self.due[usize::from(distance)].load(Relaxed) {
            self.due[usize::from(distance)].store(true, Relaxed);
        }
    }
}
