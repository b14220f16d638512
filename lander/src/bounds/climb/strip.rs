//! A strip of the cave, one square wide, and the physics of the vertical axis within it.

use std::array::from_fn;

use crate::model::Stage;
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

/// The positions in one column of squares and [`HEIGHT`] rows of pixels, at one stage.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Strip {
    pub stage: Stage,
    pub column: i16,
    pub band: i16,
}

impl Strip {
    #[inline]
    pub fn holding(position: Position, stage: Stage) -> Strip {
        let (column, band) = (position.square().x as i16, position.y.div_euclid(HEIGHT) as i16);
        Strip { stage, column, band }
    }

    pub fn offset(self, right: i16, down: i16) -> Strip {
        Strip { column: self.column + right, band: self.band + down, ..self }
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

    /// The rows in which a robot may touch `stop`.
    pub fn touching(self, stop: Square) -> u64 {
        let is_beside = (stop.x - 1..=stop.x).contains(&self.column.into());
        let below = |y: i32| ((1_u128 << (y - self.top()).clamp(0, HEIGHT)) - 1) as u64;
        let y = stop.corner().y;
        if is_beside { below(y + SQUARE_PIXELS) & !below(y - SQUARE_PIXELS + 1) } else { 0 }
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
        let [fall, _, rise, ..] = Jets::USEFUL;
        from_fn(|index| {
            let velocity = Velocity { x: 0, y: index as i32 - MAX_SPEED };
            thrust[lane(fall.accelerate(velocity).y)] | thrust[lane(rise.accelerate(velocity).y)]
        })
    }
}

/// Where the robots in `states` were before their last move: in the strip above, here, and below.
#[inline]
pub fn unmoved(states: &Lanes) -> [Lanes; 3] {
    let mut parts = [NO_LANES; 3];
    for speed in 1..=MAX_SPEED {
        let (fell, rose) = (lane(speed), lane(-speed));
        (parts[0][fell], parts[1][fell]) =
            (states[fell] << (HEIGHT - speed), states[fell] >> speed);
        (parts[1][rose], parts[2][rose]) =
            (states[rose] << speed, states[rose] >> (HEIGHT - speed));
    }
    parts[1][lane(0)] = states[lane(0)];
    parts
}
