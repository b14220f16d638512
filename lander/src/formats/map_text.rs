//! Writes a mission in the contest's map format.

use std::fmt;

use itertools::Itertools;

use crate::world::{Mission, Square};

/// Displays a mission as a map file, one row at a time and without the last line break.
///
/// ```
/// let text = "4\n2\n O  \n## +";
/// assert_eq!(lander::formats::MapText(&text.parse()?).to_string(), text);
/// # Ok::<(), lander::formats::InputError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct MapText<'a>(pub &'a Mission);

impl fmt::Display for MapText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cave, base) = (self.0.cave(), self.0.base());
        write!(f, "{}\n{}", cave.width(), cave.height())?;
        let targets = self.0.targets().iter().filter(|&&target| target != base);
        let mut targets = targets.sorted_by_key(|target| target.reading_order()).dedup().peekable();
        let mut row = String::new();
        for y in 0..cave.height() {
            row.clear();
            row.extend((0..cave.width()).map(|x| match (Square { x, y }) {
                square if square == base => 'O',
                square if targets.next_if_eq(&&square).is_some() => '+',
                square if cave.is_open(square) => ' ',
                _ => '#',
            }));
            write!(f, "\n{row}")?;
        }
        Ok(())
    }
}
