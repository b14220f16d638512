//! How large a scan can get.

use engine::Cost;

use super::lanes::Width;
use super::pages::PAGES;
use super::rooms::{Rooms, STRIP};
use super::sweep::Scratch;
use crate::world::{Cave, SQUARE_PIXELS};

/// The most that a scan takes.
pub struct Size {
    /// The blocks of one stage.
    pub blocks: u64,
    /// The positions in a block.
    pub block_pixels: u64,
    /// The pages that a block keeps to the end, and those that it has only while it is in work.
    block_pages: [u64; 2],
    /// The pages for the states that touch one stop at one stage.
    touch_pages: u64,
    /// The bands of the tallest room.
    tallest: usize,
    width: Width,
}

impl Size {
    /// What a block takes in RAM.
    pub const BLOCK_BYTES: u64 = 1_200;

    /// For these `rows` of `cave`, and costs up to `limit`.
    pub fn of(cave: &Cave, rows: [i32; 2], limit: Cost) -> Size {
        let width = Width::holding(limit.saturating_add(1)).unwrap_or(Width::Long);
        let (rooms, [inlet_pages, turning_pages, _]) = (Rooms::new(cave, rows, width), PAGES);
        // The positions that touch a square are nearly two squares across, and a column takes a page.
        let touching = 2 * SQUARE_PIXELS;
        Size {
            blocks: rooms.heights().sum::<usize>() as u64,
            block_pixels: (STRIP * width.rows()) as u64,
            block_pages: [inlet_pages as u64, turning_pages as u64],
            touch_pages: (touching * (touching / width.rows() + 2)) as u64,
            tallest: rooms.heights().max().unwrap_or(0),
            width,
        }
    }

    /// The same, for a scan of any so many rows of `squares`.
    pub fn at_most(self, squares: u64) -> Size {
        let bands = squares as usize * SQUARE_PIXELS as usize / self.width.rows() as usize + 2;
        Size { tallest: self.tallest.min(bands), ..self }
    }

    /// The memory that each thread needs.
    pub fn thread_bytes(&self) -> u64 {
        Scratch::bytes_for(self.tallest) as u64
    }

    /// The pages for so many `blocks` and `touches`, the way back included.
    pub fn pages(&self, blocks: u64, touches: u64) -> u64 {
        let ([kept, in_work], [_, turning_pages, log_pages]) = (self.block_pages, PAGES);
        let walk = (self.tallest * (turning_pages + log_pages)) as u64;
        // Once it is large, no more than one stage in two is in work.
        let live = blocks.min(10_000 + blocks / 2);
        blocks * kept + touches * self.touch_pages + (live * in_work).max(walk)
    }
}
