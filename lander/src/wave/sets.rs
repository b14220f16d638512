//! A tile's states as planes by velocity: sets that merge them, and lists that travel as batches.
//!
//! Whether a plane is empty is close to a coin toss, so nothing here branches on it. A plane is
//! always written, and a length grows only if it was worth keeping.

use bytemuck::Zeroable;

use super::motion::{MOTIONS, Motion};
use super::plane::Plane;
use super::tile::Tile;
use super::vectors::Vectors;
use crate::world::{Robot, Velocity};

/// At most one plane for each velocity.
#[derive(Clone, Copy, Zeroable)]
pub struct PlaneSet {
    /// Empty, unless the velocity is a member.
    planes: [Plane; MOTIONS],
    members: [Motion; MOTIONS],
    is_member: [bool; MOTIONS],
    len: usize,
}

impl PlaneSet {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn add(&mut self, vectors: impl Vectors, motion: Motion, plane: Plane) {
        self.merge(vectors, motion, plane, true);
    }

    /// Like `add`, for a plane that may be empty.
    #[inline(always)]
    pub fn add_if_any(&mut self, vectors: impl Vectors, motion: Motion, plane: Plane) {
        self.merge(vectors, motion, plane, vectors.any(plane));
    }

    #[inline(always)]
    fn merge(&mut self, vectors: impl Vectors, motion: Motion, plane: Plane, wanted: bool) {
        let was_member = self.is_member[motion.index()];
        self.planes[motion.index()] = vectors.or(self.planes[motion.index()], plane);
        self.is_member[motion.index()] = was_member | wanted;
        self.members[self.len % MOTIONS] = motion;
        self.len += usize::from(wanted & !was_member);
    }

    /// Drops the planes that are not `wanted`.
    #[inline(always)]
    pub fn retain(&mut self, wanted: impl Fn(Motion) -> bool) {
        let (mut kept, mut dropped) = (0, 0);
        let mut unwanted = [Motion::REST; MOTIONS];
        for index in 0..self.len {
            let motion = self.members[index % MOTIONS];
            (self.members[kept % MOTIONS], unwanted[dropped % MOTIONS]) = (motion, motion);
            kept += usize::from(wanted(motion));
            dropped += usize::from(!wanted(motion));
        }
        self.len = kept;
        for motion in &unwanted[..dropped] {
            (self.planes[motion.index()], self.is_member[motion.index()]) = (Plane::EMPTY, false);
        }
    }

    #[inline(always)]
    pub fn members(&self) -> &[Motion] {
        &self.members[..self.len]
    }

    #[inline(always)]
    pub fn get(&self, motion: Motion) -> Plane {
        self.planes[motion.index()]
    }

    /// The member velocities, and the planes of all velocities.
    #[inline(always)]
    pub fn members_mut(&mut self) -> (&[Motion], &mut [Plane; MOTIONS]) {
        (&self.members[..self.len], &mut self.planes)
    }

    /// Hands out every plane. The set is empty once they have all been taken.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = (Motion, Plane)> {
        self.members[..std::mem::take(&mut self.len)].iter().map(|&motion| {
            self.is_member[motion.index()] = false;
            (motion, std::mem::replace(&mut self.planes[motion.index()], Plane::EMPTY))
        })
    }

    /// Empties the set through `step`, and adds what that returns to the velocity that gravity gives
    /// next. Going by rising vertical speed, a plane has its turn after those that feed it.
    #[inline(always)]
    pub fn cascade(&mut self, vectors: impl Vectors, mut step: impl FnMut(Motion, Plane) -> Plane) {
        let mut columns_by_row = [0_u32; Velocity::SPAN];
        for &motion in &self.members[..std::mem::take(&mut self.len)] {
            self.is_member[motion.index()] = false;
            let (row, column) = motion.row_and_column();
            columns_by_row[row] |= 1 << column;
        }
        let (mut row, mut fed) = (0, 0);
        loop {
            let mut columns = std::mem::take(&mut columns_by_row[row]) | std::mem::take(&mut fed);
            // Gravity adds one to the speed. At the limit, a row feeds itself.
            let next_row = (row + 1).min(Velocity::SPAN - 1);
            if columns == 0 && next_row == row {
                return;
            }
            while columns != 0 {
                let column = columns.trailing_zeros() as usize;
                columns &= columns - 1;
                let (motion, next) = (Motion::at(row, column), Motion::at(next_row, column));
                let plane = std::mem::replace(&mut self.planes[motion.index()], Plane::EMPTY);
                let rest = step(motion, plane);
                self.planes[next.index()] = vectors.or(self.planes[next.index()], rest);
                fed |= u32::from(vectors.any(rest)) << column;
            }
            row = next_row;
        }
    }
}

const LIST_LEN: usize = 2 * MOTIONS;

/// Planes in the order given. A velocity may come more than once.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct PlaneList {
    planes: [Plane; LIST_LEN],
    motions: [Motion; LIST_LEN],
    len: u64,
}

impl PlaneList {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether one more step's planes might not fit. The extra third covers the braked ones, or the
    /// second turn that a cascade gives to the fastest fall.
    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.len >= (LIST_LEN - Velocity::COUNT - Velocity::COUNT / 3) as u64
    }

    /// Appends `plane`, unless it is empty. A list must be sent on once it is crowded.
    #[inline(always)]
    pub fn push(&mut self, vectors: impl Vectors, motion: Motion, plane: Plane) {
        debug_assert!(self.len < LIST_LEN as u64);
        let end = self.len as usize % LIST_LEN;
        self.planes[end] = plane;
        self.motions[end] = motion;
        self.len += u64::from(vectors.any(plane));
    }

    #[inline(always)]
    pub fn planes(&self) -> Planes<'_> {
        let len = self.len as usize;
        Planes { planes: &self.planes[..len], motions: &self.motions[..len] }
    }

    /// The planes so far. The list is empty afterward.
    #[inline(always)]
    pub fn take(&mut self) -> Planes<'_> {
        let len = std::mem::take(&mut self.len) as usize;
        Planes { planes: &self.planes[..len], motions: &self.motions[..len] }
    }
}

/// A borrowed list. In a batch, all the planes come first, and then their velocities.
#[derive(Clone, Copy)]
pub struct Planes<'a> {
    pub planes: &'a [Plane],
    pub motions: &'a [Motion],
}

impl<'a> Planes<'a> {
    const ENTRY_BYTES: usize = size_of::<Plane>() + size_of::<Motion>();
    const IN_BATCH: usize = engine::layered::MAX_LOG_BYTES / Self::ENTRY_BYTES;

    #[inline(always)]
    pub fn from_batch(bytes: &'a [u8]) -> Planes<'a> {
        let len = bytes.len() / Self::ENTRY_BYTES;
        let (planes, motions) = bytes.split_at(len * size_of::<Plane>());
        let motions = &motions[..len * size_of::<Motion>()];
        Planes { planes: bytemuck::cast_slice(planes), motions: bytemuck::cast_slice(motions) }
    }

    /// Whether `bytes`, which need not be aligned, can be a batch.
    pub fn is_batch(bytes: &[u8]) -> bool {
        let motions = &bytes[bytes.len() / Self::ENTRY_BYTES * size_of::<Plane>()..];
        let is_motion =
            |motion: &[u8; 2]| usize::from(u16::from_ne_bytes(*motion)) < Velocity::COUNT;
        bytes.len().is_multiple_of(Self::ENTRY_BYTES) && motions.as_chunks().0.iter().all(is_motion)
    }

    /// The two parts of each batch that it takes to hold the list.
    #[inline(always)]
    pub fn batches(self) -> impl Iterator<Item = [&'a [u8]; 2]> {
        let chunks = self.planes.chunks(Self::IN_BATCH).zip(self.motions.chunks(Self::IN_BATCH));
        chunks
            .map(|(planes, motions)| [bytemuck::cast_slice(planes), bytemuck::cast_slice(motions)])
    }

    /// Whether the list, as planes of `tile`, has the state `robot`.
    pub fn contain(self, robot: Robot, tile: Tile) -> bool {
        let (wanted, corner) = (Motion::of(robot.velocity), tile.corner());
        let (column, row) = (robot.position.x - corner.x, (robot.position.y - corner.y) as usize);
        let mut entries = self.motions.iter().zip(self.planes);
        entries.any(|(&motion, plane)| motion == wanted && plane.0[row] >> column & 1 != 0)
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = (Motion, Plane)> + 'a {
        self.motions.iter().copied().zip(self.planes.iter().copied())
    }
}
