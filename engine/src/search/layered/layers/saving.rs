//! Saves and restores a layered search.

use std::io::{Read, Write};

use super::Layers;
use crate::layered::Region;
use crate::layered::deal::Deal;
use crate::layered::frontier::{BUCKET_BYTES, Batch, Turn};
use crate::snapshot::{Decoder, Encoder, ensure};
use crate::team::Part;
use crate::{Halt, Resumable};

/// The tables and the frontier are saved. The log, and the state of a kernel or a filter, are not.
impl Resumable for Layers {
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let out = &mut Encoder::new(writer);
        out.number(self.cost)?;
        for regions in [&[&self.entered[..], &self.tables.unabsorbed()].concat(), &self.goals] {
            out.list(regions.iter(), |out, region| out.number(region.0))?;
        }
        self.tables.save(out)?;
        // An empty bucket stands for the first that a filter dropped.
        let empty = Vec::new();
        let dropped = self.first_drop.map(|cost| (Turn { cost, pass: 0 }, &empty));
        let buckets: Vec<_> = self.frontier.buckets().chain(dropped).collect();
        out.list(buckets.into_iter(), |out, (turn, bucket)| {
            out.number(turn.cost)?;
            out.number(turn.pass.into())?;
            out.list(bucket.iter(), |out, batch| {
                out.number(batch.key)?;
                out.number(batch.kind.into())?;
                out.block(&batch.block)
            })
        })
    }

    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        *self = Layers { deal: self.deal.take(), ..Layers::empty(self.memory.budget()) };
        self.restore_more(reader)
    }
}

impl Part for Layers {
    fn restore_more(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        let budget = self.memory.budget().clone();
        let restored = self.read(&mut Decoder::new(reader, &budget));
        restored.inspect_err(|halt| self.failure = Some(halt.lasting()))
    }

    /// The start of every table, of as many bytes as the question's first number.
    fn answer(&self, [bytes, ..]: [u64; 3], writer: &mut dyn Write) -> Result<(), Halt> {
        self.tables.save_heads(bytes as usize, &mut Encoder::new(writer))
    }
}

impl Layers {
    /// On the leader of a search that has found its goal: fetches the first `bytes` of the other
    /// ranks' tables, for [`Layers::read_head`].
    pub fn gather_heads(&mut self, bytes: usize) -> Result<(), Halt> {
        let Some(Deal { team, .. }) = &self.deal else { return Ok(()) };
        (1..team.ranks()).try_for_each(|rank| {
            team.ask(rank, [bytes as u64, 0, 0], |heads| {
                self.tables.restore_heads(&mut Decoder::new(heads, self.memory.budget()), |_| true)
            })
        })
    }

    fn read(&mut self, saved: &mut Decoder) -> Result<(), Halt> {
        let (budget, mut heap_bytes) = (saved.budget, self.memory.bytes());
        let is_own =
            |region| self.deal.as_ref().is_none_or(|deal| deal.elsewhere(region).is_none());
        // Only a kernel knows whose a batch is. So they are dealt in turn, and forwarded when they are due.
        let (rank, ranks) =
            self.deal.as_ref().map_or((0, 1), |deal| (deal.team.rank(), deal.team.ranks()));
        let mut owners = (0..ranks).cycle();
        let mut count = |bytes: usize| {
            heap_bytes += bytes;
            self.memory.cover(heap_bytes)
        };
        self.cost = saved.number()?;
        for regions in [&mut self.entered, &mut self.goals] {
            saved.list(|saved| {
                regions.push(Region(saved.number()?));
                count(2 * size_of::<Region>())
            })?;
        }
        self.entered.retain(|&region| is_own(region));
        self.tables.restore(saved, is_own)?;
        saved.list(|saved| {
            let turn = Turn { cost: saved.number()?, pass: saved.number()? as u8 };
            let (mut bucket, mut is_empty) = (Vec::new(), true);
            saved.list(|saved| {
                let (key, kind, bytes) = (saved.number()?, saved.number()? as u8, saved.bytes()?);
                is_empty = false;
                if owners.next() != Some(rank) {
                    return Ok(());
                }
                let block = self.seed_writer.write(&[bytes], budget)?;
                self.frontier_bytes += block.size() as u64;
                bucket.push(Batch { key, kind, block });
                count(2 * size_of::<Batch>())
            })?;
            if is_empty {
                self.first_drop = Some(turn.cost);
                return Ok(());
            }
            ensure(turn.cost >= self.cost && bucket.is_sorted_by_key(|batch| batch.key))?;
            bucket.shrink_to_fit();
            self.frontier.add(turn, bucket);
            count(BUCKET_BYTES)
        })
    }
}
