//! Stone and open squares.

use bitvec::prelude::*;

use super::{Position, SQUARE_PIXELS, Square};

/// Anything that tells where the robot can be.
pub trait Terrain {
    /// Whether a robot at `position` is clear of stone.
    fn fits(&self, position: Position) -> bool;
}

/// A grid of stone and open squares. Everything outside it is stone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cave {
    width: i32,
    height: i32,
    open: BitVec<u64>,
}

impl Cave {
    /// The most squares on a side.
    pub const MAX_SIDE: u32 = 16_384;

    /// A cave of solid stone, or `None` if a side is 0 or beyond [`Cave::MAX_SIDE`], or the system
    /// has no memory for it.
    pub fn solid(width: u32, height: u32) -> Option<Cave> {
        let allowed = 1..=Self::MAX_SIDE;
        let area = (allowed.contains(&width) && allowed.contains(&height))
            .then(|| (width * height) as usize)?;
        let mut open = BitVec::from_vec(bytemuck::try_zeroed_vec(area.div_ceil(64)).ok()?);
        open.truncate(area);
        Some(Cave { width: width as i32, height: height as i32, open })
    }

    /// Digs each square of row `y` whose entry in `open` is true, a word at a time.
    pub fn dig_row(&mut self, y: i32, open: &[bool]) {
        /// Multiplying by it gathers the lowest bits of eight bytes in the highest byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let bits_of = |squares: &[bool]| {
            squares.iter().rev().fold(0, |bits, &is_open| bits << 1 | u64::from(is_open))
        };
        let start = Square { x: 0, y };
        if !self.contains(start) {
            return;
        }
        let start = self.index(start);
        let open = &open[..open.len().min(self.width as usize)];
        let (head, open) = open.split_at(open.len().min(64 - start % 64));
        let (body, tail) = open.as_chunks::<64>();
        let words = &mut self.open.as_raw_mut_slice()[start / 64..];
        words[0] |= bits_of(head) << (start % 64);
        for (word, squares) in words[1..].iter_mut().zip(body) {
            let eights: [[u8; 8]; 8] = bytemuck::cast(*squares);
            let byte = |eight| (u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) as u8;
            *word |= u64::from_le_bytes(eights.map(byte));
        }
        if !tail.is_empty() {
            words[1 + body.len()] |= bits_of(tail);
        }
    }

    /// Makes `square` open. A square outside the cave stays stone.
    pub fn dig(&mut self, square: Square) {
        if self.contains(square) {
            let index = self.index(square);
            self.open.set(index, true);
        }
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.height
    }

    /// The square at the bottom right.
    pub fn last_square(&self) -> Square {
        Square { x: self.width - 1, y: self.height - 1 }
    }

    /// The number of open squares.
    pub fn open_squares(&self) -> usize {
        self.open.count_ones()
    }

    /// A bit for each square in reading order, lowest bit first: whether it is open.
    pub fn words(&self) -> &[u64] {
        self.open.as_raw_slice()
    }

    /// Whether `square` is on the map.
    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        (square.x as u32) < self.width as u32 && (square.y as u32) < self.height as u32
    }

    /// Whether `square` is on the map and not stone.
    #[inline]
    pub fn is_open(&self, square: Square) -> bool {
        self.contains(square) && {
            let index = self.index(square);
            self.open.as_raw_slice()[index / 64] >> (index % 64) & 1 != 0
        }
    }

    /// A bit for each of 32 squares in a row, lowest first: whether it is open. `start` is not to
    /// the left of the map.
    #[inline]
    pub fn open_from(&self, start: Square) -> u32 {
        if !self.contains(start) {
            return 0;
        }
        self.open[self.index(start)..][..(self.width - start.x).min(32) as usize].load_le()
    }

    /// The place of a square that is on the map, in reading order.
    #[inline]
    pub fn index(&self, square: Square) -> usize {
        (square.y * self.width + square.x) as usize
    }

    /// All the stone that a robot in `square` can meet in one step.
    #[inline(always)]
    pub fn surroundings(&self, square: Square) -> Surroundings {
        let first = square.offset(-1, -1);
        let is_inside = self.contains(first) && self.contains(first.offset(3, 3));
        let mut open = 0;
        for row in 0..4 {
            let start = first.offset(0, row);
            let line = if is_inside { self.four_from(start) } else { self.four_at_edge(start) };
            open |= line << (4 * row);
        }
        Surroundings { origin: first.corner(), stone: !open }
    }

    /// A bit for each of four squares in a row, all on the map: whether it is open.
    #[inline(always)]
    fn four_from(&self, start: Square) -> u16 {
        let (index, words) = (self.index(start), self.open.as_raw_slice());
        let pair = u128::from(words[(index + 3) / 64]) << 64 | u128::from(words[index / 64]);
        (pair >> (index % 64)) as u16 & 0xf
    }

    #[cold]
    fn four_at_edge(&self, start: Square) -> u16 {
        (0..4).map(|column| u16::from(self.is_open(start.offset(column, 0))) << column).sum()
    }
}

impl Terrain for Cave {
    #[inline]
    fn fits(&self, position: Position) -> bool {
        position.touched_squares().all(|square| self.is_open(square))
    }
}

/// For a line of up to 12 squares, a bit for each pixel: whether the robot fits there, going by that
/// line alone. On a square's first pixel it covers that square, and on the others the next one too.
#[inline]
pub fn room_along(squares: i32, is_open: impl Fn(i32) -> bool) -> u128 {
    let pixels = |square| match (is_open(square), is_open(square + 1)) {
        (true, true) => (1 << SQUARE_PIXELS) - 1,
        (open, _) => u128::from(open),
    };
    (0..squares).fold(0, |room, square| room | pixels(square) << (square * SQUARE_PIXELS))
}

/// The 4 × 4 squares around a robot. It answers for positions up to a step away, in one test.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    origin: Position,
    stone: u16,
}

impl Surroundings {
    const COLUMNS: [u16; 32] = Self::overlaps(0x1111, 1);
    const ROWS: [u16; 32] = Self::overlaps(0x000f, 4);

    /// Whether the robot fits everywhere between two positions that are less than a square apart.
    #[inline(always)]
    pub fn fits_between(&self, a: Position, b: Position) -> bool {
        let (a, b) = (self.overlapped(a), self.overlapped(b));
        self.stone & (a.0 | b.0) & (a.1 | b.1) == 0
    }

    /// The bits of the columns, and of the rows, that a robot at `position` overlaps.
    #[inline(always)]
    fn overlapped(&self, position: Position) -> (u16, u16) {
        let columns = Self::COLUMNS[(position.x - self.origin.x) as usize % 32];
        (columns, Self::ROWS[(position.y - self.origin.y) as usize % 32])
    }

    /// For each pixel along one axis, the bits of the lines of squares that a robot there overlaps.
    const fn overlaps(first_line: u16, stride: usize) -> [u16; 32] {
        let side = SQUARE_PIXELS as usize;
        let mut masks = [u16::MAX; 32];
        let mut pixel = 0;
        while pixel < 3 * side {
            let (near, far) = (pixel / side, pixel.div_ceil(side));
            masks[pixel] = first_line << (near * stride) | first_line << (far * stride);
            pixel += 1;
        }
        masks
    }
}

impl Terrain for Surroundings {
    #[inline(always)]
    fn fits(&self, position: Position) -> bool {
        let (columns, rows) = self.overlapped(position);
        self.stone & columns & rows == 0
    }
}
