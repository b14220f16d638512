//! The contest's random numbers, without a division or a branch.

const SIDES: u32 = 16_384;

#[derive(Clone, Copy)]
pub struct Dice {
    /// Of the next number.
    seed: u32,
    pub draws: u64,
}

#[derive(Clone, Copy)]
pub struct Throw {
    /// What takes the seed to the next one.
    factor: u32,
    addend: u32,
    /// A number wins if its product with the first is below the second: Lemire's test of divisibility.
    inverse: u32,
    limit: u32,
}

impl Throw {
    /// It draws nothing, and never wins.
    pub const NONE: Throw = Throw { factor: 1, addend: 0, inverse: 0, limit: 0 };

    /// It wins with a multiple of `odds`.
    pub fn one_in(odds: u32) -> Throw {
        let inverse = (u32::MAX / odds.min(SIDES)).wrapping_add(1);
        Throw { factor: 22_695_477, addend: 1, inverse, limit: inverse.max(1) }
    }
}

impl Dice {
    pub fn new(seed: u32) -> Dice {
        let mut dice = Dice { seed, draws: 0 };
        (0..4).for_each(|_| _ = dice.wins(Throw::one_in(1)));
        Dice { draws: 0, ..dice }
    }

    #[inline(always)]
    pub fn number(&self) -> u32 {
        (self.seed >> 16) % SIDES
    }

    #[inline(always)]
    pub fn wins(&mut self, Throw { factor, addend, inverse, limit }: Throw) -> bool {
        let number = self.number();
        self.seed = self.seed.wrapping_mul(factor).wrapping_add(addend);
        self.draws += u64::from(addend);
        number.wrapping_mul(inverse) < limit
    }
}
