//! The jumps between two stones that the easier robot is denied, because the real one has no run-up.

use crate::bounds::lanes::Time;
use crate::bounds::run_up::may_jump;
use crate::bounds::strip::Strip;
use crate::world::{Cave, SQUARE_PIXELS};

/// Which jumps between two stones that meet at a corner the easier robot may make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jumps {
    /// All for which it has the vertical speed.
    Any,
    /// Only those for which the real robot may have the run-up.
    WithRunUp,
}

/// A jump is made at full speed, and its vertical part alone ends exactly on a stone. These are the
/// rows of a strip's stones from which the sideways part may not follow.
#[derive(Clone, Copy, Default)]
pub struct Barred {
    /// By the direction of time, the side (left first), and the speed (the rise first).
    rows: [[[u64; 2]; 2]; 2],
}

impl Barred {
    pub fn in_strip(strip: Strip, cave: &Cave, jumps: Jumps) -> Barred {
        let mut barred = Barred::default();
        let stones = strip
            .squares(SQUARE_PIXELS)
            .filter(|&square| jumps == Jumps::WithRunUp && !cave.is_open(square));
        for stone in stones.filter(|stone| Strip::holding(stone.corner(), SQUARE_PIXELS) == strip) {
            let row = strip.row(stone.corner());
            for (right, down) in [(-1, -1), (-1, 1), (1, -1), (1, 1)] {
                let (beside, over) = (stone.offset(right, 0), stone.offset(0, down));
                if cave.is_open(beside)
                    && cave.is_open(over)
                    && !cave.is_open(stone.offset(right, down))
                {
                    for (time, from, to) in
                        [(Time::Forward, over, beside), (Time::Backward, beside, over)]
                    {
                        let rows = &mut barred.rows[time as usize][usize::from(right > 0)];
                        rows[usize::from(to.y > from.y)] |=
                            if may_jump(from, to, cave) { 0 } else { row };
                    }
                }
            }
        }
        barred
    }

    /// For a move to the left or right, the rows for the fastest rise and for the fastest fall.
    #[inline(always)]
    pub fn rows(&self, time: Time, is_rightward: bool) -> [u64; 2] {
        self.rows[time as usize][usize::from(is_rightward)]
    }
}
