//! The search for moves that give a stop a nearer successor.

use std::ops::ControlFlow;

use super::neighbours::Neighbours;
use super::ring::{Move, Ring};
use super::{CostTable, SignedCost};

/// Shows `visit` moves that replace the leg out of `stop`, each with its exact saving. They save more
/// than `saving_above`, which may be negative, and rewrite at most `max_span` places.
///
/// A move is built a leg at a time, and dropped as soon as the legs so far save too little. As Lin
/// and Kernighan saw, a good swap passes that test from at least one of its stops.
pub(super) fn from_stop<B>(
    ring: &Ring<impl CostTable>,
    neighbours: &Neighbours,
    stop: usize,
    saving_above: SignedCost,
    max_span: usize,
    mut visit: impl FnMut(Move, SignedCost) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let next = ring.after(stop);
    for near in neighbours.of(stop).iter().filter(|near| near.stop != next) {
        let saving = ring.leaving(stop) - near.cost;
        if saving <= saving_above {
            break;
        }
        let skipped = ring.legs_between(next, near.stop);

        // stop, [next .. last_skipped], [near .. last_moved], rejoin: the stretches change places.
        let last_skipped = ring.before(near.stop);
        for rejoin in neighbours.of(last_skipped) {
            let saving = saving + ring.leaving(last_skipped) - rejoin.cost;
            if saving <= saving_above {
                break;
            }
            let both = ring.legs_between(next, rejoin.stop);
            if both <= skipped {
                continue;
            }
            let last_moved = ring.before(rejoin.stop);
            let saving = saving + ring.leaving(last_moved) - ring.look_up(last_moved, next);
            if saving > saving_above {
                let swap = shortest_swap(ring, [next, near.stop, rejoin.stop]);
                if swap.span() <= max_span {
                    visit(swap, saving)?;
                }
            }
        }

        // stop, [next .. near], beyond: the stretch is reversed.
        let (start, len) = (ring.place(next), skipped + 1);
        if len <= max_span {
            let saving =
                saving + ring.leaving(near.stop) - ring.look_up(next, ring.after(near.stop));
            if saving > saving_above {
                let saving = saving - ring.reversal_surcharge(start, len);
                if saving > saving_above {
                    visit(Move::Reverse { start, len }, saving)?;
                }
            }
        }
    }
    ControlFlow::Continue(())
}

/// Swapping any two of a ring's three stretches gives the same tour, so the longest stays put.
fn shortest_swap(ring: &Ring<impl CostTable>, mut heads: [usize; 3]) -> Move {
    let len = |heads: [usize; 3], i: usize| ring.legs_between(heads[i], heads[(i + 1) % 3]);
    let longest = (0..3).max_by_key(|&i| len(heads, i)).unwrap_or(0);
    heads.rotate_left(longest);
    Move::Swap { start: ring.place(heads[1]), first: len(heads, 1), second: len(heads, 2) }
}
