//! Velocities as numbers, and the physics of velocities as tables.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::world::{Jets, Velocity};

/// The length of a table by [`Speed`]. A power of two spares the bounds checks.
pub const SPEEDS: usize = Velocity::COUNT.next_power_of_two();

/// A velocity's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Speed(u16);

const VELOCITIES: [[i8; 2]; SPEEDS] = {
    let mut table = [[0; 2]; SPEEDS];
    let mut index = 0;
    while index < Velocity::COUNT {
        let velocity = Velocity::from_index(index);
        table[index] = [velocity.x as i8, velocity.y as i8];
        index += 1;
    }
    table
};

impl Speed {
    pub const REST: Speed = Speed::of(Velocity::ZERO);

    #[inline(always)]
    pub const fn of(velocity: Velocity) -> Speed {
        Speed(velocity.index() as u16)
    }

    pub fn all() -> impl Iterator<Item = Speed> {
        (0..Velocity::COUNT as u16).map(Speed)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % SPEEDS
    }

    #[inline(always)]
    pub fn velocity(self) -> Velocity {
        let [x, y] = VELOCITIES[self.index()];
        Velocity { x: x.into(), y: y.into() }
    }
}

/// What the jets and the walls do to one speed, and where it can have come from.
#[derive(Clone)]
pub struct Changes {
    /// For each of [`Jets::USEFUL`], the speed that it gives.
    pub after_jets: [Speed; 6],
    /// What a wall leaves.
    pub halved: Speed,
}

/// The inverse of [`Changes`].
#[derive(Clone, Default)]
pub struct Origins {
    /// The speeds that some jets turn into this one, with their fuel.
    pub before_jets: Vec<(Speed, u32)>,
    /// The speeds that a wall halves to this one.
    pub doubled: ArrayVec<Speed, 8>,
}

pub static CHANGES: LazyLock<[Changes; SPEEDS]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let velocity = Speed(index as u16).velocity();
        let after_jets = Jets::USEFUL.map(|jets| Speed::of(jets.accelerate(velocity)));
        Changes { after_jets, halved: Speed::of(velocity.halved()) }
    })
});

pub static ORIGINS: LazyLock<Vec<Origins>> = LazyLock::new(|| {
    let mut origins = vec![Origins::default(); SPEEDS];
    for speed in Speed::all() {
        let Changes { after_jets, halved } = CHANGES[speed.index()];
        for (after, jets) in after_jets.into_iter().zip(Jets::USEFUL) {
            origins[after.index()].before_jets.push((speed, jets.fuel()));
        }
        if halved != speed {
            origins[halved.index()].doubled.push(speed);
        }
    }
    origins
});
