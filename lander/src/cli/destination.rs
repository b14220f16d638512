//! A file to write, which is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use atomic_write_file::AtomicWriteFile;

use super::Failure;

#[derive(Debug)]
pub struct Destination {
    /// With links followed, so that the file is replaced and not a link to it.
    path: PathBuf,
    /// A device, a pipe, or the file that standard output goes to. Those can only be added to.
    is_stream: bool,
}

impl Destination {
    /// Makes sure that `path` can be written.
    pub fn new(path: &Path) -> Result<Destination, Failure> {
        let existing = fs::metadata(path).ok();
        let is_ours =
            ["/dev/stdout", "/dev/stderr"].iter().any(|ours| is_same_file(path, ours.as_ref()));
        let is_stream =
            is_ours || existing.as_ref().is_some_and(|file| !file.is_file() && !file.is_dir());
        let resolved = fs::canonicalize(path).ok().filter(|_| !is_stream);
        let destination = Destination { path: resolved.unwrap_or(path.into()), is_stream };
        let check = || {
            if existing.is_some() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
                File::options().append(true).open(path)?;
            }
            destination.draft().map(drop)
        };
        if !is_stream {
            destination.named(check())?;
        }
        Ok(destination)
    }

    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// Puts what `write` writes in the file's place, once all of it is on the disk.
    pub fn replace(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let fill = |file: &File| {
            let mut writer = BufWriter::new(file);
            write(&mut writer)?;
            writer.flush()
        };
        if self.is_stream {
            return self
                .named(File::options().append(true).open(&self.path).and_then(|file| fill(&file)));
        }
        self.named(self.draft().and_then(|draft| {
            fill(&draft)?;
            draft.commit()
        }))
    }

    /// Where it can, this has no name until it is complete, so a kill leaves nothing behind.
    fn draft(&self) -> io::Result<AtomicWriteFile> {
        AtomicWriteFile::open(&self.path)
    }

    fn named(&self, result: io::Result<()>) -> Result<(), Failure> {
        result
            .with_context(|| format!("cannot write {}", self.path.display()))
            .map_err(Failure::system)
    }
}

/// Refuses an `output` that is one of the `other` files of the same command.
pub fn refuse_overwriting<const N: usize>(
    output: Option<&Path>,
    others: [Option<&Path>; N],
) -> Result<(), Failure> {
    match others.into_iter().filter_map(|other| output.zip(other)).find(|(a, b)| is_same_file(a, b))
    {
        Some((output, other)) => Err(Failure::bad_input(anyhow!(
            "writing {} would destroy {}",
            output.display(),
            other.display()
        ))),
        None => Ok(()),
    }
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    match (fs::metadata(a), fs::metadata(b)) {
        (Ok(a), Ok(b)) => a.is_file() && (a.dev(), a.ino()) == (b.dev(), b.ino()),
        _ => std::path::absolute(a).ok() == std::path::absolute(b).ok(),
    }
}
