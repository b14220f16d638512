//! A file to write, which is replaced whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use clap::builder::{PathBufValueParser, TypedValueParser};
use engine::system::Draft;

use super::Failure;
use super::system::files;

const DRAFT_SUFFIX: &str = "lander-draft";

#[derive(Debug)]
pub struct Destination {
    /// With links followed, so that the file is replaced and not a link to it.
    path: PathBuf,
    /// A stream can only be added to.
    is_stream: bool,
}

impl Destination {
    /// Makes sure that `path` can be written.
    pub fn new(path: &Path) -> Result<Destination, Failure> {
        let is_stream = files::is_stream(path);
        let checked = if is_stream {
            files::check_stream(path).map(|()| path.into())
        } else {
            files::resolve(path).and_then(|path| Draft::check(&path, DRAFT_SUFFIX).map(|()| path))
        };
        Ok(Destination { path: writing(path, checked)?, is_stream })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// Puts what `write` writes in the file's place, once all of it is on the disk.
    pub fn replace(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.replace_if(|| true, write)
    }

    /// The same, with a last look at the file while no other run can replace it.
    pub fn replace_if(
        &self,
        is_still_wanted: impl FnOnce() -> bool,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let fill = |file: &File| {
            let mut writer = BufWriter::new(file);
            write(&mut writer)?;
            writer.flush()
        };
        let written = if self.is_stream {
            files::open_stream(&self.path).and_then(|file| fill(&file))
        } else {
            Draft::of(&self.path, DRAFT_SUFFIX).and_then(|draft| {
                fill(draft.file()).and_then(|()| draft.publish_if(is_still_wanted))
            })
        };
        writing(&self.path, written)
    }
}

/// Names `path` in a failure to write it.
pub fn writing<T>(path: &Path, result: io::Result<T>) -> Result<T, Failure> {
    result.with_context(|| format!("cannot write {}", path.display())).map_err(Failure::system)
}

/// Refuses `path` for lacking one of the `extensions`.
pub fn misnamed(path: &Path, extensions: &str) -> Failure {
    Failure::bad_input(anyhow!("{} must end in {extensions}", path.display()))
}

/// Parses the path of an output that cannot go to standard output.
pub fn path_on_disk() -> impl TypedValueParser<Value = PathBuf> {
    let refusal = "this cannot go to standard output; write ./- if that is its name";
    PathBufValueParser::new().try_map(move |path| (path != *"-").then_some(path).ok_or(refusal))
}

/// Refuses an `output` that is one of the `other` files of the same command.
pub fn refuse_overwriting<const N: usize>(
    output: Option<&Path>,
    others: [Option<&Path>; N],
) -> Result<(), Failure> {
    let mut pairs = others.into_iter().filter_map(|other| output.zip(other));
    let clash = pairs.find(|(output, other)| files::is_same_file(output, other));
    let Some((output, other)) = clash else { return Ok(()) };
    Err(Failure::bad_input(anyhow!(
        "writing {} would destroy {}",
        output.display(),
        other.display()
    )))
}
