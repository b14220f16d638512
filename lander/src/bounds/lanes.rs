//! Robots in 64 rows of pixels, a bit for each row and vertical speed, and their vertical physics.

use crate::world::{MAX_SPEED, Velocity};

/// The rows of pixels.
pub const HEIGHT: i32 = u64::BITS as i32;

const LAST: usize = Velocity::SPAN - 1;

/// For each vertical speed, from the fastest rise, a bit for each row from the top.
#[derive(Clone, Copy)]
pub struct Lanes([u64; Velocity::SPAN]);

/// Whether time runs from the start or from the goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Time {
    Forward,
    Backward,
}

#[inline(always)]
pub fn lane(speed: i32) -> usize {
    (speed + MAX_SPEED) as usize
}

/// Plain loops over this are unrolled, which those over an inclusive range are not.
#[inline(always)]
pub fn speeds() -> std::ops::Range<i32> {
    -MAX_SPEED..MAX_SPEED + 1
}

impl Lanes {
    pub const EMPTY: Lanes = Lanes([0; _]);
    pub const FULL: Lanes = Lanes([u64::MAX; _]);

    #[inline(always)]
    pub fn by_speed(rows: impl Fn(i32) -> u64) -> Lanes {
        let mut lanes = Lanes::EMPTY;
        for speed in speeds() {
            lanes.0[lane(speed)] = rows(speed);
        }
        lanes
    }

    #[inline(always)]
    pub fn at(&self, speed: i32) -> u64 {
        self.0[lane(speed)]
    }

    #[inline(always)]
    pub fn at_mut(&mut self, speed: i32) -> &mut u64 {
        &mut self.0[lane(speed)]
    }

    #[inline(always)]
    pub fn each_speed(&self) -> [u64; Velocity::SPAN] {
        self.0
    }

    /// The rows that are there at any speed.
    #[inline(always)]
    pub fn rows(&self) -> u64 {
        self.0.iter().fold(0, |any, rows| any | rows)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rows() == 0
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Lanes) {
        *self = Lanes::by_speed(|speed| self.at(speed) | other.at(speed));
    }

    #[inline(always)]
    pub fn and(&self, other: &Lanes) -> Lanes {
        Lanes::by_speed(|speed| self.at(speed) & other.at(speed))
    }

    #[inline(always)]
    pub fn without(&self, other: &Lanes) -> Lanes {
        Lanes::by_speed(|speed| self.at(speed) & !other.at(speed))
    }

    #[inline(always)]
    pub fn within(&self, rows: u64) -> Lanes {
        Lanes::by_speed(|speed| self.at(speed) & rows)
    }

    /// After gravity alone.
    #[inline(always)]
    pub fn coasting(&self) -> Lanes {
        let mut next = Lanes::EMPTY;
        next.0[1..].copy_from_slice(&self.0[..LAST]);
        next.0[LAST] |= self.0[LAST];
        next
    }

    /// After gravity and the bottom jet.
    #[inline(always)]
    pub fn lifted(&self) -> Lanes {
        let mut next = Lanes::EMPTY;
        next.0[..LAST].copy_from_slice(&self.0[1..]);
        next.0[0] |= self.0[0];
        next
    }

    /// What one halving makes of the moves that end in `blocking`, whose first bit is
    /// [`MAX_SPEED`] rows above the top.
    #[inline(always)]
    pub fn halved(&self, blocking: u128) -> Lanes {
        let (low, high) = (blocking as u64, (blocking >> HEIGHT) as u64);
        let stone = |down: usize| low >> down | high << 1 << (HEIGHT as usize - 1 - down);
        let hits = Lanes::by_speed(|speed| self.at(speed) & stone(lane(speed)));
        let mut halved = Lanes::EMPTY;
        halved.0[lane(0)] = hits.at(-1) | hits.at(0) | hits.at(1);
        for half in 1..MAX_SPEED / 2 + 1 {
            let odd = MAX_SPEED.min(2 * half + 1);
            halved.0[lane(half)] = hits.at(2 * half) | hits.at(odd);
            halved.0[lane(-half)] = hits.at(-2 * half) | hits.at(-odd);
        }
        halved
    }

    /// Adds the moves that follow by coasting, while they start in `open` and are not `seen`.
    #[inline(always)]
    pub fn coast_within(&mut self, open: u64, seen: &Lanes) {
        for speed in -MAX_SPEED..MAX_SPEED {
            self.0[lane(speed + 1)] |= shifted(self.at(speed), speed) & open & !seen.at(speed + 1);
        }
        let mut falling = self.0[LAST];
        while falling != 0 {
            falling = shifted(falling, MAX_SPEED) & open & !seen.0[LAST];
            self.0[LAST] |= falling;
        }
    }

    /// After the move, or before it: in the rows above, in these, and in those below.
    #[inline(always)]
    pub fn moved(&self, time: Time) -> [Lanes; 3] {
        let mut parts = [Lanes::EMPTY; 3];
        for speed in speeds() {
            let (rows, down) = (self.at(speed), if time == Time::Forward { speed } else { -speed });
            *parts[1].at_mut(speed) = shifted(rows, down);
            match down {
                ..0 => *parts[0].at_mut(speed) = rows << (HEIGHT + down),
                1.. => *parts[2].at_mut(speed) = rows >> (HEIGHT - down),
                0 => {}
            }
        }
        parts
    }
}

#[inline(always)]
fn shifted(rows: u64, down: i32) -> u64 {
    if down < 0 { rows >> -down } else { rows << down }
}
