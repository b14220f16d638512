//! The game as a [`Problem`]. The whole board is the state.

use anyhow::{Result, ensure};
use engine::{Cost, Named, Problem};

use super::level::{Cell, Level};

/// From the lowest bit: the hero's cell, three flags, a bit a cell for rocks, and the same for
/// skeletons. A level that has no rocks or no skeletons spends no bits on them.
pub type Board = u128;

const HERO: Board = 0x7f;
const KEY_HELD: Board = 1 << 7;
const LOCK_GONE: Board = 1 << 8;
const TRAPS_FLIPPED: Board = 1 << 9;
const FIRST_PIECE_BIT: usize = 10;

const DIRECTIONS: [(char, isize, isize); 4] =
    [('U', -1, 0), ('D', 1, 0), ('L', 0, -1), ('R', 0, 1)];

pub struct Game {
    start: Board,
    squares: Vec<Square>,
    /// [`TRAPS_FLIPPED`], if there are traps.
    flip: Board,
    /// The bits of the skeletons that die, by the phase of the traps.
    doomed: [Board; 2],
    /// The last turn needs only 1 left of the budget, even if it costs 2.
    pub is_last_turn_cheap: bool,
}

pub struct Turn {
    pub letter: char,
    /// In full, even for a last turn that is cheap.
    pub cost: Cost,
}

/// What never changes about a cell.
struct Square {
    /// By direction. Walls and goals are never entered.
    neighbours: [Option<u8>; 4],
    /// The bit of a rock here, of a skeleton here, and of the key if it is taken here.
    rock: Board,
    skeleton: Board,
    key: Board,
    /// By the phase of the traps.
    is_sharp: [bool; 2],
    has_lock: bool,
    wins: bool,
}

impl Game {
    pub fn new(level: &Level) -> Result<Game> {
        let cells = &level.cells;
        let [rocks, skeletons] = ['O', 'S'].map(|piece| level.count(piece).min(1));
        let most = (Board::BITS as usize - FIRST_PIECE_BIT) / (rocks + skeletons).max(1);
        ensure!(cells.len() <= most, "{} open cells, but a state has room for {most}", cells.len());

        let square = |(index, cell): (usize, &Cell)| {
            let beside = DIRECTIONS.map(|(_, down, right)| {
                let place =
                    (cell.row.wrapping_add_signed(down), cell.column.wrapping_add_signed(right));
                cells.iter().position(|other| (other.row, other.column) == place)
            });
            let is_goal = |index: usize| cells[index].piece == 'G';
            let bit = 1 << (FIRST_PIECE_BIT + index);
            Square {
                neighbours: beside.map(|next| next.filter(|&next| !is_goal(next)).map(|n| n as u8)),
                rock: bit * rocks as Board,
                skeleton: (bit * skeletons as Board) << (rocks * cells.len()),
                key: if cell.ground == 'k' { KEY_HELD } else { 0 },
                is_sharp: ["^+", "^-"].map(|sharp| sharp.contains(cell.ground)),
                has_lock: cell.piece == 'L',
                wins: beside.into_iter().flatten().any(is_goal),
            }
        };
        let squares: Vec<Square> = cells.iter().enumerate().map(square).collect();
        let piece = |(index, square): (usize, &Square)| match cells[index].piece {
            '@' => index as Board | square.key,
            'O' => square.rock,
            'S' => square.skeleton,
            _ => 0,
        };
        let sharp = |phase: usize| squares.iter().filter(move |square| square.is_sharp[phase]);
        let has_traps = cells.iter().any(|cell| "+-".contains(cell.ground));
        Ok(Game {
            start: squares.iter().enumerate().map(piece).sum(),
            flip: if has_traps { TRAPS_FLIPPED } else { 0 },
            doomed: [0, 1].map(|phase| sharp(phase).map(|square| square.skeleton).sum()),
            is_last_turn_cheap: false,
            squares,
        })
    }

    fn under_hero(&self, board: Board) -> &Square {
        &self.squares[(board & HERO) as usize]
    }

    /// The board after a turn, and its cost. Walking into a wall is no turn.
    #[inline]
    fn turn(&self, mut board: Board, direction: usize) -> Option<(Board, Cost)> {
        let cell = self.under_hero(board).neighbours[direction]?;
        let target = &self.squares[usize::from(cell)];
        let piece_on = |square: &Square| board & (square.rock | square.skeleton);
        let is_locked = |square: &Square| square.has_lock && board & LOCK_GONE == 0;
        if piece_on(target) != 0 {
            let far = target.neighbours[direction].map(|far| &self.squares[usize::from(far)]);
            let free = far.filter(|far| piece_on(far) == 0 && !is_locked(far));
            board ^= match board & target.rock {
                0 => target.skeleton | free.map_or(0, |far| far.skeleton),
                _ => free.map_or(0, |far| target.rock | far.rock),
            };
        } else if !is_locked(target) || board & KEY_HELD != 0 {
            let opened = if target.has_lock { LOCK_GONE } else { 0 };
            board = board & !HERO | Board::from(cell) | target.key | opened;
        }
        board ^= self.flip;
        let phase = usize::from(board & TRAPS_FLIPPED != 0);
        Some((board & !self.doomed[phase], 1 + Cost::from(self.under_hero(board).is_sharp[phase])))
    }
}

impl Named for Game {
    type Move = Turn;

    #[inline]
    fn moves(&self, &board: &Board, mut visit: impl FnMut(Turn, Board, Cost)) {
        for (direction, (letter, ..)) in DIRECTIONS.into_iter().enumerate() {
            if let Some((next, cost)) = self.turn(board, direction) {
                let is_cheap = self.is_last_turn_cheap && self.is_goal(&next);
                visit(Turn { letter, cost }, next, if is_cheap { 1 } else { cost });
            }
        }
    }
}

impl Problem for Game {
    type State = Board;

    fn start(&self) -> Board {
        self.start
    }

    #[inline]
    fn successors(&self, board: &Board, mut visit: impl FnMut(Board, Cost)) {
        self.moves(board, |_, next, cost| visit(next, cost));
    }

    fn is_goal(&self, &board: &Board) -> bool {
        self.under_hero(board).wins
    }
}

/// A game in which a win leads nowhere and ends nothing, so that a search meets every state.
pub struct Exhaustive<'a>(pub &'a Game);

impl Problem for Exhaustive<'_> {
    type State = Board;

    fn start(&self) -> Board {
        self.0.start
    }

    #[inline]
    fn successors(&self, board: &Board, visit: impl FnMut(Board, Cost)) {
        if !self.0.is_goal(board) {
            self.0.successors(board, visit);
        }
    }

    fn is_goal(&self, _: &Board) -> bool {
        false
    }
}
