//! What differs between the runs.

use bytesize::ByteSize;
use itertools::Itertools;
use lander::plan::{Method, Store};
use lander::render::fitted;
use serde::Serialize;

use crate::cli::wording::counted;

/// One run, but for its round.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Job {
    pub map: String,
    #[serde(flatten)]
    pub variant: Variant,
    #[serde(flatten)]
    pub settings: Settings,
}

impl Job {
    pub fn options(&self) -> impl Iterator<Item = String> {
        let Variant { objective, method, seed } = &self.variant;
        let options = [
            objective.as_ref().map(|ranks| format!("--minimize={}", ranks.replace('+', ","))),
            method.map(|method| format!("--method={method}")),
            seed.map(|seed| format!("--seed={seed}")),
        ];
        options.into_iter().flatten().chain(self.settings.options())
    }

    /// As in "cave.txt, fuel, seed 2, bits". Empty if nothing is set.
    pub fn label(&self, names_map: bool) -> String {
        let parts = [
            names_map.then(|| fitted(&self.map, usize::MAX)),
            self.variant.objective.clone(),
            self.variant.method.map(|method| method.to_string()),
            self.variant.seed.map(|seed| format!("seed {seed}")),
            Some(self.settings.label()).filter(|label| !label.is_empty()),
        ];
        parts.into_iter().flatten().join(", ")
    }
}

/// What is sought, and by which method. `None` leaves it to the options that all runs share.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Variant {
    /// As in `fuel` or `fuel+steps`.
    #[serde(rename = "asked_objective")]
    pub objective: Option<String>,
    #[serde(rename = "asked_method")]
    pub method: Option<Method>,
    #[serde(rename = "asked_seed")]
    pub seed: Option<u64>,
}

/// What the search may use. `None` leaves the choice to `solve`.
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
    fn options(self) -> impl Iterator<Item = String> {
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
