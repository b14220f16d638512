//! The checkpoint file: a magic word, a version, a JSON header, a saved search and a checksum.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use byteorder::{LE, ReadBytesExt, WriteBytesExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;

use crate::system::Draft;
use crate::{Halt, Resumable};

const CHECKSUM_BYTES: u64 = 8;

/// Why a file cannot be resumed from.
#[derive(Debug, thiserror::Error)]
pub enum CheckpointError {
    /// It is some other kind of file.
    #[error("this is not a checkpoint")]
    NotACheckpoint,
    /// It has a version that the problem cannot upgrade.
    #[error("this checkpoint has format version {0}, which this program does not read")]
    Version(u32),
    /// It has been cut short or changed.
    #[error("this checkpoint is damaged")]
    Damaged,
    /// Its header would not fit in memory.
    #[error("this checkpoint is too large for the memory cap")]
    BeyondMemory,
    /// It belongs to another job.
    #[error("this checkpoint was made with {0}")]
    Mismatch(&'static str),
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<CheckpointError> for Halt {
    fn from(error: CheckpointError) -> Halt {
        Halt::Io(error.to_string())
    }
}

/// A checkpoint that is whole.
pub struct Checkpoint {
    /// The version of its format.
    pub version: u32,
    header: Vec<u8>,
    pub(super) search: Box<dyn Read + Send>,
}

impl Checkpoint {
    /// Checks all of `file`, which must begin with `magic`. It refuses a header that cannot be
    /// held in `memory` bytes.
    pub fn open(
        file: impl Read + Seek + Send + 'static,
        magic: [u8; 8],
        memory: u64,
    ) -> Result<Checkpoint, CheckpointError> {
        let (mut file, mut header) = (BufReader::with_capacity(64 << 10, file), Vec::new());
        file.by_ref().take(magic.len() as u64).read_to_end(&mut header)?;
        if std::mem::take(&mut header) != magic {
            return Err(CheckpointError::NotACheckpoint);
        }
        let size = file.seek(io::SeekFrom::End(0))?;
        file.rewind()?;
        let mut sum = Summing { inner: io::sink(), hasher: Xxh3::new() };
        io::copy(&mut file.by_ref().take(size - CHECKSUM_BYTES), &mut sum)?;
        if file.read_u64::<LE>()? != sum.hasher.digest() {
            return Err(CheckpointError::Damaged);
        }

        file.seek(io::SeekFrom::Start(magic.len() as u64))?;
        let (version, header_bytes) = (file.read_u32::<LE>()?, file.read_u64::<LE>()?);
        // A digit and a comma can become 8 bytes, in a list that doubles as it grows.
        if header_bytes.min(size) > (memory / 16).max(1 << 16) {
            return Err(CheckpointError::BeyondMemory);
        }
        file.by_ref().take(header_bytes).read_to_end(&mut header)?;
        let search_bytes = (size - CHECKSUM_BYTES).saturating_sub(file.stream_position()?);
        Ok(Checkpoint { version, header, search: Box::new(file.take(search_bytes)) })
    }

    /// Its header, or the keys of it that `T` has.
    pub fn header<T: DeserializeOwned>(&self) -> Result<T, CheckpointError> {
        serde_json::from_slice(&self.header).map_err(|_| CheckpointError::Damaged)
    }

    pub(super) fn write(
        writer: &mut dyn Write,
        (magic, version): ([u8; 8], u32),
        header: &impl Serialize,
        search: Option<&dyn Resumable>,
    ) -> Result<(), Halt> {
        let mut out = Summing { inner: writer, hasher: Xxh3::new() };
        // A header with a long path may not fit in RAM, so it is measured and then streamed.
        let mut length = Length(0);
        serde_json::to_writer(&mut length, header).map_err(io::Error::from)?;
        out.write_all(&magic)?;
        out.write_u32::<LE>(version)?;
        out.write_u64::<LE>(length.0)?;
        serde_json::to_writer(&mut out, header).map_err(io::Error::from)?;
        search.map_or(Ok(()), |search| search.save(&mut out))?;
        Ok(out.inner.write_u64::<LE>(out.hasher.digest())?)
    }
}

/// Where checkpoints go.
pub trait Sink: Sync {
    /// Puts what `write` writes in place of the last checkpoint, whole or not at all.
    fn replace(&self, write: &dyn Fn(&mut dyn Write) -> Result<(), Halt>) -> Result<(), Halt>;
}

impl Sink for &Path {
    fn replace(&self, write: &dyn Fn(&mut dyn Write) -> Result<(), Halt>) -> Result<(), Halt> {
        let draft = Draft::of(self, Draft::SUFFIX)?;
        let mut writer = BufWriter::new(draft.file());
        write(&mut writer)?;
        writer.into_inner().map_err(io::Error::from)?;
        Ok(draft.publish()?)
    }
}

/// Counts the bytes that it is given.
struct Length(u64);

impl Write for Length {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps the checksum of what passes through.
struct Summing<W> {
    inner: W,
    hasher: Xxh3,
}

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&written| self.hasher.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
