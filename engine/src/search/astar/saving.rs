//! Saves a search as its records, which any budget and any number of threads can take up again.

use std::io::{self, Read, Write};

use super::pile::{Packer, Pile};
use super::record::Record;
use super::rounds::Rounds;
use super::schedule::Key;
use crate::memory::PAGE_BYTES;
use crate::snapshot::{Decoder, Encoder, ensure};
use crate::{Halt, Resumable};

impl Resumable for Rounds {
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt> {
        self.loss.clone().map_or(Ok(()), Err)?;
        let (out, open) = (&mut Encoder::new(writer), self.open.lock());
        let keys: Vec<&Key> = open.buckets.keys().collect();
        let header = (&self.schedule, self.round, self.busy_shards, &self.tally, keys);
        let header = serde_json::to_vec(&header).map_err(io::Error::from)?;
        write_pieces(out, |write| write(&header))?;
        let mut buffer = vec![0; PAGE_BYTES];
        let mut write_pile = |out: &mut Encoder, pile: &Pile| {
            write_pieces(out, |write| pile.read(&mut buffer, write))
        };
        open.buckets.values().try_for_each(|bucket| write_pile(out, bucket))?;
        write_pile(out, &self.bucket.lock())?;
        self.shards.iter().map(|shard| shard.lock()).try_for_each(|shard| {
            write_pile(out, &shard.inbox)?;
            write_pile(out, &shard.unexpanded)?;
            out.number(shard.offered_below.into())
        })?;
        self.shards
            .iter()
            .try_for_each(|shard| write_pieces(out, |write| shard.lock().closed.read(write)))
    }

    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        let budget = self.budget().clone();
        let restored = self.read(&mut Decoder::new(reader, &budget));
        restored.inspect_err(|halt| self.loss = Some(halt.lasting()))
    }
}

impl Rounds {
    /// Replaces a search that has had no round yet.
    fn read(&mut self, saved: &mut Decoder) -> Result<(), Halt> {
        let (budget, mut header) = (saved.budget, Vec::new());
        while let piece @ [_, ..] = saved.bytes()? {
            header.extend_from_slice(piece);
        }
        let keys: Vec<Key>;
        (self.schedule, self.round, self.busy_shards, self.tally, keys) =
            serde_json::from_slice(&header).map_err(io::Error::from)?;
        let mut packer = Packer::new(budget);
        let mut read_pile = |saved: &mut Decoder| {
            let mut pile = Pile::default();
            read_records(saved, |records| {
                Record::all(records).for_each(|record| pile.push(record.bytes, &mut packer));
                packer.check()
            })?;
            Ok::<_, Halt>(pile)
        };
        let open = self.open.get_mut();
        while open.take_least(u64::MAX).is_some() {}
        keys.into_iter().try_for_each(|key| open.add([(key, read_pile(saved)?)].into_iter()))?;
        *self.bucket.get_mut() = read_pile(saved)?;
        for index in 0..self.shards.len() {
            let shard = self.shards[index].get_mut();
            (shard.inbox, shard.unexpanded) = (read_pile(saved)?, read_pile(saved)?);
            shard.offered_below = saved.number()? as u32;
        }
        // These come last, since they can make do with what the rest has left.
        (0..self.shards.len()).try_for_each(|index| {
            read_records(saved, |records| {
                self.making_room(|this| {
                    this.shards[index]
                        .get_mut()
                        .closed
                        .restore(records, this.allowance.shard_bytes())
                })
            })
        })
    }
}

/// Writes the bytes that `source` gives, in pieces of which only the last is empty.
fn write_pieces(
    out: &mut Encoder,
    source: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<(), Halt>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    source(&mut |bytes| bytes.chunks(PAGE_BYTES).try_for_each(|piece| out.bytes(piece)))?;
    out.bytes(&[])
}

/// Shows `read` the whole records in such pieces.
fn read_records(
    saved: &mut Decoder,
    mut read: impl FnMut(&[u8]) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let mut bytes = Vec::new();
    while let piece @ [_, ..] = saved.bytes()? {
        bytes.extend_from_slice(piece);
        let whole = Record::all(&bytes).map(|record| record.bytes.len()).sum();
        read(&bytes[..whole])?;
        bytes.drain(..whole);
        ensure(bytes.len() < PAGE_BYTES)?;
    }
    ensure(bytes.is_empty())
}
