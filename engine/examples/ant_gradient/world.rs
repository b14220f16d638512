//! A hexagonal world in the format of the ICFP contest of 2004.
//!
//! The width and the height come first, on a line each. Then each row has a line of cells: `#` is
//! rock, `.` is empty, `+` and `-` are the red and the black anthill, and `1` to `9` are food. Odd
//! rows sit half a cell to the right.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use engine::{Cost, Numbered, Problem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    Rock,
    Open,
    RedAnthill,
    Food,
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    x: usize,
    y: usize,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

pub struct World {
    width: usize,
    height: usize,
    ground: Vec<Ground>,
}

impl World {
    pub fn cells(&self, wanted: impl Fn(Ground) -> bool) -> impl Iterator<Item = Cell> {
        let numbers = (0..).zip(&self.ground).filter(move |&(_, &ground)| wanted(ground));
        numbers.map(|(number, _)| self.state(number))
    }
}

impl FromStr for World {
    type Err = Error;

    fn from_str(text: &str) -> Result<World> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty());
        let mut side = |name| -> Result<usize> {
            let (at, line) = lines.next().with_context(|| format!("the {name} is missing"))?;
            line.parse().ok().with_context(|| format!("line {at}: {line:?} is not a {name}"))
        };
        let (width, height) = (side("width")?, side("height")?);
        let (mut ground, mut rows) = (Vec::new(), 0);
        for (at, line) in lines {
            for symbol in line.chars().filter(|symbol| !symbol.is_whitespace()) {
                ground.push(match symbol {
                    '#' => Ground::Rock,
                    '.' | '-' => Ground::Open,
                    '+' => Ground::RedAnthill,
                    '1'..='9' => Ground::Food,
                    _ => bail!("line {at}: {symbol:?} is not one of # . + - and 1 to 9"),
                });
            }
            let cells = ground.len() - rows * width;
            ensure!(
                cells == width,
                "line {at}: the width is {width}, but the row has {cells} cells"
            );
            rows += 1;
        }
        ensure!(rows == height, "the height is {height}, but there are {rows} rows");
        ensure!(ground.contains(&Ground::RedAnthill), "there is no red anthill (+)");
        Ok(World { width, height, ground })
    }
}

impl Problem for World {
    type State = Cell;

    fn start(&self) -> Cell {
        self.cells(|ground| ground == Ground::RedAnthill).next().unwrap_or_default()
    }

    fn successors(&self, &Cell { x, y }: &Cell, mut visit: impl FnMut(Cell, Cost)) {
        let shift = (y % 2) as isize;
        for (dx, dy) in [(1, 0), (shift, 1), (shift - 1, 1), (-1, 0), (shift - 1, -1), (shift, -1)]
        {
            let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            if x < self.width && y < self.height && self.ground[y * self.width + x] != Ground::Rock
            {
                visit(Cell { x, y }, 1);
            }
        }
    }

    fn is_goal(&self, _: &Cell) -> bool {
        false
    }
}

impl Numbered for World {
    fn number(&self, cell: &Cell) -> u64 {
        (cell.y * self.width + cell.x) as u64
    }

    fn state(&self, number: u64) -> Cell {
        Cell { x: number as usize % self.width, y: number as usize / self.width }
    }
}
