//! One rank's part of a search, and the whole as the leader sees it.

use std::io::{self, BufWriter, Read, Write};

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Team;
use crate::snapshot::damaged;
use crate::{Halt, Resumable};

const CHUNK_BYTES: usize = 64 << 10;
/// In a saved search, this comes before each part but the first.
const ANOTHER_PART: u8 = 1;

/// A search whose regions are dealt to the ranks of a team. On its own, it has them all.
///
/// [`Resumable::restore`] must keep only what belongs to this rank.
pub trait Part: Resumable {
    /// Like [`Resumable::restore`], but adds to what it has. The part may have been any rank's, in a
    /// team of any size.
    fn restore_more(&mut self, reader: &mut dyn Read) -> Result<(), Halt>;

    /// Writes what the leader asks by [`Team::ask`], for the way back.
    fn answer(&self, question: [u64; 3], writer: &mut dyn Write) -> Result<(), Halt>;
}

/// What the leader has the others do.
#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Advance,
    Restore,
    /// One rank is to send its saved part, or else its answer to a question.
    Send {
        rank: usize,
        question: Option<[u64; 3]>,
    },
}

/// A search with its parts on all ranks. It is saved as one, which any number of ranks can restore.
pub struct Whole<'a, P> {
    /// This rank's.
    pub part: P,
    /// The ranks, unless this is the only one.
    pub team: Option<&'a Arc<Team>>,
}

impl<P: Part> Resumable for Whole<'_, P> {
    fn save(&self, writer: &mut dyn Write) -> Result<(), Halt> {
        self.part.save(writer)?;
        let Some(team) = self.team else { return Ok(()) };
        (1..team.ranks()).try_for_each(|rank| {
            writer.write_all(&[ANOTHER_PART])?;
            team.fetch(rank, None, |saved| Ok(io::copy(saved, writer).map(drop)?))
        })
    }

    fn restore(&mut self, reader: &mut dyn Read) -> Result<(), Halt> {
        let Some(team) = self.team else { return restore_parts(&mut self.part, reader) };
        if team.rank() == 0 {
            team.announce(Order::Restore)?;
        }
        // The leader passes on what it reads, so all ranks read the same chunks.
        let next = || {
            let mut chunk = Vec::new();
            reader.take(CHUNK_BYTES as u64).read_to_end(&mut chunk)?;
            Ok(team.exchange(vec![chunk; team.ranks()])?.swap_remove(0))
        };
        team.or_fail(restore_parts(&mut self.part, &mut Chunks::new(next)))
    }
}

fn restore_parts(part: &mut impl Part, reader: &mut dyn Read) -> Result<(), Halt> {
    part.restore(reader)?;
    let mut mark = [0];
    while reader.read(&mut mark)? > 0 {
        if mark != [ANOTHER_PART] {
            return Err(damaged());
        }
        part.restore_more(reader)?;
    }
    Ok(())
}

impl Team {
    /// On the leader, once a search has found its goal: shows `read` what [`Part::answer`] writes on `rank`.
    pub fn ask<T>(
        &self,
        rank: usize,
        question: [u64; 3],
        read: impl FnOnce(&mut dyn Read) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        self.fetch(rank, Some(question), read)
    }

    fn fetch<T>(
        &self,
        rank: usize,
        question: Option<[u64; 3]>,
        read: impl FnOnce(&mut dyn Read) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        self.announce(Order::Send { rank, question })?;
        let mut chunks = Chunks::new(|| Ok(self.exchange(Vec::new())?.swap_remove(rank)));
        let result = read(&mut chunks);
        // The sender goes on to the end, whatever has become of the reader.
        self.or_fail(io::copy(&mut chunks, &mut io::sink()).map_err(Halt::from)).and(result)
    }

    /// On the other ranks: obeys the leader until it says to advance.
    pub(crate) fn serve(&self, whole: &mut Whole<impl Part>) -> Result<(), Halt> {
        loop {
            match self.listen()? {
                Order::Advance => return Ok(()),
                Order::Restore => whole.restore(&mut io::empty())?,
                Order::Send { rank, .. } if rank != self.rank() => {}
                Order::Send { question, .. } => {
                    let mut writer = BufWriter::with_capacity(CHUNK_BYTES, ToLeader(self));
                    let written = match question {
                        Some(question) => whole.part.answer(question, &mut writer),
                        None => whole.part.save(&mut writer),
                    };
                    self.or_fail(written.and_then(|()| Ok(writer.flush()?)))?;
                    self.exchange(Vec::new())?;
                }
            }
        }
    }
}

struct ToLeader<'a>(&'a Team);

impl Write for ToLeader<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !bytes.is_empty() {
            self.0.exchange(vec![bytes.to_vec()]).map_err(io::Error::other)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Reads the chunks that `next` gives, up to an empty one.
struct Chunks<F> {
    next: Option<F>,
    chunk: io::Cursor<Vec<u8>>,
}

impl<F: FnMut() -> Result<Vec<u8>, Halt>> Chunks<F> {
    fn new(next: F) -> Chunks<F> {
        Chunks { next: Some(next), chunk: io::Cursor::default() }
    }
}

impl<F: FnMut() -> Result<Vec<u8>, Halt>> Read for Chunks<F> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64
            && let Some(next) = &mut self.next
        {
            self.chunk = io::Cursor::new(next().map_err(io::Error::other)?);
            self.next.take_if(|_| self.chunk.get_ref().is_empty());
        }
        self.chunk.read(bytes)
    }
}
