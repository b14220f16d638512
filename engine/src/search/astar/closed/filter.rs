//! A Bloom filter that spares most new states a look at the disk.

use crate::search::astar::record::Digest;

/// A digest has three bits in one word. With no words, it has no digests.
#[derive(Default)]
pub struct Filter(Vec<u64>);

impl Filter {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    #[inline(always)]
    fn bits(digest: Digest) -> u64 {
        let mixed = digest.within_shard().wrapping_mul(0x9e37_79b1);
        1 << (mixed >> 26) | 1 << (mixed >> 20 & 63) | 1 << (mixed >> 14 & 63)
    }

    /// The first call gives the filter at most `bytes`.
    pub fn insert(&mut self, digests: impl Iterator<Item = Digest>, bytes: usize) {
        if self.0.is_empty() {
            // A length that can be halved over and over.
            let words = (bytes / size_of::<u64>()).max(1);
            let dropped = words.ilog2().saturating_sub(3);
            self.0 = vec![0; words >> dropped << dropped];
        }
        for digest in digests {
            let place = digest.place(self.0.len());
            self.0[place] |= Filter::bits(digest);
        }
    }

    #[inline(always)]
    pub fn may_have(&self, digest: Digest) -> bool {
        self.0.get(digest.place(self.0.len())).is_some_and(|word| Filter::bits(digest) & !word == 0)
    }

    /// Gives up half its memory if it can, and makes more mistakes.
    pub fn halve(&mut self) {
        if let (pairs, []) = self.0.as_chunks() {
            self.0 = pairs.iter().map(|[left, right]| left | right).collect();
        }
    }
}
