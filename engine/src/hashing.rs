//! The hash of a state.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// A hash of which any range of bits can be used alone. Fx by itself is quick, but keeps the
/// patterns of packed boards.
#[inline]
pub(crate) fn mixed_hash(value: &(impl Hash + ?Sized)) -> u64 {
    let product = u128::from(FxBuildHasher.hash_one(value)) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
