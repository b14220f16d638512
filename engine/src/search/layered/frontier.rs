//! The frontier: batches of states that wait for their cost's turn.

use std::collections::BTreeMap;

use crate::Cost;
use crate::memory::Block;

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

pub(super) struct Batch {
    /// Its address's rank, in sweep order.
    pub key: u64,
    pub kind: u8,
    pub block: Block,
}

/// A bucket's smallest allocation, and its place among the turns.
pub(super) const BUCKET_BYTES: usize = 256;

/// Batches sorted by key, as one worker left them.
pub(super) type Bucket = Vec<Batch>;

#[derive(Default)]
pub(super) struct Frontier(BTreeMap<Turn, Vec<Bucket>>);

impl Frontier {
    pub fn add(&mut self, turn: Turn, bucket: Bucket) {
        if !bucket.is_empty() {
            self.0.entry(turn).or_default().push(bucket);
        }
    }

    pub fn next_turn(&self) -> Option<Turn> {
        self.0.keys().next().copied()
    }

    pub fn take(&mut self, turn: Turn) -> Vec<Bucket> {
        self.0.remove(&turn).unwrap_or_default()
    }

    pub fn buckets(&self) -> impl Iterator<Item = (Turn, &Bucket)> {
        self.0.iter().flat_map(|(&turn, buckets)| buckets.iter().map(move |bucket| (turn, bucket)))
    }

    /// The heap that it takes, while the batches of `next` are copied to be shared out and sorted.
    pub fn heap_bytes(&self, next: Turn) -> usize {
        let bytes = |(turn, bucket): (Turn, &Bucket)| {
            let halves = if turn == next { 5 } else { 2 };
            BUCKET_BYTES + halves * bucket.capacity() * size_of::<Batch>() / 2
        };
        self.buckets().map(bytes).sum()
    }
}

/// One thread's part of a turn: all the batches whose keys are in a range.
pub(super) struct Share {
    pub buckets: Vec<Bucket>,
    pub last_key: u64,
}

/// Cuts a turn into at most `most` shares of about equal work, and none below `least_bytes`.
pub(super) fn share_out(
    mut buckets: Vec<Bucket>,
    most: usize,
    least_bytes: usize,
    work: impl Fn(&Batch) -> usize,
) -> Vec<Share> {
    let batches: usize = buckets.iter().map(Vec::len).sum();
    let stride = (batches / (64 * most)).max(1);
    let mut samples: Vec<(u64, usize)> = (buckets.iter())
        .flat_map(|bucket| bucket.chunks(stride))
        .map(|batches| (batches[0].key, batches.iter().map(&work).sum()))
        .collect();
    let bytes: usize = samples.iter().map(|&(_, bytes)| bytes).sum();
    let share_bytes = bytes.div_ceil((bytes / least_bytes).clamp(1, most)).max(1);
    samples.sort_unstable();

    let mut shares = Vec::new();
    let (mut last_key, mut gathered) = (u64::MAX, 0);
    for &(key, sample_bytes) in samples.iter().rev() {
        if gathered >= share_bytes * (shares.len() + 1) && key < last_key {
            let beyond = |bucket: &mut Bucket| {
                bucket.split_off(bucket.partition_point(|batch| batch.key <= key))
            };
            shares.push(Share { buckets: buckets.iter_mut().map(beyond).collect(), last_key });
            last_key = key;
        }
        gathered += sample_bytes;
    }
    shares.push(Share { buckets, last_key });
    shares.reverse();
    shares
}
