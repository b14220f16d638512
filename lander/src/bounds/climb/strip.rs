//! A strip of the cave, one square wide, and the physics of the vertical axis within it.

use std::array::from_fn;

use crate::world::{Cave, Jets, MAX_SPEED, Position, SQUARE_PIXELS, Square, Velocity, room_along};

/// A strip's height in pixels.
pub const HEIGHT: i32 = u64::BITS as i32;

/// For each vertical speed, from the fastest rise, a bit for each row of pixels from the top.
pub type Lanes = [u64; Velocity::SPAN];

pub const NO_LANES: Lanes = [0; _];

#[inline(always)]
pub fn lane(speed: i32) -> usize {
    (speed + MAX_SPEED) as usize
}

/// The positions in one column of squares and [`HEIGHT`] rows of pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Strip {
    pub column: i16,
    pub band: i16,
}

impl Strip {
    #[inline]
    pub fn holding(position: Position) -> Strip {
        let (column, band) = (position.square().x as i16, position.y.div_euclid(HEIGHT) as i16);
        Strip { column, band }
    }

    pub fn offset(self, right: i16, down: i16) -> Strip {
        Strip { column: self.column + right, band: self.band + down }
    }

    /// Its upper left position.
    pub fn corner(self) -> Position {
        Position { x: i32::from(self.column) * SQUARE_PIXELS, y: self.top() }
    }

    fn top(self) -> i32 {
        i32::from(self.band) * HEIGHT
    }

    /// The squares that its positions are in.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        let [first, last] =
            [self.top(), self.top() + HEIGHT - 1].map(|y| y.div_euclid(SQUARE_PIXELS));
        (first..=last).map(move |y| Square { x: self.column.into(), y })
    }

    /// The row of a `position` that is in it.
    pub fn row(self, position: Position) -> u64 {
        1 << (position.y - self.top())
    }

    /// The strips in which a robot may touch `stop`.
    pub fn all_touching(stop: Square) -> impl Iterator<Item = Strip> {
        let centre = Strip::holding(stop.corner());
        let near =
            (-1..=0).flat_map(move |right| (-1..=1).map(move |down| centre.offset(right, down)));
        near.filter(move |strip| strip.touching(stop) != 0)
    }

    /// The rows in which a robot may touch `stop`.
    #[inline]
    pub fn touching(self, stop: Square) -> u64 {
        if !(stop.x - 1..=stop.x).contains(&self.column.into()) {
            return 0;
        }
        let below = |y: i32| ((1_u128 << (y - self.top()).clamp(0, HEIGHT)) - 1) as u64;
        let y = stop.corner().y;
        below(y + SQUARE_PIXELS) & !below(y - SQUARE_PIXELS + 1)
    }
}

/// The stone around a strip.
pub struct Stone {
    /// The rows in which the strip's own column leaves room for the robot.
    pub open: u64,
    /// From [`MAX_SPEED`] rows above the strip: where a move could end in stone, whatever its
    /// sideways part.
    blocking: u128,
}

impl Stone {
    pub fn around(strip: Strip, cave: &Cave) -> Stone {
        let room = |right: i32| {
            let top = strip.top() - MAX_SPEED;
            let first =
                Square { x: i32::from(strip.column) + right, y: top.div_euclid(SQUARE_PIXELS) };
            room_along(11, |down| cave.is_open(first.offset(0, down)))
                >> top.rem_euclid(SQUARE_PIXELS)
        };
        let own = room(0);
        Stone { open: (own >> MAX_SPEED) as u64, blocking: !(room(-1) & own & room(1) & room(2)) }
    }

    /// The states from which some jets, and perhaps a wall, give the moves in `moves`.
    #[inline]
    pub fn origins(&self, moves: &Lanes) -> Lanes {
        let mut thrust: Lanes = moves.map(|rows| rows & self.open);
        // Slow speeds first, since a speed may have been halved several times.
        for speed in (1..=MAX_SPEED).flat_map(|speed| [speed, -speed]) {
            thrust[lane(speed)] |= thrust[lane(speed / 2)] & (self.blocking >> lane(speed)) as u64;
        }
        from_fn(|index| after_jets(index).into_iter().fold(0, |rows, lane| rows | thrust[lane]))
    }

    /// The moves that some jets, and perhaps a wall, give to `states`.
    #[inline]
    pub fn moves(&self, states: &Lanes) -> Lanes {
        let mut moves = NO_LANES;
        for (index, rows) in states.iter().enumerate() {
            after_jets(index).into_iter().for_each(|lane| moves[lane] |= rows);
        }
        for speed in (1..=MAX_SPEED).rev().flat_map(|speed| [speed, -speed]) {
            moves[lane(speed / 2)] |= moves[lane(speed)] & (self.blocking >> lane(speed)) as u64;
        }
        moves
    }
}

/// The lanes that follow one, without the bottom jet and with it.
#[inline(always)]
fn after_jets(index: usize) -> [usize; 2] {
    let [fall, _, rise, ..] = Jets::USEFUL;
    let velocity = Velocity { x: 0, y: index as i32 - MAX_SPEED };
    [lane(fall.accelerate(velocity).y), lane(rise.accelerate(velocity).y)]
}

/// Whether time runs from the start or from the goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Time {
    Forward,
    Backward,
}

/// Where a move at their speed takes `states`, or took them from: to the strip above, this one, and
/// the one below.
#[inline(always)]
pub fn moved(states: &Lanes, time: Time) -> [Lanes; 3] {
    let mut parts = [NO_LANES; 3];
    for speed in 1..=MAX_SPEED {
        let (up, down) = match time {
            Time::Forward => (lane(-speed), lane(speed)),
            Time::Backward => (lane(speed), lane(-speed)),
        };
        (parts[0][up], parts[1][up]) = (states[up] << (HEIGHT - speed), states[up] >> speed);
        (parts[1][down], parts[2][down]) =
            (states[down] << speed, states[down] >> (HEIGHT - speed));
    }
    parts[1][lane(0)] = states[lane(0)];
    parts
}

#[inline(always)]
pub fn is_empty(lanes: &Lanes) -> bool {
    lanes.iter().fold(0, |any, rows| any | rows) == 0
}
