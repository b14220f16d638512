//! Random numbers that are the same on every platform.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::SignedCost;

/// The random numbers of one chain.
pub(super) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// Chains of one seed get streams that do not overlap.
    pub fn new(seed: u64, chain: usize) -> Dice {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        (0..chain).for_each(|_| generator.jump());
        Dice(generator)
    }

    /// A number in `0..limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.0.next_u64()) * limit as u128) >> 64) as usize
    }

    /// The rise in cost to put up with. Each `temperature` more is half as likely.
    ///
    /// This is Metropolis's rule, with a logarithm that is linear between powers of two, because
    /// `f64::ln` differs between platforms.
    pub fn tolerance(&mut self, temperature: f64) -> SignedCost {
        let bits = self.0.next_u64();
        let halvings = f64::from((bits as u32).leading_zeros());
        let fraction = (bits >> 32) as f64 / (1u64 << 32) as f64;
        (temperature * (halvings + fraction)) as SignedCost
    }
}
