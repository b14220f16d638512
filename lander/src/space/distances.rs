//! Distances over squares, for a robot that could move a square a step in any direction at will.

use engine::memory::Reservation;
use engine::{Halt, Run};
use rustc_hash::FxHashSet;

use super::run_up::may_jump;
use crate::world::{Cave, Position, Square, Terrain};

/// The distance of a square from which there is no way.
pub const UNREACHABLE: u32 = u32::MAX;

const BLOCK_SIDE: i32 = 32;
const BLOCK_AREA: usize = (BLOCK_SIDE * BLOCK_SIDE) as usize;
const UNSEEN: u32 = u32::MAX;

/// Whether a diagonal move may pass stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corners {
    /// Always. A real step changes the robot's square by at most one on each axis, and may jump
    /// between two stones, so these distances never exceed the real number of steps.
    Cut,
    /// Never. These distances follow ways that a real robot can fly with ease.
    Avoid,
    /// Only where a real robot has the run-up, on its way to the goal.
    JumpInward,
    /// The same, on its way from the goal.
    JumpOutward,
}

/// The moves to a square's neighbours, those across an edge first.
const MOVES: [(i32, i32); 8] =
    [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];

/// For the squares around a goal, the moves that it takes to touch that goal.
pub struct Distances {
    /// Made as the search reaches them, so that a short search of a large map stays small.
    blocks: Vec<Option<Box<[u32; BLOCK_AREA]>>>,
    blocks_across: usize,
    /// What is known of the squares not reached.
    beyond: u32,
    /// Whether some square was reached by a jump between two stones.
    pub has_jumps: bool,
    memory: Reservation,
}

impl Distances {
    /// The distances to `goal` from all of `places`, and from up to `margin` moves farther.
    pub fn around(
        goal: Square,
        places: &[Square],
        margin: u32,
        cave: &Cave,
        corners: Corners,
        run: &Run,
    ) -> Result<Distances, Halt> {
        let mut missing: FxHashSet<Square> = places.iter().copied().collect();
        let mut radius = margin;
        Distances::until(goal, cave, corners, run, |distance, ring| {
            if !missing.is_empty() {
                ring.iter().for_each(|square| _ = missing.remove(square));
                radius = distance.saturating_add(margin);
            }
            missing.is_empty() && distance >= radius
        })
    }

    /// The most of the budget that distances in `cave` can take.
    pub fn bytes_in(cave: &Cave) -> usize {
        let blocks = |squares: i32| (squares / BLOCK_SIDE + 1) as usize;
        blocks(cave.width())
            * blocks(cave.height())
            * (size_of::<[u32; BLOCK_AREA]>() + size_of::<usize>())
    }

    /// Spreads from `goal` ring by ring, until `enough` says so of a distance and its ring.
    pub fn until(
        goal: Square,
        cave: &Cave,
        corners: Corners,
        run: &Run,
        mut enough: impl FnMut(u32, &[Square]) -> bool,
    ) -> Result<Distances, Halt> {
        let blocks_across = (cave.width() / BLOCK_SIDE + 1) as usize;
        let blocks = blocks_across * (cave.height() / BLOCK_SIDE + 1) as usize;
        let memory = run.budget().reserve(blocks * size_of::<usize>())?;
        let mut field = Distances {
            blocks: vec![None; blocks],
            blocks_across,
            beyond: UNREACHABLE,
            has_jumps: false,
            memory,
        };

        let (mut ring, mut next_ring) = (Vec::new(), Vec::new());
        for square in touching_squares(goal, cave) {
            field.reach(square, 0, &mut ring)?;
        }
        let mut distance = 0;
        while !ring.is_empty() {
            if enough(distance, &ring) {
                field.beyond = distance + 1;
                break;
            }
            run.check()?;
            distance += 1;
            for square in ring.drain(..) {
                let mut moves = field.unseen_moves(square);
                while moves != 0 {
                    let (right, down) = MOVES[moves.trailing_zeros() as usize];
                    moves &= moves - 1;
                    let next = square.offset(right, down);
                    if cave.is_open(next) && field.passes(square, next, cave, corners) {
                        field.reach(next, distance, &mut next_ring)?;
                    }
                }
            }
            std::mem::swap(&mut ring, &mut next_ring);
        }
        Ok(field)
    }

    /// The distance from `square`, if the search reached it.
    #[inline]
    pub fn known(&self, square: Square) -> Option<u32> {
        if (square.x as usize / BLOCK_SIDE as usize) >= self.blocks_across || square.y < 0 {
            return None;
        }
        let (block, place) = self.locate(square);
        Some(self.blocks.get(block)?.as_ref()?[place]).filter(|&distance| distance != UNSEEN)
    }

    /// The distance from `square`, or the least that it can be, or [`UNREACHABLE`].
    #[inline]
    pub fn from(&self, square: Square) -> u32 {
        self.known(square).unwrap_or(self.beyond)
    }

    /// The least distance of a robot that touches `square`.
    pub fn from_touch_of(&self, square: Square, cave: &Cave) -> u32 {
        touching_squares(square, cave).map(|square| self.from(square)).fold(UNREACHABLE, u32::min)
    }

    /// A bit for each of [`MOVES`]: whether it leads to a square that has no distance yet.
    #[inline]
    fn unseen_moves(&self, square: Square) -> u8 {
        #[inline(always)]
        fn bits(is_unseen: impl Fn((i32, i32)) -> bool) -> u8 {
            MOVES.iter().rev().fold(0, |bits, &by| bits << 1 | u8::from(is_unseen(by)))
        }
        let is_inner = |coordinate: i32| (1..BLOCK_SIDE - 1).contains(&(coordinate % BLOCK_SIDE));
        let (block, place) = self.locate(square);
        match &self.blocks[block] {
            Some(block) if is_inner(square.x) && is_inner(square.y) => bits(|(right, down)| {
                block[(place as i32 + down * BLOCK_SIDE + right) as usize % BLOCK_AREA] == UNSEEN
            }),
            _ => bits(|(right, down)| self.known(square.offset(right, down)).is_none()),
        }
    }

    /// Whether the stone beside it allows a move between two open neighbours.
    #[inline]
    fn passes(&mut self, from: Square, to: Square, cave: &Cave, corners: Corners) -> bool {
        if from.x == to.x || from.y == to.y {
            return true;
        }
        let sides = [Square { y: to.y, ..from }, Square { x: to.x, ..from }];
        match (sides.map(|side| cave.is_open(side)), corners) {
            (open, Corners::Avoid) => open == [true; 2],
            ([true, _] | [_, true], _) => true,
            (_, Corners::JumpInward) => may_jump(to, from, cave),
            (_, Corners::JumpOutward) => may_jump(from, to, cave),
            (_, Corners::Cut) => {
                self.has_jumps = true;
                true
            }
        }
    }

    #[inline]
    fn locate(&self, square: Square) -> (usize, usize) {
        let (x, y, side) = (square.x as usize, square.y as usize, BLOCK_SIDE as usize);
        (y / side * self.blocks_across + x / side, y % side * side + x % side)
    }

    #[inline]
    fn reach(&mut self, square: Square, distance: u32, ring: &mut Vec<Square>) -> Result<(), Halt> {
        let (block, place) = self.locate(square);
        let block = match &mut self.blocks[block] {
            Some(block) => block,
            missing => {
                self.memory.resize(self.memory.bytes() + size_of::<[u32; BLOCK_AREA]>())?;
                missing.insert(Box::new([UNSEEN; BLOCK_AREA]))
            }
        };
        if block[place] == UNSEEN {
            block[place] = distance;
            ring.push(square);
        }
        Ok(())
    }
}

/// The squares that the robot's position can be in while it touches `goal`.
fn touching_squares(goal: Square, cave: &Cave) -> impl Iterator<Item = Square> {
    let Position { x, y } = goal.corner();
    let positions =
        [(x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1)].map(|(x, y)| Position { x, y });
    positions.into_iter().filter(|&position| cave.fits(position)).map(Position::square)
}
