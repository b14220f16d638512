//! The Mars Rescue Mission: a jet-driven robot flies through a cave, touches every target and
//! returns to its base, at the least cost.

pub mod formats;
pub mod generate;
pub mod plan;
pub mod render;
pub mod world;

// Only the benchmarks and the tests reach into these. A unit test that ran a search would have
// every kernel compiled a second time.
#[doc(hidden)]
pub mod bounds;
#[doc(hidden)]
pub mod methods;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod scan;
#[doc(hidden)]
pub mod wave;
