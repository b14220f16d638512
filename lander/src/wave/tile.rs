//! The wave's regions.

use engine::layered::Region;

use super::plane::{COLUMNS, Plane, ROWS};
use crate::model::Stage;
use crate::world::{Cave, Position, SQUARE_PIXELS, Square};

/// 32 × 16 positions at one stage. No step is longer than a side, so it ends in a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// What the robot has touched.
    pub stage: Stage,
    pub(super) row: u16,
    pub(super) column: u16,
}

impl Tile {
    /// The most columns of squares that a tile's positions are in.
    pub const SQUARES_ACROSS: u32 = (COLUMNS / SQUARE_PIXELS) as u32 + 2;

    /// Its area in squares.
    pub const SQUARES: f64 = (COLUMNS * ROWS) as f64 / (SQUARE_PIXELS * SQUARE_PIXELS) as f64;

    /// The tiles that cover `cave` at `stage`.
    pub fn all_in(cave: &Cave, stage: Stage) -> impl Iterator<Item = Tile> {
        Tile::around(Position { x: 0, y: 0 }, Cave::MAX_SIDE as i32 * SQUARE_PIXELS, stage, cave)
    }

    /// Their number.
    pub fn count_in(cave: &Cave) -> u64 {
        let last = Tile::holding(cave.last_square().corner(), Stage::FIRST);
        (u64::from(last.row) + 1) * (u64::from(last.column) + 1)
    }

    /// The tiles of `cave` with a position that is within `radius` pixels of `centre` on each axis.
    pub fn around(
        centre: Position,
        radius: i32,
        stage: Stage,
        cave: &Cave,
    ) -> impl Iterator<Item = Tile> {
        let end = cave.last_square().corner();
        let [first, last] = [-radius, radius].map(|by| {
            let (x, y) = ((centre.x + by).clamp(0, end.x), (centre.y + by).clamp(0, end.y));
            Tile::holding(Position { x, y }, stage)
        });
        let row =
            move |row| (first.column..=last.column).map(move |column| Tile { stage, row, column });
        (first.row..=last.row).flat_map(row)
    }

    /// The tile of a position that is on the map.
    #[inline]
    pub fn holding(position: Position, stage: Stage) -> Tile {
        Tile { stage, row: (position.y / ROWS) as u16, column: (position.x / COLUMNS) as u16 }
    }

    /// The squares that its positions are in.
    #[inline]
    pub fn squares(self) -> impl Iterator<Item = Square> {
        let Position { x, y } = self.corner();
        let first = self.corner().square();
        let last = Position { x: x + COLUMNS - 1, y: y + ROWS - 1 }.square();
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Square { x, y }))
    }

    /// The rank that has it. Ranks have tall stripes, since robots coast up and down more than across.
    /// Narrower ones would share a front more evenly, but have more robots cross.
    #[inline]
    pub(super) fn owner(self, ranks: usize) -> usize {
        let (across, down) = (usize::from(self.column) / 8, usize::from(self.row) / 128);
        (across + 17 * down + usize::from(self.stage.0)) % ranks
    }

    /// Its upper left position.
    #[inline]
    pub fn corner(self) -> Position {
        Position { x: i32::from(self.column) * COLUMNS, y: i32::from(self.row) * ROWS }
    }

    /// The plane of just `position`.
    pub(super) fn only(self, position: Position) -> Plane {
        let (x, y) = (position.x - self.corner().x, position.y - self.corner().y);
        Plane::rectangle([x, x], [y, y])
    }

    /// The positions with stone under both lower corners.
    pub(super) fn supported(self, cave: &Cave) -> Plane {
        let Position { x, y } = self.corner();
        let bit = |right, y| u32::from(cave.supports(Position { x: x + right, y })) << right;
        let row = |y| (0..COLUMNS).map(|right| bit(right, y)).sum();
        let ys: [i32; ROWS as usize] = std::array::from_fn(|down| y + down as i32);
        Plane(ys.map(|y| if y % SQUARE_PIXELS == 0 { row(y) } else { 0 }))
    }

    /// The positions that touch `square`, if there are any.
    #[inline]
    pub(super) fn touching(self, square: Square) -> Option<Plane> {
        let reach = SQUARE_PIXELS - 1;
        let (x, y) = (square.corner().x - self.corner().x, square.corner().y - self.corner().y);
        let overlaps =
            (-reach..COLUMNS + reach).contains(&x) && (-reach..ROWS + reach).contains(&y);
        overlaps.then(|| Plane::rectangle([x - reach, x + reach], [y - reach, y + reach]))
    }
}

impl From<Region> for Tile {
    #[inline]
    fn from(Region(bits): Region) -> Tile {
        Tile { stage: Stage((bits >> 32) as u16), row: (bits >> 16) as u16, column: bits as u16 }
    }
}

impl From<Tile> for Region {
    #[inline]
    fn from(tile: Tile) -> Region {
        Region(u64::from(tile.stage.0) << 32 | u64::from(tile.row) << 16 | u64::from(tile.column))
    }
}
