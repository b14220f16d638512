//! Rectangles of squares.

use crate::world::{Cave, Square};

/// The squares from `first` at the top left to `last` at the bottom right, both included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub first: Square,
    pub last: Square,
}

impl Area {
    /// All but the outer wall. A side below three squares has no room for one.
    pub fn interior_of(cave: &Cave) -> Area {
        let first = Square { x: i32::from(cave.width() > 2), y: i32::from(cave.height() > 2) };
        Area { first, last: cave.last_square().offset(-first.x, -first.y) }
    }

    /// The smallest area that holds both squares.
    pub fn spanning(a: Square, b: Square) -> Area {
        Area {
            first: Square { x: a.x.min(b.x), y: a.y.min(b.y) },
            last: Square { x: a.x.max(b.x), y: a.y.max(b.y) },
        }
    }

    pub fn width(self) -> i32 {
        self.last.x - self.first.x + 1
    }

    pub fn height(self) -> i32 {
        self.last.y - self.first.y + 1
    }

    pub fn centre(self) -> Square {
        self.first.offset(self.width() / 2, self.height() / 2)
    }

    pub fn contains(self, square: Square) -> bool {
        self.nearest_to(square) == square
    }

    pub fn nearest_to(self, square: Square) -> Square {
        Square {
            x: square.x.clamp(self.first.x, self.last.x),
            y: square.y.clamp(self.first.y, self.last.y),
        }
    }

    /// One square more on every side, as far as `bounds` go.
    pub fn grown_within(self, bounds: Area) -> Area {
        Area {
            first: bounds.nearest_to(self.first.offset(-1, -1)),
            last: bounds.nearest_to(self.last.offset(1, 1)),
        }
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        (self.first.y..=self.last.y)
            .flat_map(move |y| (self.first.x..=self.last.x).map(move |x| Square { x, y }))
    }

    pub fn dig(self, cave: &mut Cave) {
        self.squares().for_each(|square| cave.dig(square));
    }
}
