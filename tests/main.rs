//! The integration tests, one module a topic. Those marked `#[ignore]` are slow or read `../shared`.

mod answers;
mod exact;
mod input;
mod mission;
mod physics;
mod random_maps;
mod solve;
mod support;
mod verify;
