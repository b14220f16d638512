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

/// Less work than this is done before another thread would have woken.
pub(super) const LEAST_SHARE_BYTES: usize = 48 << 10;
/// The keys that are sampled to cut a turn. Each thread adds a sixteenth.
const SAMPLES: usize = 128;

/// One thread's part of a turn: all the batches whose keys are in a range.
pub(super) struct Share {
    pub buckets: Vec<Bucket>,
    pub last_key: u64,
    /// Whether the whole turn is less than one share.
    pub is_slight: bool,
}

/// Cuts a turn into at most `most` shares of about equal work, and none that is too small.
///
/// All threads wait for this, and both the buckets and the shares grow in number with them. So it
/// never goes through all buckets for each share.
pub(super) fn share_out(
    buckets: Vec<Bucket>,
    most: usize,
    work: impl Fn(&Batch) -> usize,
) -> Vec<Share> {
    let batches: usize = buckets.iter().map(Vec::len).sum();
    let stride = (batches / (SAMPLES + most * SAMPLES / 16)).max(1);
    let mut samples: Vec<(u64, usize)> = (buckets.iter())
        .flat_map(|bucket| bucket.chunks(stride))
        .map(|batches| (batches[0].key, batches.iter().map(&work).sum()))
        .collect();
    let bytes: usize = samples.iter().map(|&(_, bytes)| bytes).sum();
    let count = (bytes / LEAST_SHARE_BYTES).clamp(1, most);
    let is_slight = bytes < LEAST_SHARE_BYTES;
    if count == 1 {
        return vec![Share { buckets, last_key: u64::MAX, is_slight }];
    }
    samples.sort_unstable_by_key(|&(key, _)| key);

    let (mut last_keys, mut gathered) = (vec![u64::MAX], 0);
    for &(key, sample_bytes) in samples.iter().rev() {
        if gathered >= bytes.div_ceil(count) * last_keys.len() && Some(&key) < last_keys.last() {
            last_keys.push(key);
        }
        gathered += sample_bytes;
    }
    last_keys.reverse();
    let share = |&last_key| Share { buckets: Vec::new(), last_key, is_slight };
    let mut shares: Vec<Share> = last_keys.iter().map(share).collect();
    let owner = |batch: &Batch| last_keys.partition_point(|&last_key| last_key < batch.key);
    for mut bucket in buckets {
        let first = bucket.first().map_or(0, owner);
        while let Some(last) = bucket.last().map(owner).filter(|&last| last > first) {
            let start = bucket.partition_point(|batch| batch.key <= last_keys[last - 1]);
            shares[last].buckets.push(bucket.split_off(start));
        }
        shares[first].buckets.push(bucket);
    }
    shares
}
