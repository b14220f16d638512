//! Saves and restores a layered search.

use std::io::{Read, Write};

use super::mail::{Letter, Mail, Turn};
use super::{Layers, Region};
use crate::snapshot::{Decoder, Encoder};
use crate::{Halt, Resumable};

/// The tables and the mail are saved. Notes, and the state of a kernel or a filter, are not.
impl Resumable for Layers {
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt> {
        let out = &mut Encoder(writer);
        out.number(self.cost)?;
        for regions in [&self.entered, &self.goals] {
            out.list(regions.iter(), |out, region| out.number(region.0))?;
        }
        self.tables.save(out)?;
        out.list(self.mail.bundles().collect::<Vec<_>>().into_iter(), |out, (turn, bundle)| {
            out.number(turn.cost)?;
            out.number(turn.pass.into())?;
            out.list(bundle.iter(), |out, letter| {
                out.number(letter.key)?;
                out.number(letter.kind.into())?;
                out.bytes(&letter.parcel.pin()?)
            })
        })
    }

    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        let budget = self.memory.budget().clone();
        let saved = &mut Decoder::new(reader, &budget);
        (self.mail, self.mail_bytes) = (Mail::default(), 0);
        self.cost = saved.number()?;
        for regions in [&mut self.entered, &mut self.goals] {
            saved.list(|saved| saved.number().map(|region| regions.push(Region(region))))?;
        }
        self.tables.restore(saved)?;
        let mut letters = 0;
        saved.list(|saved| {
            let turn = Turn { cost: saved.number()?, pass: saved.number()? as u8 };
            let mut bundle = Vec::new();
            saved.list(|saved| {
                let (key, kind) = (saved.number()?, saved.number()? as u8);
                let parcel = self.seed_writer.write(&[saved.bytes()?], &budget)?;
                self.mail_bytes += parcel.size() as u64;
                letters += 1;
                self.memory.cover(2 * letters * size_of::<Letter>())?;
                bundle.push(Letter { key, kind, parcel });
                Ok(())
            })?;
            self.mail.add(turn, bundle);
            Ok(())
        })
    }
}
