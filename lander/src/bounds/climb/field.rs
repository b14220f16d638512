//! The bound by climbs at one stage.

use engine::memory::map_bytes;
use rustc_hash::FxHashMap;

use super::flood::Reached;
use crate::world::{Cave, Position, SQUARE_PIXELS, Velocity};

pub const NEVER: u16 = u16::MAX;

/// The steps to go for each vertical speed, from the fastest rise.
pub type BySpeed = [u16; Velocity::SPAN];

/// The least steps to go in each patch of `COLUMNS` × `ROWS` pixels. `ROWS` must divide a strip's height.
#[derive(Default)]
pub struct Field<const COLUMNS: i32, const ROWS: i32>(FxHashMap<Patch, BySpeed>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Patch(u32);

impl<const COLUMNS: i32, const ROWS: i32> Field<COLUMNS, ROWS> {
    #[inline]
    pub fn at(&self, position: Position) -> &BySpeed {
        self.0.get(&Self::patch(position)).unwrap_or(&[NEVER; _])
    }

    #[inline]
    pub fn record(&mut self, &Reached { steps, strip, lanes, .. }: &Reached) {
        let Position { x: left, y: top } = strip.corner(SQUARE_PIXELS);
        let mut any = lanes.rows();
        while any != 0 {
            let down = any.trailing_zeros() as i32 / ROWS * ROWS;
            let mask = ((1 << ROWS) - 1) << down;
            let new = lanes.each_speed().map(|rows| if rows & mask == 0 { NEVER } else { steps });
            for column in left / COLUMNS..=(left + SQUARE_PIXELS - 1) / COLUMNS {
                let patch = Self::patch(Position { x: column * COLUMNS, y: top + down });
                let known = self.0.entry(patch).or_insert([NEVER; _]);
                known.iter_mut().zip(new).for_each(|(known, new)| *known = new.min(*known));
            }
            any &= !mask;
        }
    }

    /// What so many patches take once they have all been recorded.
    pub fn bytes_for(patches: usize) -> usize {
        map_bytes::<Patch, BySpeed>(patches) * 2 / 3 + 64
    }

    pub fn patches(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn patch(Position { x, y }: Position) -> Patch {
        Patch(y as u32 / ROWS as u32 * Cave::MAX_SIDE + x as u32 / COLUMNS as u32)
    }
}
