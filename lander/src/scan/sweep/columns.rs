//! Columns of lines, in which a move up or down is only another place to read from.

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use crate::scan::lanes::{Line, Width};

/// The empty bands above and below a room, which are enough for a step at any width.
pub const MARGIN: usize = 2;

/// All of one height. Bands count from the top of the margin.
#[derive(Default)]
pub struct Columns {
    lines: Vec<Line>,
    height: usize,
}

impl Columns {
    /// An odd height spreads the columns over the sets of the cache.
    pub fn height_for(bands: usize) -> usize {
        (bands + 2 * MARGIN) | 1
    }

    /// Makes room for `count` columns. Lines that were empty stay so.
    pub fn reshape(&mut self, count: usize, height: usize) {
        self.height = height;
        if count * height > self.lines.len() {
            self.lines = Vec::new();
            self.lines = vec![Line::EMPTY; count * height];
        }
    }

    #[inline(always)]
    pub fn line(&self, column: usize, band: usize) -> Line {
        self.lines[column * self.height + band]
    }

    #[inline(always)]
    pub fn line_mut(&mut self, column: usize, band: usize) -> &mut Line {
        &mut self.lines[column * self.height + band]
    }

    /// The lanes from `down` rows below the top of `band`.
    #[inline(always)]
    pub fn shifted(&self, width: Width, column: usize, band: usize, down: i32) -> Line {
        let start = self.offset(width, column, band, down);
        pod_read_unaligned(&cast_slice(&self.lines)[start..start + size_of::<Line>()])
    }

    #[inline(always)]
    pub fn set_shifted(&mut self, width: Width, column: usize, band: usize, down: i32, line: Line) {
        let start = self.offset(width, column, band, down);
        cast_slice_mut(&mut self.lines)[start..start + size_of::<Line>()]
            .copy_from_slice(bytes_of(&line));
    }

    pub fn bytes_mut(&mut self, column: usize) -> &mut [u8] {
        cast_slice_mut(&mut self.lines[column * self.height..][..self.height])
    }

    #[inline(always)]
    fn offset(&self, width: Width, column: usize, band: usize, down: i32) -> usize {
        let top = (column * self.height + band) * size_of::<Line>();
        top.wrapping_add_signed(down as isize * width as isize)
    }
}
