//! Saves and restores a layered search.

use std::io::{Read, Write};

use super::Layers;
use crate::layered::Region;
use crate::layered::frontier::{BUCKET_BYTES, Batch, Turn};
use crate::snapshot::{Decoder, Encoder, ensure};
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
        let budget = self.memory.budget().clone();
        *self = Layers::empty(&budget);
        let restored = self.read(&mut Decoder::new(reader, &budget));
        restored.inspect_err(|halt| self.failure = Some(halt.lasting()))
    }
}

impl Layers {
    fn read(&mut self, saved: &mut Decoder) -> Result<(), Halt> {
        let (budget, mut heap_bytes) = (saved.budget, 0);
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
        self.tables.restore(saved)?;
        saved.list(|saved| {
            let turn = Turn { cost: saved.number()?, pass: saved.number()? as u8 };
            let mut bucket = Vec::new();
            saved.list(|saved| {
                let (key, kind) = (saved.number()?, saved.number()? as u8);
                let block = self.seed_writer.write(&[saved.bytes()?], budget)?;
                self.frontier_bytes += block.size() as u64;
                bucket.push(Batch { key, kind, block });
                count(2 * size_of::<Batch>())
            })?;
            if bucket.is_empty() {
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
