//! The integration tests, one module a topic. Those marked `#[ignore]` are slow or read `../shared`.

mod answers;
mod bench;
mod checkpoints;
mod config;
#[cfg(unix)]
mod docs;
mod exact;
mod flight_3d;
mod generate;
mod help;
mod imports;
mod input;
mod itineraries;
mod layout;
mod limits;
mod memory;
mod methods;
mod mission;
#[cfg(unix)]
mod outputs;
mod physics;
mod platforms;
mod proof_size;
mod pruning;
mod random_maps;
mod render;
mod repair;
mod ros;
mod safe;
mod scan;
#[cfg(target_os = "linux")]
mod servers;
mod shell;
#[cfg(unix)]
mod signals;
mod solve;
mod stopping;
mod support;
mod sweep;
#[cfg(target_os = "linux")]
mod sweep_signals;
mod tones;
mod verify;
