//! The integration tests, one module a topic. Those marked `#[ignore]` are slow or read `../shared`.

mod input;
mod mission;
mod physics;
mod support;
mod verify;
