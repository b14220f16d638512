//! A file to write, which is replaced whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use tempfile::NamedTempFile;

use super::Failure;

#[derive(Debug)]
pub struct Destination {
    /// With links followed, so that the file is replaced and not a link to it.
    path: PathBuf,
    /// A device or a pipe, which can only be written to.
    is_stream: bool,
}

impl Destination {
    /// Makes sure that `path` can be written and is none of the files in `keep`.
    pub fn new<'a>(
        path: &Path,
        keep: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Destination, Failure> {
        if let Some(other) = keep.into_iter().find(|other| is_same_file(path, other)) {
            let error = anyhow!("writing {} would destroy {}", path.display(), other.display());
            return Err(Failure::bad_input(error));
        }
        let existing = fs::metadata(path).ok();
        let is_stream = existing.as_ref().is_some_and(|file| !file.is_file() && !file.is_dir());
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
            fill(draft.as_file())?;
            draft.as_file().sync_all()?;
            Ok(draft.persist(&self.path).map(drop)?)
        }))
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder =
            self.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let existing = fs::metadata(&self.path).map(|file| file.permissions());
        let permissions = existing.unwrap_or(Permissions::from_mode(0o666));
        tempfile::Builder::new().prefix(".lander-").permissions(permissions).tempfile_in(folder)
    }

    fn named(&self, result: io::Result<()>) -> Result<(), Failure> {
        result
            .with_context(|| format!("cannot write {}", self.path.display()))
            .map_err(Failure::system)
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    match (fs::metadata(a), fs::metadata(b)) {
        (Ok(a), Ok(b)) => a.is_file() && (a.dev(), a.ino()) == (b.dev(), b.ino()),
        _ => std::path::absolute(a).ok() == std::path::absolute(b).ok(),
    }
}
