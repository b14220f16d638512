//! The frontier: parcels of states that wait for their cost's turn.

use std::collections::BTreeMap;

use super::Kernel;
use crate::Cost;
use crate::memory::Parcel;

/// A pass of a layer. Turns come in this type's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    pub cost: Cost,
    pub pass: u8,
}

/// Turns a rank into a key that sorts in the order of the layer's sweep, and back.
#[inline]
pub(super) fn sweep_order(rank: u64, cost: Cost, alternate: bool) -> u64 {
    if alternate && cost % 2 == 1 { !rank } else { rank }
}

pub(super) struct Letter {
    /// Its address's rank, in sweep order.
    pub key: u64,
    pub kind: u8,
    pub parcel: Parcel,
}

impl Letter {
    #[inline]
    pub fn work<K: Kernel>(&self) -> usize {
        K::work(self.kind, self.parcel.size())
    }
}

/// A bundle's smallest allocation, and its place among the turns.
pub(super) const BUNDLE_BYTES: usize = 256;

/// Letters sorted by key, as one worker left them.
pub(super) type Bundle = Vec<Letter>;

#[derive(Default)]
pub(super) struct Mail {
    turns: BTreeMap<Turn, Vec<Bundle>>,
}

impl Mail {
    pub fn add(&mut self, turn: Turn, bundle: Bundle) {
        if !bundle.is_empty() {
            self.turns.entry(turn).or_default().push(bundle);
        }
    }

    pub fn next_turn(&self) -> Option<Turn> {
        self.turns.keys().next().copied()
    }

    pub fn take(&mut self, turn: Turn) -> Vec<Bundle> {
        self.turns.remove(&turn).unwrap_or_default()
    }

    pub fn bundles(&self) -> impl Iterator<Item = (Turn, &Bundle)> {
        self.turns
            .iter()
            .flat_map(|(&turn, bundles)| bundles.iter().map(move |bundle| (turn, bundle)))
    }

    /// The heap that it takes, while the letters of `next` are copied to be shared out and sorted.
    pub fn heap_bytes(&self, next: Turn) -> usize {
        let bytes = |(turn, bundle): (Turn, &Bundle)| {
            let halves = if turn == next { 5 } else { 2 };
            BUNDLE_BYTES + halves * bundle.capacity() * size_of::<Letter>() / 2
        };
        self.bundles().map(bytes).sum()
    }
}

/// One thread's part of a turn: all the letters whose keys are in a range.
pub(super) struct Share {
    pub bundles: Vec<Bundle>,
    pub last_key: u64,
}

/// Cuts a turn into at most `most` shares of about equal work, and none below `least_bytes`.
pub(super) fn share_out<K: Kernel>(
    mut bundles: Vec<Bundle>,
    most: usize,
    least_bytes: usize,
) -> Vec<Share> {
    let letters: usize = bundles.iter().map(Vec::len).sum();
    let stride = (letters / (64 * most)).max(1);
    let mut samples: Vec<(u64, usize)> = (bundles.iter())
        .flat_map(|bundle| bundle.chunks(stride))
        .map(|letters| (letters[0].key, letters.iter().map(Letter::work::<K>).sum()))
        .collect();
    let bytes: usize = samples.iter().map(|&(_, bytes)| bytes).sum();
    let share_bytes = bytes.div_ceil((bytes / least_bytes).clamp(1, most)).max(1);
    samples.sort_unstable();

    let mut shares = Vec::new();
    let (mut last_key, mut gathered) = (u64::MAX, 0);
    for &(key, sample_bytes) in samples.iter().rev() {
        if gathered >= share_bytes * (shares.len() + 1) && key < last_key {
            let beyond = |bundle: &mut Bundle| {
                bundle.split_off(bundle.partition_point(|letter| letter.key <= key))
            };
            shares.push(Share { bundles: bundles.iter_mut().map(beyond).collect(), last_key });
            last_key = key;
        }
        gathered += sample_bytes;
    }
    shares.push(Share { bundles, last_key });
    shares.reverse();
    shares
}
