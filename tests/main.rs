//! The integration tests, one module a topic. Those marked `#[ignore]` are slow or read `../shared`.

mod answers;
mod checkpoints;
mod config;
mod docs;
mod exact;
mod generate;
mod help;
mod imports;
mod input;
mod limits;
mod memory;
mod methods;
mod mission;
mod outputs;
mod physics;
mod pruning;
mod random_maps;
mod render;
mod safe;
mod servers;
mod shell;
mod solve;
mod stopping;
mod support;
mod sweep;
mod verify;
