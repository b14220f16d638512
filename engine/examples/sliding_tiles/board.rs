//! The shape of a puzzle. Its cells are numbered row by row, and in the goal tile `n` is on cell `n`.

use std::str::FromStr;

#[derive(Clone, Copy, Hash)]
pub struct Board {
    pub width: usize,
    pub height: usize,
}

impl Board {
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// Calls `visit` with each cell that shares a side with `cell`.
    #[inline(always)]
    pub fn neighbours(self, cell: usize, mut visit: impl FnMut(usize)) {
        let (width, column) = (self.width, (cell as u8 % self.width as u8) as usize);
        if cell >= width {
            visit(cell - width);
        }
        if column > 0 {
            visit(cell - 1);
        }
        if column + 1 < width {
            visit(cell + 1);
        }
        if cell + width < self.cells() {
            visit(cell + width);
        }
    }
}

impl FromStr for Board {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Board, Self::Err> {
        let sides = text.split_once(['x', 'X', '×']);
        match sides.map(|(width, height)| (width.parse(), height.parse())) {
            Some((Ok(width @ 2..=8), Ok(height @ 2..=8))) if width * height <= 16 => {
                Ok(Board { width, height })
            }
            Some((Ok(_), Ok(_))) => Err("a board has sides of 2 or more, and at most 16 cells"),
            _ => Err("write the board as WIDTHxHEIGHT, such as 4x3"),
        }
    }
}
