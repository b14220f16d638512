//! The machine's description, without which measured times mean little.

use lander::plan::VectorForm;
use serde::Serialize;

use crate::cli::system::machine;

#[derive(Clone, Debug, Serialize)]
pub struct Machine {
    pub processor: String,
    pub cores: usize,
    fastest_vectors: String,
    pub total_memory_bytes: Option<u64>,
    allowed_memory_bytes: u64,
    system: String,
    program: &'static str,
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
            system: format!("{os} {} {architecture}", machine::kernel_release()),
            program: concat!("lander ", env!("CARGO_PKG_VERSION")),
        }
    }
}
