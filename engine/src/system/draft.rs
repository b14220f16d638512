//! A file that takes another's place in one step, once it is whole.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::claim::Claim;
use super::files::is_at;
use super::os;

/// The next contents of a file, which replace it whole or not at all, and keep its mode and owner.
///
/// On most of Linux's file systems a draft has no name until it is complete, so a kill leaves nothing
/// behind. Elsewhere it is a [`Claim`], and the next draft removes what a kill has left.
#[derive(Debug)]
pub struct Draft<'a> {
    path: &'a Path,
    suffix: &'a str,
    body: Body,
}

#[derive(Debug)]
enum Body {
    Unnamed(File),
    Named(Claim),
}

impl<'a> Draft<'a> {
    /// What the drafts of this crate's own files end in.
    pub(crate) const SUFFIX: &'static str = "engine-draft";

    /// An empty draft for `path`, whose name is `.NAME.SUFFIX` when it needs one. A link at `path`
    /// would itself be replaced, so [`resolve`](super::files::resolve) a path that may be one.
    pub fn of(path: &'a Path, suffix: &'a str) -> io::Result<Draft<'a>> {
        let old = path.metadata().ok();
        let options = os::options_like(old.as_ref());
        let body = match os::unnamed_file(folder_of(path), options.clone()) {
            Some(file) => Body::Unnamed(file),
            None => {
                let create = |name: &Path| options.clone().create_new(true).open(name);
                Body::Named(Claim::new(path, suffix, true, create)?)
            }
        };
        let draft = Draft { path, suffix, body };
        old.inspect(|old| os::copy_rights(old, draft.file()));
        Ok(draft)
    }

    /// Finds out whether `path` can be replaced, and removes the draft of a killed process.
    pub fn check(path: &Path, suffix: &str) -> io::Result<()> {
        let exists = match File::options().write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => false,
            opened => opened.map(|_| true)?,
        };
        if let Some(obstacle) = os::obstacle_to_replacing(folder_of(path), exists.then_some(path)) {
            return Err(io::Error::other(obstacle));
        }
        Draft::of(path, suffix)?.claim().map(drop)
    }

    /// Where to write.
    pub fn file(&self) -> &File {
        match &self.body {
            Body::Unnamed(file) | Body::Named(Claim { file, .. }) => file,
        }
    }

    /// Puts it in place, with all its bytes on the disk.
    pub fn publish(self) -> io::Result<()> {
        self.publish_if(|| true)
    }

    /// The same, if it `is_still_wanted`. Processes take turns from that question to the replacement.
    pub fn publish_if(self, is_still_wanted: impl FnOnce() -> bool) -> io::Result<()> {
        self.file().sync_all()?;
        let (path, claim) = (self.path, self.claim()?);
        if !is_still_wanted() {
            return Ok(());
        } else if !is_at(&claim.file, &claim.path) {
            return Err(io::Error::other("another process removed its draft"));
        }
        os::rename(&claim.path, path)?;
        let _not_every_folder_allows_it = File::open(folder_of(path)).and_then(|f| f.sync_all());
        Ok(())
    }

    fn claim(self) -> io::Result<Claim> {
        match self.body {
            Body::Named(claim) => Ok(claim),
            Body::Unnamed(file) => {
                // Once it had a name, a file that lost it could not be given another.
                let _may_be_unsupported = file.lock();
                let link = |name: &Path| os::give_name(&file, name).and_then(|()| file.try_clone());
                Claim::new(self.path, self.suffix, true, link)
            }
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|&folder| folder != "").unwrap_or(Path::new("."))
}
