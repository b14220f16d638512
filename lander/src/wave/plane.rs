//! One bit for each position in a tile.

use bytemuck::{Pod, Zeroable};

/// A tile's width in pixels.
pub const COLUMNS: i32 = 32;
/// A tile's height in pixels.
pub const ROWS: i32 = 16;

/// A set of positions in a tile: a word for each row, with column 0 in its lowest bit. It fills one
/// AVX-512 register. The operations on it are in [`Vectors`](super::vectors::Vectors).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Plane(pub [u32; ROWS as usize]);

impl Plane {
    pub const EMPTY: Plane = Plane([0; _]);
    pub const FULL: Plane = Plane([!0; _]);

    /// The part of a rectangle, bounds included, that lies in the tile.
    pub const fn rectangle([left, right]: [i32; 2], [top, bottom]: [i32; 2]) -> Plane {
        let columns = columns_below(right + 1) & !columns_below(left);
        let (mut plane, mut row) = (Plane::EMPTY, 0);
        while row < ROWS {
            plane.0[row as usize] = if top <= row && row <= bottom { columns } else { 0 };
            row += 1;
        }
        plane
    }

    /// The number of positions.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        bytemuck::cast_ref::<Plane, [u64; 8]>(self).iter().map(|word| word.count_ones()).sum()
    }
}

const fn columns_below(end: i32) -> u32 {
    match end {
        ..0 => 0,
        0..COLUMNS => (1 << end) - 1,
        COLUMNS.. => !0,
    }
}
