//! A tile's states as planes by speed: sets that merge them, and lists that travel as mail.
//!
//! Whether a plane is empty is close to a coin toss, so nothing here branches on it. A plane is
//! always written, and a length grows only if it was worth keeping.

use bytemuck::{Pod, Zeroable};

use super::plane::Plane;
use super::speed::{SPEEDS, Speed};
use super::tile::Tile;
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
    pub fn add(&mut self, speed: Speed, plane: Plane) {
        self.add_if(true, speed, plane);
    }

    /// `wanted` may be false only for an empty plane.
    #[inline(always)]
    pub fn add_if(&mut self, wanted: bool, speed: Speed, plane: Plane) {
        let was_member = self.is_member[speed.index()];
        self.planes[speed.index()] |= plane;
        self.is_member[speed.index()] = was_member | wanted;
        self.members[self.len % SPEEDS] = speed;
        self.len += usize::from(wanted & !was_member);
    }

    #[inline(always)]
    pub fn add_all(&mut self, planes: Planes) {
        for (speed, plane) in planes.iter() {
            self.add(speed, plane);
        }
    }

    #[inline(always)]
    pub fn for_each_mut(&mut self, mut change: impl FnMut(Speed, &mut Plane)) {
        for &speed in &self.members[..self.len] {
            change(speed, &mut self.planes[speed.index()]);
        }
    }

    /// Hands out every plane, and leaves the set empty.
    #[inline(always)]
    pub fn drain(&mut self, mut take: impl FnMut(Speed, Plane)) {
        for &speed in &self.members[..std::mem::take(&mut self.len)] {
            self.is_member[speed.index()] = false;
            take(speed, std::mem::replace(&mut self.planes[speed.index()], Plane::EMPTY));
        }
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

    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, speed: Speed, plane: Plane) {
        let end = self.len as usize % LIST_LEN;
        self.planes[end] = plane;
        self.speeds[end] = speed;
        self.len += u64::from(wanted);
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
