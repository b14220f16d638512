//! Saves and restores a layered search.

use std::io::{Read, Write};

use super::mail::{BUNDLE_BYTES, Letter, Turn};
use super::{Layers, Region};
use crate::snapshot::{Decoder, Encoder, ensure};
use crate::{Halt, Resumable};

/// The tables and the mail are saved. Notes, and the state of a kernel or a filter, are not.
impl Resumable for Layers {
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let out = &mut Encoder::new(writer);
        out.number(self.cost)?;
        for regions in [&[&self.entered[..], &self.tables.unabsorbed()].concat(), &self.goals] {
            out.list(regions.iter(), |out, region| out.number(region.0))?;
        }
        self.tables.save(out)?;
        // An empty bundle stands for the first that a filter dropped.
        let empty = Vec::new();
        let dropped = self.first_drop.map(|cost| (Turn { cost, pass: 0 }, &empty));
        let bundles: Vec<_> = self.mail.bundles().chain(dropped).collect();
        out.list(bundles.into_iter(), |out, (turn, bundle)| {
            out.number(turn.cost)?;
            out.number(turn.pass.into())?;
            out.list(bundle.iter(), |out, letter| {
                out.number(letter.key)?;
                out.number(letter.kind.into())?;
                out.parcel(&letter.parcel)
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
            let mut bundle = Vec::new();
            saved.list(|saved| {
                let (key, kind) = (saved.number()?, saved.number()? as u8);
                let parcel = self.seed_writer.write(&[saved.bytes()?], budget)?;
                self.mail_bytes += parcel.size() as u64;
                bundle.push(Letter { key, kind, parcel });
                count(2 * size_of::<Letter>())
            })?;
            if bundle.is_empty() {
                self.first_drop = Some(turn.cost);
                return Ok(());
            }
            ensure(turn.cost >= self.cost && bundle.is_sorted_by_key(|letter| letter.key))?;
            bundle.shrink_to_fit();
            self.mail.add(turn, bundle);
            count(BUNDLE_BYTES)
        })
    }
}
