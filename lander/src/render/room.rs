//! Finds room for labels beside marks. All lengths are in dots.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::marks::Mark;
use super::scale::{Scale, ZOOM_STEP};
use crate::world::Cave;

/// Kept clear around a label, for its dark edge and for rounding.
const PADDING: i32 = 2;
/// Taken areas are filed by the cells of this side that they cover.
const CELL: i32 = 16;

/// From the middle of a mark to the lower left corner of its label: right, and down.
pub type Offset = [i32; 2];

/// The parts of a picture that are taken.
pub struct Room {
    scale: Scale,
    size: [i32; 2],
    taken: FxHashMap<[i32; 2], Vec<Area>>,
}

impl Room {
    pub fn around(marks: impl Iterator<Item = Mark>, cave: &Cave, scale: Scale) -> Room {
        let size = [cave.width(), cave.height()].map(|side| scale.dots(side));
        let mut room = Room { scale, size, taken: FxHashMap::default() };
        let area_of = |Mark { symbol, at }| {
            Area(scale.dot_at(at).map(|middle| [middle - symbol.reach(), middle + symbol.reach()]))
        };
        marks.map(area_of).unique().for_each(|area| room.take(area));
        room
    }

    /// Takes the first place beside `mark` that stays free for a [`ZOOM_STEP`] closer in.
    pub fn place(&mut self, mark: Mark, [width, height]: [i32; 2]) -> Option<Offset> {
        let gap = (f64::from(mark.symbol.reach() + PADDING) * ZOOM_STEP).ceil() as i32;
        let [right, left, level, raised, lowered] = [gap, -gap - width, height / 2, -2, height + 2];
        let beside =
            [[right, level], [left, level], [-width / 2, -gap], [-width / 2, gap + height]];
        let corners = [[right, raised], [right, lowered], [left, raised], [left, lowered]];
        let [x, y] = self.scale.dot_at(mark.at);
        let area_at = |[right, down]: Offset| {
            Area([swept(x, [right, right + width]), swept(y, [down - height, down])])
        };
        let offset = beside.into_iter().chain(corners).find(|&at| self.is_free(area_at(at)))?;
        self.take(area_at(offset));
        Some(offset)
    }

    fn is_free(&self, area: Area) -> bool {
        let mut nearby = area.cells().filter_map(|cell| self.taken.get(&cell)).flatten();
        area.lies_within(self.size) && !nearby.any(|&other| area.overlaps(other))
    }

    fn take(&mut self, area: Area) {
        area.cells().for_each(|cell| self.taken.entry(cell).or_default().push(area));
    }
}

/// What a label covers along one axis, from `start` to `end` beyond its `mark`. As the page zooms
/// in, the label keeps its size on the screen, and so shrinks on the map toward its mark.
fn swept(mark: i32, [start, end]: [i32; 2]) -> [i32; 2] {
    let shrunk = |length| (f64::from(length) / ZOOM_STEP) as i32;
    [mark + start.min(shrunk(start)) - PADDING, mark + end.max(shrunk(end)) + PADDING]
}

/// Its start and end across, and then down.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Area([[i32; 2]; 2]);

impl Area {
    fn overlaps(self, other: Area) -> bool {
        self.0.into_iter().zip(other.0).all(|([start, end], [from, to])| start < to && from < end)
    }

    fn lies_within(self, size: [i32; 2]) -> bool {
        self.0.into_iter().zip(size).all(|([start, end], side)| 0 <= start && end <= side)
    }

    fn cells(self) -> impl Iterator<Item = [i32; 2]> {
        let [columns, rows] =
            self.0.map(|[start, end]| start.div_euclid(CELL)..=end.div_euclid(CELL));
        iproduct!(columns, rows).map(<[i32; 2]>::from)
    }
}
