//! A hexagonal world in the format of the ICFP contest of 2004.
//!
//! The width and the height come first, on a line each. Then each row has a line of cells: `#` is
//! rock, `.` is empty, `+` and `-` are the red and the black anthill, and `1` to `9` are food. Odd
//! rows sit half a cell to the right, and all around is rock.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Red,
    Black,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    Rock,
    Food(u32),
    Anthill(Colour),
}

/// A cell's index. Every other row starts one sooner, so that a direction is one offset everywhere.
pub type Place = usize;

#[derive(Clone)]
pub struct World {
    pub width: usize,
    pub height: usize,
    /// By place, with rock between the rows, above them and below.
    pub ground: Vec<Ground>,
}

impl World {
    pub fn parse(text: &str) -> Result<World> {
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let mut side = |name| -> Result<usize> {
            let (at, line) = lines.next().with_context(|| format!("the {name} is missing"))?;
            let side = line.parse::<u32>().ok().filter(|&side| side > 0);
            Ok(side.with_context(|| format!("line {at}: {line:?} is not a {name}"))? as usize)
        };
        let (width, height, mut cells) = (side("width")?, side("height")?, Vec::new());
        for (at, line) in lines {
            let before = cells.len();
            for symbol in line.chars().filter(|symbol| !symbol.is_whitespace()) {
                cells.push(match symbol {
                    '#' => Ground::Rock,
                    '.' => Ground::Food(0),
                    '+' => Ground::Anthill(Colour::Red),
                    '-' => Ground::Anthill(Colour::Black),
                    '1'..='9' => Ground::Food(u32::from(symbol) - u32::from('0')),
                    _ => bail!("line {at}: {symbol:?} is not one of # . + - and 1 to 9"),
                });
            }
            let count = cells.len() - before;
            ensure!(
                count == width,
                "line {at}: the width is {width}, but the row has {count} cells"
            );
            ensure!(
                before < width * height,
                "line {at}: the height is {height}, but this is another row"
            );
        }
        let rows = cells.len() / width;
        ensure!(rows == height, "the height is {height}, but there are {rows} rows");
        let mut world =
            World { width, height, ground: vec![Ground::Rock; (width + 2) * (height + 2)] };
        world.places().zip(cells).for_each(|(place, cell)| world.ground[place] = cell);
        Ok(world)
    }

    pub fn rows(&self) -> impl Iterator<Item = Range<Place>> + use<> {
        let width = self.width;
        (0..self.height).map(move |y| row_start(width, y)..row_start(width, y) + width)
    }

    /// In reading order.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        self.rows().flatten()
    }

    pub fn anthill(&self, colour: Colour) -> impl Iterator<Item = Place> {
        self.places().filter(move |&place| self.ground[place] == Ground::Anthill(colour))
    }

    /// The column and the row.
    pub fn coordinates(&self, place: Place) -> [usize; 2] {
        // Two rows take a whole number of places.
        let y = 2 * (place - row_start(self.width, 0)) / (2 * self.width + 3);
        [place - row_start(self.width, y), y]
    }

    /// What a step adds to a place, from east round by south.
    pub fn steps(&self) -> [isize; 6] {
        let row = self.width as isize + 2;
        [1, row, row - 1, -1, -row, 1 - row]
    }
}

fn row_start(width: usize, y: usize) -> Place {
    (y + 1) * (width + 2) + 1 - y / 2
}
