//! Room to fly without touching stone.
//!
//! A robot at rest can move one pixel up or down, and none or two sideways, and be at rest again:
//! it fires the jets of that move, and then the opposite ones. Such hops take it along any shaft,
//! and between any two squares of an open block of 2 × 2. Where every sideways passage lies in such
//! a block, they reach all squares that are joined by edges. At the end it hops down to the ground,
//! where a step without jets is a landing.

use super::Area;
use crate::world::{Cave, Square};

/// Digs until each pair of open squares side by side has an open pair above or below it. `interior`
/// must have two rows.
///
/// Digging spoils no pair that was seen to, and what is dug adjoins them, so one pass will do.
pub(super) fn dig(cave: &mut Cave, interior: Area) {
    let is_pair = |cave: &Cave, left: Square| cave.is_open(left) && cave.is_open(left.offset(1, 0));
    for left in interior.squares() {
        let (above, below) = (left.offset(0, -1), left.offset(0, 1));
        if is_pair(cave, left) && !is_pair(cave, above) && !is_pair(cave, below) {
            let first = if interior.contains(above) { above } else { below };
            Area { first, last: first.offset(1, 0) }.dig(cave);
        }
    }
}
