//! The integration tests, one module a topic. Those marked `#[ignore]` are slow or read `../shared`.

mod answers;
mod bench;
mod checkpoints;
mod config;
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

mod outputs;
mod physics;
mod pruning;
mod random_maps;
mod render;
mod repair;
mod ros;
mod safe;
mod scan;
mod servers;
mod shell;
mod solve;
mod stopping;
mod support;
mod sweep;
mod tones;
mod verify;
