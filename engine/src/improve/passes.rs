//! Which windows of a path are searched, and how what they find is spliced in.

use std::ops::RangeInclusive;

use crate::{Cost, Halt, Path, Run};

/// The windows between two calls of `on_gain`. What that sees must not depend on the threads.
const LEAST_BATCH: usize = 64;

/// How [`improve_by`] cuts a path.
#[derive(Clone, Copy, Debug)]
pub struct Passes {
    /// The moves in a window.
    pub moves: usize,
    /// The memory that one window's search needs. It decides how many run at once.
    pub bytes: usize,
    /// The most passes over the path.
    pub most: usize,
}

/// A cheaper way from a window's first state.
#[derive(Clone, Debug)]
pub struct Shortcut<S> {
    /// From the window's first state to the one that it rejoins, or to a new end of the path.
    pub states: Vec<S>,
    /// The window's moves that it stands in for.
    pub replaced_moves: usize,
    /// What it saves. It must be above 0.
    pub gain: Cost,
    /// Whether another search of it would be in vain.
    pub is_optimal: bool,
}

/// States' places in the path.
type Window = RangeInclusive<usize>;

/// Replaces stretches of `path` by the shortcuts that `search` finds in them.
///
/// Each pass searches windows that do not overlap, in parallel. The next pass starts in their
/// middles, and leaves out what has been searched and not changed since. `on_gain` sees the path
/// whenever a batch of windows has made it cheaper. The path is valid even after a stop.
pub fn improve_by<S: Send + Sync>(
    search: impl Fn(&[S]) -> Result<Option<Shortcut<S>>, Halt> + Sync,
    path: &mut Path<S>,
    passes: Passes,
    run: &Run,
    mut on_gain: impl FnMut(&Path<S>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    // For each state, how many moves from it lie in one searched window.
    let mut searched = vec![0; path.states.len()];
    for _ in 0..passes.most {
        let pass = unsearched(&searched, passes.moves.max(2));
        if pass.is_empty() {
            break;
        }
        // From the back, so that a splice moves none of the windows still to come.
        for batch in pass.rchunks(LEAST_BATCH.max(pass.len() / 16)) {
            let results = run.map(batch, passes.bytes, |window| {
                run.check().and_then(|()| search(&path.states[window.clone()]))
            });
            let (before, mut halt) = (path.cost, None);
            for (window, result) in batch.iter().zip(results).rev() {
                match result.and_then(|shortcut| fitting(shortcut, window)) {
                    Ok(shortcut) => apply(window.clone(), shortcut, path, &mut searched),
                    Err(reason) => halt = Some(reason),
                }
            }
            if path.cost < before {
                on_gain(path)?;
            }
            halt.map_or(Ok(()), Err)?;
        }
    }
    Ok(())
}

fn fitting<S>(shortcut: Option<Shortcut<S>>, window: &Window) -> Result<Option<Shortcut<S>>, Halt> {
    let fits = |Shortcut { states, replaced_moves, gain, .. }: &Shortcut<S>| {
        !states.is_empty() && *gain > 0 && *replaced_moves <= window.end() - window.start()
    };
    let fits = shortcut.as_ref().is_none_or(fits);
    fits.then_some(shortcut).ok_or(Halt::Contract("a shortcut gains nothing, or leaves its window"))
}

/// Windows that cover every half window that no search has covered.
fn unsearched(searched: &[usize], moves: usize) -> Vec<Window> {
    let last = searched.len().saturating_sub(1);
    let (mut windows, mut start) = (Vec::new(), 0);
    while start < last {
        if searched[start] >= (moves / 2).min(last - start) {
            start += 1;
        } else {
            let end = last.min(start.saturating_add(moves));
            windows.push(start..=end);
            start = end;
        }
    }
    windows
}

fn apply<S>(
    window: Window,
    shortcut: Option<Shortcut<S>>,
    path: &mut Path<S>,
    searched: &mut Vec<usize>,
) {
    let (start, mut end) = window.into_inner();
    if let Some(Shortcut { states, replaced_moves, gain, is_optimal }) = shortcut {
        // What was known of any stretch that reaches into the window holds only up to its start.
        for (back, moves) in searched[..start].iter_mut().rev().enumerate() {
            if *moves <= back + 1 {
                break;
            }
            *moves = back + 1;
        }
        let new_moves = states.len() - 1;
        searched.splice(start..start + replaced_moves, std::iter::repeat_n(0, new_moves));
        path.states.splice(start..=start + replaced_moves, states);
        path.cost = path.cost.saturating_sub(gain);
        if !is_optimal {
            return;
        }
        end = start + new_moves;
    }
    for (ahead, moves) in searched[start..=end].iter_mut().rev().enumerate() {
        *moves = ahead.max(*moves);
    }
}
