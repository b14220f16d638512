//! Which build this is.

use std::sync::LazyLock;

const DESCRIPTION: &str = git_version::git_version!(
    args = ["--always", "--dirty", "--abbrev=10", "--exclude=*"],
    fallback = ""
);

/// The commit, with `-dirty` if files differed from it. Unknown outside a git repository.
pub fn commit() -> Option<&'static str> {
    Some(DESCRIPTION).filter(|commit| !commit.is_empty())
}

/// As in "0.1.0 (75fcf70a1b)".
pub fn version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(|| {
        let commit = commit().map(|commit| format!(" ({commit})"));
        format!("{}{}", env!("CARGO_PKG_VERSION"), commit.unwrap_or_default())
    });
    &VERSION
}
