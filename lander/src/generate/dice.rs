//! The source of chance.

/// A named algorithm, and only drawn from as 32-bit or 64-bit integers, so that it is portable.
pub(super) type Dice = rand::rngs::Xoshiro256PlusPlus;
