//! Blocks on their way from one rank to another.

use bytemuck::{bytes_of, pod_read_unaligned};

use super::Team;
use crate::Halt;
use crate::memory::{Block, PAGE_BYTES};
use crate::snapshot::damaged;

/// What one rank sends in one exchange, unless that is less than a page for each other.
const PARCEL_BYTES: usize = 256 << 10;
/// A parcel is held in several forms on its way out and in.
const COPIES: usize = 5;

/// A block for another rank.
pub struct Letter {
    /// That rank.
    pub to: usize,
    /// What its search needs to know of it.
    pub label: [u64; 3],
    /// The bytes.
    pub block: Block,
}

impl Team {
    /// The memory that [`Team::deliver`] takes.
    pub fn delivery_bytes(&self) -> usize {
        COPIES * (PARCEL_BYTES + self.ranks() * PAGE_BYTES)
    }

    /// Sends this rank's `letters`, and shows `receive` the label and the bytes of each that comes.
    /// Every rank must call it. If it fails, letters are lost, and the job fails on all ranks.
    pub fn deliver(
        &self,
        mut letters: Vec<Letter>,
        mut receive: impl FnMut([u64; 3], &[u8]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        letters.sort_by_key(|letter| letter.to);
        let mut queues: Vec<_> = letters.chunk_by(|a, b| a.to == b.to).collect();
        loop {
            let mut parcels = vec![Vec::new(); self.ranks()];
            for queue in &mut queues {
                while let Some((Letter { to, label, block }, rest)) = queue.split_first()
                    && parcels[*to].len() < PARCEL_BYTES / self.ranks()
                {
                    parcels[*to].extend_from_slice(bytes_of(&[
                        label[0],
                        label[1],
                        label[2],
                        block.size() as u64,
                    ]));
                    parcels[*to].extend_from_slice(&self.or_fail(block.pin())?);
                    *queue = rest;
                }
            }
            // Each parcel ends with whether its sender has more for anyone.
            let has_more = queues.iter().any(|queue| !queue.is_empty());
            parcels.iter_mut().for_each(|parcel| parcel.push(has_more.into()));
            let mut is_over = true;
            for mut parcel in self.exchange(parcels)? {
                is_over &= parcel.pop() == Some(0);
                let mut rest = &parcel[..];
                while let Some((head, after)) = rest.split_first_chunk::<32>() {
                    let [label @ .., len]: [u64; 4] = pod_read_unaligned(head);
                    let bytes;
                    (bytes, rest) =
                        self.or_fail(after.split_at_checked(len as usize).ok_or_else(damaged))?;
                    self.or_fail(receive(label, bytes))?;
                }
            }
            if is_over {
                return Ok(());
            }
        }
    }
}
