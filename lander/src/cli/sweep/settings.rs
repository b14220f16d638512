//! What differs between the runs of a sweep.

use bytesize::ByteSize;
use itertools::Itertools;
use lander::plan::Store;
use serde::Serialize;

use crate::cli::wording::counted;

/// One combination. `None` leaves the choice to `solve`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Settings {
    #[serde(rename = "asked_memory_bytes")]
    pub memory: Option<u64>,
    #[serde(rename = "asked_store")]
    pub store: Option<Store>,
    #[serde(rename = "asked_threads")]
    pub threads: Option<u16>,
    #[serde(rename = "asked_window")]
    pub window: Option<u32>,
    #[serde(rename = "asked_beam")]
    pub beam: Option<u32>,
}

impl Settings {
    pub fn options(self) -> impl Iterator<Item = String> {
        let options = [
            self.memory.map(|bytes| format!("--memory={bytes}")),
            self.store.map(|store| format!("--store={store}")),
            self.threads.map(|threads| format!("--threads={threads}")),
            self.window.map(|window| format!("--window={window}")),
            self.beam.map(|beam| format!("--beam={beam}")),
        ];
        options.into_iter().flatten()
    }

    /// As in "bits, 2 threads, cap 64.0 MiB". Empty if nothing is set.
    pub fn label(self) -> String {
        let parts = [
            self.store.map(|store| store.to_string()),
            self.threads.map(|threads| counted(threads.into(), "thread")),
            self.window.map(|window| format!("window {window}")),
            self.beam.map(|beam| format!("beam {beam}")),
            self.memory.map(|bytes| format!("cap {}", ByteSize(bytes))),
        ];
        parts.into_iter().flatten().join(", ")
    }
}
