//! A tile's states as planes by speed: sets that merge them, and lists that travel as mail.
//!
//! Whether a plane is empty is close to a coin toss, so nothing here branches on it. A plane is
//! always written, and a length grows only if it was worth keeping.

use bytemuck::{Pod, Zeroable};

use super::plane::Plane;
use super::speed::{SPEEDS, Speed};
use super::tile::Tile;
use super::vectors::Vectors;
use crate::world::Robot;

/// At most one plane for each speed.
#[derive(Clone, Copy, Zeroable)]
pub struct PlaneSet {
    /// Empty, unless the speed is a member.
    planes: [Plane; SPEEDS],
    members: [Speed; SPEEDS],
    is_member: [bool; SPEEDS],
    len: usize,
}

impl PlaneSet {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn add(&mut self, vectors: impl Vectors, speed: Speed, plane: Plane) {
        self.merge(vectors, speed, plane, true);
    }

    /// Like `add`, for a plane that may be empty.
    #[inline(always)]
    pub fn add_if_any(&mut self, vectors: impl Vectors, speed: Speed, plane: Plane) {
        self.merge(vectors, speed, plane, vectors.any(plane));
    }

    #[inline(always)]
    fn merge(&mut self, vectors: impl Vectors, speed: Speed, plane: Plane, wanted: bool) {
        let was_member = self.is_member[speed.index()];
        self.planes[speed.index()] = vectors.or(self.planes[speed.index()], plane);
        self.is_member[speed.index()] = was_member | wanted;
        self.members[self.len % SPEEDS] = speed;
        self.len += usize::from(wanted & !was_member);
    }

    #[inline(always)]
    pub fn add_all(&mut self, vectors: impl Vectors, planes: Planes) {
        for (speed, plane) in planes.iter() {
            self.add(vectors, speed, plane);
        }
    }

    /// The member speeds, and the planes of all speeds.
    #[inline(always)]
    pub fn members_mut(&mut self) -> (&[Speed], &mut [Plane; SPEEDS]) {
        (&self.members[..self.len], &mut self.planes)
    }

    /// Hands out every plane. The set is empty once they have all been taken.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = (Speed, Plane)> {
        self.members[..std::mem::take(&mut self.len)].iter().map(|&speed| {
            self.is_member[speed.index()] = false;
            (speed, std::mem::replace(&mut self.planes[speed.index()], Plane::EMPTY))
        })
    }
}

const LIST_LEN: usize = 2 * SPEEDS;

/// Planes in the order given. A speed may come more than once.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PlaneList {
    planes: [Plane; LIST_LEN],
    speeds: [Speed; LIST_LEN],
    len: u64,
    _padding: [u64; 7],
}

impl PlaneList {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether one more set's planes might not fit.
    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.len >= SPEEDS as u64
    }

    /// Appends `plane`, unless it is empty.
    #[inline(always)]
    pub fn push(&mut self, vectors: impl Vectors, speed: Speed, plane: Plane) {
        let end = self.len as usize % LIST_LEN;
        self.planes[end] = plane;
        self.speeds[end] = speed;
        self.len += u64::from(vectors.any(plane));
    }

    #[inline(always)]
    pub fn planes(&self) -> Planes<'_> {
        let len = self.len as usize;
        Planes { planes: &self.planes[..len], speeds: &self.speeds[..len] }
    }

    #[inline(always)]
    pub fn planes_mut(&mut self) -> impl Iterator<Item = (Speed, &mut Plane)> {
        self.speeds.iter().copied().zip(&mut self.planes[..self.len as usize])
    }

    /// The planes so far. The list is empty afterward.
    #[inline(always)]
    pub fn take(&mut self) -> Planes<'_> {
        let len = std::mem::take(&mut self.len) as usize;
        Planes { planes: &self.planes[..len], speeds: &self.speeds[..len] }
    }
}

/// A borrowed list. In a parcel, all the planes come first, and then their speeds.
#[derive(Clone, Copy)]
pub struct Planes<'a> {
    pub planes: &'a [Plane],
    pub speeds: &'a [Speed],
}

impl<'a> Planes<'a> {
    const ENTRY_BYTES: usize = size_of::<Plane>() + size_of::<Speed>();
    const IN_PARCEL: usize = engine::memory::PAGE_BYTES / Self::ENTRY_BYTES;

    #[inline(always)]
    pub fn from_parcel(bytes: &'a [u8]) -> Planes<'a> {
        let len = bytes.len() / Self::ENTRY_BYTES;
        let (planes, speeds) = bytes.split_at(len * size_of::<Plane>());
        let speeds = &speeds[..len * size_of::<Speed>()];
        Planes { planes: bytemuck::cast_slice(planes), speeds: bytemuck::cast_slice(speeds) }
    }

    /// The two parts of each parcel that it takes to hold the list.
    #[inline(always)]
    pub fn parcels(self) -> impl Iterator<Item = [&'a [u8]; 2]> {
        let chunks = self.planes.chunks(Self::IN_PARCEL).zip(self.speeds.chunks(Self::IN_PARCEL));
        chunks.map(|(planes, speeds)| [bytemuck::cast_slice(planes), bytemuck::cast_slice(speeds)])
    }

    /// Whether the list, as planes of `tile`, has the state `robot`.
    pub fn contain(self, robot: Robot, tile: Tile) -> bool {
        let (wanted, corner) = (Speed::of(robot.velocity), tile.corner());
        let (column, row) = (robot.position.x - corner.x, (robot.position.y - corner.y) as usize);
        let mut entries = self.speeds.iter().zip(self.planes);
        entries.any(|(&speed, plane)| speed == wanted && plane.0[row] >> column & 1 != 0)
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = (Speed, Plane)> + 'a {
        self.speeds.iter().copied().zip(self.planes.iter().copied())
    }
}
