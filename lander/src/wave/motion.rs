//! Velocities as numbers, and the physics of velocities as tables.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::world::{Jets, MAX_SPEED, Velocity};

/// The length of a table by [`Motion`]. A power of two spares the bounds checks.
pub const MOTIONS: usize = Velocity::COUNT.next_power_of_two();

/// A velocity's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Motion(u16);

const VELOCITIES: [[i8; 2]; MOTIONS] = {
    let mut table = [[0; 2]; MOTIONS];
    let mut index = 0;
    while index < Velocity::COUNT {
        let velocity = Velocity::from_index(index);
        table[index] = [velocity.x as i8, velocity.y as i8];
        index += 1;
    }
    table
};

impl Motion {
    pub const REST: Motion = Motion::of(Velocity::ZERO);

    #[inline(always)]
    pub const fn of(velocity: Velocity) -> Motion {
        Motion(velocity.index() as u16)
    }

    /// Velocities form a square, with a row for each vertical speed and the fastest fall last.
    #[inline(always)]
    pub fn at(row: usize, column: usize) -> Motion {
        Motion((row * Velocity::SPAN + column) as u16)
    }

    /// The inverse of [`Motion::at`].
    #[inline(always)]
    pub fn row_and_column(self) -> (usize, usize) {
        let Velocity { x, y } = self.velocity();
        ((y + MAX_SPEED) as usize, (x + MAX_SPEED) as usize)
    }

    pub fn all() -> impl Iterator<Item = Motion> {
        (0..Velocity::COUNT as u16).map(Motion)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % MOTIONS
    }

    #[inline(always)]
    pub fn velocity(self) -> Velocity {
        let [x, y] = VELOCITIES[self.index()];
        Velocity { x: x.into(), y: y.into() }
    }
}

/// What the jets and the walls do to one velocity.
#[derive(Clone)]
pub struct Changes {
    /// For each of [`Jets::USEFUL`], the velocity that it gives. The first is gravity's alone.
    pub after_jets: [Motion; 6],
    /// What a wall leaves.
    pub halved: Motion,
}

/// The inverse of [`Changes`].
#[derive(Clone, Default)]
pub struct Origins {
    /// The velocities that some jets turn into this one, with their fuel.
    pub before_jets: Vec<(Motion, u32)>,
    /// The velocities that a wall halves to this one.
    pub doubled: ArrayVec<Motion, 8>,
}

pub static CHANGES: LazyLock<[Changes; MOTIONS]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let velocity = Motion(index as u16).velocity();
        let after_jets = Jets::USEFUL.map(|jets| Motion::of(jets.accelerate(velocity)));
        Changes { after_jets, halved: Motion::of(velocity.halved()) }
    })
});

pub static ORIGINS: LazyLock<Vec<Origins>> = LazyLock::new(|| {
    let mut origins = vec![Origins::default(); MOTIONS];
    for motion in Motion::all() {
        let Changes { after_jets, halved } = CHANGES[motion.index()];
        for (after, jets) in after_jets.into_iter().zip(Jets::USEFUL) {
            origins[after.index()].before_jets.push((motion, jets.fuel()));
        }
        if halved != motion {
            origins[halved.index()].doubled.push(motion);
        }
    }
    origins
});
