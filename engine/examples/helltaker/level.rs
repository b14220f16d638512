//! Reads a level: `name:` and `budget:` lines, an empty line, and the grid.
//!
//! A cell is `##` for a wall, or its ground and then its piece. Cells are separated by spaces.
//!
//! | Ground | | Piece | |
//! | --- | --- | --- | --- |
//! | `.` | floor | `.` | none |
//! | `^` | spikes | `@` | the hero |
//! | `+` | a raised trap | `O` | a rock |
//! | `-` | a lowered trap | `S` | a skeleton |
//! | `k` | the key | `L` | the lock |
//! | | | `G` | a goal |

use anyhow::{Context, Result, bail, ensure};

/// A cell that is not a wall.
pub struct Cell {
    pub row: usize,
    pub column: usize,
    pub ground: char,
    pub piece: char,
}

pub struct Level {
    pub budget: u32,
    pub cells: Vec<Cell>,
}

impl Level {
    pub fn parse(text: &str) -> Result<Level> {
        let (mut budget, mut width, mut cells) = (None, None, Vec::new());
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for (line, row) in text.split(['\n', '\r']).map(str::trim).zip(1..) {
            match line.split_once(':').map(|(field, value)| (field.trim(), value.trim())) {
                Some(("name", _)) => {}
                Some(("budget", value)) => {
                    ensure!(budget.is_none(), "line {row}: a second budget");
                    budget = value.parse().ok().filter(|&budget| budget > 0);
                    ensure!(budget.is_some(), "line {row}: {value:?} is not a positive budget");
                }
                Some((field, _)) => bail!("line {row}: {field:?} is neither name nor budget"),
                None if line.is_empty() => {}
                None => {
                    let count = parse_row(line, row, &mut cells)?;
                    let (width, next_row) = width.get_or_insert((count, row));
                    ensure!(count == *width, "line {row}: {count} cells, but {width} above");
                    ensure!(row == *next_row, "line {next_row}: a gap in the grid");
                    *next_row += 1;
                }
            }
        }
        let level = Level { budget: budget.context("there is no \"budget:\" line")?, cells };
        let keys = level.cells.iter().filter(|cell| cell.ground == 'k').count();
        ensure!(level.count('@') == 1, "there must be one hero (@), not {}", level.count('@'));
        ensure!(level.count('G') > 0, "there is no goal (G)");
        ensure!(keys <= 1 && level.count('L') <= 1, "there is more than one key (k) or lock (L)");
        Ok(level)
    }

    pub fn count(&self, piece: char) -> usize {
        self.cells.iter().filter(|cell| cell.piece == piece).count()
    }
}

/// Adds a row's open cells to `cells`, and returns its width.
fn parse_row(line: &str, row: usize, cells: &mut Vec<Cell>) -> Result<usize> {
    for (word, column) in line.split_whitespace().zip(1..) {
        match word.chars().collect::<Vec<_>>()[..] {
            ['#', '#'] => {}
            [ground, piece] if ".^+-k".contains(ground) && ".@OSLG".contains(piece) => {
                cells.push(Cell { row, column, ground, piece });
            }
            _ => bail!(
                "line {row}, cell {column}: {word:?} is neither ## nor a ground (. ^ + - k) \
                 followed by a piece (. @ O S L G)"
            ),
        }
    }
    Ok(line.split_whitespace().count())
}
