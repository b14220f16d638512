//! Distances over squares, for a robot that could move a square a step in any direction at will.

use engine::memory::Reservation;
use engine::{Halt, Run};

use super::run_up::may_jump;
use crate::model::UNREACHABLE;
use crate::world::{Cave, Position, Square, Terrain};

const BLOCK_SIDE: i32 = 32;
const BLOCK_AREA: usize = (BLOCK_SIDE * BLOCK_SIDE) as usize;
/// The moves that a nearly straight way may waste.
const SHORT_DETOUR: u32 = 32;
// In place of a distance.
const UNSEEN: u32 = u32::MAX;
const STONE: u32 = u32::MAX - 1;

/// Whether a diagonal move may pass stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corners {
    /// Always. A real step changes the robot's square by at most one on each axis, and may jump
    /// between two stones, so these distances never exceed the real number of steps.
    Cut,
    /// Never. These distances follow ways that a real robot can fly with ease.
    Avoid,
    /// Never round one stone, and between two as [`Corners::JumpInward`] does.
    Leap,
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
        let (mut missing, mut radius) = (places, margin);
        Distances::until(goal, cave, corners, run, |field, distance, _| {
            while let [place, rest @ ..] = missing
                && field.known(*place).is_some()
            {
                (missing, radius) = (rest, distance.saturating_add(margin));
            }
            missing.is_empty() && distance >= radius
        })
    }

    /// Distances that are right for the touches of `places`, and perhaps for no other square. Where
    /// the way to a single place is nearly straight, it looks at little else.
    pub fn from_places(
        goal: Square,
        places: &[Square],
        cave: &Cave,
        corners: Corners,
        run: &Run,
    ) -> Result<Distances, Halt> {
        if let &[place] = places {
            let longest = goal.moves_to(place) + SHORT_DETOUR;
            let field = Distances::until(goal, cave, corners, run, |field, distance, ring| {
                ring.retain(|square| distance + square.moves_to(place) <= longest);
                field.known(place).is_some()
            })?;
            if field.known(place).is_some() {
                return Ok(field);
            }
        }
        Distances::around(goal, places, 0, cave, corners, run)
    }

    /// The most of the budget that distances in `cave` can take.
    pub fn bytes_in(cave: &Cave) -> usize {
        let [across, down] = blocks_in(cave);
        across * down * (size_of::<[u32; BLOCK_AREA]>() + size_of::<usize>())
    }

    /// What these take of it.
    pub fn bytes(&self) -> usize {
        self.memory.bytes()
    }

    /// Spreads from `goal` ring by ring, until `enough` says so of the field, a distance
    /// and its ring. It may also thin out the ring.
    pub fn until(
        goal: Square,
        cave: &Cave,
        corners: Corners,
        run: &Run,
        mut enough: impl FnMut(&Distances, u32, &mut Vec<Square>) -> bool,
    ) -> Result<Distances, Halt> {
        let [blocks_across, blocks_down] = blocks_in(cave);
        let memory = run.budget().reserve(blocks_across * blocks_down * size_of::<usize>())?;
        let (blocks, beyond) = (vec![None; blocks_across * blocks_down], UNREACHABLE);
        let mut field = Distances { blocks, blocks_across, beyond, has_jumps: false, memory };

        let (mut ring, mut next_ring) = (Vec::new(), Vec::new());
        for square in touching_squares(goal, cave) {
            field.reach(square, 0, cave, &mut ring)?;
        }
        let mut distance = 0;
        while !ring.is_empty() {
            if enough(&field, distance, &mut ring) {
                field.beyond = distance + 1;
                break;
            }
            run.check()?;
            distance += 1;
            for square in ring.drain(..) {
                if field.spread_in_open(square, distance, &mut next_ring) {
                    continue;
                }
                for (right, down) in MOVES {
                    let next = square.offset(right, down);
                    if field.is_unseen(next, cave) && field.passes(square, next, cave, corners) {
                        field.reach(next, distance, cave, &mut next_ring)?;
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
        self.entry(square).filter(|&distance| distance < STONE)
    }

    #[inline(always)]
    fn entry(&self, square: Square) -> Option<u32> {
        if (square.x as usize / BLOCK_SIDE as usize) >= self.blocks_across || square.y < 0 {
            return None;
        }
        let (block, place) = self.locate(square);
        Some(self.blocks.get(block)?.as_ref()?[place])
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

    #[inline(always)]
    fn is_unseen(&self, square: Square, cave: &Cave) -> bool {
        self.entry(square).map_or_else(|| cave.is_open(square), |entry| entry == UNSEEN)
    }

    /// Reaches the neighbours of `square`, if they are in its block and there is no stone to pass.
    #[inline(always)]
    fn spread_in_open(&mut self, square: Square, distance: u32, ring: &mut Vec<Square>) -> bool {
        let is_inner = |coordinate: i32| (1..BLOCK_SIDE - 1).contains(&(coordinate % BLOCK_SIDE));
        let (block, place) = self.locate(square);
        let at = |(right, down)| (place as i32 + down * BLOCK_SIDE + right) as usize % BLOCK_AREA;
        let Some(block) = &mut self.blocks[block] else { return false };
        let is_beside_stone = || MOVES[..4].iter().any(|&by| block[at(by)] == STONE);
        if !is_inner(square.x) || !is_inner(square.y) || is_beside_stone() {
            return false;
        }
        for by in MOVES {
            if block[at(by)] == UNSEEN {
                block[at(by)] = distance;
                ring.push(square.offset(by.0, by.1));
            }
        }
        true
    }

    /// Whether the stone beside it allows a move between two open neighbours.
    #[inline]
    fn passes(&mut self, from: Square, to: Square, cave: &Cave, corners: Corners) -> bool {
        if from.x == to.x || from.y == to.y {
            return true;
        }
        let is_open = |x, y| cave.is_open(Square { x, y });
        match ([is_open(from.x, to.y), is_open(to.x, from.y)], corners) {
            (open, Corners::Avoid) => open == [true; 2],
            ([true, false] | [false, true], Corners::Leap) => false,
            ([true, _] | [_, true], _) => true,
            (_, Corners::JumpInward | Corners::Leap) => may_jump(to, from, cave),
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

    #[inline(always)]
    fn reach(
        &mut self,
        square: Square,
        distance: u32,
        cave: &Cave,
        ring: &mut Vec<Square>,
    ) -> Result<(), Halt> {
        let (block, place) = self.locate(square);
        let block = match &mut self.blocks[block] {
            Some(block) => block,
            missing => {
                self.memory.resize(self.memory.bytes() + size_of::<[u32; BLOCK_AREA]>())?;
                missing.insert(unseen_block(square, cave))
            }
        };
        block[place] = distance;
        ring.push(square);
        Ok(())
    }
}

fn blocks_in(cave: &Cave) -> [usize; 2] {
    [cave.width(), cave.height()].map(|squares| (squares / BLOCK_SIDE + 1) as usize)
}

/// The block that holds `square`. With the stone marked in it, the search seldom reads the cave.
#[cold]
fn unseen_block(Square { x, y }: Square, cave: &Cave) -> Box<[u32; BLOCK_AREA]> {
    let first = Square { x: x - x % BLOCK_SIDE, y: y - y % BLOCK_SIDE };
    let mut block = Box::new([STONE; BLOCK_AREA]);
    for (down, row) in (0..).zip(block.as_chunks_mut::<{ BLOCK_SIDE as usize }>().0) {
        let open = cave.open_from(first.offset(0, down));
        for (right, entry) in row.iter_mut().enumerate() {
            *entry = if open & 1 << right == 0 { STONE } else { UNSEEN };
        }
    }
    block
}

/// The squares that the robot's position can be in while it touches `goal`.
fn touching_squares(goal: Square, cave: &Cave) -> impl Iterator<Item = Square> {
    let Position { x, y } = goal.corner();
    let positions =
        [(x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1)].map(|(x, y)| Position { x, y });
    positions.into_iter().filter(|&position| cave.fits(position)).map(Position::square)
}
