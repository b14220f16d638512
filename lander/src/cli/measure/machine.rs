//! The machine's description, without which measured times mean little.

use std::time::SystemTime;

use itertools::Itertools;
use lander::plan::VectorForm;
use serde::{Deserialize, Serialize};

use crate::cli::system::machine;
use crate::cli::version::commit;
use crate::cli::wording::counted;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    processor: String,
    pub cores: usize,
    fastest_vectors: String,
    pub total_memory_bytes: Option<u64>,
    allowed_memory_bytes: u64,
    system: String,
    pub program: String,
    pub commit: Option<String>,
}

impl Machine {
    pub fn this_one() -> Machine {
        let (os, architecture) = (std::env::consts::OS, std::env::consts::ARCH);
        Machine {
            processor: machine::processor().unwrap_or(architecture.into()),
            cores: machine::cores(),
            fastest_vectors: VectorForm::default().to_string(),
            total_memory_bytes: machine::total_memory(),
            allowed_memory_bytes: machine::allowed_memory(),
            system: [Some(os), machine::kernel_release().as_deref(), Some(architecture)]
                .into_iter()
                .flatten()
                .join(" "),
            program: concat!("lander ", env!("CARGO_PKG_VERSION")).into(),
            commit: commit().map(String::from),
        }
    }

    /// As in "AMD EPYC, 2 cores".
    pub fn label(&self) -> String {
        format!("{}, {}", self.processor, counted(self.cores as u64, "core"))
    }
}

/// The date and time in UTC.
pub fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}
