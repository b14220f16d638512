//! The machine's description, without which measured times mean little.

use lander::space::wave::VectorForm;
use procfs::{CpuInfo, Current, Meminfo};
use serde::Serialize;

use crate::cli::solve::machine::{allowed_memory, cores};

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
        let cpus = CpuInfo::current().ok();
        let kernel = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        let model = cpus.as_ref().and_then(|cpus| cpus.model_name(0));
        Machine {
            processor: model.unwrap_or(architecture).into(),
            cores: cores(),
            fastest_vectors: VectorForm::default().to_string(),
            total_memory_bytes: Meminfo::current().ok().map(|memory| memory.mem_total),
            allowed_memory_bytes: allowed_memory(),
            system: format!("{os} {} {architecture}", kernel.trim()),
            program: concat!("lander ", env!("CARGO_PKG_VERSION")),
        }
    }
}
